/* Saved bytes: a header with a version, a fingerprint and a checksum, and then plain arrays in the
 * machine's own order. One function lists a thing's parts for measuring, writing and reading. */
#ifndef EA_WORLD_ARCHIVE_H
#define EA_WORLD_ARCHIVE_H

#include "base/heap.h"

typedef struct ea_archive_kind {
    char magic[8];
    uint64_t version;
    const char *name, *mismatch;
    bool is_by_release; /* The version is a release's hash, and no format's number. */
} ea_archive_kind;

typedef struct ea_archive {
    ea_job *job;
    ea_heap *heap;       /* For the arrays that are read. */
    const uint8_t *from; /* Reading. */
    uint8_t *to;         /* Writing; with neither, it measures. */
    size_t offset, size;
} ea_archive;

void ea_archive_bytes(ea_archive *archive, void *bytes, size_t count);

/* When reading, this allocates the array and sets the pointer at items_address. */
void ea_archive_array(ea_archive *archive, void *items_address, size_t count, size_t item_bytes);

#define EA_ARCHIVE(archive, value) ea_archive_bytes(archive, &(value), sizeof(value))
#define EA_ARCHIVE_ARRAY(archive, items, count)                                                    \
    ea_archive_array(archive, &(items), count, sizeof *(items))
#define EA_ARCHIVE_LIST(archive, list)                                                             \
    (EA_ARCHIVE(archive, (list).count), (list).capacity = (list).count,                            \
     EA_ARCHIVE_ARRAY(archive, (list).at, (list).count))

/* `parts` may scribble on subject, so give it a copy of a struct that is being saved. */
typedef void ea_parts_fn(ea_archive *archive, void *subject);

/* With no buffer it only sets *size. */
bool ea_save(ea_job *job, const ea_archive_kind *kind, uint64_t fingerprint, ea_parts_fn *parts,
             void *subject, void *buffer, size_t capacity, size_t *size);
bool ea_load(ea_job *job, ea_heap *heap, const ea_archive_kind *kind, uint64_t fingerprint,
             ea_parts_fn *parts, void *subject, const void *bytes, size_t size);

#endif
