/* Configs as people write them, and what is said of a key or a flag that is not known. */
#include "support/files.h"
#include "support/program.h"

#include <sys/stat.h>

static double figure_of(program_run finished, const char *path)
{
    json_t *report = report_of(finished);
    const double value = number_at(report, path);
    json_decref(report);
    return value;
}

/* With ' for ". */
static void write_json(const char *path, const char *text)
{
    char *copy = strdup(text);
    REQUIRE(copy, "out of memory");
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text(path, copy);
    free(copy);
}

TEST(an_unknown_key_at_any_depth_is_named_with_the_nearest_even_if_the_command_has_no_use_for_it)
{
    const char *const cases[][2] = {
        {"{'wind_form': 1}", "unknown key 'wind_form'; the nearest is 'wind_from'"},
        {"{'grond': false}", "'grond'; the nearest is 'ground'"},
        {"{'materails': []}", "the nearest is 'materials'"},
        {"{'light': []}", "the nearest is 'lights'"},
        {"{'materials': [{'mtach': '*', 'kind': 'brick'}]}", "'mtach'; the nearest is 'match'"},
        {"{'materials': [{'match': '*', 'kind': 'brick', 'relief': 1}]}",
         "the nearest is 'relief_mm'"},
        {"{'materials': [{'match': '*', 'kind': 'brik'}]}", "the nearest is 'brick'"},
        {"{'sources': [{'position_m': [0, 0, 0], 'liters_s': 1}]}", "the nearest is 'litres_s'"},
        {"{'drains': [{'position_m': [0, 0, 0], 'radius': 1}]}", "the nearest is 'radius_m'"},
        {"{'emitters': [{'velocity': [0, 0, 0]}]}", "the nearest is 'velocity_m_s'"},
        {"{'emitters': [{'across': [0, 0, 0]}]}", "the nearest is 'across_m'"},
        {"{'lights': [{'colour': '#ffffff'}]}",
         "'lights' has no key 'colour'; the nearest is 'color'"},
        {"{'cameras': [{'path': [{'time': 0}]}]}",
         "'path' has no key 'time'; the nearest is 'time_s'"},
        {"{'classes': [{'nmae': 'a'}]}", "the nearest is 'name'"},
        {"{'rain': 1, 'Rain': 2}", "'rain' is given twice"},
        {"{'rain': 1,}", "trailing commas"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        write_json("bad.json", cases[i][0]);
        const program_run finished = EAVES("info", "floor.obj", "--config", "bad.json");
        assert_int_equal(finished.status, 1);
        ASSERT_CONTAINS(finished.message, "bad.json: ");
        ASSERT_CONTAINS(finished.message, cases[i][1]);
    }
    const program_run finished = EAVES("sim", "floor.obj", "--duraton", "1");
    assert_int_equal(finished.status, 2);
    ASSERT_CONTAINS(finished.message, "the nearest is '--duration'");
}

TEST(a_config_may_be_utf16_and_in_any_letter_case)
{
    write_utf16("wide.json",
                "{\"Weather\": \"Still\",\r\n \"DURATION\": \"10Min\", \"Wind-From\": null, "
                "\"Cell\": 0.5,\r\n"
                "\"Sources\": [{\"Position-M\": [0.2, 1, 0.2], \"Litres-S\": 0.01}]}\r\n",
                false);
    ASSERT_NEAR(figure_of(EAVES("sim", "floor.obj", "--config", "wide.json", "--json"),
                          "ledger/sourced_kg"),
                6, 1e-6);
}

TEST(a_config_settles_a_weather_table_that_lies_beside_it)
{
    mkdir("site", 0777);
    mkdir("site/data", 0777);
    write_text("site/data/gauge.csv",
               "station,date,R1\nA,01/02/2022 01:00,1\nB,01/02/2022 01:00,0.1\n");
    write_json(
        "site/run.json",
        "{'weather': 'data\\\\gauge.csv', 'weather_units': ['F', 'in'], 'station': 'B', "
        "'date_order': 'MDY',"
        "'weather_columns': ['rain=R1'], 'start': '2022-01-02', 'duration': '1h', 'cell': 0.5}");
    ASSERT_NEAR(figure_of(EAVES("sim", "floor.obj", "--config", "site/run.json", "--json"),
                          "ledger/fallen_kg"),
                2.54, 1e-5);
    ASSERT_NEAR(figure_of(EAVES("info", "site/data/gauge.csv", "--config", "site/run.json",
                                "--station", "A", "--json"),
                          "precipitation_mm"),
                25.4, 1e-6);
    assert_int_equal(EAVES("info", "site/data/gauge.csv", "--weather-units", "cubits").status, 2);
}

TEST(a_config_allows_folders_beside_it_and_chooses_a_scene)
{
    const float corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 0};
    mkdir("set", 0777);
    mkdir("set/models", 0777);
    mkdir("set/shared", 0777);
    write_bytes("set/shared/corners.bin", corners, sizeof corners);
    write_json("set/models/two.gltf",
               "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}, {'name': 'Pair', 'nodes': "
               "[1, 2]}],"
               "'nodes': [{'mesh': 0}, {'mesh': 0}, {'mesh': 0, 'translation': [2, 0, 0]}], "
               "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
               "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': "
               "'VEC3'}], 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
               "'buffers': [{'uri': '../shared/corners.bin', 'byteLength': 36}]}");
    assert_int_equal(EAVES("info", "set/models/two.gltf").status, 1);
    const char *const configs[] = {"{'allow_folder': 'shared', 'gltf_scene': 1}",
                                   "{'allow-folder': ['models', 'shared'], 'gltf_scene': 'Pair'}",
                                   "{'allow_folders': ['shared'], 'gltf_scene': '1'}"};
    for (uint32_t i = 0; i < COUNT_OF(configs); i++) {
        write_json("set/run.json", configs[i]);
        ASSERT_NEAR(
            figure_of(EAVES("info", "set/models/two.gltf", "--config", "set/run.json", "--json"),
                      "triangles"),
            2, 0);
    }
}

