/* Builds the world, ages it and stands it in the weather. Everyday units become SI here. */
#include "run.h"

#include <string.h>

static const double DEFAULT_DURATION_S = 20 * 60;
static const double MOST_DEFAULT_STEPS = 200;
static const double KG_S_PER_MG_DAY = 1e-6 / 86400;

static void override(float *field, double value)
{
    if (is_given(value))
        *field = (float)value;
}

static double duration_s(const options *asked)
{
    if (is_given(asked->duration_s))
        return asked->duration_s;
    return strcmp(asked->weather, "clear") == 0 && !(asked->rain_mm_h > 0) ? 0 : DEFAULT_DURATION_S;
}

static eaves_status build(run *state)
{
    const options *asked = state->asked;
    eaves_world_def def = eaves_world_def_default();
    def.seed = asked->seed;
    def.has_even_cells = is_given(asked->cell_m);
    override(&def.cell_size_m, asked->cell_m);
    const double long_step_s = fmin(ceil(duration_s(asked) / MOST_DEFAULT_STEPS), 3600);
    def.step_s = is_given(asked->step_s) ? asked->step_s : fmax(def.step_s, long_step_s);
    return eaves_world_create(state->scene, &def, &state->job, &state->world, &state->error);
}

static eaves_status age(run *state)
{
    const options *asked = state->asked;
    eaves_ageing_def def = eaves_ageing_def_default();
    eaves_climate_def climate = eaves_climate_def_default();
    const eaves_status status = eaves_climate_preset(asked->climate, &climate, &state->error);
    override(&climate.so2_kg_m2_s, asked->so2_mg_m2_day * KG_S_PER_MG_DAY);
    override(&climate.chloride_kg_m2_s, asked->chloride_mg_m2_day * KG_S_PER_MG_DAY);
    if (is_given(asked->years))
        def.duration_s = asked->years * EAVES_SECONDS_PER_YEAR;
    if (is_given(asked->tons))
        def.ton_count = (uint64_t)asked->tons;
    return status ? status
                  : eaves_world_age(state->world, &def, &climate, &state->job, &state->error);
}

static eaves_status stand_in_weather(run *state)
{
    const options *asked = state->asked;
    eaves_weather_def def = eaves_weather_def_default();
    eaves_status status = eaves_weather_preset(asked->weather, &def, &state->error);
    override(&def.rain_kg_m2_s, asked->rain_mm_h / 3600);
    override(&def.wind_m_s, asked->wind_m_s);
    override(&def.wind_from_rad, asked->wind_from_deg * M_PI / 180);
    override(&def.gust_share, asked->gust_share);
    override(&def.air_temperature_k, asked->celsius + 273.15);
    override(&def.relative_humidity, asked->humidity_pct / 100);
    if (def.rain_kg_m2_s > 0)
        def.cloud_cover = 1;
    if (!status)
        status = eaves_world_set_weather(state->world, &def, &state->error);
    if (!status)
        status = eaves_world_advance(state->world, duration_s(asked), &state->job, &state->error);
    return status ? status : eaves_world_flush(state->world, &state->job, &state->error);
}

static bool timed(run *state, eaves_status (*stage)(run *), double *seconds)
{
    const double start_s = clock_s();
    const eaves_status status = stage(state);
    *seconds = clock_s() - start_s;
    return status == EAVES_OK || refuse("%s: %s", state->asked->scene, state->error.message);
}

bool weather_world(run *state)
{
    return timed(state, build, &state->seconds.surface) &&
           timed(state, age, &state->seconds.ageing) &&
           timed(state, stand_in_weather, &state->seconds.water);
}
