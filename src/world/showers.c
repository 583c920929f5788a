/* The showers that a user places. */
#include "base/def.h"
#include "world/world.h"

EA_DEFINE_DEF(eaves_shower_def, .radius_m = 10, .edge_m = 4, .cloud_m = {0, 50, 0},
              .duration_s = 1e10)

eaves_status eaves_world_add_shower(eaves_world *world, const eaves_shower_def *their_def,
                                    eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    eaves_shower_def def;
    if (!world)
        return ea_refuse(&job, "need a world");
    if (!EA_READ_DEF(&job, eaves_shower_def, &def, their_def))
        return job.status;
    ea_check_point(&job, "cloud_m", def.cloud_m);
    ea_check_range(&job, "flux_kg_m2_s", def.flux_kg_m2_s, 1e-12, 10);
    ea_check_range(&job, "radius_m", def.radius_m, 1e-3, 1e6);
    ea_check_range(&job, "edge_m", def.edge_m, 1e-3, 1e6);
    ea_check_range(&job, "delay_s", def.delay_s, 0, 1e10);
    ea_check_range(&job, "duration_s", def.duration_s, 0, 1e10);
    if (!ea_ok(&job))
        return job.status;
    const ea_vec3 cloud = ea_to_placed(&world->placement, def.cloud_m);
    const float fall_m_s = def.is_snow ? EA_FLAKE_SPEED_M_S : ea_rain_speed_m_s(def.flux_kg_m2_s);
    const double longest_fall_s =
        fmin(ea_max(cloud.y - world->placement.solid_bounds.min.y, 0) / fall_m_s, 1e10);
    const ea_ticks starts = world->now + llrint(def.delay_s * EA_TICKS_PER_S);
    const ea_ticks ends = starts + llrint(def.duration_s * EA_TICKS_PER_S);
    /* The slot that has been idle longest, so that an ended shower is listed while there is room.
     */
    ea_planned_shower *slot = world->weather.showers;
    for (ea_planned_shower *plan = slot; plan < world->weather.showers + EA_MOST_SHOWERS; plan++)
        slot = plan->lands < slot->lands ? plan : slot;
    if (slot->lands > world->movers.committed) {
        ea_record_failure(&job, EAVES_ERROR_LIMIT, "there can be %u showers at a time",
                          EA_MOST_SHOWERS);
        return job.status;
    }
    *slot = (ea_planned_shower){
        {cloud, def.radius_m, def.edge_m, 0, 0, def.flux_kg_m2_s, fall_m_s, def.is_snow != 0},
        starts,
        ends,
        ends + llrint(longest_fall_s * EA_TICKS_PER_S),
        {def.cloud_m[0], def.cloud_m[1], def.cloud_m[2]}};
    return EAVES_OK;
}

static bool covers(const ea_planned_shower *plan, const double point_m[3])
{
    return hypot(point_m[0] - plan->cloud_m[0], point_m[2] - plan->cloud_m[2]) <=
           plan->shower.radius_m;
}

eaves_status eaves_world_stop_showers(eaves_world *world, const double point_m[3],
                                      eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world)
        return ea_refuse(&job, "need a world");
    if (point_m && !ea_check_point(&job, "point_m", point_m))
        return job.status;
    for (ea_planned_shower *plan = world->weather.showers;
         plan < world->weather.showers + EA_MOST_SHOWERS; plan++) {
        if (plan->ends <= world->now || (point_m && !covers(plan, point_m)))
            continue;
        if (plan->starts >= world->now) {
            *plan = (ea_planned_shower){0};
        } else {
            plan->lands -= plan->ends - world->now;
            plan->ends = world->now;
        }
    }
    return EAVES_OK;
}

uint32_t ea_shower_count(const eaves_world *world)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < EA_MOST_SHOWERS; slot++)
        count += world->weather.showers[slot].lands > 0;
    return count;
}

eaves_status eaves_world_get_shower(const eaves_world *world, uint32_t index,
                                    eaves_shower_def *their_def, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world || index >= ea_shower_count(world))
        return ea_refuse(&job, "need a world and an index below its shower_count");
    const ea_planned_shower *plan = world->weather.showers;
    for (uint32_t passed = 0; plan->lands == 0 || passed++ < index;)
        plan++;
    const eaves_shower_def def = {.flux_kg_m2_s = plan->shower.kg_m2_s,
                                  .cloud_m = {plan->cloud_m[0], plan->cloud_m[1], plan->cloud_m[2]},
                                  .radius_m = plan->shower.radius_m,
                                  .edge_m = plan->shower.edge_m,
                                  .delay_s = ea_seconds(plan->starts - world->now),
                                  .duration_s = ea_seconds(plan->ends - plan->starts),
                                  .is_snow = plan->shower.is_snow};
    EA_WRITE_DEF(&job, eaves_shower_def, &def, their_def);
    return job.status;
}
