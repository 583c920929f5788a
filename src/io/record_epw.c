/* EnergyPlus weather files. An hour is named by its end, and the year may change with the month. */
#include "io/record.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum {
    MONTH = 1,
    DAY,
    HOUR,
    DRY_BULB = 6,
    HUMIDITY = 8,
    BEARING = 20,
    WIND,
    CLOUD,
    OBSERVED = 26,
    CODE,
    DEPTH = 33,
    PERIOD
};

/* A value at or above its column's code is missing. */
static float read_column(ea_text_table *table, uint32_t column, const char *name,
                         double missing_code)
{
    const double value = ea_cell_number(table, column, name);
    return value >= missing_code - 1e-6 || value < -1e6 ? NAN : (float)value;
}

/* Digits 2 to 6 of nine are rain, drizzle, snow, snow showers and sleet; 9 is none. */
static bool reports_precipitation(const ea_text_table *table)
{
    if (table->count <= CODE || strcmp(table->cells[OBSERVED], "0") != 0 ||
        strlen(table->cells[CODE]) < 8)
        return false;
    const char *digits = table->cells[CODE] + strlen(table->cells[CODE]) - 8;
    return strspn(digits, "9") < 5;
}

/* A depth gathered over several hours is shared among those of them that have none of their own. */
static void spread_back(eaves_weather_record *record, float period_h)
{
    ea_record_row *last = &record->rows.at[record->rows.count - 1];
    const size_t span =
        (size_t)fmin(period_h * 3600 / record->interval_s, (double)record->rows.count);
    size_t share_count = 1;
    for (size_t back = 1; back < span; back++)
        share_count += isnan((last - back)->readings[EA_PRECIPITATION_MM_H]) != 0;
    last->readings[EA_PRECIPITATION_MM_H] /= (float)share_count;
    for (size_t back = 1; back < span; back++)
        if (isnan((last - back)->readings[EA_PRECIPITATION_MM_H]))
            (last - back)->readings[EA_PRECIPITATION_MM_H] = last->readings[EA_PRECIPITATION_MM_H];
}

static bool read_row(ea_text_table *table, eaves_weather_record *record)
{
    const double month = ea_cell_number(table, MONTH, "the month");
    const double day = ea_cell_number(table, DAY, "the day");
    const double hour = ea_cell_number(table, HOUR, "the hour");
    if (table->count <= WIND ||
        !(month >= 1 && month <= 12 && day >= 1 && day <= 31 && hour >= 0 && hour <= 24))
        return ea_fail(table->job, EAVES_ERROR_FORMAT, "line %u is cut short, or has no valid date",
                       table->line_number);
    const int leap_year = 2000;
    struct tm date = {.tm_year = leap_year - 1900,
                      .tm_mon = (int)month - 1,
                      .tm_mday = (int)day,
                      .tm_hour = (int)hour - 1};
    ea_record_row row = ea_blank_row();
    row.time_s = (double)record->rows.count * record->interval_s;
    row.date_s = timegm(&date) + (int64_t)fmod(row.time_s, 3600);
    row.readings[EA_CELSIUS] = read_column(table, DRY_BULB, "the temperature", 99.9);
    row.readings[EA_HUMIDITY] = read_column(table, HUMIDITY, "the humidity", 999) / 100;
    row.readings[EA_WIND_FROM_DEG] = read_column(table, BEARING, "the wind's bearing", 999);
    row.readings[EA_WIND_M_S] = read_column(table, WIND, "the wind", 999);
    row.readings[EA_CLOUD_COVER] = read_column(table, CLOUD, "the cloud", 99) / 10;
    row.readings[EA_PRECIPITATION_MM_H] =
        read_column(table, DEPTH, "the precipitation", 999) * (float)(3600 / record->interval_s);
    row.reports_precipitation = reports_precipitation(table);
    const float period_h = read_column(table, PERIOD, "the precipitation's period", 99);
    if (!ea_add_row(table, record, row))
        return false;
    if (period_h > 1)
        spread_back(record, period_h);
    return true;
}

bool ea_read_epw(ea_text_table *table, eaves_weather_record *record)
{
    /* Counted from the end, since a comma in a place's name adds a field. */
    if (table->count >= 10) {
        record->latitude_deg = ea_cell_number(table, table->count - 4, "the latitude");
        const double lead_h = ea_cell_number(table, table->count - 3, "the longitude") / 15 -
                              ea_cell_number(table, table->count - 2, "the time zone");
        record->solar_lead_s = fabs(lead_h) < 48 ? lead_h * 3600 : 0;
    }
    record->interval_s = 3600;
    record->info.ignores_year = true;
    while (ea_next_line(table)) {
        if (table->count > 2 && strcasecmp(table->cells[0], "DATA PERIODS") == 0) {
            const double rows_an_hour = ea_cell_number(table, 2, "the number of rows an hour");
            record->interval_s =
                rows_an_hour >= 1 && rows_an_hour <= 60 ? 3600 / rows_an_hour : 3600;
        } else if (table->count > 0 &&
                   (record->rows.count > 0 || isdigit((unsigned char)table->cells[0][0]))) {
            read_row(table, record);
        }
    }
    record->info.repeats = (double)record->rows.count * record->interval_s >= 365 * 86400.0;
    return ea_ok(table->job);
}
