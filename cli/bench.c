/* eaves bench: frames with the weather on and off, in turn, under the same light. Each frame with
 * weather takes one step of the water. A third frame has all but the flow and the sway. */
#include "commands.h"
#include "picture.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

enum { WARMING_FRAMES = 2, MOST_FRAMES = 1000 };
enum { ON, OFF, STILL, VIEW_COUNT };

static const double FRAME_S = 0.016;

typedef struct series {
    eaves_frame_stats frames[MOST_FRAMES];
    size_t count;
} series;

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile_ms(double *times_s, size_t count, double share)
{
    qsort(times_s, count, sizeof *times_s, by_size);
    return 1000 * times_s[(size_t)ceil(share * (double)count) - 1];
}

static double pass_s(const eaves_frame_stats *frame, const char *name)
{
    double sum_s = 0;
    for (uint32_t i = 0; i < frame->pass_count; i++)
        sum_s += strcmp(frame->pass_names[i], name) == 0 ? frame->pass_s[i] : 0;
    return sum_s;
}

static json_t *spread(double *times_s, size_t count)
{
    const double median_ms = percentile_ms(times_s, count, 0.5);
    return json_pack("{sfsfsf}", "p50", median_ms, "p95", percentile_ms(times_s, count, 0.95),
                     "worst", percentile_ms(times_s, count, 1));
}

static json_t *summarise(const series *timed, const eaves_frame_stats *counted)
{
    double cpu_s[MOST_FRAMES];
    double gpu_s[MOST_FRAMES];
    json_t *passes = json_object();
    for (uint32_t pass = 0; pass < timed->frames[0].pass_count; pass++) {
        const char *name = timed->frames[0].pass_names[pass];
        for (size_t i = 0; i < timed->count; i++)
            gpu_s[i] = pass_s(&timed->frames[i], name);
        json_object_set_new(passes, name, json_real(percentile_ms(gpu_s, timed->count, 0.5)));
    }
    for (size_t i = 0; i < timed->count; i++) {
        cpu_s[i] = timed->frames[i].cpu_s;
        gpu_s[i] = timed->frames[i].gpu_s;
    }
    return json_pack("{sosososfsIsIsIsI}", "cpu_ms", spread(cpu_s, timed->count), "gpu_ms",
                     spread(gpu_s, timed->count), "passes_ms", passes, "overdraw",
                     counted->overdraw, "touched_bytes", (json_int_t)counted->touched_bytes,
                     "impact_tiles", (json_int_t)counted->impact_tile_count, "commands",
                     (json_int_t)counted->command_count, "triangles",
                     (json_int_t)counted->triangle_count);
}

static bool report_frames(run *state, const eaves_view_def *view, const series timed[VIEW_COUNT],
                          const eaves_frame_stats counted[VIEW_COUNT])
{
    eaves_device_info device = eaves_device_info_default();
    eaves_world_info world = eaves_world_info_default();
    if (!succeeded(eaves_device_get_info(state->device, &device, &state->error), &state->error) ||
        !succeeded(eaves_world_get_info(state->world, &world, &state->error), &state->error))
        return false;
    const size_t count = timed[ON].count;
    double weather_s[MOST_FRAMES];
    double planar_s[MOST_FRAMES];
    double motion_s[MOST_FRAMES];
    for (size_t i = 0; i < count; i++) {
        planar_s[i] =
            pass_s(&timed[ON].frames[i], "planar") - pass_s(&timed[OFF].frames[i], "planar");
        weather_s[i] = timed[ON].frames[i].gpu_s - timed[OFF].frames[i].gpu_s - planar_s[i];
        motion_s[i] = timed[ON].frames[i].gpu_s - pass_s(&timed[ON].frames[i], "water") -
                      timed[STILL].frames[i].gpu_s;
    }
    return print_report(
        state,
        json_pack("{sisss[II]sIsIsIsosososososI}", "format", 1, "device",
                  eaves_device_name(state->device), "size", (json_int_t)view->width,
                  (json_int_t)view->height, "cells", (json_int_t)world.cell_count, "particles",
                  (json_int_t)view->particle_count, "pairs", (json_int_t)count, "weather_ms",
                  spread(weather_s, count), "planar_ms", spread(planar_s, count),
                  "flow_and_sway_ms", spread(motion_s, count), "on",
                  summarise(&timed[ON], &counted[ON]), "off", summarise(&timed[OFF], &counted[OFF]),
                  "peak_memory_bytes", (json_int_t)device.peak_memory_bytes));
}

eaves_status begin_timing(run *state, double frame_s, eaves_resident **resident,
                          eaves_renderer **renderer, size_t *count)
{
    eaves_error *error = &state->error;
    eaves_device_info device = eaves_device_info_default();
    eaves_status status = eaves_device_get_info(state->device, &device, error);
    *count = is_given(state->asked->pairs) ? (size_t)state->asked->pairs
             : device.is_software          ? 5
                                           : 200;
    if (!status)
        status = eaves_world_set_step(state->world, frame_s, error);
    if (!status)
        status = eaves_resident_create(state->device, state->world, &state->job, resident, error);
    return status
               ? status
               : eaves_renderer_create(state->device, state->world, &state->job, renderer, error);
}

static eaves_status time_frames(run *state, const eaves_view_def views[VIEW_COUNT],
                                series timed[VIEW_COUNT], eaves_frame_stats counted[VIEW_COUNT])
{
    eaves_error *error = &state->error;
    eaves_resident *resident = NULL;
    eaves_renderer *renderer = NULL;
    size_t count;
    eaves_status status = begin_timing(state, FRAME_S, &resident, &renderer, &count);
    timed[ON].count = timed[OFF].count = count;
    for (size_t frame = 0; !status && frame < WARMING_FRAMES + count; frame++) {
        status = place_cast(state, FRAME_S * (double)(frame + 1));
        for (size_t each = 0; !status && each < VIEW_COUNT; each++) {
            eaves_frame_stats *stats = frame < WARMING_FRAMES
                                           ? &counted[each]
                                           : &timed[each].frames[frame - WARMING_FRAMES];
            *stats = eaves_frame_stats_default();
            status = eaves_renderer_measure(renderer, &views[each], each == ON ? resident : NULL,
                                            FRAME_S, frame < WARMING_FRAMES, stats, error);
        }
    }
    eaves_renderer_destroy(renderer);
    eaves_resident_destroy(resident);
    return status;
}

bool run_bench(run *state)
{
    if (state->asked->gate_path || state->asked->saved_gate_path)
        return run_gate(state);
    eaves_view_def views[VIEW_COUNT] = {eaves_view_def_default()};
    views[ON].sample_count = 1;
    if (!load_scene(state) || !check_view(state) || !weather_world(state, NULL) ||
        !choose_view(state, &views[ON]))
        return false;
    views[OFF] = views[STILL] = views[ON];
    views[STILL].hidden_effects |= EAVES_EFFECT_FLOW | EAVES_EFFECT_SWAY;
    views[OFF].hidden_effects = EAVES_ALL_EFFECTS;
    series *timed = calloc(VIEW_COUNT, sizeof *timed);
    if (!timed)
        return refuse("out of memory");
    eaves_frame_stats counted[VIEW_COUNT] = {{0}};
    const bool is_done = succeeded(time_frames(state, views, timed, counted), &state->error) &&
                         report_frames(state, &views[ON], timed, counted);
    free(timed);
    return is_done;
}
