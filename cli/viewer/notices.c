/* What the viewer tells its user. */
#include "viewer.h"

static const double NEWS_S = 6, COMPLAINT_S = 10;

void show_complaint(viewer *app, const char *line)
{
    snprintf(app->said.text, sizeof app->said.text, "%s", line);
    app->said.is_bad = true;
    app->said.until_s = clock_s() + COMPLAINT_S;
}

void announce_saves(viewer *app)
{
    const sight *seen = &app->seen;
    if (*seen->config || *seen->screenshot) {
        complain("saved %s%s%s%s", seen->screenshot,
                 *seen->config && *seen->screenshot ? " and " : "", seen->config,
                 *seen->config && seen->omits_water
                     ? ", without the water of earlier weather; Shift+C keeps that"
                     : "");
        app->said.is_bad = false;
        app->said.until_s = clock_s() + NEWS_S;
    }
    if (seen->has_save_failed)
        show_complaint(app, app->artist.hand.complaint);
}

void print_probe(const eaves_probe *probe)
{
    const double *at_m = probe->position_m;
    fprintf(stderr,
            "eaves: probe %.3f,%.3f,%.3f: %s, wetness %.3f, water %.3f mm, snow %.1f mm, "
            "dirt %.3f, rust %.3f\n",
            at_m[0], at_m[1], at_m[2], probe->kind, probe->wetness, 1000 * probe->water_depth_m,
            1000 * probe->snow_depth_m, probe->dirt, probe->rust);
}
