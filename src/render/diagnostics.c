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

static float deposit_at(const eaves_world *world, uint32_t cell)
{
    return on_log_scale((float)world->water.received_kg_m2[cell], 100);
}

static float flow_at(const eaves_world *world, uint32_t cell)
{
    return on_log_scale(ea_byte_rate(eaves_internal_cell_state(world, cell).water >> 24), 1);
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

// clang-format off
static const ea_diagnostic diagnostics[] = {
    {.name = "final", EA_VIEW_FINAL},
    {.name = "cells", EA_VIEW_CELLS},
    {.name = "kinds", EA_VIEW_KINDS, kind_at},
    {.name = "tons", EA_VIEW_FINAL, .has_trails = true},
    {.name = "exposure", EA_VIEW_SCALE, exposure_at, "exposure, % of open ground", {"0", "25", "50", "75", "100"}},
    {.name = "forcing", EA_VIEW_FORCING, NULL, "rain, mm/h", {"0.01", "0.1", "1", "10", "100"}},
    {.name = "motion", EA_VIEW_MOTION},
    {.name = "impacts", EA_VIEW_IMPACTS},
    {.name = "deposit", EA_VIEW_SCALE, deposit_at, "deposited, kg/m2", {"0.01", "0.1", "1", "10", "100"}},
    {.name = "terms", EA_VIEW_TERMS, .keys = (const ea_key[]){{"soaked", {0.52f, 0.14f, 0.02f}}, {"film", {0.22f, 0.52f, 0.12f}}, {"pool", {0.02f, 0.12f, 1}}, {"snow", {1, 1, 1}}, {0}}},
    {.name = "wetness", EA_VIEW_WETNESS, NULL, "wetness", {"0", "0.25", "0.5", "0.75", "1"}},
    {.name = "flow", EA_VIEW_SCALE, flow_at, "flow, ml/s a metre", {"0.1", "1", "10", "100", "1000"}},
    {.name = "pools", EA_VIEW_SCALE, pool_at, "pool depth, mm", {"0.1", "1", "10", "100", "1000"}},
    {.name = "ripples", EA_VIEW_RIPPLES},
    {.name = "splashes", EA_VIEW_SPLASHES, .keys = (const ea_key[]){{"shown", {0, 1, 0}}, {"no support", {0, 0.15f, 1}}, {"too steep", {1, 0, 0}}, {0}}},
    {.name = "snow", EA_VIEW_SCALE, snow_at, "snow depth, mm", {"0.1", "1", "10", "100", "1000"}},
    {.name = "snow-normals", EA_VIEW_SNOW_NORMALS},
    {.name = "reflection", EA_VIEW_REFLECTION},
    {.name = "color", EA_VIEW_COLOR},
    {.name = "data", EA_VIEW_DATA},
    {.name = "overdraw", EA_VIEW_OVERDRAW, NULL, "fragments a pixel", {"1", "4", "16", "64", "256"}},
};
// clang-format on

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
                               : (ea_diagnostic){.name = names[index],
                                                 EA_VIEW_SCALE,
                                                 NULL,
                                                 names[index],
                                                 {"0", "0.25", "0.5", "0.75", "1"}};
    found->substance = index < own_count ? EA_NONE : index - own_count;
    return true;
}

float ea_diagnostic_value(const ea_diagnostic *diagnostic, const eaves_world *world, uint32_t cell)
{
    if (diagnostic->substance != EA_NONE)
        return ea_cover(&world->age, &world->surface, diagnostic->substance, cell);
    return diagnostic->value_at ? diagnostic->value_at(world, cell) : 0;
}
