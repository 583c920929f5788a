/* Weather files, configs and histories, through the program. */
#include "support/files.h"
#include "support/program.h"

#define ON_FLOOR "sim", "floor.obj", "--cell", "0.5", "--json"

/* A year at 10 C. Each day's noon hour is humid, and each sixth hour records the depth given. */
static void write_epw(const char *path, const char *sixth_depth_and_period, const char *other_depth)
{
    static const int month_days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    FILE *file = fopen(path, "wb");
    REQUIRE(file, "cannot write %s", path);
    fputs("LOCATION,\"Town, Upper\",-,X,src,1,45.0,15.0,1.0,10\r\nCOMMENTS 1,caf\xE9\r\nDATA "
          "PERIODS,1,1,Data,Sunday, 1/ 1,12/31\r\n",
          file);
    for (int month = 1; month <= 12; month++)
        for (int hour = 0; hour < 24 * month_days[month - 1]; hour++)
            fprintf(file,
                    "%d,%d,%d,%d,60,?,10.0,5,%d,101300,0,0,300,0,0,0,0,0,0,0,270,0,5,5,777.7,77777,"
                    "9,999999999,6,0.08,0,88,0.1,%s\r\n",
                    1990 + month, month, hour / 24 + 1, hour % 24 + 1, hour % 12 == 11 ? 96 : 60,
                    hour % 6 == 5 ? sixth_depth_and_period : other_depth);
    assert_int_equal(fclose(file), 0);
}

static double figure_of(program_run finished, const char *path)
{
    json_t *report = report_of(finished);
    const double value = number_at(report, path);
    json_decref(report);
    return value;
}

static void assert_fails(program_run finished, const char *words)
{
    assert_int_equal(finished.status, 1);
    ASSERT_CONTAINS(finished.message, words);
}

TEST(an_epw_is_summed_as_recorded_and_its_long_periods_are_spread)
{
    write_epw("six.epw", "1.2,6", "999,99");
    json_t *report = report_of(EAVES("info", "six.epw", "--json"));
    ASSERT_NEAR(number_at(report, "hours"), 8760, 0);
    ASSERT_NEAR(number_at(report, "precipitation_mm"), 1.2 * 4 * 365, 1e-5);
    ASSERT_NEAR(number_at(report, "mean_temperature_c"), 10, 1e-5);
    ASSERT_NEAR(number_at(report, "mean_humidity_pct"), 63, 1e-5);
    assert_int_equal(json_array_size(json_object_get(report, "warnings")), 0);
    json_decref(report);
    ASSERT_NEAR(figure_of(EAVES(ON_FLOOR, "--weather", "six.epw", "--start", "03-05T01:00",
                                "--duration", "2h"),
                          "ledger/fallen_kg"),
                0.4, 1e-5);
    /* A typical year starts again. */
    ASSERT_NEAR(figure_of(EAVES(ON_FLOOR, "--weather", "six.epw", "--start", "2031-12-31",
                                "--duration", "2d"),
                          "ledger/fallen_kg"),
                9.6, 1e-5);
}

TEST(a_file_without_rain_says_so_and_is_no_dry_year)
{
    write_epw("missing.epw", "999,99", "999,99");
    write_epw("zero.epw", "0,0", "0,0");
    json_t *report = report_of(EAVES("info", "missing.epw", "--json"));
    assert_true(json_is_null(json_object_get(report, "precipitation_mm")));
    json_decref(report);
    const char *const paths[] = {"missing.epw", "zero.epw"};
    for (uint32_t i = 0; i < COUNT_OF(paths); i++) {
        const program_run finished = EAVES(ON_FLOOR, "--weather", paths[i], "--duration", "1d");
        ASSERT_CONTAINS(finished.message, "cannot supply rain");
        ASSERT_CONTAINS(finished.message, "1.5 mm/h");
        ASSERT_NEAR(figure_of(finished, "ledger/fallen_kg"), 2 * 1.5, 1e-5);
    }
}

TEST(open_meteo_is_read_by_the_units_in_its_header)
{
    write_text("meteo.csv", "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_"
                            "abbreviation\n52.5,13.4,38,0,GMT,GMT\n\n"
                            "time,temperature_2m (\xC2\xB0"
                            "F),rain (inch),showers (mm),snowfall (cm),windspeed_10m (km/h)\n"
                            "2022-07-12T01:00,50,0.1,0,0,0\n2022-07-12T02:00,68,0,1,0,0\n2022-07-"
                            "12T03:00,NaN,0,0,0.7,0\n");
    ASSERT_NEAR(figure_of(EAVES("info", "meteo.csv", "--json"), "precipitation_mm"), 2.54 + 1 + 1,
                1e-5);
    ASSERT_NEAR(figure_of(EAVES("info", "meteo.csv", "--json"), "mean_temperature_c"), 15, 1e-5);
    /* A depth belongs to the hour before its time. */
    ASSERT_NEAR(figure_of(EAVES(ON_FLOOR, "--weather", "meteo.csv", "--start", "2022-07-12T01:00",
                                "--duration", "1h"),
                          "ledger/fallen_kg"),
                1, 1e-5);
    assert_fails(EAVES(ON_FLOOR, "--weather", "meteo.csv", "--start", "2021-07-12"),
                 "2022-07-12T00:00");
}

