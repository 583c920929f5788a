/* Shelter that changes from step to step: a bit for each thing that a moving object can keep off a
 * cell. Cells are grouped in blocks, so that most are passed over. */
#ifndef EA_SURFACE_SHADE_H
#define EA_SURFACE_SHADE_H

#include "surface/surface.h"

enum { EA_SHADE_BLOCK = 256 };

typedef struct ea_shade_block {
    ea_vec3 centre;
    float radius_m;
    uint32_t is_marked;
} ea_shade_block;

typedef struct ea_shade {
    uint8_t *marks; /* Whole blocks of them; NULL until something moves. */
    ea_shade_block *blocks;
    uint64_t revision;
} ea_shade;

bool ea_shade_create(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_shade *shade);

#endif
