/* Runs the eaves program as a user would. */
#ifndef TESTS_PROGRAM_H
#define TESTS_PROGRAM_H

#include <jansson.h>

#include <sys/types.h>

typedef struct program_run {
    int status;         /* Or below 0, the signal that ended it. */
    char message[2048]; /* Standard error. */
} program_run;

/* Standard output goes to "stdout.txt". */
program_run run_program(const char *const *arguments);
#define EAVES(...) run_program((const char *const[]){__VA_ARGS__, NULL})

/* program is NULL for Eaves. */
pid_t start_program(const char *program, const char *const *arguments, const char *messages_path);
program_run wait_for_program(pid_t child);
#define START_EAVES(...) start_program(NULL, (const char *const[]){__VA_ARGS__, NULL}, "stderr.txt")
#define RUN(program, ...)                                                                          \
    wait_for_program(start_program(program, (const char *const[]){__VA_ARGS__, NULL}, "stderr.txt"))

void run_well(program_run finished);

/* Asserts success, and that standard output was one JSON object of format 1. */
json_t *report_of(program_run finished);

/* A number at a path such as "probes/0/rust". */
double number_at(const json_t *report, const char *path);

#endif
