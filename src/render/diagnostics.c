#include "render/diagnostics.h"

#include "base/names.h"
#include "render/shaders/layout.h"

#include <eaves/gpu.h>

/* Four decades, up to `highest`. */
static float on_log_scale(float value, float highest)
{
    return value > 0 ? ea_saturate(1 + log10f(value / highest) / 4) : 0;
}

static float exposure_at(const eaves_world *world, uint32_t cell)
{
    const double open_kg_m2 = world->water.open_fall_kg_m2;
    return open_kg_m2 > 0 ? (float)(world->water.received_kg_m2[cell] / open_kg_m2)
                          : world->surface.sky_views[cell];
}

static float wetness_at(const eaves_world *world, uint32_t cell)
{
    return ea_cell_wetness(&world->water, &world->surface, cell).dampness;
}

/* Manning's law, for the film beyond what clings. */
static float flow_at(const eaves_world *world, uint32_t cell)
{
    const ea_surface *surface = &world->surface;
    const float running_kg_m2 =
        ea_max(ea_from_units(world->water.film[cell]) - ea_cell_retention_kg_m2(surface, cell), 0);
    return on_log_scale(surface->routes.conveyances[cell] * powf(running_kg_m2, 5 / 3.0f) *
                            ea_cell_size_m(surface, cell),
                        1);
}

static float pool_at(const eaves_world *world, uint32_t cell)
{
    return on_log_scale(ea_pool_depth_m(&world->water, &world->surface, cell), 1);
}

static float snow_at(const eaves_world *world, uint32_t cell)
{
    return on_log_scale(ea_snow_depth_m(&world->water, cell), 1);
}

static float kind_at(const eaves_world *world, uint32_t cell)
{
    return (float)world->surface.kinds[cell] / 255;
}

#define SCALE(own_name, function, own_title, ...)                                                  \
    {                                                                                              \
        .name = (own_name), EA_VIEW_SCALE, function, own_title,                                    \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const ea_diagnostic diagnostics[] = {
    {.name = "final", EA_VIEW_FINAL},
    {.name = "cells", EA_VIEW_CELLS},
    SCALE("exposure", exposure_at, "exposure, % of open ground", "0", "25", "50", "75", "100"),
    SCALE("wetness", wetness_at, "wetness", "0", "0.25", "0.5", "0.75", "1"),
    SCALE("flow", flow_at, "flow, ml/s a metre", "0.1", "1", "10", "100", "1000"),
    SCALE("pools", pool_at, "pool depth, mm", "0.1", "1", "10", "100", "1000"),
    SCALE("snow", snow_at, "snow depth, mm", "0.1", "1", "10", "100", "1000"),
    {.name = "kinds", EA_VIEW_KINDS, kind_at},
    {.name = "tons", EA_VIEW_FINAL, .has_trails = true},
};

const char *eaves_diagnostic_name(uint32_t index)
{
    return index < EA_COUNT(diagnostics) ? diagnostics[index].name : NULL;
}

bool ea_find_diagnostic(ea_job *job, const eaves_world *world, const char *name,
                        ea_diagnostic *found)
{
    const ea_chemistry *chemistry = world->age.chemistry;
    const uint32_t own_count = EA_COUNT(diagnostics);
    const char *names[EA_COUNT(diagnostics) + EAVES_MOST_SUBSTANCES];
    uint32_t index = 0;
    for (; index < own_count + chemistry->substance_count; index++)
        names[index] = index < own_count ? diagnostics[index].name
                                         : chemistry->substances[index - own_count].name;
    if (!ea_find_name(job, "diagnostic", name ? name : "final", names, index, sizeof *names,
                      &index))
        return false;
    *found = index < own_count ? diagnostics[index]
                               : (ea_diagnostic)SCALE(names[index], NULL, names[index], "0", "0.25",
                                                      "0.5", "0.75", "1");
    found->substance = index < own_count ? EA_NONE : index - own_count;
    return true;
}

float ea_diagnostic_value(const ea_diagnostic *diagnostic, const eaves_world *world, uint32_t cell)
{
    if (diagnostic->substance != EA_NONE)
        return ea_cover(&world->age, &world->surface, diagnostic->substance, cell);
    return diagnostic->value_at ? diagnostic->value_at(world, cell) : 0;
}
