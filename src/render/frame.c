/* From a view and the world's weather to a frame's constants. */
#include "render/frame.h"

/* A street is small, and shows depth only in thicker air than a landscape needs. */
static const float TOWN_AIR_PER_M = 1.2e-4f, COUNTRY_AIR_PER_M = 1e-4f, MOST_COUNTRY_DEPTH = 1.6f;
static const float LARGEST_PROP_M = 8;
/* Seen from farther off than this, a large model would be lost in real air. From far off, it
 * is as hazy as if it were at the second distance. */
static const double REAL_AIR_M = 60, SEEMING_DISTANCE_M = 20;
static const float LARGE_MODEL_M = 200, LEAST_VISTA_M = 80;
static const float NOON_EV = 14.5f;
static const float KOSCHMIEDER = 3.912f; /* -ln 0.02 */

_Static_assert(EA_SHOWS_WATER == EAVES_EFFECT_WATER && EA_SHOWS_RIPPLES == EAVES_EFFECT_RIPPLES &&
                   EA_SHOWS_SNOW == EAVES_EFFECT_SNOW && EA_SHOWS_FLOW == EAVES_EFFECT_FLOW &&
                   EA_SHOWS_SWAY == EAVES_EFFECT_SWAY,
               "the shaders number effects as the API does");

void ea_aim_camera(const ea_placement *placement, const eaves_view_def *view,
                   ea_gpu_frame *constants)
{
    const ea_vec3 ahead = ea_v3((float)(view->target_m[0] - view->eye_m[0]),
                                (float)(view->target_m[1] - view->eye_m[1]),
                                (float)(view->target_m[2] - view->eye_m[2]));
    const ea_vec3 forward = ea_normalize(ahead);
    const ea_vec3 across =
        ea_cross(forward, ea_normalize(ea_v3(view->up[0], view->up[1], view->up[2])));
    const ea_vec3 right =
        ea_length(across) < 1e-6f
            ? (fabsf(forward.x) < 0.9f ? ea_normalize(ea_flatten(ea_v3(1, 0, 0), forward))
                                       : ea_tangent(forward))
            : ea_normalize(across);
    const float pixel = 2 * tanf(view->vertical_fov_rad / 2) / (float)view->height;
    constants->eye = ea_to_placed(placement, view->eye_m);
    constants->forward = forward;
    constants->right = ea_scale(right, pixel);
    constants->down = ea_scale(ea_cross(forward, right), pixel);
    constants->centre_x = (float)view->width / 2 + view->shift_px[0];
    constants->centre_y = (float)view->height / 2 + view->shift_px[1];
    constants->near_m = ea_min(2e-3f * ea_length(ahead), 0.05f);
}

static float breadth_m(const eaves_world *world)
{
    return ea_largest(ea_box_size(world->surface.detail_bounds));
}

/* 1 is real air. It thins as the eye leaves a large model, so that the whole of it can be seen. */
static float air_density(const eaves_world *world, const eaves_view_def *view)
{
    eaves_probe nearest = eaves_probe_default();
    if (world->placement.has_ground || breadth_m(world) < LARGE_MODEL_M ||
        eaves_world_probe(world, view->eye_m, 0, &nearest, NULL) != EAVES_OK)
        return 1;
    double gap_m = 0;
    for (int axis = 0; axis < 3; axis++)
        gap_m = hypot(gap_m, nearest.position_m[axis] - view->eye_m[axis]);
    return (float)(1 / (1 + fmax(gap_m - REAL_AIR_M, 0) / SEEMING_DISTANCE_M));
}

static void describe_farmland(const eaves_world *world, ea_gpu_frame *constants)
{
    if (!ea_has_farmland(world))
        return;
    const ea_box bounds = world->placement.bounds;
    const ea_box detail = world->surface.detail_bounds;
    const ea_vec3 size_m = ea_box_size(bounds);
    constants->country_middle = ea_madd(bounds.min, ea_v3(size_m.x, 0, size_m.z), 0.5f);
    constants->farmland_m = 0.5f * ea_max(size_m.x, size_m.z);
    const ea_vec3 detail_size_m = ea_box_size(detail);
    constants->detail_m = ea_distance(constants->country_middle, ea_box_centre(detail)) +
                          0.5f * hypotf(detail_size_m.x, detail_size_m.z);
}