TEST(a_timeline_holds_each_row_however_a_spreadsheet_saved_it)
{
    const char *const forms[] = {
        "time_s,rain_mm_h\n0,3.6\n100,0\n250,7.2\n",
        "\xEF\xBB\xBF"
        "A shower\r\n\"rain_mm_h\";\"time_s\"\r\n3,6;0\r\n0;100\r\n;\r\n7,2;250"};
    for (uint32_t i = 0; i < COUNT_OF(forms); i++) {
        write_text("line.csv", forms[i]);
        json_t *report =
            report_of(EAVES(ON_FLOOR, "--weather", "line.csv", "--duration", "400", "--dt", "60"));
        ASSERT_NEAR(number_at(report, "ledger/fallen_kg"), 0.1 + 0.3, 1e-5);
        ASSERT_BETWEEN(number_at(report, "ledger/evaporated_kg"), 0, 0);
        json_decref(report);
    }
    const char *const bad[][2] = {{"time_s,rain_mm_h\n0,wet\n", "line 2"},
                                  {"time_s,rain_mm_h\n5,1\n5,2\n", "not later"},
                                  {"time_s,rain_mm_h\n0,-1\n", "rain"},
                                  {"time_s,rain_mm_h\n0,1,5\n", "3 values"},
                                  {"time_s,rain_mm_h\n0\n", "no value"},
                                  {"time_s\n", "no rows"},
                                  {"a,b\n1,2\n", "time_s"}};
    for (uint32_t i = 0; i < COUNT_OF(bad); i++) {
        write_text("line.csv", bad[i][0]);
        assert_fails(EAVES(ON_FLOOR, "--weather", "line.csv"), bad[i][1]);
    }
}

TEST(rain_or_snow_fixes_the_phase)
{
    ASSERT_BETWEEN(
        figure_of(EAVES(ON_FLOOR, "--weather", "snow", "--temperature", "5", "--rain", "1"),
                  "ledger/snow_kg"),
        0, 0);
    ASSERT_NEAR(figure_of(EAVES(ON_FLOOR, "--weather", "storm", "--temperature", "-1", "--snow",
                                "3", "--hour", "2"),
                          "ledger/snow_kg"),
                1, 1e-4);
}

TEST(a_config_gives_options_materials_and_sources_and_flags_win)
{
    write_text(
        "yard.json",
        "{\"format\": 1, \"weather\": \"still\", \"duration\": \"10min\", \"rain\": 99, "
        "\"size\": \"64x64\","
        "\"materials\": [{\"match\": \"*\", \"kind\": \"brick\", \"absorption_mm\": 0.25}],"
        "\"sources\": [{\"position_m\": [0.2, 1, 0.2], \"litres_s\": 0.01}], \"probes\": [[0.5, "
        "0.1, 0.5]]}");
    json_t *report = report_of(EAVES(ON_FLOOR, "--rain", "6", "--config", "yard.json"));
    ASSERT_NEAR(number_at(report, "ledger/sourced_kg"), 6, 1e-6);
    ASSERT_NEAR(number_at(report, "probes/0/received_kg_m2"), 1, 1e-5);
    ASSERT_BETWEEN(number_at(report, "ledger/absorbed_kg"), 0.25, 0.5 + 1e-6);
    json_decref(report);
    write_text("yard.json", "{\"rian\": 1}");
    assert_fails(EAVES(ON_FLOOR, "--config", "yard.json"),
                 "yard.json: unknown key 'rian'; the nearest is 'rain'");
}

static void take_hash(program_run finished, char hash[17])
{
    json_t *report = report_of(finished);
    snprintf(hash, 17, "%s", json_string_value(json_object_get(report, "state_hash")));
    json_decref(report);
}

TEST(neither_a_history_nor_a_break_changes_the_result)
{
    char hashes[3][17];
    take_hash(EAVES(ON_FLOOR, "--weather", "storm", "--start", "06-01T09:00", "--duration", "600"),
              hashes[0]);
    take_hash(EAVES(ON_FLOOR, "--weather", "storm", "--start", "06-01T09:00", "--duration", "600",
                    "--csv", "history.csv", "--every", "4min", "--probe", "0.5,0,0.5"),
              hashes[1]);
    take_hash(EAVES(ON_FLOOR, "--weather", "storm", "--start", "06-01T09:00", "--duration", "200",
                    "--save", "half.state"),
              hashes[2]);
    take_hash(EAVES(ON_FLOOR, "--weather", "storm", "--restore", "half.state", "--duration", "400"),
              hashes[2]);
    assert_string_equal(hashes[0], hashes[1]);
    assert_string_equal(hashes[0], hashes[2]);
    char *history = read_bytes("history.csv", NULL);
    const char *const parts[] = {"time_s,fallen_kg,", ",probe1_wetness,", "\n0,0,",
                                 "\n240,2.33333",     "\n480,",           "\n600,5.83333"};
    for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        ASSERT_CONTAINS(history, parts[i]);
    free(history);
}

TEST(headings_may_be_words_in_any_order)
{
    write_text("words.csv", "latitude,longitude\n52,13\n\nCloud Cover Low (%),Temperature 2M (C),"
                            "time\n900,4,2020-01-01T00:00\n900,6,2020-01-01T01:00\n");
    ASSERT_NEAR(figure_of(EAVES("info", "words.csv", "--json"), "mean_temperature_c"), 5, 1e-6);
}

int main(void)
{
    write_text("floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n");
    RUN_TESTS(cmocka_unit_test(an_epw_is_summed_as_recorded_and_its_long_periods_are_spread),
              cmocka_unit_test(a_file_without_rain_says_so_and_is_no_dry_year),
              cmocka_unit_test(open_meteo_is_read_by_the_units_in_its_header),
              cmocka_unit_test(a_timeline_holds_each_row_however_a_spreadsheet_saved_it),
              cmocka_unit_test(rain_or_snow_fixes_the_phase),
              cmocka_unit_test(a_config_gives_options_materials_and_sources_and_flags_win),
              cmocka_unit_test(neither_a_history_nor_a_break_changes_the_result),
              cmocka_unit_test(headings_may_be_words_in_any_order));
}
