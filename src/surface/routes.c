#include "surface/routing.h"

bool ea_find_routes(ea_job *job, const ea_heap *allocator, const ea_surface *surface,
                    const bool *is_drain, ea_routes *routes)
{
    *routes = (ea_routes){.heap = ea_heap_like(allocator)};
    ea_routing routing = {.job = job,
                          .scratch = ea_heap_like(allocator),
                          .surface = surface,
                          .is_drain = is_drain,
                          .routes = routes};
    const bool is_done = ea_list_receivers(&routing) && ea_find_basins(&routing) &&
                         ea_find_lakes(&routing) && ea_build_hollows(&routing) &&
                         ea_order_cells(&routing);
    ea_heap_clear(&routing.scratch);
    if (!is_done)
        ea_heap_clear(&routes->heap);
    return is_done;
}