/* The baseline is the preset "clear", with its clouds where they start. */
static void describe_sky(const eaves_world *world, const eaves_view_def *view,
                         ea_gpu_frame *constants)
{
    eaves_weather_def weather = *eaves_internal_weather_at(&world->weather, world->now);
    ea_weather_totals totals = eaves_internal_weather_totals(&world->weather, world->now);
    if (!view->shows_weather) {
        eaves_weather_preset("clear", &weather, NULL);
        totals = (ea_weather_totals){0};
    }
    /* The sky of "still" is still in any wind, and its hidden sun moves only by whole minutes. */
    ea_ticks sun_time = world->now;
    if (weather.sunlight_share == 0 && weather.rain_kg_m2_s + weather.snow_kg_m2_s == 0 &&
        weather.cloud_cover == 1) {
        totals = (ea_weather_totals){0};
        sun_time -= llrint(remainder(86400 * world->weather.start_day + ea_seconds(sun_time), 60) *
                           EA_TICKS_PER_S);
    }
    const bool is_country = world->placement.has_ground;
    const float density = air_density(world, view);
    constants->clear_air_per_m =
        is_country ? ea_min(COUNTRY_AIR_PER_M,
                            MOST_COUNTRY_DEPTH / ea_largest(ea_box_size(world->placement.bounds)))
                   : density * TOWN_AIR_PER_M;
    /* From a low eye, all the ground beyond that is too thin a strip to see. */
    const float eye_height_m = constants->eye.y - world->placement.bounds.min.y;
    constants->country_m =
        ea_clamp(80 * eye_height_m, 0, 0.5f * ea_length(ea_box_size(world->placement.bounds)));
    describe_farmland(world, constants);
    constants->has_garden = ea_length(ea_box_size(world->placement.bounds)) < LARGEST_PROP_M;
    constants->sunward = eaves_internal_sunward(&world->weather, sun_time);
    constants->cloud_cover = weather.cloud_cover;
    /* Wrapped, so that floats keep their precision however long the wind has blown. */
    constants->cloud_drift_x = (float)fmod(totals.air_travel_m[0] / EA_CLOUD_SCALE_M, 1024);
    constants->cloud_drift_z = (float)fmod(totals.air_travel_m[2] / EA_CLOUD_SCALE_M, 1024);
    constants->gloom =
        1 - expf(-(weather.rain_kg_m2_s + 1.5f * weather.snow_kg_m2_s) * EA_MM_H_PER_KG_M2_S / 12);
    /* Some of what a raindrop takes from a ray is only diffracted, and still reaches the eye. */
    const float extinction_per_m = 0.8f * ea_extinction_per_m(weather.rain_kg_m2_s, 0) +
                                   ea_extinction_per_m(0, weather.fog_kg_m3) +
                                   0.6f * ea_snow_extinction_per_m(weather.snow_kg_m2_s);
    if (ea_shows(view, EAVES_EFFECT_HAZE)) {
        constants->extinction_per_m =
            view->visibility_m > 0 ? KOSCHMIEDER / view->visibility_m : density * extinction_per_m;
        constants->thickening_per_m = view->visibility_m > 0 || is_country ? 0 : density / 400.0f;
        constants->haze_unevenness = view->visibility_m > 0 ? 0.0f : 1.0f;
    }
    constants->haze_blueness =
        is_country ? ea_smoothstep(1, 0.6f, weather.cloud_cover) * constants->clear_air_per_m /
                         (constants->clear_air_per_m + constants->extinction_per_m)
                   : 0;
}

