/* The passes of one frame of the courtyard in the rain, beside the same frame with no weather. */
#include "bench.h"
#include "samples.h"

#include <eaves/gpu.h>

#include <stdio.h>
#include <string.h>

enum { REPEATS = 5, MOST_PASSES = 32 };

typedef struct timings {
    const char *names[MOST_PASSES];
    double seconds[MOST_PASSES][REPEATS];
    int pass_count, repeat;
} timings;

static void note_pass(void *user, const char *pass, double seconds)
{
    timings *times = user;
    times->names[times->pass_count] = pass;
    times->seconds[times->pass_count++][times->repeat] = seconds;
}

/* The first frame, which compiles the shaders, is overwritten. */
static timings time_passes(eaves_renderer *renderer, const eaves_view_def *view)
{
    eaves_error error;
    timings times = {0};
    for (int frame = 0; frame <= REPEATS; frame++) {
        times.pass_count = 0;
        times.repeat = frame % REPEATS;
        check(eaves_renderer_time_passes(renderer, view, note_pass, &times, &error), &error);
    }
    return times;
}

static eaves_world *rainy_world(const eaves_scene *scene)
{
    eaves_error error;
    eaves_world *world;
    eaves_ageing_def ageing = eaves_ageing_def_default();
    ageing.duration_s = 30 * EAVES_SECONDS_PER_YEAR;
    eaves_weather_def rain = eaves_weather_def_default();
    eaves_world_def def = eaves_world_def_default();
    def.step_s = 60;
    check(eaves_world_create(scene, &def, NULL, &world, &error), &error);
    check(eaves_world_age(world, &ageing, NULL, NULL, &error), &error);
    check(eaves_weather_preset("rain", &rain, &error), &error);
    check(eaves_world_set_weather(world, &rain, &error), &error);
    check(eaves_world_advance(world, 1200, NULL, &error), &error);
    return world;
}

void bench_frame(void)
{
    eaves_error error;
    eaves_scene *scene;
    eaves_device *device;
    eaves_renderer *renderer;
    const sample *courtyard = find_sample("courtyard");
    check(eaves_scene_create(NULL, &scene, &error), &error);
    check(courtyard->add_to(scene, &error), &error);
    eaves_world *world = rainy_world(scene);
    check(eaves_device_create(NULL, &device, &error), &error);
    check(eaves_renderer_create(device, world, NULL, &renderer, &error), &error);

    eaves_view_def view = eaves_view_def_default();
    view.width = 1920;
    view.height = 1080;
    view.sample_count = 1;
    memcpy(view.eye_m, courtyard->eye_m, sizeof view.eye_m);
    memcpy(view.target_m, courtyard->target_m, sizeof view.target_m);
    timings wet = time_passes(renderer, &view);
    view.shows_weather = false;
    timings dry = time_passes(renderer, &view);

    printf("The aged courtyard at 1920x1080, one sample, on %s\n", eaves_device_name(device));
    printf("  %-16s %10s %14s\n", "pass", "rain, ms", "no weather, ms");
    double totals_ms[2] = {0, 0};
    for (int pass = 0; pass < wet.pass_count; pass++) {
        const double wet_ms = 1e3 * median(wet.seconds[pass], REPEATS);
        const double dry_ms = 1e3 * median(dry.seconds[pass], REPEATS);
        printf("  %-16s %10.2f %14.2f\n", wet.names[pass], wet_ms, dry_ms);
        totals_ms[0] += wet_ms;
        totals_ms[1] += dry_ms;
    }
    printf("  %-16s %10.2f %14.2f\n", "all", totals_ms[0], totals_ms[1]);
    eaves_renderer_destroy(renderer);
    eaves_device_destroy(device);
    eaves_world_destroy(world);
    eaves_scene_destroy(scene);
}
