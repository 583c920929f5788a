/* The panel of dials, the probe's card and the notices. */
#include "viewer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

static const float PANEL_PX = 320, PROBE_PX = 220, NOTICE_PX = 420, MARGIN_PX = 10;
static const uint32_t BAD_COLOR = 0xFF9C8AFF;

const widget_theme panel_theme = {.text = 0xE9EDF2FF,
                                  .faint_text = 0x97A3B2FF,
                                  .backdrop = 0x12161DE6,
                                  .control = 0xFFFFFF14,
                                  .hovered = 0xFFFFFF2A,
                                  .accent = 0x2D6FA8FF};

typedef struct dial_row {
    const char *label, *unit;
    size_t offset;
    double lowest, highest;
    double power; /* Above 1 gives small values more of the slider. */
    int digits;
} dial_row;

#define AT(field) offsetof(dials, field)

static const dial_row weather_rows[] = {
    {"Rain", " mm/h", AT(rain_mm_h), 0, 100, 2.5, 1},
    {"Snow", " mm/h", AT(snow_mm_h), 0, 20, 2, 1},
    {"Wind", " m/s", AT(wind_m_s), 0, 30, 1.5, 1},
    {"Wind from", "°", AT(wind_from_deg), 0, 360, 1, 0},
    {"Temperature", " °C", AT(celsius), -25, 40, 1, 0},
    {"Humidity", " %%", AT(humidity_pct), 0, 100, 1, 0},
};
static const dial_row hour_row = {"Hour", NULL, AT(hour), 0, 24, 1, 2};
static const dial_row wetness_row = {"Wetness", "", AT(wetness), 0, 1, 1, 2};
static const dial_row years_row = {"Years", "", AT(years), 0, 200, 2, 0};

typedef struct phrase {
    char text[160];
} phrase;

__attribute__((format(printf, 1, 2))) static phrase words(const char *format, ...)
{
    phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

static bool show_dial(viewer *app, const dial_row *row)
{
    double *value = (double *)((char *)&app->set + row->offset);
    const double range = row->highest - row->lowest;
    const int minutes = (int)(*value * 60 + 0.01);
    const phrase reading = row->unit ? words("%.*f%s", row->digits, *value, row->unit)
                                     : words("%02d:%02d", minutes / 60, minutes % 60);
    float share = (float)pow(fmin(fmax((*value - row->lowest) / range, 0), 1), 1 / row->power);
    if (!app->widgets->slider(row->label, &share, reading.text))
        return false;
    const double earlier = *value;
    const double grain = pow(10, row->digits);
    *value = round(grain * (row->lowest + range * pow(share, row->power))) / grain + 0.0;
    return *value != earlier;
}

static void show_weather(viewer *app)
{
    const widget_calls *widgets = app->widgets;
    const char *exact = exact_preset(&app->set);
    widgets->heading("WEATHER", app->set.follows_plan ? "from its file" : "keys 1-8", false);
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        const char *name = preset_names[preset];
        if (widgets->button(words("%c%s", toupper(*name), name + 1).text, preset % 4, 4,
                            exact == name))
            choose_preset(&app->set, preset);
    }
    for (size_t i = 0; i < sizeof weather_rows / sizeof *weather_rows; i++)
        if (show_dial(app, &weather_rows[i]))
            note_weather_turned(&app->set);
    show_dial(app, &wetness_row);
}

static void show_time(viewer *app)
{
    const widget_calls *widgets = app->widgets;
    dials *set = &app->set;
    const bool lags = !set->is_paused && app->times.pace > 0 && app->times.pace < 0.9;
    const worker_progress ageing = progress_of(&app->old.hand);
    widgets->heading("TIME",
                     lags ? words("keeping %.0f%% of the speed", 100 * app->times.pace).text : "",
                     false);
    set->is_paused ^= widgets->button("Pause", 0, SPEED_COUNT + 1, set->is_paused);
    for (int speed = 0; speed < SPEED_COUNT; speed++)
        if (widgets->button(time_speeds[speed].label, speed + 1, SPEED_COUNT + 1,
                            !set->is_paused && speed == set->speed))
            choose_speed(set, speed);
    set->hour_turns += show_dial(app, &hour_row);
    show_dial(app, &years_row);
    if (app->old.hand.has_task)
        widgets->fact(app->old.is_rough ? "Ageing" : "Refining",
                      words("%s %.0f%%", ageing.stage, 100 * ageing.fraction).text);
}

static void show_view(viewer *app)
{
    const widget_calls *widgets = app->widgets;
    const char *names[MOST_VIEWS];
    int chosen;
    const int count = list_views(app, names, &chosen);
    widgets->heading("VIEW", app->lens.flies ? "drag, WASD, Q and E" : "drag, wheel, click", false);
    if (widgets->choice("Show", &chosen, names, count))
        snprintf(app->set.view, sizeof app->set.view, "%s", names[chosen]);
    app->lens.flies &= !widgets->button("Orbit", 0, 3, !app->lens.flies);
    app->lens.flies |= widgets->button("Fly", 1, 3, app->lens.flies);
    if (widgets->button("Reset", 2, 3, false))
        app->lens = first_camera(app->scene);
    app->saves |= widgets->button("Screenshot", 0, 3, false) ? SAVES_SCREENSHOT : 0;
    app->saves |= widgets->button("Save config", 1, 3, false) ? SAVES_CONFIG : 0;
    app->saves |= widgets->button("With state", 2, 3, false) ? SAVES_CONFIG | SAVES_STATE : 0;
}