/* The baseline has the wind and the clock of the first moment of "clear". */
ea_gpu_weather ea_describe_weather(const eaves_world *world, const eaves_view_def *view,
                                   double delay_s)
{
    ea_spell clear = {.def = eaves_weather_def_default()};
    eaves_weather_preset("clear", &clear.def, NULL);
    const ea_weather baseline = {.seed = world->weather.seed, .spells = {&clear, 1, 1}};
    const ea_weather *weather = view->shows_weather ? &world->weather : &baseline;
    const ea_ticks time = view->shows_weather ? world->now + llrint(delay_s * EA_TICKS_PER_S) : 0;
    const ea_forcing now =
        eaves_internal_latch_forcing(weather, time, time + (ea_ticks)(EA_TICKS_PER_S / 100));
    const ea_weather_totals totals = eaves_internal_weather_totals(weather, time);
    const double *origin_m = world->placement.origin_m;
    const float dial = eaves_internal_dialled_wetness(world);
    const bool has_water =
        ea_shows(view, EAVES_EFFECT_WATER) && (world->water.has_been_wet || dial > 0);
    return (ea_gpu_weather){
        .origin_m = {(float)origin_m[0], (float)origin_m[1], (float)origin_m[2]},
        .wind_m_s = now.wind_velocity_m_s,
        .air_travel_m = {(float)fmod(totals.air_travel_m[0], 1024), 0,
                         (float)fmod(totals.air_travel_m[2], 1024)},
        .clock_s = (float)ea_seconds(time % (ea_ticks)(EA_CLOCK_PERIOD_S * EA_TICKS_PER_S)),
        .dial = has_water ? dial : 0,
        .shown_effects =
            (~view->hidden_effects & (EA_SHOWS_FLOW | EA_SHOWS_SWAY)) |
            (has_water ? EA_SHOWS_WATER : 0) |
            (has_water && ea_shows(view, EAVES_EFFECT_RIPPLES) ? EA_SHOWS_RIPPLES : 0) |
            (world->water.snow.mass && ea_shows(view, EAVES_EFFECT_SNOW) ? EA_SHOWS_SNOW : 0),
        .fixed_cell_count = world->surface.cell_count,
        .relief_seed = world->surface.relief_seed};
}

