#include "io/files.h"
#include "base/limits.h"

#include <internal/utilities.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool ea_fail_with_errno(ea_job *job, const char *action)
{
    char text[128];
    return ea_fail(job, EAVES_ERROR_FILE, "cannot %s: %s", action,
                   strerror_r(errno, text, sizeof text));
}

bool ea_check_readable(ea_job *job, const char *path, size_t *size)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return ea_fail_with_errno(job, "read it");
    if (!S_ISREG(status.st_mode))
        return ea_fail(job, EAVES_ERROR_FILE, "cannot read it: it is %s",
                       S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    if (status.st_size == 0)
        return ea_fail(job, EAVES_ERROR_FORMAT, "the file is empty");
    if ((uint64_t)status.st_size > EA_MOST_FILE_BYTES)
        return ea_fail(job, EAVES_ERROR_LIMIT, "the file has %.1f GiB; the limit is %.0f",
                       (double)status.st_size / 0x1p30, EA_MOST_FILE_BYTES / 0x1p30);
    *size = (size_t)status.st_size;
    return true;
}

bool ea_read_file(ea_job *job, ea_heap *heap, const char *path, ea_bytes *bytes)
{
    size_t size = 0;
    if (!ea_check_readable(job, path, &size))
        return false;
    uint8_t *content = EA_NEW(job, heap, uint8_t, size + 1);
    if (!content)
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ea_fail_with_errno(job, "read it");
    *bytes = (ea_bytes){content, fread(content, 1, size, file)};
    if (ferror(file))
        ea_fail_with_errno(job, "read it");
    fclose(file);
    return ea_ok(job);
}

eaves_status eaves_internal_make_folder(const char *path, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    char partial[PATH_MAX];
    if (!path || !*path || strlen(path) >= sizeof partial)
        return ea_refuse(&job, "need a folder's path");
    for (size_t length = 1; length <= strlen(path) && ea_ok(&job); length++) {
        struct stat found;
        if (path[length] != '/' && path[length] != '\0')
            continue;
        snprintf(partial, sizeof partial, "%.*s", (int)length, path);
        if ((stat(partial, &found) != 0 || !S_ISDIR(found.st_mode)) && mkdir(partial, 0777) != 0 &&
            (errno != EEXIST || stat(partial, &found) != 0 || !S_ISDIR(found.st_mode)))
            ea_fail_with_errno(&job, "make the folder");
    }
    ea_name_failure(&job, path);
    return job.status;
}
