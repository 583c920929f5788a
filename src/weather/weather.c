#include "weather/weather.h"
#include "base/hash.h"
#include "laws/water.h"

/* Gusts are a few sines of unrelated periods, since those have an exact integral. */
static const struct {
    double period_s, share;
} gusts[] = {{41.3, 0.5}, {13.7, 0.3}, {5.3, 0.2}};

/* The integral of the gust pattern, which stays within -1 and 1. */
static double gust_integral_s(uint64_t seed, ea_ticks now)
{
    ea_random phases = {seed, 0};
    double integral_s = 0;
    for (size_t i = 0; i < EA_COUNT(gusts); i++) {
        const double cycles = ea_seconds(now) / gusts[i].period_s + ea_random_unit(&phases);
        integral_s -= gusts[i].share * gusts[i].period_s / (2 * M_PI) * cos(2 * M_PI * cycles);
    }
    return integral_s;
}

ea_weather_totals eaves_internal_weather_totals(const ea_weather *weather, ea_ticks now)
{
    const eaves_weather_def *def = &weather->def;
    const double elapsed_s = ea_seconds(now - weather->since);
    const double gusting_s =
        gust_integral_s(weather->seed, now) - gust_integral_s(weather->seed, weather->since);
    const double travel_m = def->wind_m_s * (elapsed_s + def->gust_share * gusting_s);
    const ea_vec3 downwind = ea_downwind(def->wind_from_rad);
    ea_weather_totals totals = weather->before;
    totals.rain_kg_m2 += def->rain_kg_m2_s * elapsed_s;
    totals.drying_kg_m2 +=
        ea_evaporation_kg_m2_s(def->air_temperature_k, def->relative_humidity, def->wind_m_s) *
        elapsed_s;
    totals.air_travel_m[0] += downwind.x * travel_m;
    totals.air_travel_m[2] += downwind.z * travel_m;
    return totals;
}

void ea_weather_change(ea_weather *weather, const eaves_weather_def *def, ea_ticks now)
{
    weather->before = eaves_internal_weather_totals(weather, now);
    weather->since = now;
    weather->def = *def;
}

ea_forcing ea_latch_forcing(const ea_weather_totals *from, const ea_weather_totals *to,
                            ea_ticks length)
{
    const double step_s = ea_seconds(length);
    const double rain_kg_m2_s = (to->rain_kg_m2 - from->rain_kg_m2) / step_s;
    const ea_vec3 wind_m_s =
        ea_v3((float)((to->air_travel_m[0] - from->air_travel_m[0]) / step_s), 0,
              (float)((to->air_travel_m[2] - from->air_travel_m[2]) / step_s));
    return (ea_forcing){
        .step_s = step_s,
        .rain_kg_m2_s = rain_kg_m2_s,
        .rain_velocity_m_s = {wind_m_s.x, -ea_rain_speed_m_s((float)rain_kg_m2_s), wind_m_s.z},
        .evaporation_kg_m2_s = (float)((to->drying_kg_m2 - from->drying_kg_m2) / step_s)};
}
