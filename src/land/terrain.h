/* A height grid. */
#ifndef EA_LAND_TERRAIN_H
#define EA_LAND_TERRAIN_H

#include "base/geometry.h"
#include "base/heap.h"

#include <eaves/land.h>

enum { EA_MOST_TERRAIN_SIDE = 32768, EA_MOST_TERRAIN_SAMPLES = 1 << 29 };

struct eaves_terrain {
    ea_heap heap;
    eaves_terrain_def grid; /* With its tree line settled. */
    float lowest_m, highest_m;
    EA_LIST(eaves_error) warnings;
    struct ea_beds *beds; /* NULL until it is carved. */
};

__attribute__((format(printf, 3, 4))) EA_SHARED bool
eaves_internal_warn_of_terrain(ea_job *job, eaves_terrain *terrain, const char *format, ...);

/* Between the samples, smoothly and without overshoot. NAN off the grid and beside no data. */
float ea_grid_height_m(const eaves_terrain_def *grid, double column, double row);

#endif
