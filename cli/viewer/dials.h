/* What the user has set, in the command line's own units. */
#ifndef VIEWER_DIALS_H
#define VIEWER_DIALS_H

#include "options.h"

#include <eaves/weather.h>

enum { PRESET_COUNT = 8, SPEED_COUNT = 5, VIEW_NAME_BYTES = 64 };

extern const char *const preset_names[PRESET_COUNT];

typedef struct time_speed {
    const char *label;
    double factor;
} time_speed;
extern const time_speed time_speeds[SPEED_COUNT];

typedef struct dials {
    int preset;        /* Gives what has no dial: gusts, cloud and fog. */
    bool follows_plan; /* Of a weather file or a saved state, until a weather dial is turned. */
    double rain_mm_h, snow_mm_h, wind_m_s, wind_from_deg, gust_share, celsius, humidity_pct;
    double hour, wetness, years;
    int speed;
    bool is_paused;
    char view[VIEW_NAME_BYTES];
    /* Each counts the user's changes, so that the painter can tell them from the clock's. */
    uint32_t weather_turns, hour_turns;
} dials;

/* All but the weather's numbers and the hour, which the world will tell. */
dials dials_from_options(const options *asked);
void options_from_dials(const dials *set, options *asked);

void choose_preset(dials *set, int preset);
void choose_speed(dials *set, int speed);
void note_weather_turned(dials *set);

void read_weather(dials *set, const eaves_weather_def *weather);
/* As the command line would make it of the same preset and numbers. */
eaves_weather_def weather_of(const dials *set);
/* NULL if any dial differs from the preset's. */
const char *exact_preset(const dials *set);

#endif
