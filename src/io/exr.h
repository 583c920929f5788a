/* OpenEXR files. */
#ifndef EA_IO_EXR_H
#define EA_IO_EXR_H

#include "io/files.h"

typedef struct ea_exr {
    const float *values; /* One plane after another: Y; or R, G, B and perhaps A. */
    uint32_t width, height, plane_count;
    bool is_exact;               /* Stored as floats, and not halves. */
    const char *note_key, *note; /* Or NULL. */
} ea_exr;

/* The caller frees it. Empty if out of memory. */
ea_bytes ea_encode_exr(ea_exr exr);
bool ea_is_whole_exr_with(ea_bytes file, const char *key, const char *note);

#endif
