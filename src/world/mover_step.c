/* The movers' part of a step. They go first, so that what they drip runs on in the same step. */
#include "surface/lookup.h"
#include "world/world.h"

/* However short the world's steps, shade is traced and movers are stepped no more often. */
static const double LEAST_STEP_S = 0.2;
/* For the cells that wheels may pack in a step. */
enum { TRACK_ARRIVALS = 40000 };

static bool land_on(eaves_world *world, const ea_body_hit *found, ea_fall fall)
{
    eaves_world *body = found->mover ? found->mover->world : world;
    const uint32_t cell = ea_cell_at(&body->surface, &found->hit.point);
    return cell != EA_NONE &&
           ea_water_arrive(&body->water, (ea_arrival){cell, fall.snow_kg_m3, fall.kg});
}

typedef struct dripper {
    eaves_world *world;
    const ea_mover *mover;
} dripper;

static bool pass_from_mover(void *user, ea_fall fall)
{
    const dripper *source = user;
    const ea_surface *surface = &source->mover->world->surface;
    if (fall.to != EA_OFF_SCENE)
        return false;
    uint32_t from = fall.from;
    /* Snow slides to the edge before it falls. */
    while (ea_main_receiver(&surface->routes, from) < EA_OFF_SCENE)
        from = ea_main_receiver(&surface->routes, from);
    /* From a little higher, since a wheel or a foot may be sunk into the ground. */
    ea_vec3 origin = ea_affine_point(&source->mover->to_parent, ea_lifted(surface, from));
    origin.y += 0.05f * source->mover->radius_m;
    ea_body_hit found;
    return ea_hit_bodies(source->world, source->mover, origin, ea_v3(0, -1, 0), FLT_MAX, &found) &&
           land_on(source->world, &found, fall);
}

static bool pass_from_world(void *user, ea_fall fall)
{
    eaves_world *world = user;
    const bool is_drain = world->is_drain && world->is_drain[fall.from];
    ea_vec3 origin = world->surface.positions[fall.to == EA_OFF_SCENE ? fall.from : fall.to];
    float reach_m = fall.to == EA_OFF_SCENE ? FLT_MAX : fall.height_m - origin.y;
    origin.y = fall.height_m;
    ea_body_hit found;
    return !is_drain && reach_m > 0 &&
           ea_hit_movers(world, NULL, origin, ea_v3(0, -1, 0), &reach_m, &found) &&
           land_on(world, &found, fall);
}

ea_handover ea_handover_to_movers(eaves_world *world)
{
    return (ea_handover){world, world->movers.list.count ? pass_from_world : NULL};
}

/* Only the turn about the vertical, so that what falls through a level plane stays the same. */
static ea_vec3 in_frame_of(const ea_mover *mover, ea_vec3 vector)
{
    const ea_vec3 x = ea_normalize(ea_v3(mover->to_parent.x.x, 0, mover->to_parent.x.z));
    return ea_v3(ea_dot(vector, x), vector.y, x.x * vector.z - x.z * vector.x);
}

/* What drives into the rain meets it on its front. */
static ea_forcing forcing_felt_by(const ea_mover *mover, ea_forcing forcing)
{
    ea_vec3 velocity_m_s =
        ea_scale(ea_sub(mover->to_parent.origin, mover->stepped_at), (float)(1 / forcing.step_s));
    velocity_m_s.y = 0;
    velocity_m_s =
        ea_scale(velocity_m_s, ea_length(velocity_m_s) < EA_MOST_SPEED_M_S ? 1.0f : 0.0f);
    const ea_vec3 wind_m_s = ea_sub(forcing.wind_velocity_m_s, velocity_m_s);
    forcing.wind_m_s =
        ea_max(forcing.wind_m_s + ea_length(wind_m_s) - ea_length(forcing.wind_velocity_m_s), 0);
    forcing.wind_velocity_m_s = in_frame_of(mover, wind_m_s);
    forcing.rain_velocity_m_s = in_frame_of(mover, ea_sub(forcing.rain_velocity_m_s, velocity_m_s));
    forcing.snow_velocity_m_s =
        in_frame_of(mover, ea_madd(forcing.snow_velocity_m_s, velocity_m_s, -EA_FLAKE_WIND_SHARE));
    forcing.sunward = in_frame_of(mover, forcing.sunward);
    for (ea_shower *shower = forcing.showers; shower < forcing.showers + forcing.shower_count;
         shower++)
        shower->cloud = in_frame_of(mover, ea_sub(shower->cloud, mover->to_parent.origin));
    return forcing;
}

