/* Plans the drops and flakes that are drawn. They lie in cells that fill the world and move with
 * the air, so moving the camera changes which are seen and never where one is. Nearer shells have
 * smaller, denser cells. */
#include "render/frame.h"

static const float SHELL_SIDES_M[EA_RAIN_SHELLS] = {4.5f, 12, 30, 75};
static const float DIAMETERS_MM[EA_DROP_SIZES] = {0.7f, 1.2f, 1.9f, 2.8f};
/* Real streaks are too faint for a picture of a megapixel; films light them up likewise. */
static const float VISIBILITY_GAINS[EA_RAIN_SHELLS] = {2.2f, 1.7f, 1.2f, 0.7f};
/* The shelter's map is drawn again when the camera has gone this far, or the fall has veered so. */
static const float SHELTER_STRIDE_M = 8, SHELTER_SLOPE_STEP = 0.04f;

typedef struct falling {
    float speed_m_s, width_m;
    float count_per_m3, cross_section_per_m;
    bool is_snow;
} falling;

/* Drops are Marshall and Palmer's. In sleet, the smallest sizes are rain and the rest are flakes.
 */
static falling what_falls(const float kg_m2_s[2], uint32_t size)
{
    const float diameter_mm = DIAMETERS_MM[size];
    if (kg_m2_s[1] / (kg_m2_s[0] + kg_m2_s[1]) <
        (EA_DROP_SIZES - 0.5f - (float)size) / EA_DROP_SIZES) {
        const float count =
            8000 * expf(-ea_drop_spectrum_per_mm(kg_m2_s[0]) * diameter_mm) * 0.45f * diameter_mm;
        /* Light rain is strengthened more, or it would not show at all, and a storm less. */
        const float boost = powf(ea_clamp(0.006f / kg_m2_s[0], 0.3f, 40), 0.45f);
        return (falling){ea_drop_speed_m_s(diameter_mm), 1e-3f * diameter_mm, count,
                         boost * count * EA_PI / 4 * diameter_mm * diameter_mm * 1e-6f, false};
    }
    const float span_mm = 3 * diameter_mm;
    const float cross_section_per_m = ea_snow_extinction_per_m(kg_m2_s[1]) / (7 * EA_DROP_SIZES);
    return (falling){0.8f * powf(span_mm, 0.16f), 1e-3f * span_mm,
                     2 * cross_section_per_m / (span_mm * span_mm * 1e-6f), cross_section_per_m,
                     true};
}

/* The box's corner, in the frame that moves with these drops. */
static void locate(const eaves_world *world, const eaves_view_def *view, ea_swarm *swarm)
{
    const ea_weather_totals totals = eaves_internal_weather_totals(&world->weather, world->now);
    const double travel_m[3] = {totals.air_travel_m[0], -swarm->fall_m_s * ea_seconds(world->now),
                                totals.air_travel_m[2]};
    float phases[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double cells =
            (view->eye_m[axis] + ea_component(swarm->box_corner, axis) - travel_m[axis]) /
            swarm->side_m;
        swarm->first_cell[axis] = (int32_t)fmod(floor(cells), 1 << 30);
        phases[axis] = (float)(cells - floor(cells));
    }
    swarm->box_phase = ea_v3(phases[0], phases[1], phases[2]);
}

/* Round a prop the shells shrink, the first to the prop's own size, so that rain falls before it.
 */
static float shell_side_m(uint32_t shell, float grain_scale)
{
    return SHELL_SIDES_M[shell] * grain_scale * (shell ? 1 : grain_scale);
}

/* No shell has more drops than there really are, and a small picture has fewer and bolder ones.
 * So near as a prop is, streaks are long in the picture, and so are made fewer and finer. */
static void plan_swarms(const eaves_view_def *view, ea_vec3 drift_m, ea_frame *frame)
{
    const float coarseness = ea_max(ea_length(frame->constants.right) / 7.7e-4f, 0.5f);
    uint32_t left = view->particle_count;
    uint32_t flake_count = 0;
    for (uint32_t index = 0; index < EA_SWARM_COUNT; index++) {
        const uint32_t shell = index / EA_DROP_SIZES;
        const falling drops = what_falls(frame->constants.heaviest_kg_m2_s, index % EA_DROP_SIZES);
        const float scale = drops.is_snow ? 1 : frame->constants.grain_scale;
        const float side_m = shell_side_m(shell, scale);
        const float volume_m3 = powf(SHELL_SIDES_M[shell], 3) * scale * scale;
        const uint32_t fair_share = left / (EA_SWARM_COUNT - index);
        const uint32_t count =
            (uint32_t)ea_min((float)fair_share,
                             ceilf(0.3f * drops.count_per_m3 * volume_m3 / powf(coarseness, 1.4f)));
        ea_swarm *swarm = &frame->swarms[index];
        *swarm = (ea_swarm){
            .pass = {index, count},
            .box_corner = ea_scale(
                ea_madd(ea_v3(-0.5f, -0.5f, -0.5f), frame->constants.forward, 0.35f), side_m),
            .streak_m = {drift_m.x, -drops.speed_m_s * view->shutter_s, drift_m.z},
            .side_m = side_m,
            .nearest_m = shell ? 0.8f * shell_side_m(shell - 1, scale) : scale * scale,
            .drop_area_m2 = VISIBILITY_GAINS[shell] * powf(coarseness, 0.4f) *
                            drops.cross_section_per_m * volume_m3 / ea_max((float)count, 1),
            .drop_width_m = scale * scale * drops.width_m,
            .fall_m_s = drops.speed_m_s,
            .is_snow = drops.is_snow};
        locate(frame->renderer->world, view, swarm);
        left -= count;
        if (drops.is_snow && shell + 1 < EA_RAIN_SHELLS) {
            swarm->first_flake = flake_count;
            swarm->flake_count =
                (uint32_t)ea_min((float)count, (float)EA_MOST_FLAKES / EA_SWARM_COUNT);
            flake_count += swarm->flake_count;
        }
    }
}

