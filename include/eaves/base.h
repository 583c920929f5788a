/* What every part of the API shares: errors, versioned structs and jobs.
 *
 * Units are SI, unless a name gives others. +Y is up, north is -Z and east is +X. Matrices are
 * column-major. The library never prints, never aborts and has no mutable globals.
 *
 * Unless its comment says otherwise:
 * - A call keeps no pointer that it is given, and a callback may keep none.
 * - What a call creates is the caller's, once it has returned EAVES_OK. Each _destroy accepts NULL.
 * - A string from an object lasts until that changes or is destroyed, and any other for ever.
 *
 * Later releases may add values to any enum, statuses among them, and reword any message. */
#ifndef EAVES_BASE_H
#define EAVES_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define EAVES_API extern "C" __attribute__((visibility("default")))
#else
#define EAVES_API __attribute__((visibility("default")))
#endif

/* A struct that starts with struct_size may grow at its end in later releases. Always start
 * from NAME_default(): it is inline, so the size is the one the caller compiled with. A smaller
 * size than its first release's is refused, and so is a `reserved` that is not 0. Any other struct
 * is an element of arrays or a plain value, and never changes. */
#define EAVES_DECLARE_DEF(name)                                                                    \
    EAVES_API void name##_init(struct name *def, size_t size);                                     \
    static inline struct name name##_default(void)                                                 \
    {                                                                                              \
        struct name def;                                                                           \
        name##_init(&def, sizeof def);                                                             \
        return def;                                                                                \
    }

#define EAVES_SECONDS_PER_YEAR 31557600.0

typedef enum eaves_status {
    EAVES_OK = 0,
    EAVES_ERROR_ARGUMENT = 1,    /* The caller passed something invalid. */
    EAVES_ERROR_VERSION = 2,     /* A newer header, or bytes that another release saved. */
    EAVES_ERROR_MEMORY = 3,      /* An allocation failed. */
    EAVES_ERROR_CANCELLED = 4,   /* The progress callback returned false. */
    EAVES_ERROR_FILE = 5,        /* A file could not be read or written. */
    EAVES_ERROR_FORMAT = 6,      /* A file's content is damaged or unknown. */
    EAVES_ERROR_UNSUPPORTED = 7, /* Valid, but this release cannot do it. */
    EAVES_ERROR_LIMIT = 8,       /* Larger than a stated limit. */
    EAVES_ERROR_DEVICE = 9       /* Vulkan or Embree failed. */
} eaves_status;

/* One line that names the cause. Every function accepts NULL in its place. */
typedef struct eaves_error {
    char message[512];
} eaves_error;

typedef void eaves_task_fn(void *task_data, uint32_t task_index);

/* How a long call gets memory and threads, reports progress and is cancelled. Every function
 * accepts NULL for the defaults. Results never depend on anything here.
 *
 * An object keeps the allocator (and user pointer) of the call that created it until it is
 * destroyed. Embree, Vulkan, the file format libraries and the PNG and EXR encoders, which run on
 * any thread, allocate for themselves. */
typedef struct eaves_job_def {
    uint32_t struct_size;
    uint32_t thread_count; /* Default: the processors available. */
    void *user;            /* Passed to each callback. */
    /* Both or neither. Memory is aligned like malloc's. Called on the caller's thread only. */
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory);
    /* Return false to cancel. fraction runs from 0 to 1 within a stage. One call at a time. */
    bool (*progress)(void *user, const char *stage, double fraction);
    /* The host's scheduler, in place of OpenMP: call task for each index below task_count, in
     * any order and on any threads, and return when all are done. */
    void (*run_tasks)(void *user, uint32_t task_count, eaves_task_fn *task, void *task_data);
} eaves_job_def;
EAVES_DECLARE_DEF(eaves_job_def)

/* "major.minor.patch" */
EAVES_API const char *eaves_version(void);

#endif
