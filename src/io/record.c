/* Loads a weather file of any format, and answers questions about it. */
#include "io/record.h"

#include "base/def.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

/* Stations measure at 10 m. FAO-56's profile over grass gives this share of that at 2 m. */
static const float WIND_AT_SCENE = 0.748f;
static const float STATION_GUST_SHARE = 0.3f;

EA_DEFINE_DEF(eaves_record_info, .row_count = 0)

void ea_warn_of_record(eaves_weather_record *record, const char *format, ...)
{
    if (record->info.warning_count == EA_MOST_RECORD_WARNINGS)
        return;
    eaves_error *warning = &record->warnings[record->info.warning_count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning->message, sizeof warning->message, format, arguments);
    va_end(arguments);
}

ea_record_row ea_blank_row(void)
{
    ea_record_row row = {0};
    for (int reading = 0; reading < EA_READING_COUNT; reading++)
        row.readings[reading] = NAN;
    return row;
}

bool ea_add_row(const ea_text_table *table, eaves_weather_record *record, ea_record_row row)
{
    static const struct {
        const char *name;
        float lowest, highest, shown_scale;
    } limits[EA_READING_COUNT] = {
        {"the temperature in C", -100, 70, 1}, {"the humidity in %", 0, 1.1f, 100},
        {"the wind in m/s", 0, 150, 1},        {"the wind's bearing", -360, 720, 1},
        {"the cloud in %", 0, 1, 100},         {"the rain in mm/h", 0, 1e4f, 1},
        {"the snow in mm/h", 0, 1e4f, 1},      {"the precipitation in mm/h", 0, 1e4f, 1}};
    for (int i = 0; i < EA_READING_COUNT; i++)
        if (row.readings[i] < limits[i].lowest || row.readings[i] > limits[i].highest)
            return ea_fail(table->job, EAVES_ERROR_FORMAT, "line %u: %s is %g; expected %g to %g",
                           table->line_number, limits[i].name,
                           row.readings[i] * limits[i].shown_scale,
                           limits[i].lowest * limits[i].shown_scale,
                           limits[i].highest * limits[i].shown_scale);
    const bool is_later = record->rows.count
                              ? row.time_s > record->rows.at[record->rows.count - 1].time_s
                              : row.time_s >= 0;
    if (ea_ok(table->job) && !(is_later && row.time_s < 1e10))
        return ea_fail(table->job, EAVES_ERROR_FORMAT,
                       "line %u: its time is missing, or not later than the line before",
                       table->line_number);
    return ea_ok(table->job) && EA_PUSH(table->job, &record->heap, record->rows, row);
}

static bool read_rows(ea_text_table *table, eaves_weather_record *record)
{
    const uint32_t most_title_lines = 20;
    while (table->line_number < most_title_lines && ea_next_line(table)) {
        const bool is_epw = table->count > 0 && strcasecmp(table->cells[0], "LOCATION") == 0;
        const bool is_timeline = ea_has_cell(table, "time_s");
        if (!is_epw && !is_timeline && !ea_has_cell(table, "time") &&
            !ea_has_cell(table, "latitude"))
            continue;
        table->delimiter = table->line_delimiter;
        return (is_epw        ? ea_read_epw
                : is_timeline ? ea_read_timeline
                              : ea_read_open_meteo)(table, record) &&
               (record->rows.count > 0 ||
                ea_fail(table->job, EAVES_ERROR_FORMAT, "it has no rows of weather"));
    }
    return ea_fail(table->job, EAVES_ERROR_FORMAT,
                   "it is not an EPW, an Open-Meteo CSV, or a timeline with a time_s column");
}

eaves_status eaves_weather_record_load(const char *path, const eaves_job_def *job_def,
                                       eaves_weather_record **loaded, eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!path || !loaded)
        return ea_refuse(&job, "need a path and somewhere to put the record");
    *loaded = NULL;
    ea_heap heap = ea_heap_for(&job);
    ea_heap scratch = ea_heap_for(&job);
    eaves_weather_record *record = EA_NEW(&job, &heap, eaves_weather_record, 1);
    if (!record)
        return job.status;
    *record = (eaves_weather_record){.heap = heap, .latitude_deg = NAN};
    ea_text_table table;
    if (ea_open_table(&job, &scratch, path, &table) && read_rows(&table, record) &&
        ea_report(&job, "weather file", 1)) {
        ea_complete_record(record);
        *loaded = record;
    } else {
        ea_name_failure(&job, path);
        eaves_weather_record_destroy(record);
    }
    ea_heap_clear(&scratch);
    return job.status;
}

void eaves_weather_record_destroy(eaves_weather_record *record)
{
    if (record)
        ea_heap_clear(&record->heap);
}

