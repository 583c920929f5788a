/* Reads the state at a point, on a host's triangle or in one cell. */
#include "base/def.h"
#include "scene/materials.h"
#include "surface/lookup.h"
#include "world/world.h"

#include <string.h>

EA_DEFINE_DEF(eaves_probe, .cell_count = 0)

/* The substances under one name cover a cell independently of each other. */
static double mask_at(const ea_age *age, const char *mask, uint32_t cell)
{
    double bare = 1;
    for (uint32_t substance = 0; substance < age->chemistry.substance_count; substance++) {
        const char *name = age->chemistry.substances[substance].mask;
        if (name && strcmp(name, mask) == 0)
            bare *= 1 - ea_cover(age, substance, cell);
    }
    return 1 - bare;
}

/* Keeps every mean up to date. */
static void average_in(const eaves_world *world, uint32_t cell, eaves_probe *probe)
{
    const ea_surface *surface = &world->surface;
    const ea_age *age = &world->age;
    probe->cell_count++;
    probe->area_m2 += surface->areas_m2[cell];
    probe->cell_size_m = sqrt(probe->area_m2 / probe->cell_count);
    const double share = surface->areas_m2[cell] / probe->area_m2;
    const struct {
        double *mean;
        double value;
    } fields[] = {
        {&probe->received_kg_m2, world->water.received_kg_m2[cell]},
        {&probe->wetness, ea_cell_wetness(&world->water, surface, cell).dampness},
        {&probe->water_depth_m, ea_store_kg_m2(world->water.film[cell]) / EA_WATER_KG_M3},
        {&probe->corrosion_m, age->metal_lost_um ? age->metal_lost_um[cell] * 1e-6 : 0},
        {&probe->dirt, mask_at(age, "dirt", cell)},
        {&probe->rust, mask_at(age, "rust", cell)},
        {&probe->patina, mask_at(age, "patina", cell)},
        {&probe->moss, mask_at(age, "moss", cell)},
    };
    for (size_t i = 0; i < EA_COUNT(fields); i++)
        *fields[i].mean += (fields[i].value - *fields[i].mean) * share;
}

static eaves_probe probe_of_cell(const eaves_world *world, uint32_t cell)
{
    const ea_surface *surface = &world->surface;
    const ea_vec3 normal = surface->normals[cell];
    eaves_probe probe = {.kind = ea_cell_kind(surface, cell)->name,
                         .normal = {normal.x, normal.y, normal.z}};
    ea_to_world(&world->placement, surface->positions[cell], probe.position_m);
    average_in(world, cell, &probe);
    return probe;
}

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

/* No weather gets there, so there are no cells, and all reads 0. */
static eaves_probe probe_of_inside(const eaves_world *world, const ea_surface_point *point)
{
    const ea_placement *placement = &world->placement;
    const ea_triangle placed = ea_placed_triangle(placement, point->instance, point->triangle);
    const ea_vec3 front =
        ea_normalize(ea_placed_area_vector(placement, point->instance, point->triangle));
    const ea_vec3 normal = ea_scale(front, point->is_back ? -1.0f : 1.0f);
    const uint32_t kind = ea_kind_at(placement->scene, point->instance, point->triangle, point->at);
    eaves_probe probe = {.kind = placement->scene->kinds.at[kind].name,
                         .normal = {normal.x, normal.y, normal.z}};
    ea_to_world(placement, ea_triangle_point(&placed, point->at.u, point->at.v), probe.position_m);
    return probe;
}

typedef struct gathering {
    const eaves_world *world;
    uint32_t centre_cell;
    eaves_probe *probe;
} gathering;

/* A cell is on the same side if it faces about the same way, and no wall or roof is between. */
static float gather_cell(void *data, uint32_t cell, float distance_m, float radius_m)
{
    const gathering *gather = data;
    const ea_surface *surface = &gather->world->surface;
    const uint32_t centre = gather->centre_cell;
    (void)distance_m;
    if (cell == centre || surface->is_buried[cell] ||
        ea_dot(surface->normals[cell], surface->normals[centre]) < 0.3f)
        return radius_m;
    if (ea_are_in_sight(surface, centre, cell, 0.02f))
        average_in(gather->world, cell, gather->probe);
    return radius_m;
}

eaves_status eaves_world_probe(const eaves_world *world, const double point_m[3], double radius_m,
                               eaves_probe *their_probe, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world || !point_m)
        return ea_refuse(&job, "need a world and a point");
    for (int axis = 0; axis < 3; axis++)
        ea_check_range(&job, "a coordinate of the probe", point_m[axis], -1e12, 1e12);
    if (!ea_check_range(&job, "radius_m", radius_m, 0, 1e12) || !ea_ok(&job))
        return job.status;
    const ea_surface *surface = &world->surface;
    nearest_search search = {.surface = surface,
                             .target = ea_to_placed(&world->placement, point_m),
                             .radius_m = 1e15f,
                             .distance_m = 1e15f,
                             .cell = EA_NONE,
                             .any_distance_m = FLT_MAX};
    ea_visit_triangles(&world->rays, search.target, &search.radius_m, consider_triangle, &search);
    if (search.cell == EA_NONE)
        return ea_refuse(&job, "the scene has no open surface to probe");
    eaves_probe probe = probe_of_cell(world, search.cell);
    ea_to_world(&world->placement, search.point, probe.position_m);
    gathering gather = {world, search.cell, &probe};
    if (radius_m > 0)
        ea_kdtree_visit(&surface->tree, search.point, (float)radius_m, gather_cell, &gather);
    if (is_shut_in(&search))
        probe = probe_of_inside(world, &search.any);
    EA_WRITE_DEF(&job, eaves_probe, &probe, their_probe);
    return job.status;
}

eaves_status eaves_world_find_cells(const eaves_world *world, eaves_instance_id instance,
                                    uint32_t triangle, float u, float v, eaves_side side,
                                    eaves_cell_blend *blend, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world || !blend || instance.index1 == 0)
        return ea_refuse(&job, "need a world, an instance and somewhere to put the cells");
    ea_surface_point point = {0, triangle, {u, v}, side == EAVES_SIDE_BACK};
    if (EA_RESOLVE(&job, instance, world->placement.instance_count, &point.instance) &&
        ea_check_range(&job, "triangle", triangle, 0,
                       ea_instance_mesh(world->placement.scene, point.instance)->triangle_count -
                           1) &&
        ea_check_range(&job, "u", u, -0.001, 1.001) &&
        ea_check_range(&job, "v", v, -0.001, 1.002 - u))
        *blend = ea_blend_at(&world->surface, &point);
    return job.status;
}

eaves_status eaves_world_read_cell(const eaves_world *world, uint32_t cell,
                                   eaves_probe *their_probe, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world)
        return ea_refuse(&job, "need a world");
    if (!ea_check_range(&job, "cell", cell, 0, world->surface.cell_count - 1.0))
        return job.status;
    const eaves_probe probe = probe_of_cell(world, cell);
    EA_WRITE_DEF(&job, eaves_probe, &probe, their_probe);
    return job.status;
}
