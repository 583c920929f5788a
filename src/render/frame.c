/* From a view and the world's weather to a frame's constants. */
#include "render/frame.h"

static const double CLOUD_SCALE_M = 1500;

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
    const eaves_weather_def *weather = eaves_internal_weather_at(&world->weather, world->now);
    const ea_weather_totals totals = eaves_internal_weather_totals(&world->weather, world->now);
    constants->sunward = eaves_internal_sunward(&world->weather, world->now);
    constants->cloud_cover = weather->cloud_cover;
    /* Wrapped, so that floats keep their precision however long the wind has blown. */
    constants->cloud_drift_x = (float)fmod(totals.air_travel_m[0] / CLOUD_SCALE_M, 1024);
    constants->cloud_drift_z = (float)fmod(totals.air_travel_m[2] / CLOUD_SCALE_M, 1024);
    constants->gloom = 1 - expf(-weather->rain_kg_m2_s * EA_MM_H_PER_KG_M2_S / 12);
    /* Some of what a raindrop takes from a ray is only diffracted, and still reaches the eye. */
    if (view->shows_weather)
        constants->extinction_per_m = 0.8f * ea_extinction_per_m(weather->rain_kg_m2_s, 0) +
                                      ea_extinction_per_m(0, weather->fog_kg_m3) +
                                      0.6f * ea_snow_extinction_per_m(weather->snow_kg_m2_s);
}

/* Of a few hundred cells, weighted by the sky that they see. */
static float snow_cover(const eaves_world *world)
{
    float covered = 0;
    float total = 1e-6f;
    for (uint32_t cell = 0; cell < world->surface.cell_count;
         cell += world->surface.cell_count / 499 + 1) {
        total += world->surface.sky_views[cell];
        covered += world->surface.sky_views[cell] *
                   ea_saturate(ea_snow_depth_m(&world->water, cell) / 0.01f);
    }
    return covered / total;
}

ea_frame ea_plan_frame(const eaves_renderer *renderer, const eaves_view_def *view,
                       const ea_diagnostic *diagnostic)
{
    const eaves_world *world = renderer->world;
    ea_frame frame = {.renderer = renderer,
                      .commands = renderer->device->commands,
                      .constants = {.width = view->width,
                                    .height = view->height,
                                    .sample_count = view->sample_count,
                                    .shows_weather = view->shows_weather,
                                    .relief_seed = world->surface.relief_seed,
                                    .mean_albedo = renderer->mean_albedo}};
    ea_gpu_frame *constants = &frame.constants;
    constants->diagnostic = diagnostic->shading;
    /* Lying snow is what most light bounces off. */
    constants->mean_albedo = ea_mix3(constants->mean_albedo, ea_v3(0.6f, 0.62f, 0.66f),
                                     view->shows_weather ? snow_cover(world) : 0);
    constants->cover_words = world->age.years > 0 ? ea_cover_words(world) : 0;
    constants->grain_scale = ea_grain_scale(world);
    for (uint32_t substance = 0; substance < world->age.chemistry->substance_count; substance++)
        constants->layers[substance] = world->age.chemistry->substances[substance].layer;
    aim_camera(&world->placement, view, constants);
    describe_weather(world, view, constants);
    if (constants->diagnostic != EA_VIEW_FINAL)
        return frame;
    if (constants->cloud_cover < 0.95f && constants->sunward.y > -0.01f)
        ea_plan_shadows(world, constants);
    const eaves_weather_def *weather = eaves_internal_weather_at(&world->weather, world->now);
    if (view->shows_weather && view->particle_count > 0 &&
        weather->rain_kg_m2_s + weather->snow_kg_m2_s > 0)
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