eaves_status eaves_weather_record_get_info(const eaves_weather_record *record,
                                           eaves_record_info *info, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!record)
        return ea_refuse(&job, "need a record");
    EA_WRITE_DEF(&job, eaves_record_info, &record->info, info);
    return job.status;
}

const char *eaves_weather_record_warning(const eaves_weather_record *record, uint32_t index)
{
    return record && index < record->info.warning_count ? record->warnings[index].message : NULL;
}

eaves_status eaves_weather_record_get_row(const eaves_weather_record *record, uint32_t index,
                                          double *time_s, eaves_weather_def *their_def,
                                          eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!record || !time_s)
        return ea_refuse(&job, "need a record and somewhere to put the time");
    if (!ea_check_range(&job, "index", index, 0, record->info.row_count - 1.0))
        return job.status;
    const float *readings = record->rows.at[index].readings;
    const bool is_station = record->interval_s > 0;
    eaves_weather_def def = eaves_weather_def_default();
    def.rain_kg_m2_s = readings[EA_RAIN_MM_H] / 3600;
    def.snow_kg_m2_s = readings[EA_SNOW_MM_H] / 3600;
    def.precipitation_kg_m2_s = readings[EA_PRECIPITATION_MM_H] / 3600;
    def.wind_m_s = readings[EA_WIND_M_S] * (is_station ? WIND_AT_SCENE : 1);
    def.wind_from_rad = readings[EA_WIND_FROM_DEG] * (float)(M_PI / 180);
    def.gust_share = is_station ? STATION_GUST_SHARE : 0;
    def.air_temperature_k = readings[EA_CELSIUS] + 273.15f;
    def.relative_humidity = fminf(readings[EA_HUMIDITY], 1);
    def.cloud_cover = isnan(readings[EA_CLOUD_COVER]) ? 1 : readings[EA_CLOUD_COVER];
    def.sunlight_share = isnan(readings[EA_CLOUD_COVER]) ? 0.0f : 1.0f;
    if (EA_WRITE_DEF(&job, eaves_weather_def, &def, their_def))
        *time_s = record->rows.at[index].time_s;
    return job.status;
}

static struct tm date_of(int64_t date_s)
{
    struct tm date;
    gmtime_r(&(time_t){(time_t)date_s}, &date);
    return date;
}

eaves_status eaves_weather_record_find_date(const eaves_weather_record *record, int32_t year,
                                            int32_t month, int32_t day, double time_of_day_s,
                                            double *time_s, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!record || !time_s || record->interval_s == 0)
        return ea_refuse(&job, "need a record that has dates, and somewhere to put the time");
    const ea_record_row *end = record->rows.at + record->rows.count;
    for (const ea_record_row *row = record->rows.at; row < end; row++) {
        const struct tm date = date_of(row->date_s);
        const double later_s = time_of_day_s - (date.tm_hour * 3600 + date.tm_min * 60);
        if (date.tm_mday == day && date.tm_mon + 1 == month && later_s >= 0 &&
            later_s < record->interval_s &&
            (year == 0 || record->info.ignores_year || date.tm_year + 1900 == year)) {
            *time_s = row->time_s + later_s;
            return EAVES_OK;
        }
    }
    char first[32];
    char last[32];
    const char *format = record->info.ignores_year ? "%m-%dT%H:%M" : "%Y-%m-%dT%H:%M";
    strftime(first, sizeof first, format, (struct tm[]){date_of(record->rows.at[0].date_s)});
    strftime(last, sizeof last, format, (struct tm[]){date_of(end[-1].date_s)});
    return ea_refuse(&job, "the weather file lacks that date; it runs from %s to %s", first, last);
}

eaves_status eaves_weather_record_get_calendar(const eaves_weather_record *record, double time_s,
                                               eaves_calendar_def *their_def, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!record || record->interval_s == 0)
        return ea_refuse(&job, "need a record that has dates");
    if (!ea_check_range(&job, "time_s", time_s, 0, 1e10))
        return job.status;
    const ea_record_row *row = record->rows.at;
    while (row + 1 < record->rows.at + record->rows.count && row[1].time_s <= time_s)
        row++;
    const struct tm date =
        date_of(row->date_s + (int64_t)(time_s - row->time_s + record->solar_lead_s));
    eaves_calendar_def def = eaves_calendar_def_default();
    def.day_of_year = (uint32_t)date.tm_yday;
    def.time_of_day_s = date.tm_hour * 3600 + date.tm_min * 60 + date.tm_sec;
    def.latitude_rad =
        fabs(record->latitude_deg) <= 90 ? record->latitude_deg * M_PI / 180 : def.latitude_rad;
    EA_WRITE_DEF(&job, eaves_calendar_def, &def, their_def);
    return job.status;
}
