/* From a view and the world's weather to a frame's constants. */
#include "render/frame.h"

#include <string.h>

/* Until a scene can say where it is, it stands at 45 degrees north in mid April. */
static const float LATITUDE_RAD = 45 * EA_PI / 180;
static const float DECLINATION_RAD = 9 * EA_PI / 180;
static const double CLOUD_SCALE_M = 1500;

static ea_vec3 toward_sun(float time_of_day_s)
{
    const float hour_angle = (time_of_day_s / 43200 - 1) * EA_PI;
    const ea_vec3 pole = {0, sinf(LATITUDE_RAD), -cosf(LATITUDE_RAD)};
    const ea_vec3 noon = {0, cosf(LATITUDE_RAD), sinf(LATITUDE_RAD)};
    const ea_vec3 on_equator = ea_madd(ea_v3(-sinf(hour_angle), 0, 0), noon, cosf(hour_angle));
    return ea_madd(ea_scale(pole, sinf(DECLINATION_RAD)), on_equator, cosf(DECLINATION_RAD));
}

static void aim_camera(const ea_placement *placement, const eaves_view_def *view,
                       ea_gpu_frame *constants)
{
    const ea_vec3 ahead = ea_v3((float)(view->target_m[0] - view->eye_m[0]),
                                (float)(view->target_m[1] - view->eye_m[1]),
                                (float)(view->target_m[2] - view->eye_m[2]));
    const ea_vec3 forward = ea_normalize(ahead);
    const bool is_plumb = hypotf(forward.x, forward.z) < 1e-6f;
    const ea_vec3 right = is_plumb ? ea_v3(1, 0, 0) : ea_normalize(ea_v3(-forward.z, 0, forward.x));
    const float pixel = 2 * tanf(view->vertical_fov_rad / 2) / (float)view->height;
    constants->eye = ea_to_placed(placement, view->eye_m);
    constants->forward = forward;
    constants->right = ea_scale(right, pixel);
    constants->down = ea_scale(ea_cross(forward, right), pixel);
    constants->near_m = ea_min(2e-3f * ea_length(ahead), 0.05f);
}

static void describe_weather(const eaves_world *world, const eaves_view_def *view,
                             ea_gpu_frame *constants)
{
    const eaves_weather_def *weather = &world->weather.def;
    const ea_weather_totals totals = eaves_internal_weather_totals(&world->weather, world->now);
    constants->sunward = toward_sun(view->time_of_day_s);
    constants->cloud_cover = weather->cloud_cover;
    /* Wrapped, so that floats keep their precision however long the wind has blown. */
    constants->cloud_drift_x = (float)fmod(totals.air_travel_m[0] / CLOUD_SCALE_M, 1024);
    constants->cloud_drift_z = (float)fmod(totals.air_travel_m[2] / CLOUD_SCALE_M, 1024);
    constants->gloom = 1 - expf(-weather->rain_kg_m2_s * EA_MM_H_PER_KG_M2_S / 12);
    /* Some of what a raindrop takes from a ray is only diffracted, and still reaches the eye. */
    if (view->shows_weather)
        constants->extinction_per_m = 0.8f * ea_extinction_per_m(weather->rain_kg_m2_s, 0) +
                                      ea_extinction_per_m(0, weather->fog_kg_m3);
}

ea_frame ea_plan_frame(const eaves_renderer *renderer, const eaves_view_def *view)
{
    const eaves_world *world = renderer->world;
    ea_frame frame = {.renderer = renderer,
                      .commands = renderer->device->commands,
                      .constants = {.width = view->width,
                                    .height = view->height,
                                    .sample_count = view->sample_count,
                                    .shows_weather = view->shows_weather,
                                    .mean_albedo = renderer->mean_albedo}};
    ea_gpu_frame *constants = &frame.constants;
    while (strcmp(eaves_diagnostic_name(constants->diagnostic), view->diagnostic) != 0)
        constants->diagnostic++;
    constants->substance_count = world->age.years > 0 ? world->age.chemistry.substance_count : 0;
    for (uint32_t substance = 0; substance < constants->substance_count; substance++)
        constants->layers[substance] = world->age.chemistry.substances[substance].layer;
    aim_camera(&world->placement, view, constants);
    describe_weather(world, view, constants);
    if (constants->diagnostic != EA_VIEW_FINAL)
        return frame;
    if (constants->cloud_cover < 0.95f && constants->sunward.y > -0.01f)
        ea_plan_shadows(&world->surface, constants);
    if (view->shows_weather && view->particle_count > 0 && world->weather.def.rain_kg_m2_s > 0)
        ea_plan_rain(world, view, &frame);
    return frame;
}

/* Samples spiral in to the pixel's centre, so that the last leaves an unjittered depth image. */
void ea_choose_sample(ea_gpu_frame *constants, uint32_t index)
{
    const float remaining = (float)(constants->sample_count - 1 - index);
    const float radius_px = 0.68f * sqrtf(remaining / (float)constants->sample_count);
    const float golden_angle_rad = 2.39996f;
    constants->sample_index = index;
    constants->jitter_x = radius_px * cosf(golden_angle_rad * remaining);
    constants->jitter_y = radius_px * sinf(golden_angle_rad * remaining);

    const float per_pixel = 1 / ea_dot(constants->right, constants->right);
    const ea_vec3 x =
        ea_madd(ea_scale(constants->right, per_pixel), constants->forward, -constants->jitter_x);
    const ea_vec3 y =
        ea_madd(ea_scale(constants->down, per_pixel), constants->forward, -constants->jitter_y);
    constants->views[EA_CAMERA_VIEW] =
        (ea_projection){.origin = constants->eye,
                        .x = ea_scale(x, 2 / (float)constants->width),
                        .y = ea_scale(y, 2 / (float)constants->height),
                        .w = constants->forward,
                        .z_offset = constants->near_m};
}
