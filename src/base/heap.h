/* Memory with one owner. A heap remembers its blocks and frees them together, so that a failure
 * path has nothing to unwind. Not for worker threads. */
#ifndef EA_BASE_HEAP_H
#define EA_BASE_HEAP_H

#include "base/job.h"

typedef struct ea_heap {
    void *user;
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory);
    struct ea_block *newest;
} ea_heap;

/* An empty heap on the job's allocator. */
ea_heap ea_heap_for(const ea_job *job);

/* An empty heap on another's allocator. */
ea_heap ea_heap_like(const ea_heap *other);

/* The heap may itself lie in one of its blocks. */
void ea_heap_clear(ea_heap *heap);

/* Zeroed. Failure is recorded in the job, so several calls can share one ea_ok(). */
void *ea_allocate(ea_job *job, ea_heap *heap, size_t count, size_t item_bytes);
void *ea_duplicate(ea_job *job, ea_heap *heap, const void *items, size_t count, size_t item_bytes);
char *ea_copy_text(ea_job *job, ea_heap *heap, const char *text); /* NULL gives "". */
void ea_release(ea_heap *heap, void *memory);

#define EA_NEW(job, heap, type, count) ((type *)ea_allocate(job, heap, count, sizeof(type)))

#define EA_LIST(type)                                                                              \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses): a type */                                 \
        size_t count, capacity;                                                                    \
    }

bool ea_grow(ea_job *job, ea_heap *heap, void *items_address, size_t *capacity, size_t needed,
             size_t item_bytes);

/* Makes room for `extra` more items. */
#define EA_RESERVE(job, heap, list, extra)                                                         \
    ((list).count + (extra) <= (list).capacity ||                                                  \
     ea_grow(job, heap, &(list).at, &(list).capacity, (list).count + (extra),                      \
             sizeof(__typeof__(*(list).at))))

#define EA_PUSH(job, heap, list, ...)                                                              \
    (EA_RESERVE(job, heap, list, 1) && ((list).at[(list).count] = (__VA_ARGS__), ++(list).count))

#endif
