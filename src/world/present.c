/* What a host reads back of the present: the weather, the calendar, and what lies along a ray. */
#include "base/def.h"
#include "world/world.h"

eaves_status eaves_world_get_weather(const eaves_world *world, eaves_weather_def *weather,
                                     eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world)
        return ea_refuse(&job, "need a world");
    EA_WRITE_DEF(&job, eaves_weather_def, eaves_internal_weather_at(&world->weather, world->now),
                 weather);
    return job.status;
}

eaves_status eaves_world_get_calendar(const eaves_world *world, eaves_calendar_def *their_calendar,
                                      eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world)
        return ea_refuse(&job, "need a world");
    const double day = fmax(world->weather.start_day + ea_seconds(world->now) / 86400, 0);
    const eaves_calendar_def calendar = {.day_of_year = (uint32_t)fmod(day, 365),
                                         .time_of_day_s = (day - floor(day)) * 86400,
                                         .latitude_rad = world->weather.latitude_rad};
    EA_WRITE_DEF(&job, eaves_calendar_def, &calendar, their_calendar);
    return job.status;
}

eaves_status eaves_world_cast_ray(const eaves_world *world, const double origin_m[3],
                                  const double direction[3], double *distance_m, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world || !origin_m || !direction || !distance_m)
        return ea_refuse(&job, "need a world, a ray and somewhere to put the distance");
    const double length = hypot(hypot(direction[0], direction[1]), direction[2]);
    for (int axis = 0; axis < 3; axis++)
        ea_check_range(&job, "a coordinate of origin_m", origin_m[axis], -1e12, 1e12);
    if (!ea_check_range(&job, "the length of direction", length, 1e-12, 1e12) || !ea_ok(&job))
        return job.status;
    const ea_vec3 unit = {(float)(direction[0] / length), (float)(direction[1] / length),
                          (float)(direction[2] / length)};
    ea_body_hit found;
    *distance_m =
        ea_hit_bodies(world, NULL, ea_to_placed(&world->placement, origin_m), unit, FLT_MAX, &found)
            ? found.hit.distance
            : INFINITY;
    return EAVES_OK;
}
