/* The two CSV formats: Open-Meteo's export, whose header gives each column's unit, and our own
 * timeline. */
#include "io/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* reading = (cell + offset) * scale */
typedef struct column_kind {
    const char *name, *unit;
    ea_reading reading;
    float scale, offset;
} column_kind;

static const column_kind timeline_columns[] = {
    {"rain_mm_h", "", EA_RAIN_MM_H, 1, 0},       {"snow_mm_h", "", EA_SNOW_MM_H, 1, 0},
    {"wind_m_s", "", EA_WIND_M_S, 1, 0},         {"wind_from_deg", "", EA_WIND_FROM_DEG, 1, 0},
    {"temperature_c", "", EA_CELSIUS, 1, 0},     {"humidity_pct", "", EA_HUMIDITY, 0.01f, 0},
    {"cloud_pct", "", EA_CLOUD_COVER, 0.01f, 0}, {0}};

/* Underscores and spaces are ignored, since exports differ. A unit is matched by its end. 7 cm of
 * snowfall is 10 mm of water. */
static const column_kind open_meteo_columns[] = {
    {"temperature_2m", "C", EA_CELSIUS, 1, 0},
    {"temperature_2m", "F", EA_CELSIUS, 5 / 9.0f, -32},
    {"relative_humidity_2m", "%", EA_HUMIDITY, 0.01f, 0},
    {"cloud_cover", "%", EA_CLOUD_COVER, 0.01f, 0},
    {"wind_speed_10m", "km/h", EA_WIND_M_S, 1 / 3.6f, 0},
    {"wind_speed_10m", "m/s", EA_WIND_M_S, 1, 0},
    {"wind_speed_10m", "mp/h", EA_WIND_M_S, 0.44704f, 0},
    {"wind_speed_10m", "mph", EA_WIND_M_S, 0.44704f, 0},
    {"wind_speed_10m", "kn", EA_WIND_M_S, 0.514444f, 0},
    {"wind_direction_10m", "", EA_WIND_FROM_DEG, 1, 0},
    {"precipitation", "mm", EA_PRECIPITATION_MM_H, 1, 0},
    {"precipitation", "inch", EA_PRECIPITATION_MM_H, 25.4f, 0},
    {"rain", "mm", EA_RAIN_MM_H, 1, 0},
    {"rain", "inch", EA_RAIN_MM_H, 25.4f, 0},
    {"showers", "mm", EA_RAIN_MM_H, 1, 0},
    {"showers", "inch", EA_RAIN_MM_H, 25.4f, 0},
    {"snowfall", "cm", EA_SNOW_MM_H, 10 / 7.0f, 0},
    {"snowfall", "inch", EA_SNOW_MM_H, 25.4f / 7, 0},
    {0}};

static bool has_name(const char *heading, const char *name)
{
    for (;; heading++, name++) {
        heading += strspn(heading, "_ ");
        name += strspn(name, "_");
        if (*name == '\0' || strncasecmp(heading, name, 1) != 0)
            return *name == '\0' &&
                   (*heading == '\0' || *heading == '(' || (unsigned char)*heading > 127);
    }
}

static bool has_unit(const char *heading, const char *unit)
{
    const char *end = strrchr(heading, ')');
    return !*unit || (end && (size_t)(end - heading) > strlen(unit) &&
                      strncasecmp(end - strlen(unit), unit, strlen(unit)) == 0);
}

typedef struct layout {
    uint32_t time_column, count;
    const column_kind *kinds[EA_MOST_COLUMNS];
} layout;

static bool read_header(const ea_text_table *table, const char *time_name, const column_kind *known,
                        layout *columns)
{
    *columns = (layout){.count = table->count};
    for (uint32_t column = 0; column < table->count; column++) {
        const char *heading = table->cells[column];
        bool is_named = false;
        columns->time_column = strcasecmp(heading, time_name) == 0 ? column : columns->time_column;
        for (const column_kind *kind = known; kind->name; kind++) {
            is_named |= has_name(heading, kind->name);
            if (has_name(heading, kind->name) && has_unit(heading, kind->unit))
                columns->kinds[column] = kind;
        }
        for (uint32_t earlier = 0; is_named && earlier < column; earlier++)
            if (columns->kinds[earlier] && columns->kinds[earlier] == columns->kinds[column])
                return ea_fail(table->job, EAVES_ERROR_FORMAT, "it has two columns called '%.60s'",
                               heading);
        if (is_named && !columns->kinds[column])
            return ea_fail(table->job, EAVES_ERROR_FORMAT, "the column '%.60s' lacks a known unit",
                           heading);
    }
    return true;
}

static ea_record_row read_readings(ea_text_table *table, const layout *columns)
{
    ea_record_row row = ea_blank_row();
    if (table->count > columns->count)
        ea_record_failure(table->job, EAVES_ERROR_FORMAT, "line %u has %u values for %u columns",
                          table->line_number, table->count, columns->count);
    for (uint32_t column = 0; column < columns->count; column++) {
        const column_kind *kind = columns->kinds[column];
        if (!kind)
            continue;
        const double value =
            (ea_cell_number(table, column, kind->name) + kind->offset) * kind->scale;
        float *reading = &row.readings[kind->reading];
        if (!isnan(value))
            *reading = (isnan(*reading) ? 0 : *reading) + (float)fmax(fmin(value, 1e30), -1e30);
    }
    return row;
}

