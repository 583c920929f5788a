/* eaves bench --gate: the mean and worst frame of three views along a flight, against a
 * saved run. */
#include "cameras.h"
#include "commands.h"
#include "digest.h"
#include "picture.h"
#include "report.h"

#include <internal/utilities.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { VIEW_COUNT = 3, WARMING_FRAMES = 3 };
static const double FRAME_S = 0.016, USUAL_MARGIN = 0.15;
/* One frame is far noisier than a mean. */
static const double WORST_MARGINS = 3;

static eaves_status time_view(run *state, eaves_renderer *renderer, eaves_resident *resident,
                              const eaves_view_def *view, size_t count, json_t *views)
{
    double sum_ms = 0;
    double worst_ms = 0;
    for (size_t frame = 0; frame < WARMING_FRAMES + count; frame++) {
        eaves_frame_stats stats = eaves_frame_stats_default();
        const eaves_status status =
            eaves_renderer_measure(renderer, view, resident, FRAME_S, false, &stats, &state->error);
        if (status)
            return status;
        const double frame_ms = frame < WARMING_FRAMES ? 0 : 1000 * (stats.cpu_s + stats.gpu_s);
        sum_ms += frame_ms;
        worst_ms = fmax(worst_ms, frame_ms);
    }
    json_array_append_new(
        views, json_pack("{sfsf}", "mean_ms", sum_ms / (double)count, "worst_ms", worst_ms));
    return EAVES_OK;
}

/* NULL after a complaint. */
static json_t *time_flight(run *state, camera *from)
{
    eaves_resident *resident = NULL;
    eaves_renderer *renderer = NULL;
    json_t *views = json_array();
    size_t count;
    from->view.sample_count = from->view.sample_count ? from->view.sample_count : 1;
    eaves_status status = begin_timing(state, FRAME_S, &resident, &renderer, &count);
    const timed_path *track = &from->track;
    for (size_t i = 0; !status && i < VIEW_COUNT; i++) {
        const eaves_view_def view = view_at(
            state, from, track->keys[track->count - 1].time_s * (double)i / (VIEW_COUNT - 1));
        status = time_view(state, renderer, resident, &view, count, views);
    }
    eaves_renderer_destroy(renderer);
    eaves_resident_destroy(resident);
    if (!succeeded(status, &state->error)) {
        json_decref(views);
        return NULL;
    }
    const char *weather = state->asked->weather ? state->asked->weather : "clear";
    char settings[256];
    snprintf(settings, sizeof settings, "%.100s %.100s %016" PRIx64,
             file_name_in(state->asked->scene), weather, digest_options(state->asked));
    return json_pack("{sisosss[ii]so}", "format", 1, "settings", json_text(settings), "device",
                     eaves_device_name(state->device), "size", (int)from->view.width,
                     (int)from->view.height, "views", views);
}

static double figure_of(const json_t *timed, size_t view, const char *name)
{
    return json_number_value(
        json_object_get(json_array_get(json_object_get(timed, "views"), view), name));
}

static bool is_saved_run(const json_t *saved)
{
    bool is_whole = json_number_value(json_object_get(saved, "format")) == 1;
    for (size_t view = 0; view < VIEW_COUNT; view++)
        is_whole &= figure_of(saved, view, "mean_ms") > 0 && figure_of(saved, view, "worst_ms") > 0;
    return is_whole;
}

static bool passes(const options *asked, const json_t *saved, const json_t *timed)
{
    if (!json_equal(json_object_get(saved, "device"), json_object_get(timed, "device")) ||
        !json_equal(json_object_get(saved, "settings"), json_object_get(timed, "settings")))
        return refuse(
            "%s was saved on another device or with other options; save it again with --save-gate",
            asked->gate_path);
    for (size_t i = 0; i < (size_t)2 * VIEW_COUNT; i++) {
        const char *name = i % 2 ? "worst_ms" : "mean_ms";
        const double margin = (is_given(asked->gate_margin) ? asked->gate_margin : USUAL_MARGIN) *
                              (i % 2 ? WORST_MARGINS : 1);
        if (figure_of(timed, i / 2, name) > (1 + margin) * figure_of(saved, i / 2, name))
            return refuse(
                "the gate fails: view %zu has a %s of %.3g, over %.0f%% more than the %.3g in %s",
                i / 2 + 1, name, figure_of(timed, i / 2, name), 100 * margin,
                figure_of(saved, i / 2, name), asked->gate_path);
    }
    return true;
}

static bool save_run(run *state, const json_t *timed)
{
    char *text = json_dumps(timed, JSON_INDENT(2) | JSON_REAL_PRECISION(5));
    const bool is_saved =
        text ? succeeded(eaves_internal_write_whole_file(state->asked->saved_gate_path, text,
                                                         strlen(text), &state->error),
                         &state->error)
             : refuse("out of memory");
    free(text);
    return is_saved;
}

bool run_gate(run *state)
{
    const options *asked = state->asked;
    json_t *saved = asked->gate_path ? json_load_file(asked->gate_path, 0, NULL) : NULL;
    json_t *timed = NULL;
    camera_list cameras = {0};
    const bool has_passed =
        (!asked->gate_path || is_saved_run(saved) ||
         refuse("%s: cannot read it as a run that --save-gate wrote", asked->gate_path)) &&
        can_write(state, asked->saved_gate_path) && load_scene(state) && check_view(state) &&
        weather_world(state, NULL) && list_flight(state, &cameras) &&
        (timed = time_flight(state, cameras.at)) && print_report(state, json_deep_copy(timed)) &&
        (!saved || passes(asked, saved, timed)) &&
        (!asked->saved_gate_path || save_run(state, timed));
    free_cameras(&cameras);
    json_decref(saved);
    json_decref(timed);
    return has_passed;
}
