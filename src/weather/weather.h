/* The one clock and the one wind, and the forcing that a step takes from them. */
#ifndef EA_WEATHER_WEATHER_H
#define EA_WEATHER_WEATHER_H

#include "base/heap.h"
#include "laws/shower.h"

#include <eaves/weather.h>

/* Time is integer ticks. This rate makes the common frame times whole numbers of them. */
#define EA_TICKS_PER_S 3600000.0
typedef int64_t ea_ticks;
/* The weather of an instant is its mean over so long. */
#define EA_MOMENT ((ea_ticks)(EA_TICKS_PER_S / 100))

static inline double ea_seconds(ea_ticks ticks)
{
    return (double)ticks / EA_TICKS_PER_S;
}

/* What has gone by since time 0. Only differences of these are used, so a change of weather
 * bends what follows and nothing jumps, and no step length changes a total. */
typedef struct ea_weather_totals {
    double rain_kg_m2, snow_kg_m2;
    double air_travel_m[3];
    /* Integrals over time, from which a step takes its means. */
    double celsius_s, dryness_s, wind_m, clearness_s, sunlight_s;
} ea_weather_totals;

/* Weather that holds from `since` until the next spell. Its precipitation is all in rain
 * and snow. */
typedef struct ea_spell {
    ea_ticks since;
    ea_weather_totals before;
    eaves_weather_def def;
    uint32_t unused; /* In place of padding, which would be saved as it happened to be. */
} ea_spell;

typedef struct ea_planned_shower {
    ea_shower shower;
    ea_ticks starts, ends, lands; /* The last is when all of it is down; 0 in an empty slot. */
    double cloud_m[3];            /* As it was given. */
} ea_planned_shower;

typedef struct ea_weather {
    uint64_t seed;
    double latitude_rad;
    double start_day;         /* At tick 0. */
    EA_LIST(ea_spell) spells; /* In order, and never empty. */
    ea_planned_shower showers[EA_MOST_SHOWERS];
} ea_weather;

/* Means over one step, latched before anything moves. */
typedef struct ea_forcing {
    double step_s;
    double rain_kg_m2_s, snow_kg_m2_s;
    ea_vec3 wind_velocity_m_s, rain_velocity_m_s, snow_velocity_m_s;
    float wind_m_s, temperature_k, relative_humidity;
    ea_vec3 sunward;
    float direct_w_m2, diffuse_w_m2; /* On a level plane. */
    float sky_loss_w_m2;             /* What a level face radiates to the sky, net. */
    uint32_t shower_count;
    ea_shower showers[EA_MOST_SHOWERS];
} ea_forcing;

/* The most that may fall anywhere, of snow or of rain. */
static inline double ea_heaviest_kg_m2_s(const ea_forcing *forcing, bool is_snow)
{
    double sum = is_snow ? forcing->snow_kg_m2_s : forcing->rain_kg_m2_s;
    for (uint32_t i = 0; i < forcing->shower_count; i++)
        sum += forcing->showers[i].is_snow == is_snow ? forcing->showers[i].kg_m2_s : 0;
    return sum;
}

bool ea_read_weather(ea_job *job, const eaves_weather_def *theirs, eaves_weather_def *def);
bool ea_read_climate(ea_job *job, const eaves_climate_def *theirs, eaves_climate_def *def);

/* The level unit vector that a wind from this bearing blows along. */
static inline ea_vec3 ea_downwind(float wind_from_rad)
{
    return ea_v3(-sinf(wind_from_rad), 0, cosf(wind_from_rad));
}

/* Still air, at the default calendar. */
bool ea_weather_create(ea_job *job, ea_heap *heap, uint64_t seed, ea_weather *weather);

/* def takes over from `start`, blending in over its blend_s, and replaces all planned from then on.
 * Spells that ended before `oldest` are forgotten. Failure changes nothing. */
bool ea_weather_change(ea_job *job, ea_heap *heap, ea_weather *weather,
                       const eaves_weather_def *def, ea_ticks start, ea_ticks oldest);

EA_SHARED const eaves_weather_def *eaves_internal_weather_at(const ea_weather *weather,
                                                             ea_ticks now);
EA_SHARED ea_weather_totals eaves_internal_weather_totals(const ea_weather *weather, ea_ticks now);
EA_SHARED ea_vec3 eaves_internal_sunward(const ea_weather *weather, ea_ticks now);

/* With its gusts. */
ea_vec3 ea_wind_at(const ea_weather *weather, ea_ticks now);

EA_SHARED ea_forcing eaves_internal_latch_forcing(const ea_weather *weather, ea_ticks start,
                                                  ea_ticks end);

#endif
