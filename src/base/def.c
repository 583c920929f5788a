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
static size_t shared_bytes(ea_job *job, const char *type, size_t our_size, const void *theirs)
{
    uint32_t their_size = 0;
    if (theirs)
        memcpy(&their_size, theirs, SIZE_FIELD_BYTES);
    if (their_size <= SIZE_FIELD_BYTES || their_size % SIZE_FIELD_BYTES != 0)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "need a struct from %s_default()", type);
    if (their_size > our_size)
        return ea_fail(job, EAVES_ERROR_VERSION, "%s comes from a header newer than the library",
                       type);
    return their_size - SIZE_FIELD_BYTES;
}

bool ea_read_def(ea_job *job, const char *type, void *ours, size_t our_size, const void *theirs)
{
    const size_t bytes = shared_bytes(job, type, our_size, theirs);
    if (bytes)
        memcpy((char *)ours + SIZE_FIELD_BYTES, (const char *)theirs + SIZE_FIELD_BYTES, bytes);
    return bytes > 0;
}

bool ea_write_def(ea_job *job, const char *type, const void *ours, size_t our_size, void *theirs)
{
    const size_t bytes = shared_bytes(job, type, our_size, theirs);
    if (bytes)
        memcpy((char *)theirs + SIZE_FIELD_BYTES, (const char *)ours + SIZE_FIELD_BYTES, bytes);
    return bytes > 0;
}
