/* Every output is a draft until it is whole and on disk, and then takes its path by a rename. Where
 * the file system allows, a draft has no name till then, so even a killed process
 * leaves nothing. */
#include "io/files.h"

#include <eaves/io.h>
#include <internal/utilities.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* A process may often have only 1024 open, so any more drafts are named and closed. */
enum { MOST_OPEN_DRAFTS = 256, MOST_NAME_ATTEMPTS = 1000 };

struct eaves_draft {
    ea_heap heap;
    int file;      /* -1 once it is closed. */
    size_t number; /* Among those that are held together. */
    char path[PATH_MAX];
    char name[PATH_MAX]; /* Empty while it has none. */
};

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* In the same folder, since a rename cannot cross file systems. It gives the name to a file that
 * has none, or with -1 makes a new one. -1 on failure. */
static int claim_name(eaves_draft *draft, int unnamed)
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", unnamed);
    errno = EEXIST;
    for (size_t attempt = 0; attempt < MOST_NAME_ATTEMPTS && errno == EEXIST; attempt++) {
        snprintf(draft->name, PATH_MAX, "%.*s.eaves-%ld-%zu.partial", folder_length(draft->path),
                 draft->path, (long)getpid(), draft->number + attempt);
        const int file =
            unnamed < 0 ? open(draft->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
            : linkat(AT_FDCWD, link, AT_FDCWD, draft->name, AT_SYMLINK_FOLLOW) == 0 ? unnamed
                                                                                    : -1;
        if (file >= 0)
            return file;
    }
    *draft->name = '\0';
    return -1;
}

static bool open_draft(ea_job *job, const char *path, size_t number, eaves_draft *draft)
{
    struct stat earlier;
    char folder[PATH_MAX];
    *draft = (eaves_draft){.file = -1, .number = number};
    const bool has_earlier = stat(path, &earlier) == 0;
    if (!has_earlier && errno == ENAMETOOLONG)
        return ea_fail_with_errno(job, "write it");
    if (has_earlier && !S_ISREG(earlier.st_mode))
        return ea_fail(job, EAVES_ERROR_FILE, "cannot write it: it is %s",
                       S_ISDIR(earlier.st_mode) ? "a folder" : "not a regular file");
    snprintf(draft->path, PATH_MAX, "%s", path);
    snprintf(folder, PATH_MAX, "%.*s.", folder_length(path), path);
    if (access("/proc/self/fd", F_OK) == 0)
        draft->file = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    if (draft->file < 0)
        draft->file = claim_name(draft, -1);
    /* A private file stays private. Not every file system has modes. */
    if (draft->file >= 0 && has_earlier)
        (void)fchmod(draft->file, (earlier.st_mode & 0777) | S_IWUSR);
    return draft->file >= 0 || ea_fail_with_errno(job, "write it");
}

static void close_file(eaves_draft *draft)
{
    if (draft->file >= 0)
        close(draft->file);
    draft->file = -1;
}

static void discard(eaves_draft *draft)
{
    if (*draft->name)
        unlink(draft->name);
    close_file(draft);
}

static bool sync_draft(ea_job *job, const eaves_draft *draft)
{
    return fsync(draft->file) == 0 || ea_fail_with_errno(job, "write it");
}

static bool fill(ea_job *job, const eaves_draft *draft, const ea_bytes *pieces, size_t piece_count)
{
    for (const ea_bytes *piece = pieces; piece < pieces + piece_count; piece++) {
        for (size_t done = 0; done < piece->count;) {
            const ssize_t written = write(draft->file, piece->at + done, piece->count - done);
            if (written < 0 && errno != EINTR)
                return ea_fail_with_errno(job, "write it");
            done += written > 0 ? (size_t)written : 0;
        }
    }
    return sync_draft(job, draft);
}

/* For a system that makes files without names, and will not link them. */
static bool copy_to_a_name(ea_job *job, eaves_draft *draft)
{
    const int unnamed = draft->file;
    off_t offset = 0;
    draft->file = claim_name(draft, -1);
    ssize_t copied = draft->file < 0 ? -1 : 1;
    while (copied > 0)
        copied = sendfile(draft->file, unnamed, &offset, 1 << 30);
    if (copied < 0)
        ea_fail_with_errno(job, "write it");
    close(unnamed);
    return copied == 0 && sync_draft(job, draft);
}