static void recall_the_air(const eaves_world *world, ea_gpu_frame *constants)
{
    const ea_ticks step = (ea_ticks)(EA_TICKS_PER_S / EA_FLAKE_STEPS_PER_S);
    const ea_weather_totals now = eaves_internal_weather_totals(&world->weather, world->now);
    constants->flake_step = (uint32_t)(world->now / step);
    constants->flake_step_share = (float)(world->now % step) / (float)step;
    for (ea_ticks ago = 0; ago < EA_FLAKE_STEPS; ago++) {
        const ea_weather_totals then =
            eaves_internal_weather_totals(&world->weather, (world->now / step - ago) * step);
        constants->air_before_m[ago] = ea_v3((float)(then.air_travel_m[0] - now.air_travel_m[0]), 0,
                                             (float)(then.air_travel_m[2] - now.air_travel_m[2]));
    }
}

static float snapped(float value, float step)
{
    return rintf(value / step) * step;
}

/* Along the fall in the mean wind, since a gust moves a shelter's edge little. */
static ea_projection view_of_shelter(const eaves_world *world, const ea_gpu_frame *constants)
{
    const eaves_weather_def *weather = eaves_internal_weather_at(&world->weather, world->now);
    const float *kg_m2_s = constants->heaviest_kg_m2_s;
    const float fall_m_s = kg_m2_s[1] > kg_m2_s[0] ? EA_FLAKE_SPEED_M_S / EA_FLAKE_WIND_SHARE
                                                   : ea_rain_speed_m_s(kg_m2_s[0]);
    const ea_vec3 slope =
        ea_scale(ea_downwind(weather->wind_from_rad), -weather->wind_m_s / fall_m_s);
    const ea_vec3 ahead =
        ea_madd(constants->eye, constants->forward, 0.3f * SHELL_SIDES_M[EA_RAIN_SHELLS - 1]);
    return ea_parallel_view(world->placement.bounds,
                            ea_normalize(ea_v3(snapped(slope.x, SHELTER_SLOPE_STEP), 1,
                                               snapped(slope.z, SHELTER_SLOPE_STEP))),
                            ea_v3(snapped(ahead.x, SHELTER_STRIDE_M),
                                  snapped(ahead.y, SHELTER_STRIDE_M),
                                  snapped(ahead.z, SHELTER_STRIDE_M)),
                            0.68f * SHELL_SIDES_M[EA_RAIN_SHELLS - 1]);
}

void ea_plan_precipitation(const eaves_view_def *view, ea_frame *frame)
{
    const eaves_world *world = frame->renderer->world;
    ea_gpu_frame *constants = &frame->constants;
    const uint32_t shown = constants->diagnostic;
    const ea_forcing forcing = eaves_internal_latch_forcing(
        &world->weather, world->now, world->now + llrint(view->shutter_s * EA_TICKS_PER_S));
    if (!view->shows_weather)
        return;
    constants->fall_m_s = forcing.rain_velocity_m_s;
    constants->since_step_s = (float)ea_seconds(world->now - world->committed);
    constants->shower_count = forcing.shower_count;
    memcpy(constants->showers, forcing.showers, sizeof constants->showers);
    for (int is_snow = 0; is_snow < 2; is_snow++) {
        constants->open_kg_m2_s[is_snow] =
            (float)(is_snow ? forcing.snow_kg_m2_s : forcing.rain_kg_m2_s);
        constants->heaviest_kg_m2_s[is_snow] = (float)ea_heaviest_kg_m2_s(&forcing, is_snow);
    }
    if (view->lens_drops > 0 && shown == EA_VIEW_FINAL &&
        ea_shows(view, EAVES_EFFECT_PRECIPITATION))
        constants->lens_wetness =
            view->lens_drops *
            (1 - expf(-(constants->open_kg_m2_s[0] + constants->open_kg_m2_s[1]) *
                      EA_MM_H_PER_KG_M2_S / 6));
    const bool shows_all = shown == EA_VIEW_FINAL || shown == EA_VIEW_OVERDRAW;
    frame->has_streaks = frame->has_splashes =
        world->water.has_been_wet && ea_shows(view, EAVES_EFFECT_SPLASHES) &&
        (shows_all || shown == EA_VIEW_IMPACTS || shown == EA_VIEW_SPLASHES);
    if (!ea_shows(view, EAVES_EFFECT_PRECIPITATION) || !(shows_all || shown == EA_VIEW_MOTION) ||
        view->particle_count == 0 ||
        constants->heaviest_kg_m2_s[0] + constants->heaviest_kg_m2_s[1] == 0)
        return;
    frame->has_streaks = true;
    plan_swarms(view, ea_scale(forcing.wind_velocity_m_s, view->shutter_s), frame);
    if (constants->heaviest_kg_m2_s[1] > 0)
        recall_the_air(world, constants);
    constants->views[EA_SHELTER_VIEW] = view_of_shelter(world, constants);
}
