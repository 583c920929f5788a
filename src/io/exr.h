/* Half-float EXR files. */
#ifndef EA_IO_EXR_H
#define EA_IO_EXR_H

#include "io/files.h"

/* values holds one whole plane after another: Y, or RGB, or RGBA. The caller frees the result,
 * which is empty if memory ran out. */
ea_bytes ea_encode_exr(const float *values, uint32_t width, uint32_t height, uint32_t plane_count);

#endif