TEST(a_flag_wins_over_a_key_that_says_the_same_another_way_and_a_repeatable_one_adds)
{
    write_json("even.json", "{'cell': 0.5, 'lapse': '3y', 'probes': [[0, 0, 0]], 'tons': 100}");
    ASSERT_NEAR(
        figure_of(EAVES("sim", "floor.obj", "--config", "even.json", "--cells", "2000", "--json"),
                  "cells"),
        figure_of(EAVES("sim", "floor.obj", "--cells", "2000", "--json"), "cells"), 0);
    json_t *report = report_of(EAVES("render", "floor.obj", "--config", "even.json", "--lapse",
                                     "2h", "--frames", "1", "--probe", "1,0,1", "--size", "32x18",
                                     "--samples", "1", "-o", "a.png", "--json"));
    ASSERT_NEAR(number_at(report, "cells"), 2 * 2 * 2, 0);
    ASSERT_NEAR(number_at(report, "ageing/tons"), 0, 0);
    assert_int_equal(json_array_size(json_object_get(report, "probes")), 2);
    json_decref(report);
}

TEST(wind_from_all_sides_leaves_nothing_of_a_configs_bearing)
{
    write_json("east.json", "{'climate_wind': 90}");
    run_well(EAVES("sim", "floor.obj", "--cell", "0.25", "--years", "5", "--tons", "500",
                   "--climate-wind", "all", "--save", "flag.state"));
    run_well(EAVES("sim", "floor.obj", "--cell", "0.25", "--years", "5", "--tons", "500",
                   "--climate-wind", "all", "--save", "both.state", "--config", "east.json"));
    assert_true(are_same_files("flag.state", "both.state"));
}

int main(void)
{
    write_text("floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n");
    RUN_TESTS(
        cmocka_unit_test(
            an_unknown_key_at_any_depth_is_named_with_the_nearest_even_if_the_command_has_no_use_for_it),
        cmocka_unit_test(a_config_may_be_utf16_and_in_any_letter_case),
        cmocka_unit_test(a_config_settles_a_weather_table_that_lies_beside_it),
        cmocka_unit_test(a_config_allows_folders_beside_it_and_chooses_a_scene),
        cmocka_unit_test(
            a_flag_wins_over_a_key_that_says_the_same_another_way_and_a_repeatable_one_adds),
        cmocka_unit_test(wind_from_all_sides_leaves_nothing_of_a_configs_bearing));
}
