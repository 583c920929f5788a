/* Reads the state at a point, on a host's triangle or in one cell. */
#include "base/def.h"
#include "scene/materials.h"
#include "surface/lookup.h"
#include "surface/nearest.h"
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
        {&probe->water_depth_m, ea_pool_depth_m(&world->water, surface, cell) +
                                    ea_store_kg_m2(world->water.film[cell]) / EA_WATER_KG_M3},
        {&probe->snow_kg_m2, ea_snow_kg_m2(&world->water, cell)},
        {&probe->snow_depth_m, ea_snow_depth_m(&world->water, cell)},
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

static float gather_cell(void *data, uint32_t cell, float distance_m, float radius_m)
{
    const gathering *gather = data;
    (void)distance_m;
    if (cell != gather->centre_cell &&
        ea_is_same_side(&gather->world->surface, gather->centre_cell, cell))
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
    const ea_nearest search = ea_find_nearest(surface, ea_to_placed(&world->placement, point_m));
    if (search.cell == EA_NONE)
        return ea_refuse(&job, "the scene has no open surface to probe");
    eaves_probe probe = probe_of_cell(world, search.cell);
    ea_to_world(&world->placement, search.point, probe.position_m);
    gathering gather = {world, search.cell, &probe};
    if (radius_m > 0)
        ea_kdtree_visit(&surface->tree, search.point, (float)radius_m, gather_cell, &gather);
    if (search.is_shut_in)
        probe = probe_of_inside(world, &search.inside);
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
