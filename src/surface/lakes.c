/* Gives a surface's basins their lakes, and each lake its outlet. */
#include "surface/routing.h"

/* A lake with no way out is full at its highest cell, and what more comes has left the scene. */
static bool cap_sealed_lakes(const ea_routing *routing, ea_heap *scratch)
{
    const ea_surface *surface = routing->surface;
    float *tops_m = EA_NEW(routing->job, scratch, float, routing->routes->lake_count + 1);
    for (uint32_t lake = 0; tops_m && lake <= routing->routes->lake_count; lake++)
        tops_m[lake] = -FLT_MAX;
    for (uint32_t cell = 0; tops_m && cell < surface->cell_count; cell++) {
        if (surface->is_buried[cell])
            continue;
        float *top_m = &tops_m[routing->graph.basins.at[routing->cell_basins[cell]].lake];
        *top_m = ea_max(*top_m, surface->heights_m[cell]);
    }
    for (size_t basin = 0; tops_m && basin < routing->graph.basins.count; basin++)
        if (routing->graph.basins.at[basin].fill_m == FLT_MAX)
            routing->graph.basins.at[basin].fill_m = tops_m[routing->graph.basins.at[basin].lake];
    return tops_m != NULL;
}

bool ea_find_lakes(ea_routing *routing)
{
    const ea_basin_graph *graph = &routing->graph;
    ea_routes *routes = routing->routes;
    routes->lakes = EA_NEW(routing->job, &routes->heap, ea_lake, graph->basins.count);
    if (!routes->lakes || !ea_flood_basins(routing->job, &routing->scratch, &routing->graph))
        return false;
    routes->lake_count = graph->lake_count;
    for (size_t index = 1; index < graph->basins.count; index++) {
        const ea_basin *basin = &graph->basins.at[index];
        const ea_saddle *exit = basin->exit == EA_NONE ? NULL : &graph->saddles.at[basin->exit / 2];
        if (!exit)
            routes->lakes[basin->lake - 1].outlet = EA_OFF_SCENE;
        else if (graph->basins.at[exit->basins[1 - basin->exit % 2]].lake != basin->lake)
            routes->lakes[basin->lake - 1].outlet = exit->cells[1 - basin->exit % 2];
    }
    return cap_sealed_lakes(routing, &routing->scratch);
}
