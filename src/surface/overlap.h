/* Finds the triangles that lie on top of others once a patch is laid flat, as in a spiral ramp. */
#ifndef EA_SURFACE_OVERLAP_H
#define EA_SURFACE_OVERLAP_H

#include <stdbool.h>
#include <stdint.h>

/* Counter-clockwise. */
typedef struct ea_flat_triangle {
    float x[3], y[3];
    float min_x, max_x, min_y, max_y; /* Filled by ea_mark_overlaps. */
    uint32_t rank;
} ea_flat_triangle;

/* Of each overlapping pair, sets is_overlapping[rank] for the higher rank. Reorders triangles. */
void ea_mark_overlaps(ea_flat_triangle *triangles, uint32_t count, float tolerance,
                      bool *is_overlapping);

#endif
