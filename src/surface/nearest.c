#include "surface/nearest.h"

#include "surface/lookup.h"

typedef struct nearest_search {
    const ea_surface *surface;
    ea_vec3 target;
    float radius_m; /* Of the search: the best distance so far, and a tolerance for ties. */
    float distance_m, rank;
    uint32_t cell;
    ea_vec3 point;
    /* The nearest point of all, which may be on a side that has no cells. */
    float any_distance_m;
    ea_surface_point any;
} nearest_search;

static void consider_triangle(void *data, uint32_t instance, uint32_t triangle)
{
    nearest_search *search = data;
    const ea_surface *surface = search->surface;
    const ea_triangle placed = ea_placed_triangle(surface->placement, instance, triangle);
    const ea_barycentric at = ea_triangle_nearest(&placed, search->target);
    const ea_vec3 point = ea_triangle_point(&placed, at.u, at.v);
    const float distance_m = ea_distance(point, search->target);
    const float tie_m = surface->placement->instances[instance].precision_m + 1e-6f * distance_m;
    if (distance_m > search->distance_m + tie_m)
        return;
    const ea_vec3 front =
        ea_normalize(ea_placed_area_vector(surface->placement, instance, triangle));
    if (distance_m < search->any_distance_m) {
        search->any_distance_m = distance_m;
        search->any = (ea_surface_point){instance, triangle, at,
                                         ea_dot(ea_sub(search->target, point), front) < 0};
    }
    for (int side = 0; side < 2; side++) {
        const uint32_t cell =
            ea_cell_at(surface, &(ea_surface_point){instance, triangle, at, side});
        if (cell == EA_NONE)
            continue;
        const ea_vec3 normal = ea_scale(front, side ? -1.0f : 1.0f);
        const float ahead_m = ea_dot(ea_sub(search->target, point), normal);
        const float facing = fabsf(ahead_m) > tie_m ? ahead_m / distance_m : 0;
        const float rank =
            100 * facing + (surface->sky_views[cell] > 0.01f ? 4.0f : 0.0f) + normal.y;
        if (distance_m < search->distance_m - tie_m || rank > search->rank)
            *search =
                (nearest_search){surface, search->target, distance_m + 2 * tie_m, distance_m, rank,
                                 cell,    point,          search->any_distance_m, search->any};
    }
}

/* A point a little under a surface means that surface; one well inside a solid does not. */
static bool is_shut_in(const nearest_search *search)
{
    const ea_surface *surface = search->surface;
    const float margin_m = ea_cell_size_m(surface, search->cell) / 4;
    const float ahead_m =
        ea_dot(ea_sub(search->target, search->point), surface->normals[search->cell]);
    return ea_cell_at(surface, &search->any) == EA_NONE && ahead_m < -margin_m;
}

ea_nearest ea_find_nearest(const ea_surface *surface, ea_vec3 target)
{
    nearest_search search = {.surface = surface,
                             .target = target,
                             .radius_m = 1e15f,
                             .distance_m = 1e15f,
                             .cell = EA_NONE,
                             .any_distance_m = FLT_MAX};
    ea_visit_triangles(surface->rays, target, &search.radius_m, consider_triangle, &search);
    return (ea_nearest){search.cell, search.point, search.cell != EA_NONE && is_shut_in(&search),
                        search.any};
}

typedef struct facing_search {
    const ea_surface *surface;
    ea_vec3 normal;
    uint32_t cell;
    float cost_m;
} facing_search;

static float consider_cell(void *data, uint32_t cell, float distance_m, float radius_m)
{
    facing_search *search = data;
    const ea_surface *surface = search->surface;
    const float turn = 1 - ea_dot(surface->normals[cell], search->normal);
    const float cost_m = distance_m + 4 * turn * turn * ea_cell_size_m(surface, cell);
    if (!surface->is_buried[cell] && cost_m < search->cost_m) {
        search->cell = cell;
        search->cost_m = cost_m;
    }
    return ea_min(radius_m, search->cost_m);
}

uint32_t eaves_internal_cell_facing(const ea_surface *surface, ea_vec3 point, ea_vec3 normal)
{
    facing_search search = {surface, normal, EA_NONE, FLT_MAX};
    ea_kdtree_visit(&surface->tree, point, FLT_MAX, consider_cell, &search);
    return search.cell;
}
