/* Plans the drops that are drawn. They lie in boxes that repeat through the world, so moving the
 * camera changes which are seen and never where one is. Nearer shells are smaller and denser. */
#include "render/frame.h"

static const float SHUTTER_S = 1 / 40.0f;
static const float SHELL_SIDES_M[EA_RAIN_SHELLS] = {5, 16, 55};
static const float DIAMETERS_MM[EA_DROP_SIZES] = {1.2f, 1.9f, 2.8f};
/* Real streaks are too faint for a picture of a megapixel; films light them up likewise. */
static const float VISIBILITY_GAINS[EA_RAIN_SHELLS] = {3.2f, 1.5f, 0.8f};

/* The cross-section, in a cubic metre, of Marshall and Palmer's drops near this diameter. */
static float cross_section_per_m(float rain_kg_m2_s, float diameter_mm)
{
    const float band_mm = 0.42f * diameter_mm;
    const float count = 8000 * expf(-ea_drop_spectrum_per_mm(rain_kg_m2_s) * diameter_mm) * band_mm;
    return count * EA_PI / 4 * diameter_mm * diameter_mm * 1e-6f;
}

typedef struct falling {
    float speed_m_s, cross_section_per_m, width_m, flutter_m;
} falling;

/* In sleet, the smallest sizes are drawn as rain and the rest as flakes. */
static falling what_falls(const eaves_weather_def *weather, uint32_t size)
{
    const float snow_share =
        weather->snow_kg_m2_s / (weather->snow_kg_m2_s + weather->rain_kg_m2_s);
    const float diameter_mm = DIAMETERS_MM[size];
    if (snow_share < (EA_DROP_SIZES - 0.5f - (float)size) / EA_DROP_SIZES)
        return (falling){ea_drop_speed_m_s(diameter_mm),
                         cross_section_per_m(weather->rain_kg_m2_s, diameter_mm), 0.0022f, 0};
    const float span_mm = 2.5f * diameter_mm;
    return (falling){0.8f * powf(span_mm, 0.16f),
                     ea_snow_extinction_per_m(weather->snow_kg_m2_s) / (7 * EA_DROP_SIZES),
                     1e-3f * span_mm, 0.02f};
}

static float wrapped(double turns)
{
    return (float)(turns - floor(turns));
}

void ea_plan_rain(const eaves_world *world, const eaves_view_def *view, ea_frame *frame)
{
    ea_gpu_frame *constants = &frame->constants;
    const eaves_weather_def *weather = eaves_internal_weather_at(&world->weather, world->now);
    const ea_ticks shutter = llrint(SHUTTER_S * EA_TICKS_PER_S);
    const ea_weather_totals opens = eaves_internal_weather_totals(&world->weather, world->now);
    const ea_weather_totals closes =
        eaves_internal_weather_totals(&world->weather, world->now + shutter);
    const ea_vec3 drift_m = ea_v3((float)(closes.air_travel_m[0] - opens.air_travel_m[0]), 0,
                                  (float)(closes.air_travel_m[2] - opens.air_travel_m[2]));

    for (uint32_t index = 0; index < EA_SWARM_COUNT; index++) {
        const uint32_t shell = index / EA_DROP_SIZES;
        const float side_m = SHELL_SIDES_M[shell];
        const falling drops = what_falls(weather, index % EA_DROP_SIZES);
        const float speed_m_s = drops.speed_m_s;
        const ea_vec3 corner =
            ea_scale(ea_madd(ea_v3(-0.5f, -0.5f, -0.5f), constants->forward, 0.35f), side_m);
        const uint32_t count = (view->particle_count + index) / EA_SWARM_COUNT;
        const double fall_m = speed_m_s * ea_seconds(world->now);
        frame->swarms[index] = (ea_gpu_pass){
            .index = index,
            .count = count,
            .box_corner = corner,
            .box_phase = {wrapped((opens.air_travel_m[0] - view->eye_m[0] - corner.x) / side_m),
                          wrapped((-fall_m - view->eye_m[1] - corner.y) / side_m),
                          wrapped((opens.air_travel_m[2] - view->eye_m[2] - corner.z) / side_m)},
            .streak_m = {drift_m.x, -speed_m_s * SHUTTER_S, drift_m.z},
            .box_side_m = side_m,
            .nearest_m = shell ? 0.8f * SHELL_SIDES_M[shell - 1] : 0.9f,
            .drop_area_m2 = VISIBILITY_GAINS[shell] * drops.cross_section_per_m * side_m * side_m *
                            side_m / ea_max((float)count, 1),
            .drop_width_m = drops.width_m,
            .flutter_m = drops.flutter_m + 0.12f * ea_length(drift_m)};
    }

    const float widest_m = SHELL_SIDES_M[EA_RAIN_SHELLS - 1];
    const float fall_m_s = weather->snow_kg_m2_s > weather->rain_kg_m2_s
                               ? EA_FLAKE_SPEED_M_S / EA_FLAKE_WIND_SHARE
                               : ea_rain_speed_m_s(weather->rain_kg_m2_s);
    const ea_vec3 skyward = ea_normalize(ea_v3(-drift_m.x, fall_m_s * SHUTTER_S, -drift_m.z));
    constants->views[EA_SHELTER_VIEW] = ea_parallel_view(
        ea_drawn_bounds(world), skyward,
        ea_madd(constants->eye, constants->forward, 0.35f * widest_m), 0.8f * widest_m);
}
