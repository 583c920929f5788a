#include "support/program.h"

#include "support/files.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 48 };

pid_t start_program(const char *program, const char *const *arguments, const char *messages_path)
{
    char *words[MOST_ARGUMENTS] = {program ? (char *)program : EAVES_PROGRAM};
    for (size_t i = 0; arguments[i] && i + 2 < MOST_ARGUMENTS; i++)
        words[i + 1] = (char *)arguments[i];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY;
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout.txt", flags, 0644);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, messages_path, flags, 0644);
    pid_t child;
    assert_int_equal(posix_spawnp(&child, words[0], &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

program_run run_program(const char *const *arguments)
{
    return wait_for_program(start_program(NULL, arguments, "stderr.txt"));
}

void run_well(program_run finished)
{
    REQUIRE(finished.status == 0, "exit status %d: %s", finished.status, finished.message);
}

program_run wait_for_program(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    program_run finished = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)};
    char *message = read_bytes("stderr.txt", NULL);
    snprintf(finished.message, sizeof finished.message, "%s", message);
    free(message);
    return finished;
}

json_t *report_of(program_run finished)
{
    run_well(finished);
    json_error_t error;
    json_t *report = json_load_file("stdout.txt", 0, &error);
    REQUIRE(json_is_object(report), "standard output is not one JSON object: %s", error.text);
    assert_int_equal(json_integer_value(json_object_get(report, "format")), 1);
    return report;
}

double number_at(const json_t *report, const char *path)
{
    for (const char *rest = path; *rest && report;) {
        const size_t length = strcspn(rest, "/");
        report = json_is_array(report) ? json_array_get(report, strtoul(rest, NULL, 10))
                                       : json_object_getn(report, rest, length);
        rest += length + (rest[length] == '/');
    }
    REQUIRE(json_is_number(report), "no number at %s", path);
    return json_number_value(report);
}
