#include "render/diagnostics.h"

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

const ea_diagnostic ea_diagnostics[EA_DIAGNOSTIC_COUNT] = {
    {.name = "final"},
    {.name = "cells"},
    {"exposure", exposure_at, "EXPOSURE, % OF OPEN GROUND", {"0", "25", "50", "75", "100"}},
    {"wetness", wetness_at, "WETNESS", {"0", "0.25", "0.5", "0.75", "1"}},
    {"flow", flow_at, "FLOW, ML/S A METRE", {"0.1", "1", "10", "100", "1000"}},
    {"pools", pool_at, "POOL DEPTH, MM", {"0.1", "1", "10", "100", "1000"}},
    {"snow", snow_at, "SNOW DEPTH, MM", {"0.1", "1", "10", "100", "1000"}},
};