static bool prepare_body(ea_job *job, eaves_world *body, size_t arrival_count)
{
    return (body->shade.marks || ea_shade_create(job, &body->heap, &body->surface, &body->shade)) &&
           EA_RESERVE(job, &body->heap, body->water.arrivals, arrival_count);
}

/* Does all that can fail. The second call for the same forcing finds everything cached. */
static bool prepare_mover(ea_job *job, const eaves_world *world, ea_mover *mover,
                          const ea_forcing *felt, ea_shelters *shelters)
{
    eaves_world *own = mover->world;
    own->water.has_been_wet |= world->water.has_been_wet;
    return (!world->water.snow.mass || own->water.snow.mass ||
            ea_snow_create(job, &own->heap, &own->surface, &own->water.snow)) &&
           ea_water_prepare(job, &own->heap, &own->water, &own->surface, &own->shelter, felt,
                            shelters);
}

static bool prepare_all(ea_job *job, eaves_world *world, const ea_forcing *forcing)
{
    size_t cell_count = 0;
    for (size_t i = 0; i < world->movers.list.count; i++) {
        ea_mover *mover = world->movers.list.at[i];
        if (!ea_right_mover(job, world, mover))
            return false;
        const ea_forcing felt = forcing_felt_by(mover, *forcing);
        const uint32_t count = mover->world->surface.cell_count;
        ea_shelters shelters;
        cell_count += count;
        if (!prepare_body(job, mover->world, count) ||
            !prepare_mover(job, world, mover, &felt, &shelters))
            return false;
    }
    const bool has_tracks = world->water.snow.mass && world->placement.scene->wheels.count > 0;
    return prepare_body(job, world, 2 * cell_count + (has_tracks ? TRACK_ARRIVALS : 0));
}

void ea_lay_shade(const ea_shade *shade, ea_shelters *shelters)
{
    for (uint32_t which = 0; which < EA_SHELTER_COUNT; which++) {
        shelters->all[which].marks = shade->marks;
        shelters->all[which].mark = (uint8_t)(1u << which);
    }
}

static void step_mover(ea_job *job, eaves_world *world, ea_mover *mover, const ea_forcing *forcing,
                       ea_ticks end)
{
    eaves_world *own = mover->world;
    const ea_forcing felt = forcing_felt_by(mover, *forcing);
    ea_vec3 falling[EA_SHELTER_COUNT];
    ea_shelters shelters;
    if (!prepare_mover(job, world, mover, &felt, &shelters))
        return;
    ea_shelter_directions(forcing, falling);
    ea_trace_shade(job, world, mover, &shelters, falling, end);
    ea_lay_shade(&own->shade, &shelters);
    ea_water_step(job, &own->water, &own->surface, &felt, &shelters,
                  (ea_handover){&(dripper){world, mover}, pass_from_mover});
    own->last_forcing = felt;
    own->last_shelters = shelters;
    own->revision++;
    ea_roll_wheels(world, mover, forcing->step_s);
    mover->stepped_at = mover->to_parent.origin;
}

static bool step_all(ea_job *job, eaves_world *world, ea_ticks end)
{
    const ea_forcing forcing =
        eaves_internal_latch_forcing(&world->weather, world->movers.committed, end);
    if (!prepare_all(job, world, &forcing))
        return false;
    for (size_t i = 0; i < world->movers.list.count; i++)
        step_mover(job, world, world->movers.list.at[i], &forcing, end);
    world->movers.committed = end;
    world->revision++;
    return ea_ok(job);
}

bool ea_flush_movers(ea_job *job, eaves_world *world)
{
    return world->movers.committed == world->committed || step_all(job, world, world->committed);
}

bool ea_step_movers(ea_job *job, eaves_world *world, ea_ticks end, ea_shelters *shelters)
{
    ea_movers *movers = &world->movers;
    if (movers->list.count == 0) {
        movers->committed = end;
        return true;
    }
    uint32_t needed = 0;
    ea_vec3 falling[EA_SHELTER_COUNT];
    for (uint32_t which = 0; which < EA_SHELTER_COUNT; which++) {
        needed |= (uint32_t)(shelters->all[which].count > 0) << which;
        falling[which] = shelters->all[which].rain_velocity_m_s;
    }
    if (needed != movers->shaded_for || ea_seconds(end - movers->committed) >= LEAST_STEP_S) {
        if (!step_all(job, world, end))
            return false;
        ea_trace_shade(job, world, NULL, shelters, falling, end);
        world->shade.revision++;
        movers->shaded_for = needed;
    }
    ea_lay_shade(&world->shade, shelters);
    return ea_ok(job);
}
