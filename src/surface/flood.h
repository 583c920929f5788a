/* Finds the lakes among basins, whether those are of a surface's cells or of a height grid. */
#ifndef EA_SURFACE_FLOOD_H
#define EA_SURFACE_FLOOD_H

#include "base/geometry.h"
#include "base/heap.h"

/* All the cells whose steepest way down ends in one pit. Basin 0 is those that leave the scene. */
typedef struct ea_basin {
    uint32_t lake; /* Counted from 1, outward from the scene's edge. */
    float fill_m;  /* The level at which its lake overflows; FLT_MAX if it has no way out. */
    uint32_t exit; /* Twice the saddle that its water leaves by, plus its own side; or EA_NONE. */
    uint32_t leaf;
} ea_basin;

/* The lowest way between two basins. */
typedef struct ea_saddle {
    uint32_t basins[2], cells[2];
    float crest_m;
} ea_saddle;

typedef struct ea_basin_graph {
    EA_LIST(ea_basin) basins;
    EA_LIST(ea_saddle) saddles;
    uint32_t lake_count;
} ea_basin_graph;

/* Fills in the basins and counts the lakes. */
bool ea_flood_basins(ea_job *job, ea_heap *scratch, ea_basin_graph *graph);

#endif
