/* The climate that a weather file stands for. */
#include "base/def.h"
#include "io/record.h"

#include <math.h>

/* A mean bearing of this length, out of 1, is that of a steadiness of 1. */
static const double STEADY_RESULTANT = 0.58;

typedef struct sums {
    double time_s, kelvin_s, humidity_s, clear_s, cloud_known_s;
    double rain_kg_m2, wind_kg_m_s, east, north; /* The last three are weighted by the rain. */
} sums;

static void add_row(sums *total, const ea_record_row *row, const eaves_weather_def *def,
                    double span_s)
{
    const double rain_kg_m2 =
        (def->rain_kg_m2_s + def->snow_kg_m2_s + def->precipitation_kg_m2_s) * span_s;
    const bool knows_cloud = !isnan(row->readings[EA_CLOUD_COVER]);
    total->time_s += span_s;
    total->kelvin_s += def->air_temperature_k * span_s;
    total->humidity_s += def->relative_humidity * span_s;
    total->cloud_known_s += knows_cloud ? span_s : 0;
    total->clear_s += knows_cloud ? (1 - def->cloud_cover) * span_s : 0;
    total->rain_kg_m2 += rain_kg_m2;
    total->wind_kg_m_s += rain_kg_m2 * def->wind_m_s;
    total->east += rain_kg_m2 * def->wind_m_s * sinf(def->wind_from_rad);
    total->north += rain_kg_m2 * def->wind_m_s * cosf(def->wind_from_rad);
}

eaves_status eaves_weather_record_get_climate(const eaves_weather_record *record,
                                              eaves_climate_def *their_def, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!record)
        return ea_refuse(&job, "need a record");
    sums total = {0};
    for (uint32_t index = 0; index < record->rows.count; index++) {
        const ea_record_row *row = &record->rows.at[index];
        const bool is_last = index + 1 == record->rows.count;
        eaves_weather_def def = eaves_weather_def_default();
        double time_s;
        eaves_weather_record_get_row(record, index, &time_s, &def, NULL);
        add_row(&total, row, &def,
                is_last ? fmax(record->interval_s, index == 0) : row[1].time_s - row->time_s);
    }
    eaves_climate_def climate = eaves_climate_def_default();
    climate.air_temperature_k = (float)(total.kelvin_s / total.time_s);
    climate.relative_humidity = (float)(total.humidity_s / total.time_s);
    climate.rain_kg_m2_s = (float)(total.rain_kg_m2 / total.time_s);
    climate.wind_m_s = (float)(total.wind_kg_m_s / fmax(total.rain_kg_m2, 1e-30));
    if (total.wind_kg_m_s > 0) {
        const double resultant = hypot(total.east, total.north) / total.wind_kg_m_s;
        climate.wind_from_rad = (float)atan2(total.east, total.north);
        climate.wind_steadiness = (float)fmin(resultant / STEADY_RESULTANT + 0.01, 0.89);
    }
    if (total.cloud_known_s > 0)
        climate.sunshine_share = (float)(total.clear_s / total.cloud_known_s);
    if (fabs(record->latitude_deg) <= 90)
        climate.latitude_rad = (float)(record->latitude_deg * M_PI / 180);
    EA_WRITE_DEF(&job, eaves_climate_def, &climate, their_def);
    return job.status;
}