bool ea_read_timeline(ea_text_table *table, eaves_weather_record *record)
{
    layout columns;
    if (!read_header(table, "time_s", timeline_columns, &columns))
        return false;
    for (uint32_t column = 0; column < columns.count; column++)
        if (!columns.kinds[column] && column != columns.time_column && *table->cells[column])
            ea_warn_of_record(record, "the column '%.60s' is not known, and is ignored",
                              table->cells[column]);
    while (ea_next_line(table)) {
        if (table->count == 0)
            continue;
        ea_record_row row = read_readings(table, &columns);
        row.time_s = ea_cell_number(table, columns.time_column, "time_s");
        for (uint32_t column = 0; column < columns.count; column++)
            if (columns.kinds[column] && isnan(row.readings[columns.kinds[column]->reading]))
                return ea_fail(table->job, EAVES_ERROR_FORMAT, "line %u has no value for %s",
                               table->line_number, columns.kinds[column]->name);
        ea_add_row(table, record, row);
    }
    return ea_ok(table->job);
}

/* By the file's own clock. Unix times are in UTC. */
static bool read_date(const ea_text_table *table, uint32_t column, double utc_offset_s,
                      int64_t *date_s)
{
    const char *text = column < table->count ? table->cells[column] : "";
    if (*text && strlen(text) < 12 && text[strspn(text, "0123456789")] == '\0') {
        *date_s = strtoll(text, NULL, 10) + (int64_t)utc_offset_s;
        return true;
    }
    struct tm date = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &date);
    rest = rest && *rest && strchr("T ", *rest) ? strptime(rest + 1, "%H:%M", &date) : NULL;
    *date_s = timegm(&date);
    return (rest && (!*rest || strcmp(rest, ":00") == 0)) ||
           ea_fail(table->job, EAVES_ERROR_FORMAT,
                   "line %u: the time '%.40s' is not like 2022-07-12T01:00", table->line_number,
                   text);
}

/* Reads the site, if there is one, and stops at the header. Returns the clock's offset from UTC. */
static double read_preamble(ea_text_table *table, eaves_weather_record *record)
{
    const uint32_t first = strcasecmp(table->cells[0], "location_id") == 0;
    double utc_offset_s = 0;
    if (table->count <= first || strcasecmp(table->cells[first], "latitude") != 0)
        return 0;
    while (ea_next_line(table) && table->count == 0)
        continue;
    record->latitude_deg = ea_cell_number(table, first, "the latitude");
    const double sun_ahead_s = ea_cell_number(table, first + 1, "the longitude") * 240;
    const double offset_s = ea_cell_number(table, first + 3, "utc_offset_seconds");
    if (fabs(offset_s) < 1e5 && fabs(sun_ahead_s) < 1e5) {
        utc_offset_s = offset_s;
        record->solar_lead_s = sun_ahead_s - offset_s;
    }
    while (ea_next_line(table) && !ea_has_cell(table, "time"))
        continue;
    return utc_offset_s;
}

/* A depth is what fell since the row before, so each row starts one interval before its time. */
static void turn_depths_to_rates(eaves_weather_record *record)
{
    ea_record_row *rows = record->rows.at;
    record->interval_s = record->rows.count > 1 ? rows[1].time_s : 3600;
    for (size_t i = 2; i < record->rows.count; i++)
        record->interval_s = fmin(record->interval_s, rows[i].time_s - rows[i - 1].time_s);
    for (ea_record_row *row = rows; row < rows + record->rows.count; row++) {
        row->date_s -= (int64_t)record->interval_s;
        if (!isnan(row->readings[EA_PRECIPITATION_MM_H]))
            row->readings[EA_RAIN_MM_H] = row->readings[EA_SNOW_MM_H] = NAN;
        const double held_s =
            row + 1 < rows + record->rows.count ? row[1].time_s - row->time_s : record->interval_s;
        for (int reading = EA_RAIN_MM_H; reading <= EA_PRECIPITATION_MM_H; reading++)
            row->readings[reading] *= (float)(3600 / held_s);
    }
}

bool ea_read_open_meteo(ea_text_table *table, eaves_weather_record *record)
{
    const double utc_offset_s = read_preamble(table, record);
    const bool has_sites = table->count > 0 && strcasecmp(table->cells[0], "location_id") == 0;
    layout columns;
    if (!read_header(table, "time", open_meteo_columns, &columns))
        return false;
    while (ea_next_line(table)) {
        if (table->count == 0)
            continue;
        const bool is_another_block = table->count > columns.time_column &&
                                      strcasecmp(table->cells[columns.time_column], "time") == 0;
        if (is_another_block || (has_sites && strcmp(table->cells[0], "0") != 0)) {
            ea_warn_of_record(record, "only the first site and block are used, up to line %u",
                              table->line_number - 1);
            break;
        }
        ea_record_row row = read_readings(table, &columns);
        if (read_date(table, columns.time_column, utc_offset_s, &row.date_s)) {
            row.time_s = record->rows.count ? (double)(row.date_s - record->rows.at[0].date_s) : 0;
            ea_add_row(table, record, row);
        }
    }
    if (ea_ok(table->job) && record->rows.count > 0)
        turn_depths_to_rates(record);
    return ea_ok(table->job);
}
