/* Masks as 16-bit PNG or half-float EXR. Values are linear, from 0 to 65535. */
#ifndef EA_IO_MASK_FILES_H
#define EA_IO_MASK_FILES_H

#include "io/files.h"

/* One plane is grey; three or four are RGB or RGBA. A NULL plane is 0. */
typedef struct ea_planes {
    uint32_t width, height, count;
    const uint16_t *at[4];
} ea_planes;

/* Safe from any thread. Gives memory for free(), or none if there is not enough. */
ea_bytes ea_encode_masks(const ea_planes *planes, bool is_exr);

/* Also from 8-bit and colour PNGs, as a paint program may save them. Reads the red. */
uint16_t *ea_read_mask(ea_job *job, ea_heap *heap, const char *path, uint32_t width,
                       uint32_t height);

#endif
