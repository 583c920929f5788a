#include "dials.h"

#include <string.h>

static const double FREEZING_K = 273.15;

const char *const preset_names[PRESET_COUNT] = {"clear", "fog",  "drizzle",  "rain",
                                                "storm", "snow", "blizzard", "still"};

const time_speed time_speeds[SPEED_COUNT] = {
    {"1×", 1}, {"10×", 10}, {"60×", 60}, {"600×", 600}, {"3600×", 3600}};

dials dials_from_options(const options *asked)
{
    dials set = {.follows_plan = asked->weather_is_file || (asked->restore_path && !asked->weather),
                 .wetness = is_given(asked->wetness) ? asked->wetness : 0,
                 .years = is_given(asked->years) ? asked->years : 0};
    for (int preset = 0; asked->weather && preset < PRESET_COUNT; preset++)
        set.preset = strcmp(asked->weather, preset_names[preset]) == 0 ? preset : set.preset;
    snprintf(set.view, sizeof set.view, "%s", asked->view ? asked->view : "final");
    return set;
}

void options_from_dials(const dials *set, options *asked)
{
    asked->weather = preset_names[set->preset];
    asked->rain_mm_h = set->rain_mm_h;
    asked->snow_mm_h = set->snow_mm_h;
    asked->wind_m_s = set->wind_m_s;
    asked->wind_from_deg = set->wind_from_deg;
    asked->gust_share = set->gust_share;
    asked->celsius = set->celsius;
    asked->humidity_pct = set->humidity_pct;
    asked->hour = set->hour;
    asked->wetness = set->wetness;
}

/* To a thousandth, which hides what floats and SI units have done to a round number. */
static double tidy(double number)
{
    return round(1000 * number) / 1000;
}

void read_weather(dials *set, const eaves_weather_def *weather)
{
    /* No preset is near enough to freezing for sleet. */
    const bool is_cold = weather->air_temperature_k < FREEZING_K;
    const double either_kg_m2_s = weather->precipitation_kg_m2_s;
    set->rain_mm_h = tidy(3600 * (weather->rain_kg_m2_s + (is_cold ? 0 : either_kg_m2_s)));
    set->snow_mm_h = tidy(3600 * (weather->snow_kg_m2_s + (is_cold ? either_kg_m2_s : 0)));
    set->wind_m_s = tidy(weather->wind_m_s);
    set->wind_from_deg = tidy(fmod(fmod(weather->wind_from_rad * 180 / M_PI, 360) + 360, 360));
    set->gust_share = tidy(weather->gust_share);
    set->celsius = tidy(weather->air_temperature_k - FREEZING_K);
    set->humidity_pct = tidy(100.0 * weather->relative_humidity);
}

static eaves_weather_def preset_of(const dials *set)
{
    eaves_weather_def weather = eaves_weather_def_default();
    eaves_weather_preset(preset_names[set->preset], &weather, NULL);
    return weather;
}

eaves_weather_def weather_of(const dials *set)
{
    eaves_weather_def weather = preset_of(set);
    weather.precipitation_kg_m2_s = 0;
    weather.rain_kg_m2_s = (float)(set->rain_mm_h / 3600);
    weather.snow_kg_m2_s = (float)(set->snow_mm_h / 3600);
    weather.wind_m_s = (float)set->wind_m_s;
    weather.wind_from_rad = (float)(set->wind_from_deg * M_PI / 180);
    weather.gust_share = (float)set->gust_share;
    weather.air_temperature_k = (float)(set->celsius + FREEZING_K);
    weather.relative_humidity = (float)(set->humidity_pct / 100);
    weather.cloud_cover = set->rain_mm_h + set->snow_mm_h > 0 ? 1 : weather.cloud_cover;
    return weather;
}

void note_weather_turned(dials *set)
{
    set->follows_plan = false;
    set->weather_turns++;
}

void choose_preset(dials *set, int preset)
{
    set->preset = preset;
    const eaves_weather_def weather = preset_of(set);
    read_weather(set, &weather);
    note_weather_turned(set);
}

void choose_speed(dials *set, int speed)
{
    /* A blend that was planned at a higher speed would take too long. */
    set->weather_turns += set->weather_turns > 0 && !set->follows_plan && speed < set->speed;
    set->speed = speed < 0 ? 0 : speed >= SPEED_COUNT ? SPEED_COUNT - 1 : speed;
    set->is_paused = false;
}

const char *exact_preset(const dials *set)
{
    dials pure = *set;
    choose_preset(&pure, set->preset);
    const bool is_exact = !set->follows_plan && set->rain_mm_h == pure.rain_mm_h &&
                          set->snow_mm_h == pure.snow_mm_h && set->wind_m_s == pure.wind_m_s &&
                          set->wind_from_deg == pure.wind_from_deg &&
                          set->celsius == pure.celsius && set->humidity_pct == pure.humidity_pct;
    return is_exact ? preset_names[set->preset] : NULL;
}
