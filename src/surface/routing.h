/* The stages that find a surface's routes, in order, and what they hand one another. */
#ifndef EA_SURFACE_ROUTING_H
#define EA_SURFACE_ROUTING_H

#include "base/parallel.h"
#include "surface/flood.h"
#include "surface/surface.h"

typedef struct ea_routing {
    ea_job *job;
    ea_heap scratch;
    const ea_surface *surface;
    const bool *is_drain;
    ea_routes *routes;
    uint32_t *cell_basins;
    ea_basin_graph graph;
} ea_routing;

bool ea_list_receivers(ea_routing *routing);
bool ea_find_basins(ea_routing *routing);
bool ea_find_lakes(ea_routing *routing);
bool ea_build_hollows(ea_routing *routing);
bool ea_order_cells(ea_routing *routing);

/* The highest that water must rise to cross a link. */
static inline float ea_crest_m(const ea_surface *surface, uint32_t cell, const ea_link *link)
{
    const float ends_m = ea_max(surface->positions[cell].y, surface->positions[link->to].y);
    return link->crest_m > ends_m + surface->height_step_m
               ? link->crest_m
               : ea_max(surface->heights_m[cell], surface->heights_m[link->to]);
}

/* Slope times width, or 0 where water does not run. */
static inline float ea_pull_of(const ea_surface *surface, uint32_t cell, const ea_link *link)
{
    const float height_m = surface->heights_m[cell];
    const float drop_m = height_m - surface->heights_m[link->to];
    const bool would_climb_round =
        surface->normals[cell].y < -0.9f && surface->normals[link->to].y > 0.9f &&
        surface->positions[link->to].y > height_m - 2 * surface->height_step_m;
    return drop_m <= 0 || would_climb_round || ea_crest_m(surface, cell, link) > height_m
               ? 0
               : drop_m / link->length_m * link->width_m;
}

#endif
