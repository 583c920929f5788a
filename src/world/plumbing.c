/* The sources and drains that a user places. */
#include "base/def.h"
#include "surface/lookup.h"
#include "surface/nearest.h"
#include "world/world.h"

#include <string.h>

EA_DEFINE_DEF(eaves_source_def, .flow_kg_s = 0)
EA_DEFINE_DEF(eaves_drain_def, .radius_m = 0.15f)

/* Water falls from the point, unless that is on a surface already. */
static bool find_landing(ea_job *job, const eaves_world *world, const double position_m[3],
                         uint32_t *cell)
{
    const ea_surface *surface = &world->surface;
    const ea_vec3 point = ea_to_placed(&world->placement, position_m);
    const ea_nearest nearest = ea_find_nearest(surface, point);
    *cell = nearest.cell;
    if (*cell != EA_NONE && ea_distance(nearest.point, point) <= ea_cell_size_m(surface, *cell) / 4)
        return true;
    ea_hit hit;
    *cell = ea_ray_hit(&world->rays, point, ea_v3(0, -1, 0), FLT_MAX, &hit)
                ? ea_cell_at(surface, &hit.point)
                : EA_NONE;
    return *cell != EA_NONE || ea_fail(job, EAVES_ERROR_ARGUMENT,
                                       "there is no open surface under the source at (%g, %g, %g)",
                                       position_m[0], position_m[1], position_m[2]);
}

eaves_status eaves_world_add_source(eaves_world *world, const eaves_source_def *their_def,
                                    eaves_source_id *id, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    eaves_source_def def;
    uint32_t cell;
    if (!world || world->backend.self)
        return ea_refuse(&job, EA_NOT_WHILE_RESIDENT);
    if (EA_READ_DEF(&job, eaves_source_def, &def, their_def) &&
        ea_check_point(&job, "position_m", def.position_m) &&
        ea_check_range(&job, "flow_kg_s", def.flow_kg_s, 0, 1e9) &&
        find_landing(&job, world, def.position_m, &cell) &&
        EA_RESERVE(&job, &world->heap, world->water.sources, 1)) {
        ea_source *source = &world->water.sources.at[world->water.sources.count++];
        *source = (ea_source){.cell = cell,
                              .kg_s = def.flow_kg_s,
                              .height_m = ea_to_placed(&world->placement, def.position_m).y,
                              .generation = world->restore_count + 1};
        memcpy(source->position_m, def.position_m, sizeof def.position_m);
        if (id)
            *id = (eaves_source_id){(uint32_t)world->water.sources.count, source->generation};
    }
    return job.status;
}

eaves_status eaves_world_set_source_flow(eaves_world *world, eaves_source_id source,
                                         float flow_kg_s, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    const uint32_t index = source.index1 - 1;
    if (!world || index >= world->water.sources.count ||
        world->water.sources.at[index].generation != source.generation)
        return ea_refuse(&job, "need a world and one of its sources");
    if (ea_check_range(&job, "flow_kg_s", flow_kg_s, 0, 1e9))
        world->water.sources.at[index].kg_s = flow_kg_s;
    return job.status;
}

eaves_status eaves_world_get_source(const eaves_world *world, uint32_t index,
                                    eaves_source_def *their_def, eaves_source_id *id,
                                    eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world || index >= world->water.sources.count)
        return ea_refuse(&job, "need a world and an index below its source_count");
    const ea_source *source = &world->water.sources.at[index];
    eaves_source_def def = {.flow_kg_s = source->kg_s};
    memcpy(def.position_m, source->position_m, sizeof def.position_m);
    if (EA_WRITE_DEF(&job, eaves_source_def, &def, their_def) && id)
        *id = (eaves_source_id){index + 1, source->generation};
    return job.status;
}

typedef struct marker {
    const ea_surface *surface;
    uint32_t centre;
    bool *is_drain;
} marker;

static float mark_cell(void *data, uint32_t cell, float distance_m, float radius_m)
{
    const marker *mark = data;
    (void)distance_m;
    mark->is_drain[cell] |= ea_is_same_side(mark->surface, mark->centre, cell);
    return radius_m;
}

/* Takes is_drain, which is on the world's heap, even if it fails. */
static void set_drains(ea_job *job, eaves_world *world, bool *is_drain)
{
    ea_surface rerouted = world->surface;
    if (ea_find_routes(job, &world->heap, &world->surface, is_drain, &rerouted.routes) &&
        !ea_water_reroute(job, &world->heap, &world->water, &world->surface, &rerouted))
        ea_heap_clear(&rerouted.routes.heap);
    ea_release(&world->heap, ea_ok(job) ? world->is_drain : is_drain);
    world->is_drain = ea_ok(job) ? is_drain : world->is_drain;
    world->revision += ea_ok(job);
}

eaves_status eaves_world_add_drain(eaves_world *world, const eaves_drain_def *their_def,
                                   const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    eaves_drain_def def;
    if (!ea_job_begin(&job, job_def, error) ||
        !EA_READ_DEF(&job, eaves_drain_def, &def, their_def) ||
        !ea_check_point(&job, "position_m", def.position_m) ||
        !ea_check_range(&job, "radius_m", def.radius_m, 0, 1e6))
        return job.status;
    if (!world || world->backend.self)
        return ea_refuse(&job, EA_NOT_WHILE_RESIDENT);
    const ea_surface *surface = &world->surface;
    const ea_vec3 point = ea_to_placed(&world->placement, def.position_m);
    const ea_nearest nearest = ea_find_nearest(surface, point);
    if (nearest.cell == EA_NONE ||
        ea_distance(nearest.point, point) > def.radius_m + ea_cell_size_m(surface, nearest.cell))
        return ea_refuse(&job, "there is no open surface within %g m of the drain at (%g, %g, %g)",
                         def.radius_m, def.position_m[0], def.position_m[1], def.position_m[2]);

    marker mark = {surface, nearest.cell, EA_NEW(&job, &world->heap, bool, surface->cell_count)};
    if (!mark.is_drain)
        return job.status;
    if (world->is_drain)
        memcpy(mark.is_drain, world->is_drain, surface->cell_count);
    mark.is_drain[nearest.cell] = true;
    ea_kdtree_visit(&surface->tree, nearest.point, def.radius_m, mark_cell, &mark);
    /* Finding the routes again would pour the pools again, and so change a restored run. */
    if (world->is_drain && memcmp(mark.is_drain, world->is_drain, surface->cell_count) == 0)
        ea_release(&world->heap, mark.is_drain);
    else
        set_drains(&job, world, mark.is_drain);
    return job.status;
}
