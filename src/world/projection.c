/* The committed state as pictures read it, and the artist's dial that lies over it. */
#include "base/parallel.h"
#include "world/world.h"

/* It covers 95% of a change in three of these. */
static const double WETTING_S = 2, DRYING_S = 20;

ea_cell_state eaves_internal_cell_state(const eaves_world *body, uint32_t cell)
{
    const ea_surface *surface = &body->surface;
    const ea_water *water = &body->water;
    const double count =
        water->received_kg_m2[cell] * ea_impacts_per_kg_m2(surface->areas_m2[cell]);
    return ea_state_from(
        (ea_cell_facts){.film_kg_m2 = ea_from_units(water->film[cell]),
                        .absorbed_kg_m2 = ea_from_units(water->absorbed[cell]),
                        .snow_kg_m2 = ea_snow_kg_m2(water, cell),
                        .snow_depth_m = ea_snow_depth_m(water, cell),
                        .pool_level_m = ea_pool_level_m(water, surface, cell),
                        .pool_depth_m = ea_pool_depth_m(water, surface, cell),
                        .retention_kg_m2 = ea_cell_retention_kg_m2(surface, cell),
                        .conveyance = surface->routes.conveyances[cell],
                        .area_m2 = surface->areas_m2[cell],
                        .rain_kg_m2_s = (float)ea_caught_kg_m2_s(
                            &body->last_forcing, &body->last_shelters, surface, cell, false),
                        .impacts = (uint32_t)(uint64_t)fmin(count, 1e19) + ea_impact_phase(cell)});
}

float eaves_internal_dialled_wetness(const eaves_world *world)
{
    const ea_dial *dial = &world->dial;
    const double elapsed_s = fmax(ea_seconds(world->now - dial->since), 0);
    const float left = (float)exp(-elapsed_s / (dial->to > dial->from ? WETTING_S : DRYING_S));
    return left < 2e-3f ? dial->to : ea_mix(dial->to, dial->from, left);
}

static void look_up(void *data, ea_range range)
{
    const eaves_world *world = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++)
        world->dial.is_under_sky[cell] =
            world->surface.normals[cell].y > 0 &&
            !ea_ray_is_blocked(&world->rays, ea_lifted(&world->surface, cell), ea_v3(0, 1, 0),
                               FLT_MAX);
}

static bool survey_overhead(ea_job *job, eaves_world *world)
{
    world->dial.is_under_sky = EA_NEW(job, &world->heap, bool, world->surface.cell_count);
    if (ea_ok(job) &&
        ea_parallel_for(job, "shelter", world->surface.cell_count, EA_CELL_BLOCK, look_up, world))
        return true;
    ea_release(&world->heap, world->dial.is_under_sky);
    world->dial.is_under_sky = NULL;
    return false;
}

eaves_status eaves_world_set_wetness(eaves_world *world, float wetness, bool eases,
                                     const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!world)
        return ea_refuse(&job, "need a world");
    if (ea_check_range(&job, "wetness", wetness, 0, 1) &&
        (world->dial.is_under_sky || wetness == 0 || survey_overhead(&job, world)))
        world->dial = (ea_dial){eases ? eaves_internal_dialled_wetness(world) : wetness, wetness,
                                world->now, world->dial.is_under_sky};
    return job.status;
}
