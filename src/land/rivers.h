/* A network of reaches and lakes, whether it was found or given. */
#ifndef EA_LAND_RIVERS_H
#define EA_LAND_RIVERS_H

#include "base/geometry.h"
#include "base/heap.h"

#include <eaves/land.h>

/* Indices, or EA_NONE. */
typedef struct ea_reach_ends {
    uint32_t downstream, lake, source_lake;
} ea_reach_ends;

struct eaves_rivers {
    ea_heap heap;
    eaves_rivers_def all;
    ea_reach_ends *ends;
};

/* Each reach and lake on its own. */
bool ea_check_waters(ea_job *job, ea_heap *scratch, const eaves_rivers_def *def);
/* Turns ids into indices, and refuses loops. */
bool ea_link_reaches(ea_job *job, ea_heap *scratch, const eaves_rivers_def *def,
                     ea_reach_ends *ends);

#endif