static bool name_draft(ea_job *job, eaves_draft *draft)
{
    if (*draft->name || claim_name(draft, draft->file) >= 0)
        return true;
    return errno == ENOSPC || errno == EDQUOT ? ea_fail_with_errno(job, "write it")
                                              : copy_to_a_name(job, draft);
}

static bool put_in_place(ea_job *job, eaves_draft *draft)
{
    if (rename(draft->name, draft->path) != 0)
        return ea_fail_with_errno(job, "write it");
    *draft->name = '\0';
    return true;
}

static void hold(ea_job *job, const char *path, const ea_bytes *pieces, size_t piece_count)
{
    ea_held_files *held = job->held_files;
    eaves_draft *draft = EA_NEW(job, &held->heap, eaves_draft, 1);
    if (draft && EA_PUSH(job, &held->heap, held->drafts, draft) &&
        open_draft(job, path, held->drafts.count, draft) && fill(job, draft, pieces, piece_count) &&
        held->drafts.count > MOST_OPEN_DRAFTS && name_draft(job, draft))
        close_file(draft);
}

bool ea_write_file(ea_job *job, const char *path, const ea_bytes *pieces, size_t piece_count)
{
    if (!ea_ok(job))
        return false;
    if (job->held_files) {
        hold(job, path, pieces, piece_count);
    } else {
        eaves_draft draft;
        if (open_draft(job, path, 0, &draft) && fill(job, &draft, pieces, piece_count) &&
            name_draft(job, &draft))
            put_in_place(job, &draft);
        discard(&draft);
    }
    ea_name_failure(job, path);
    return ea_ok(job);
}

void ea_hold_files(ea_job *job, ea_held_files *held)
{
    *held = (ea_held_files){.heap = ea_heap_for(job)};
    job->held_files = held;
}

/* A name may need room on the disk, so all have one before the first rename. */
bool ea_release_files(ea_job *job)
{
    ea_held_files *held = job->held_files;
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < held->drafts.count && ea_ok(job); i++)
            if (!(round ? put_in_place : name_draft)(job, held->drafts.at[i]))
                ea_name_failure(job, held->drafts.at[i]->path);
    for (size_t i = 0; i < held->drafts.count; i++)
        discard(held->drafts.at[i]);
    ea_heap_clear(&held->heap);
    job->held_files = NULL;
    return ea_ok(job);
}

eaves_status eaves_draft_create(const char *path, const eaves_job_def *job_def,
                                eaves_draft **created, eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!path || !*path || !created)
        return ea_refuse(&job, "need a path and somewhere to put the draft");
    ea_heap heap = ea_heap_for(&job);
    *created = EA_NEW(&job, &heap, eaves_draft, 1);
    if (*created && open_draft(&job, path, 0, *created)) {
        (*created)->heap = heap;
        return EAVES_OK;
    }
    ea_heap_clear(&heap);
    *created = NULL;
    ea_name_failure(&job, path);
    return job.status;
}

int eaves_draft_descriptor(const eaves_draft *draft)
{
    return draft ? draft->file : -1;
}

eaves_status eaves_draft_keep(eaves_draft *draft, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!draft || draft->file < 0)
        return ea_refuse(&job, "need a draft that has not been kept");
    if (sync_draft(&job, draft) && name_draft(&job, draft) && put_in_place(&job, draft))
        close_file(draft);
    ea_name_failure(&job, draft->path);
    return job.status;
}

void eaves_draft_destroy(eaves_draft *draft)
{
    if (!draft)
        return;
    discard(draft);
    ea_heap_clear(&draft->heap);
}

eaves_status eaves_internal_check_writable(const char *path, eaves_error *error)
{
    eaves_draft *draft = NULL;
    const eaves_status status = eaves_draft_create(path, NULL, &draft, error);
    eaves_draft_destroy(draft);
    return status;
}
