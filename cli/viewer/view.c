/* eaves view: opens the window, runs its loop, and closes all in order. */
#include "commands.h"
#include "report.h"
#include "viewer.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const double TICK_S = 0.1;

static atomic_bool is_interrupted;

static void interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

static bool hear_complaint(void *user, const char *line)
{
    show_complaint(user, line);
    return true;
}

static bool open_viewer(viewer *app, const run *state)
{
    const uint32_t thread_count = state->job.thread_count;
    void (*wake)(void) = app->window->wake;
    widget_theme theme = panel_theme;
    theme.zoom = app->zoom = app->window->zoom();
    if (!open_graphics(&app->gpu, app->window) ||
        !open_screen(&app->shown, &app->gpu, app->widgets, &theme) ||
        !open_lane(&app->gpu, &app->artist.own) || !hire_worker(&app->loader, thread_count, wake) ||
        !hire_worker(&app->artist.hand, thread_count, wake) ||
        !hire_worker(&app->old.hand, (thread_count + 1) / 2, wake))
        return false;
    app->artist.gpu = &app->gpu;
    app->effort = first_quality(app->gpu.is_software);
    app->set = dials_from_options(state->asked);
    app->arriving = plan_stage(state->asked, app->size, app->gpu.is_software);
    if (!app->arriving)
        return false;
    app->arriving->state.job = app->loader.job;
    give_task(&app->loader, load_stage, app->arriving);
    return true;
}

static void close_viewer(viewer *app)
{
    dismiss_worker(&app->loader);
    dismiss_worker(&app->old.hand);
    dismiss_worker(&app->artist.hand);
    close_screen(&app->shown);
    if (app->gpu.handle) {
        close_lane(&app->gpu, &app->artist.own);
        clear_canvas(&app->gpu, &app->sheets[0]);
        clear_canvas(&app->gpu, &app->sheets[1]);
    }
    destroy_stage(app->leaving);
    destroy_stage(app->arriving);
    destroy_stage(app->scene);
    free(app->dropped_path);
    close_graphics(&app->gpu);
    app->window->close();
}

/* It tells of the picture that shows, and so lags the dials. */
static void update_title(viewer *app)
{
    char title[sizeof app->title] = "Eaves";
    char age[48] = "";
    const dials *set = &app->last.set;
    if (app->scene && app->scene->years > 0)
        snprintf(age, sizeof age, ", %g years%s", app->scene->years,
                 app->scene->is_age_rough ? " (rough)" : "");
    if (app->scene)
        snprintf(title, sizeof title, "%s: %s%s, %s - Eaves", app->scene->name,
                 exact_preset(set) ? exact_preset(set) : "own weather", age,
                 app->size.width == 0 ? "resting"
                 : set->is_paused     ? "paused"
                                      : time_speeds[set->speed].label);
    else if (app->arriving)
        snprintf(title, sizeof title, "%s: loading - Eaves", app->arriving->name);
    if (strcmp(title, app->title) != 0)
        app->window->set_title(memcpy(app->title, title, sizeof title));
}

static void lay_out(viewer *app, double elapsed_s)
{
    app->held.is_over_panel =
        app->widgets->begin_frame(app->size, (float)fmax(elapsed_s, 1e-4), &app->held.mouse);
    lay_out_panel(app);
    app->widgets->end_frame();
}

/* The widgets see each event in a frame of its own, and the last two let new cards find their size.
 * True if they need showing again, which a move over the picture is not worth. */
static bool take_input(viewer *app, double elapsed_s)
{
    bool is_changed = false;
    apply_held_keys(app, elapsed_s);
    for (const event *next; (next = app->window->peek());) {
        is_changed |= next->kind != EVENT_MOVE || app->held.is_over_panel;
        take_event(app);
        lay_out(app, 0);
        is_changed |= app->held.is_over_panel;
    }
    lay_out(app, elapsed_s);
    lay_out(app, 0);
    return is_changed;
}

static bool has_moving_parts(const viewer *app)
{
    return app->arriving || app->old.hand.has_task || clock_s() < app->said.until_s + 2 * TICK_S;
}

static bool run_loop(viewer *app)
{
    double looked_at_s = clock_s();
    double presented_at_s = 0;
    bool is_due = true;
    while (!is_interrupted && !app->is_closing && !app->window->is_closing()) {
        app->window->wait(is_due && app->size.width ? TICK_S / 20 : TICK_S);
        const VkExtent2D size = app->window->size();
        const double elapsed_s = fmin(clock_s() - looked_at_s, 1);
        const bool is_minimised = size.width == 0 || size.height == 0;
        looked_at_s = clock_s();
        app->is_outdated |= !are_same_size(size, app->size);
        is_due |= !are_same_size(size, app->size);
        app->size = is_minimised ? (VkExtent2D){0} : size;
        if (is_minimised) {
            /* No time passes, and no drag or click can reach a window with no size. */
            app->ordered_at_s = clock_s();
            do
                app->held.holds_scene = false;
            while (take_event(app));
            update_title(app);
            continue;
        }
        if (!collect_work(app, &is_due))
            return false;
        is_due |= take_input(app, elapsed_s);
        is_due |= has_moving_parts(app) && !(app->scene && app->artist.hand.has_task) &&
                  clock_s() - presented_at_s > TICK_S;
        bool is_presented = false;
        if (is_due && !present(&app->shown, size, app->last.sheet, &is_presented))
            return false;
        presented_at_s = is_presented ? clock_s() : presented_at_s;
        is_due &= !is_presented;
        update_title(app);
        if (!give_work(app))
            return false;
    }
    return true;
}

static json_t *report_of(const viewer *app)
{
    const frame_times *times = &app->times;
    return json_pack("{si ss sI sf s[II] sb}", "format", 1, "device",
                     eaves_device_name(app->gpu.device), "frames", (json_int_t)times->count,
                     "mean_frame_ms", 1000 * times->sum_s / fmax((double)times->count, 1),
                     "picture_size", (json_int_t)app->last.view.width,
                     (json_int_t)app->last.view.height, "resident", app->seen.is_resident);
}

bool run_view(run *state)
{
    const options *asked = state->asked;
    const eaves_view_def usual = eaves_view_def_default();
    const toolkit *kit = load_toolkit();
    if (!kit)
        return false;
    viewer app = {.window = kit->window,
                  .widgets = kit->widgets,
                  .size = {asked->width ? asked->width : usual.width,
                           asked->width ? asked->height : usual.height}};
    if (!app.window->open(app.size, &state->error))
        return refuse("cannot open a window: %s", state->error.message);
    /* A second Ctrl-C is not caught. */
    const struct sigaction gently = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &gently, NULL);
    sigaction(SIGTERM, &gently, NULL);
    listen_to_complaints(hear_complaint, &app);
    const bool has_run_well = open_viewer(&app, state) && run_loop(&app) &&
                              (!asked->prints_json || print_report(state, report_of(&app)));
    state->is_bad_usage = app.is_bad_usage;
    close_viewer(&app);
    listen_to_complaints(NULL, NULL);
    return has_run_well;
}
