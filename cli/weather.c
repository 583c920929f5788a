/* Plans the world's weather and its calendar, from a preset or a file and the options over it. */
#include "run.h"

#include <eaves/io.h>

#include <time.h>

bool read_record(run *state, const char *path, eaves_weather_record **record)
{
    const options *asked = state->asked;
    eaves_weather_file_def def = eaves_weather_file_def_default();
    def.date_order = asked->date_order;
    def.decimal_mark = decimal_mark_of(asked);
    def.units = asked->weather_units;
    def.columns = asked->weather_columns;
    def.station = asked->station;
    const eaves_status status =
        eaves_weather_record_load(path, &def, &state->job, record, &state->error);
    state->is_bad_usage = status == EAVES_ERROR_ARGUMENT;
    return succeeded(status, &state->error);
}

bool load_record(run *state, const char *path)
{
    return read_record(state, path, &state->record);
}

static void apply_options(const options *asked, eaves_weather_def *def)
{
    if (is_given(asked->rain_mm_h) || is_given(asked->snow_mm_h))
        def->rain_kg_m2_s = def->snow_kg_m2_s = def->precipitation_kg_m2_s = 0;
    override(&def->rain_kg_m2_s, asked->rain_mm_h / 3600);
    override(&def->snow_kg_m2_s, asked->snow_mm_h / 3600);
    override(&def->wind_m_s, asked->wind_m_s);
    override(&def->wind_from_rad, asked->wind_from_deg * M_PI / 180);
    override(&def->gust_share, asked->gust_share);
    override(&def->air_temperature_k, asked->celsius + 273.15);
    override(&def->relative_humidity, asked->humidity_pct / 100);
    if (def->rain_kg_m2_s + def->snow_kg_m2_s > 0)
        def->cloud_cover = 1;
}

static bool changes_weather(const options *asked)
{
    const double numbers[] = {asked->rain_mm_h,     asked->snow_mm_h,  asked->wind_m_s,
                              asked->wind_from_deg, asked->gust_share, asked->celsius,
                              asked->humidity_pct};
    bool is_any = false;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        is_any |= is_given(numbers[i]);
    return is_any;
}

/* The options change what they name of the restored weather, and leave the rest. */
static eaves_status plan_change(run *state)
{
    const options *asked = state->asked;
    eaves_weather_def def = eaves_weather_def_default();
    const eaves_status status = eaves_world_get_weather(state->world, &def, &state->error);
    const float saved_cloud_cover = def.cloud_cover;
    apply_options(asked, &def);
    if (!is_given(asked->rain_mm_h) && !is_given(asked->snow_mm_h))
        def.cloud_cover = saved_cloud_cover;
    return status ? status : eaves_world_set_weather(state->world, &def, &state->error);
}

static eaves_status plan_preset(run *state)
{
    eaves_weather_def def = eaves_weather_def_default();
    const eaves_status status = eaves_weather_preset(
        state->asked->weather ? state->asked->weather : "clear", &def, &state->error);
    apply_options(state->asked, &def);
    return status ? status : eaves_world_set_weather(state->world, &def, &state->error);
}

/* A row before the start is planned for the present, where the next replaces it. */
static eaves_status plan_rows(run *state, const eaves_weather_record_info *info, double start_s)
{
    const eaves_weather_def still = eaves_weather_def_default();
    const double end_s = start_s + duration_s(state->asked) + state->after_s;
    eaves_status status = eaves_world_set_weather(state->world, &still, &state->error);
    for (uint64_t turn = 0; !status && (info->repeats || turn < info->row_count); turn++) {
        const uint64_t lap = turn / info->row_count;
        eaves_weather_def def = eaves_weather_def_default();
        double time_s = 0;
        status = eaves_weather_record_get_row(state->record, (uint32_t)(turn % info->row_count),
                                              &time_s, &def, &state->error);
        time_s += (double)lap * info->duration_s;
        if (time_s > end_s && lap > 0)
            break;
        apply_options(state->asked, &def);
        if (!status)
            status = eaves_world_plan_weather(state->world, fmax(time_s - start_s, 0), &def,
                                              &state->error);
    }
    if (info->has_dates && !info->repeats && end_s > info->duration_s)
        complain("warning: the weather file ends %.0f hours early; its last row holds from then on",
                 (end_s - info->duration_s) / 3600);
    return status;
}

static eaves_status plan_record(run *state, eaves_calendar_def *calendar, bool *has_date)
{
    const date *start = &state->asked->start;
    eaves_weather_record_info info = eaves_weather_record_info_default();
    double start_s = 0;
    eaves_status status = eaves_weather_record_get_info(state->record, &info, &state->error);
    if (!status && info.has_dates && start->month)
        status =
            eaves_weather_record_find_date(state->record, start->year, start->month, start->day,
                                           start->time_of_day_s, &start_s, &state->error);
    if (!status && info.has_dates)
        status = eaves_weather_record_get_calendar(state->record, start_s, calendar, &state->error);
    *has_date |= info.has_dates;
    return status ? status : plan_rows(state, &info, start_s);
}

eaves_status plan_weather(run *state)
{
    const options *asked = state->asked;
    eaves_calendar_def calendar = eaves_calendar_def_default();
    eaves_status status = asked->restore_path
                              ? eaves_world_get_calendar(state->world, &calendar, &state->error)
                              : EAVES_OK;
    if (status)
        return status;
    const double end_of_day_s = is_given(asked->hour) ? asked->hour * 3600 : calendar.time_of_day_s;
    bool has_date = asked->start.month != 0;
    if (has_date) {
        struct tm day = {
            .tm_year = 100, .tm_mon = asked->start.month - 1, .tm_mday = asked->start.day};
        timegm(&day);
        calendar.day_of_year = (uint32_t)day.tm_yday;
        calendar.time_of_day_s = asked->start.time_of_day_s;
    }
    if (state->record)
        status = plan_record(state, &calendar, &has_date);
    else if (asked->weather || !asked->restore_path)
        status = plan_preset(state);
    else if (changes_weather(asked))
        status = plan_change(state);

    if (is_given(asked->hour) || !has_date)
        calendar.time_of_day_s = fmod(end_of_day_s + 86400 - fmod(duration_s(asked), 86400), 86400);
    const bool keeps_saved = asked->restore_path && !has_date && !is_given(asked->hour);
    return status || keeps_saved ? status
                                 : eaves_world_set_calendar(state->world, &calendar, &state->error);
}
