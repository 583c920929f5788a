#include "base/def.h"

#include <string.h>

enum { SIZE_FIELD_BYTES = sizeof(uint32_t) };

void ea_init_def(void *def, size_t size, const void *defaults, size_t defaults_size)
{
    if (!def || size < SIZE_FIELD_BYTES)
        return;
    const uint32_t struct_size = (uint32_t)size;
    memset(def, 0, size);
    memcpy(def, defaults, size < defaults_size ? size : defaults_size);
    memcpy(def, &struct_size, SIZE_FIELD_BYTES);
}

/* The bytes that follow struct_size in the caller's struct; 0 on failure. */
static size_t shared_bytes(ea_job *job, ea_def_shape shape, const void *theirs)
{
    uint32_t their_size = 0;
    if (theirs)
        memcpy(&their_size, theirs, SIZE_FIELD_BYTES);
    if (their_size < shape.first_size || their_size % SIZE_FIELD_BYTES != 0)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "need a struct from %s_default()", shape.type);
    if (their_size > shape.size)
        return ea_fail(job, EAVES_ERROR_VERSION, "%s comes from a header newer than the library",
                       shape.type);
    return their_size - SIZE_FIELD_BYTES;
}

bool ea_read_def(ea_job *job, ea_def_shape shape, void *ours, const void *theirs)
{
    const size_t bytes = shared_bytes(job, shape, theirs);
    uint32_t reserved = 0;
    if (bytes && shape.reserved_offset)
        memcpy(&reserved, (const char *)theirs + shape.reserved_offset, sizeof reserved);
    /* If it were ignored, it could never be given a use. */
    if (reserved)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "the reserved field of %s must be 0", shape.type);
    if (bytes)
        memcpy((char *)ours + SIZE_FIELD_BYTES, (const char *)theirs + SIZE_FIELD_BYTES, bytes);
    return bytes > 0;
}

bool ea_write_def(ea_job *job, ea_def_shape shape, const void *ours, void *theirs)
{
    const size_t bytes = shared_bytes(job, shape, theirs);
    if (bytes)
        memcpy((char *)theirs + SIZE_FIELD_BYTES, (const char *)ours + SIZE_FIELD_BYTES, bytes);
    return bytes > 0;
}