static void describe_camera(const eaves_view_def *view, const eaves_host_def *host,
                            ea_gpu_frame *constants)
{
    /* An 18% grey that a meter would set to this EV shows as 0.18. */
    const float per_nit =
        1.44f / exp2f(view->exposure == EAVES_EXPOSURE_FIXED ? view->exposure_ev : NOON_EV);
    constants->fixed_exposure =
        view->exposure == EAVES_EXPOSURE_AUTOMATIC ? 0 : per_nit * EA_LUX_OF_THE_SUN;
    constants->bloom_share =
        isnan(view->bloom) ? 0.035f + ea_min(6 * constants->extinction_per_m, 0.1f) : view->bloom;
    constants->shutter_s = view->shutter_s;
    constants->depth_scale = 1 / constants->near_m;
    if (!host)
        return;
    constants->is_hosted = true;
    constants->fixed_exposure = host->units_per_nit * EA_LUX_OF_THE_SUN;
    constants->host_sky = ea_v3(host->sky[0], host->sky[1], host->sky[2]);
    constants->depth_offset = 1 / (host->is_reversed ? host->far_m : host->near_m);
    constants->depth_scale =
        1 / (host->is_reversed ? host->near_m : host->far_m) - constants->depth_offset;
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

static void describe_surfaces(const eaves_view_def *view, ea_frame *frame)
{
    const eaves_renderer *renderer = frame->renderer;
    const eaves_world *world = renderer->world;
    ea_gpu_frame *constants = &frame->constants;
    const bool shows_snow = frame->weather.shown_effects & EA_SHOWS_SNOW;
    constants->snow_cover = shows_snow ? snow_cover(world) : 0;
    /* Lying snow is what most light bounces off. */
    constants->mean_albedo =
        ea_mix3(renderer->mean_albedo, ea_v3(0.6f, 0.62f, 0.66f), constants->snow_cover);
    constants->ground_albedo = renderer->ground_albedo;
    constants->cover_words = ea_cover_words(world);
    constants->grain_scale = ea_grain_scale(world);
    for (uint32_t substance = 0; substance < world->age.chemistry->substance_count; substance++)
        constants->layers[substance] = world->age.chemistry->substances[substance].layer;
    constants->sets_a_batch = renderer->targets.sets_a_batch;
    constants->first_film = renderer->bodies.first_film;
    if (constants->diagnostic == EA_VIEW_FINAL && !(view->hidden_effects & EAVES_EFFECT_FILMS))
        constants->film_count =
            (uint32_t)renderer->bodies.draws.count - renderer->bodies.first_film;
    frame->has_caps = shows_snow && renderer->bodies.cap_triangle_count > 0;
    const bool sways =
        frame->weather.shown_effects & EA_SHOWS_SWAY && ea_length(frame->weather.wind_m_s) > 0;
    constants->sway_eye = constants->eye;
    constants->sway_reach_m = sways ? view->sway_reach_m : 0;
    frame->needs = frame->weather.shown_effects % EA_NEEDS_LABELS |
                   (world->placement.has_ground ? EA_NEEDS_GROUND : 0) |
                   (breadth_m(world) >= LEAST_VISTA_M ? EA_NEEDS_VISTA : 0) |
                   (world->age.years > 0 ? EA_NEEDS_AGE : 0) |
                   (renderer->bodies.has_soil ? EA_NEEDS_SOIL : 0) |
                   (constants->diagnostic > EA_VIEW_REFLECTION ? EA_NEEDS_VIEW : 0);
}

static void describe_lights(ea_frame *frame)
{
    const ea_lights *lights = &frame->renderer->lights;
    ea_gpu_frame *constants = &frame->constants;
    constants->lamp_level = lights->level;
    constants->grid_corner = lights->grid_corner;
    constants->grid_cells_per_m = lights->grid_cells_per_m;
    if (constants->diagnostic > EA_VIEW_REFLECTION || constants->is_hosted)
        return;
    frame->light_needs = frame->needs & EA_NEEDS_VISTA;
    constants->has_glow = constants->extinction_per_m > 0 &&
                          frame->renderer->world->placement.scene->lights.count > 0;
    if (constants->cloud_cover < 0.95f && constants->sunward.y > -0.01f) {
        ea_plan_shadows(frame->renderer->world, constants);
        frame->light_needs |= EA_NEEDS_SUN;
    }
}

bool ea_plan_frame(ea_job *job, eaves_renderer *renderer, const eaves_view_def *their_view,
                   const eaves_host_def *host, ea_diagnostic *diagnostic, ea_frame *frame)
{
    const eaves_world *world = renderer->world;
    eaves_view_def view;
    if (!ea_read_view(job, their_view, &view) ||
        !ea_find_diagnostic(job, world, view.diagnostic, diagnostic) ||
        !ea_make_ready(job, renderer, &view, diagnostic, host, !host))
        return false;
    const uint32_t usual_sample_count = renderer->device->counts->is_software ? 4 : 16;
    *frame = (ea_frame){.job = job,
                        .renderer = renderer,
                        .commands = renderer->device->commands,
                        .diagnostic = diagnostic,
                        .weather = ea_describe_weather(world, &view, 0),
                        .constants = {.width = view.width,
                                      .height = view.height,
                                      .sample_count = host                ? 1
                                                      : view.sample_count ? view.sample_count
                                                                          : usual_sample_count,
                                      .diagnostic = diagnostic->shading}};
    ea_aim_camera(&world->placement, &view, &frame->constants);
    describe_sky(world, &view, &frame->constants);
    describe_camera(&view, host, &frame->constants);
    describe_surfaces(&view, frame);
    describe_lights(frame);
    ea_plan_precipitation(&view, frame);
    ea_plan_movers(&view, frame);
    if (!host && diagnostic->shading <= EA_VIEW_REFLECTION)
        ea_plan_mirror(&view, frame);
    ea_choose_sample(&frame->constants, 0);
    return true;
}

/* Samples spiral in to the pixel's centre, so that the last leaves an unjittered depth image. */
void ea_choose_sample(ea_gpu_frame *constants, uint32_t index)
{
    const float remaining = (float)(constants->sample_count - 1 - index);
    const float radius_px = 0.68f * sqrtf(remaining / (float)constants->sample_count);
    constants->sample_index = index;
    constants->jitter_x = radius_px * cosf(EA_GOLDEN_ANGLE_RAD * remaining);
    constants->jitter_y = radius_px * sinf(EA_GOLDEN_ANGLE_RAD * remaining);

    const float per_pixel = 1 / ea_dot(constants->right, constants->right);
    const ea_vec3 x =
        ea_madd(ea_scale(constants->right, per_pixel), constants->forward,
                constants->centre_x - (float)constants->width / 2 - constants->jitter_x);
    const ea_vec3 y =
        ea_madd(ea_scale(constants->down, per_pixel), constants->forward,
                constants->centre_y - (float)constants->height / 2 - constants->jitter_y);
    constants->views[EA_CAMERA_VIEW] =
        (ea_projection){.origin = constants->eye,
                        .x = ea_scale(x, 2 / (float)constants->width),
                        .y = ea_scale(y, 2 / (float)constants->height),
                        .w = constants->forward,
                        .z_offset = constants->near_m};
}