static void show_frames(const viewer *app)
{
    const widget_calls *widgets = app->widgets;
    const frame_times *times = &app->times;
    const eaves_view_def *view = &app->last.view;
    float highest_ms = 1;
    for (size_t i = 0; i < TIMED_FRAMES; i++)
        highest_ms = fmaxf(highest_ms, times->recent_ms[i]);
    widgets->heading(
        "FRAME",
        times->count && !app->set.is_paused
            ? words("%.0f ms, %.1f a second", 1000 * times->frame_s, 1 / times->frame_s).text
            : "",
        false);
    widgets->graph(times->recent_ms, TIMED_FRAMES, (int)(times->count % TIMED_FRAMES),
                   fminf(highest_ms, (float)(3000 * times->frame_s + 1)));
    widgets->fact(words("Picture, %u×%u", view->width, view->height).text,
                  words("%.1f ms", 1000 * times->picture_s).text);
    widgets->fact(app->seen.is_resident ? "Water, on the device" : "Water, on the CPU",
                  words("%.1f ms", 1000 * times->water_s).text);
}

static void show_probe(const viewer *app, const card_place *place)
{
    const widget_calls *widgets = app->widgets;
    const eaves_probe *probe = &app->seen.probe;
    const double *at_m = probe->position_m;
    float at_px[2];
    if (find_on_screen(&app->last.lens, app->size, at_m, at_px)) {
        widgets->ring(at_px, 9 * app->zoom, panel_theme.backdrop);
        widgets->ring(at_px, 7 * app->zoom, panel_theme.text);
    }
    widgets->begin_card("probe", place);
    widgets->heading(probe->kind, "probe", true);
    widgets->text(words("%.2f, %.2f, %.2f m", at_m[0], at_m[1], at_m[2]).text,
                  panel_theme.faint_text);
    widgets->fact("Wetness", words("%.2f", probe->wetness).text);
    widgets->fact("Water", words("%.2f mm", 1000 * probe->water_depth_m).text);
    widgets->fact("Snow", words("%.1f mm", 1000 * probe->snow_depth_m).text);
    widgets->fact("From the sky", words("%.2f kg/m²", probe->received_kg_m2).text);
    if (app->scene->years > 0 || probe->dirt > 0) {
        widgets->fact("Dirt, moss", words("%.2f, %.2f", probe->dirt, probe->moss).text);
        widgets->fact("Rust, patina", words("%.2f, %.2f", probe->rust, probe->patina).text);
        widgets->fact("Metal lost", words("%.0f µm", 1e6 * probe->corrosion_m).text);
    }
    widgets->end_card();
}

static void show_notices(viewer *app, const card_place *place)
{
    const widget_calls *widgets = app->widgets;
    const bool is_fresh = clock_s() < app->said.until_s;
    const bool is_saving = app->saves || (app->artist.hand.has_task && app->artist.asked.saves);
    if (!is_fresh && !is_saving && !app->arriving)
        return;
    widgets->begin_card("notices", place);
    if (app->arriving) {
        const worker_progress loading = progress_of(&app->loader);
        widgets->fact(words("Loading %s", app->arriving->name).text,
                      app->loader.has_task ? loading.stage : "first picture");
        widgets->progress(app->loader.has_task ? (float)loading.fraction : 1);
    }
    if (is_saving)
        widgets->text("Saving", panel_theme.faint_text);
    if (is_fresh)
        widgets->text(app->said.text, app->said.is_bad ? BAD_COLOR : panel_theme.text);
    widgets->end_card();
}

void lay_out_panel(viewer *app)
{
    const float margin_px = MARGIN_PX * app->zoom;
    const float width_px = (float)app->size.width;
    const float height_px = (float)app->size.height;
    const float room_px = height_px - 2 * margin_px;
    const bool has_panel = app->scene && !app->hides_panel;
    const float free_px = width_px - (has_panel ? PANEL_PX * app->zoom + margin_px : 0);
    if (has_panel) {
        app->widgets->begin_card(
            "dials",
            &(card_place){
                {width_px - margin_px, margin_px}, {1, 0}, PANEL_PX * app->zoom, room_px, true});
        const char *name = app->scene->name;
        app->widgets->heading(strlen(name) > 26 ? words("%.23s...", name).text : name, "Tab hides",
                              true);
        show_weather(app);
        show_time(app);
        show_view(app);
        show_frames(app);
        app->widgets->end_card();
    }
    if (app->scene && app->seen.has_probe)
        show_probe(app, &(card_place){.at_px = {margin_px, margin_px},
                                      .width_px = PROBE_PX * app->zoom,
                                      .most_height_px = room_px});
    show_notices(
        app,
        &(card_place){.at_px = {free_px / 2, app->scene ? height_px - margin_px : height_px / 2},
                      .pivot = {0.5f, app->scene ? 1 : 0.5f},
                      .width_px = fmaxf(fminf(NOTICE_PX * app->zoom, free_px - 2 * margin_px),
                                        PROBE_PX * app->zoom),
                      .most_height_px = room_px});
}
