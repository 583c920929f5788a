/* The one clock and the one wind, and the forcing that a step takes from them. */
#ifndef EA_WEATHER_WEATHER_H
#define EA_WEATHER_WEATHER_H

#include "base/job.h"
#include "laws/prelude.h"

#include <eaves/weather.h>

/* Time is integer ticks. This rate makes the common frame times whole numbers of them. */
#define EA_TICKS_PER_S 3600000.0

typedef int64_t ea_ticks;

static inline double ea_seconds(ea_ticks ticks)
{
    return (double)ticks / EA_TICKS_PER_S;
}

/* What has gone by since time 0. Only differences of these are used, so a change of weather
 * bends what follows and nothing jumps, and no step length changes a total. */
typedef struct ea_weather_totals {
    double rain_kg_m2;
    double drying_kg_m2; /* What a wet surface in the open would have lost. */
    double air_travel_m[3];
} ea_weather_totals;

typedef struct ea_weather {
    eaves_weather_def def;
    uint64_t seed;
    ea_ticks since; /* When def began to hold. */
    ea_weather_totals before;
} ea_weather;

/* Means over one step, latched before anything moves. */
typedef struct ea_forcing {
    double step_s;
    double rain_kg_m2_s;
    ea_vec3 rain_velocity_m_s;
    float evaporation_kg_m2_s; /* From a wet surface in the open. */
} ea_forcing;

bool ea_read_weather(ea_job *job, const eaves_weather_def *theirs, eaves_weather_def *def);
bool ea_read_climate(ea_job *job, const eaves_climate_def *theirs, eaves_climate_def *def);

/* The level unit vector that a wind from this bearing blows along. */
static inline ea_vec3 ea_downwind(float wind_from_rad)
{
    return ea_v3(-sinf(wind_from_rad), 0, cosf(wind_from_rad));
}

void ea_weather_change(ea_weather *weather, const eaves_weather_def *def, ea_ticks now);

/* now is no earlier than the last change. */
EA_SHARED ea_weather_totals eaves_internal_weather_totals(const ea_weather *weather, ea_ticks now);

/* For the step of this length that takes the totals from one value to the other. */
ea_forcing ea_latch_forcing(const ea_weather_totals *from, const ea_weather_totals *to,
                            ea_ticks length);

#endif
