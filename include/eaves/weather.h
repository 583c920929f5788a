/* The weather of the moment, and the climate of the years before it. */
#ifndef EAVES_WEATHER_H
#define EAVES_WEATHER_H

#include <eaves/base.h>

/* The default is the preset "still": nothing falls and nothing dries. */
typedef struct eaves_weather_def {
    uint32_t struct_size;
    /* Through a level plane. Air temperature and humidity divide the last between rain and snow. */
    float rain_kg_m2_s, snow_kg_m2_s, precipitation_kg_m2_s;
    float wind_m_s;          /* Mean speed at the scene. */
    float wind_from_rad;     /* Clockwise from north; 3 pi / 2 blows toward +X. */
    float gust_share;        /* Of the mean speed, 0 to 1. */
    float air_temperature_k; /* Default 283.15. */
    float relative_humidity; /* 0 to 1. Default 1. */
    float cloud_cover;       /* 0 to 1. Default 1. */
    float fog_kg_m3;         /* Water hanging in the air; it only shortens the view. */
    float sunlight_share;    /* 1 lets the sun dry and melt as the cloud allows. Default 0. */
    float blend_s;           /* How long the change to this weather takes. Default 0. */
} eaves_weather_def;
EAVES_DECLARE_DEF(eaves_weather_def)

/* Where the sun is. The default is 45 degrees north in mid April, at half past three. */
typedef struct eaves_calendar_def {
    uint32_t struct_size;
    uint32_t day_of_year; /* 0 is the first of January. */
    double time_of_day_s; /* Solar time, at the clock's present time. */
    double latitude_rad;
} eaves_calendar_def;
EAVES_DECLARE_DEF(eaves_calendar_def)

/* Annual means. The default is the preset "temperate". */
typedef struct eaves_climate_def {
    uint32_t struct_size;
    float air_temperature_k;
    float relative_humidity; /* 0 to 1. */
    float rain_kg_m2_s;
    float wind_m_s;      /* While it rains. */
    float wind_from_rad; /* Prevailing. */
    float so2_kg_m2_s;   /* Deposition. */
    float chloride_kg_m2_s;
    float dust_kg_m2_s;
    float wind_steadiness; /* Up to 0.9. At 0 rain and sun come from every side alike. */
    float sunshine_share;  /* Of the daylight hours. */
    float latitude_rad;
} eaves_climate_def;
EAVES_DECLARE_DEF(eaves_climate_def)

/* Each overwrites a def that came from its _default(). The error lists the known names. */
EAVES_API eaves_status eaves_weather_preset(const char *name, eaves_weather_def *def,
                                            eaves_error *error);
EAVES_API eaves_status eaves_climate_preset(const char *name, eaves_climate_def *def,
                                            eaves_error *error);

#endif
