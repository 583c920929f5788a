/* The command line: its JSON, its units and its failures. */
#include "support/files.h"
#include "support/program.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <tinyexr.h>

static void write_scenes(void)
{
    write_text("floor.obj", "o floor\nv -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4\n");
    write_text("post.obj", "v 0 0 0\nv 1 0 0\nv 1 2 8\nf 1 2 3\n");
    write_text("empty.obj", "");
    write_text("cut.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nod");
    write_text("notes.txt", "not a model\n");
    mkdir("folder.png", 0755);
}

static void assert_one_line(program_run finished, int status, const char *words)
{
    REQUIRE(finished.status == status, "exit status %d: %s", finished.status, finished.message);
    ASSERT_CONTAINS(finished.message, words);
    REQUIRE(strchr(finished.message, '\n') == finished.message + strlen(finished.message) - 1,
            "not one line: %s", finished.message);
    assert_true(are_same_files("stdout.txt", "empty.obj"));
}

TEST(sim_prints_every_documented_field_in_everyday_units)
{
    json_t *report = report_of(EAVES("sim", "floor.obj", "--cell", "0.25", "--weather", "still",
                                     "--rain=5", "--duration", "2h", "--material", "floor=steel",
                                     "--years", "1", "--tons", "999", "--so2", "10", "--chloride",
                                     "30", "--probe", "-1,0,2", "--probe", "0,-1,0,2", "--json"));
    const char *const fields[] = {
        "ledger/liquid_kg",       "ledger/absorbed_kg",  "ledger/snow_kg",
        "ledger/evaporated_kg",   "ledger/drained_kg",   "ledger/sourced_kg",
        "ageing/interactions",    "ageing/rays",         "probes/0/wetness",
        "probes/0/water_depth_m", "probes/0/snow_kg_m2", "probes/0/snow_depth_m",
        "probes/0/dirt",          "probes/0/rust",       "probes/0/patina",
        "probes/0/moss",          "seconds/load",        "seconds/surface",
        "seconds/ageing",         "seconds/water",       "seconds/output"};
    for (uint32_t i = 0; i < COUNT_OF(fields); i++)
        ASSERT_BETWEEN(number_at(report, fields[i]), 0, INFINITY);
    ASSERT_NEAR(number_at(report, "cells"), 2 * 40 * 40, 0);
    ASSERT_NEAR(number_at(report, "area_m2"), 100, 1e-6);
    ASSERT_NEAR(number_at(report, "ledger/fallen_kg"), 1000, 1e-5);
    ASSERT_BETWEEN(number_at(report, "ledger/residual_kg"), -1e-3, 1e-3);
    ASSERT_NEAR(number_at(report, "ageing/tons"), 999, 0);
    ASSERT_NEAR(number_at(report, "probes/0/received_kg_m2"), 10, 1e-5);
    ASSERT_NEAR(number_at(report, "probes/1/received_kg_m2"), 0, 0);
    /* ISO 9223 for steel at the temperate preset's 10 C and 76%. */
    ASSERT_NEAR(number_at(report, "probes/0/corrosion_um"),
                1.77 * pow(10, 0.52) * exp(0.02 * 76) +
                    0.102 * pow(30, 0.62) * exp(0.033 * 76 + 0.4),
                0.01);
    assert_int_equal(json_string_length(json_object_get(report, "state_hash")), 16);
    json_decref(report);
}

TEST(up_height_and_ground_place_the_model)
{
    json_t *report = report_of(EAVES("info", "post.obj", "--up", "z", "--height", "4", "--json"));
    ASSERT_NEAR(number_at(report, "triangles"), 1, 0);
    ASSERT_NEAR(number_at(report, "bounds/1/0"), 0.5, 1e-9);
    ASSERT_NEAR(number_at(report, "bounds/1/1"), 4, 1e-9);
    ASSERT_NEAR(number_at(report, "bounds/0/2"), -1, 1e-9);
    const double area_m2 = number_at(report, "area_m2");
    assert_true(json_is_array(json_object_get(report, "warnings")));
    json_decref(report);
    report =
        report_of(EAVES("info", "post.obj", "--up", "z", "--scale", "0.5", "--ground", "--json"));
    ASSERT_NEAR(number_at(report, "area_m2"), area_m2 + 12 * 12, 1e-6);
    json_decref(report);
}

TEST(the_courtyard_bakes_and_renders)
{
    json_decref(
        report_of(EAVES("bake", "example:courtyard", "--cell", "0.2", "--years", "30", "--tons",
                        "20000", "--size", "1024", "-o", "courtyard.baked.glb", "--json")));
    json_decref(report_of(EAVES("render", "example:courtyard", "--cell", "0.3", "--weather", "rain",
                                "--duration", "60", "--size", "97x55", "--samples", "1", "-o",
                                "courtyard.png", "--json")));
    /* Width, height, 8 bits, RGB, and not interlaced. */
    const uint8_t header[] = {'I', 'H', 'D', 'R', 0, 0, 0, 97, 0, 0, 0, 55, 8, 2, 0, 0, 0};
    char *png = read_bytes("courtyard.png", NULL);
    assert_memory_equal(png + 12, header, sizeof header);
    free(png);
}

TEST(bad_input_is_one_line_and_status_1)
{
    assert_one_line(EAVES("info", "missing.glb"), 1, "missing.glb");
    assert_one_line(EAVES("info", "empty.obj"), 1, "empty");
    assert_one_line(EAVES("sim", "cut.gltf", "--json"), 1, "cut.gltf");
    assert_one_line(EAVES("sim", "notes.txt"), 1, "notes.txt");
    assert_one_line(EAVES("sim", "example:moon"), 1, "moon");
    assert_one_line(EAVES("sim", "floor.obj", "--height", "2"), 1, "no height");
    assert_one_line(EAVES("bake", "floor.obj", "-o", "nowhere/out.glb"), 1, "nowhere/out.glb");
    assert_one_line(EAVES("render", "floor.obj", "-o", "folder.png"), 1, "folder.png");
}

TEST(bad_usage_is_one_line_and_status_2)
{
    const char *const cases[][3] = {{"--colour", "red", "unknown option"},
                                    {"--years", "-1", "--years"},
                                    {"--years", "ten", "'ten'"},
                                    {"--rain", "nan", "--rain"},
                                    {"--duration", "5y", "20min"},
                                    {"--probe", "1,2", "x,y,z"},
                                    {"--material", "x=cheese", "cheese"},
                                    {"--material", "steel", "GLOB"},
                                    {"--weather", "hail", "drizzle"},
                                    {"--threads", "1.5", "whole"},
                                    {"--up", "x", "y or z"},
                                    {"--camera", "0,0,0,1,1,1", "does not take"},
                                    {"--cell", NULL, "needs a value"},
                                    {"--start", "2021-02-30", "date"},
                                    {"--wetness", "2", "--wetness"},
                                    {"--backend", "fpga", "cpu or gpu"},
                                    {"--material", "*=wood,grip:1", "manning_n"},
                                    {"--climate-wind", "east", "number"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_one_line(EAVES("sim", "floor.obj", cases[i][0], cases[i][1]), 2, cases[i][2]);
    assert_one_line(EAVES("polish", "floor.obj"), 2, "polish");

    assert_one_line(EAVES("sim"), 2, "needs a scene");
    assert_one_line(EAVES("bake", "floor.obj"), 2, "-o");
    assert_one_line(EAVES("render", "floor.obj", "-o", "a.gif"), 2, ".mp4");
    assert_one_line(EAVES("render", "floor.obj", "-o", "a.png", "--size", "0x9"), 2, "WxH");
}

TEST(a_write_that_fails_half_way_leaves_the_earlier_file_and_nothing_else)
{
    write_text("kept.glb", "earlier");
    write_text("expected.txt", "earlier");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    /* Clang's OpenMP needs a file of 1024 bytes to start. */
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, usual.rlim_max}), 0);
    const program_run finished =
        EAVES("bake", "floor.obj", "--cell", "1", "--size", "64", "-o", "kept.glb");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_one_line(finished, 1, "kept.glb");
    assert_true(are_same_files("kept.glb", "expected.txt"));
    glob_t found;
    assert_int_equal(glob("*kept*", GLOB_PERIOD, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    globfree(&found);
}

/* Last, since it hides the drivers from all that follows. */
static void render_floor(const char *output, const char *option, const char *value)
{
    const program_run finished =
        EAVES("render", "floor.obj", "--cell", "0.5", "--size", "64x48", "--samples", "1",
              "--camera", "0,2,4,0,0,0", "-o", output, option, value);
    REQUIRE(finished.status == 0, "%s", finished.message);
}

TEST(the_dial_a_light_and_a_film_each_change_the_picture_and_dry_undoes_the_dial)
{
    write_text("dry.json", "{\"wetness\": 1, \"dry\": [\"floor\"], \"planar\": \"off\"}");
    write_text("light.json",
               "{\"lights\": [{\"position_m\": [0, 1, 0], \"intensity_cd\": 50000}]}");
    write_text("film.json", "{\"films\": [{\"spline\": [[0, 0, 3], [0, 0, -3]], \"from_m\": 1, "
                            "\"to_m\": 5, \"water\": false}]}");
    render_floor("plain.png", "--wetness", "0");
    render_floor("dry.png", "--config", "dry.json");
    render_floor("wet.png", "--wetness", "1");
    render_floor("light.png", "--config", "light.json");
    render_floor("film.png", "--config", "film.json");
    assert_true(are_same_files("plain.png", "dry.png"));
    assert_false(are_same_files("plain.png", "wet.png"));
    assert_false(are_same_files("plain.png", "light.png"));
    assert_false(are_same_files("plain.png", "film.png"));
    write_text("bad.json", "{\"films\": [{\"spline\": [[0, 0, 3], [0, 0]]}]}");
    assert_one_line(EAVES("render", "floor.obj", "--config", "bad.json", "-o", "a.png"), 1,
                    "point 1");
}

TEST(a_bad_light_film_or_shower_is_refused_in_the_configs_own_words)
{
    static const char *const cases[][2] = {
        {"{\"showers\": [{\"mm_h\": -3}]}", "mm_h is -3"},
        {"{\"lights\": [{\"position_m\": [0, 1, 0], \"outer_cone_deg\": 200}]}",
         "outer_cone_deg is 200"},
        {"{\"lights\": [{\"position_m\": [0, 1, 0], \"inner_cone_deg\": -1}]}",
         "inner_cone_deg is -1"},
        {"{\"lights\": [{\"position_m\": [0, 1, 0], \"inner_cone_deg\": 50, \"outer_cone_deg\": "
         "40}]}",
         "wider"},
        {"{\"films\": [{\"spline\": [[0, 0, 3], [0, 0, 0, 270]]}]}", "bank_deg of 270"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("bad.json", cases[i][0]);
        assert_one_line(EAVES("render", "floor.obj", "--config", "bad.json", "-o", "a.png"), 1,
                        cases[i][1]);
    }
}

/* The caller frees it. */
static float *read_exr(const char *path)
{
    float *rgba;
    int width;
    int height;
    assert_int_equal(LoadEXR(&rgba, &width, &height, path, NULL), TINYEXR_SUCCESS);
    assert_true(width == 64 && height == 48);
    return rgba;
}

static float exr_middle_green(const char *path)
{
    float *rgba = read_exr(path);
    const float green = rgba[4 * (24 * 64 + 32) + 1];
    free(rgba);
    return green;
}

TEST(an_exr_is_linear_so_two_stops_are_four_times_the_light)
{
    render_floor("dim.exr", "--exposure", "15");
    render_floor("bright.exr", "--exposure", "13");
    ASSERT_BETWEEN(exr_middle_green("dim.exr"), 0.01, 2);
    ASSERT_NEAR(exr_middle_green("bright.exr"), 4 * exr_middle_green("dim.exr"), 0.01);
}

/* The same floor, film and camera, this far along each axis. Floats hold the floor exactly. */
static float *render_film_at(double offset_m)
{
    const double low_m = offset_m - 5;
    const double high_m = offset_m + 5;
    char text[512];
    snprintf(text, sizeof text, "v %f %f %f\nv %f %f %f\nv %f %f %f\nv %f %f %f\nf 1 2 3 4\n",
             low_m, offset_m, low_m, low_m, offset_m, high_m, high_m, offset_m, high_m, high_m,
             offset_m, low_m);
    write_text("moved.obj", text);
    snprintf(text, sizeof text,
             "{\"films\": [{\"spline\": [[%f, %f, %f], [%f, %f, %f]], \"to_m\": 0.2, "
             "\"half_width_m\": 0.06, \"lift_m\": 0.003, \"plane_y_m\": %f, \"water\": false}]}",
             offset_m + 0.011, offset_m, offset_m + 0.1, offset_m - 0.02, offset_m, offset_m - 0.1,
             offset_m + 0.003);
    write_text("moved.json", text);
    snprintf(text, sizeof text, "%f,%f,%f,%f,%f,%f", offset_m, offset_m + 0.2, offset_m + 0.2,
             offset_m, offset_m, offset_m);
    json_decref(
        report_of(EAVES("render", "moved.obj", "--cell", "0.5", "--size", "64x48", "--samples", "1",
                        "--camera", text, "--config", "moved.json", "-o", "moved.exr", "--json")));
    return read_exr("moved.exr");
}

/* Floats are 8 mm apart out there, which is nearly two pixels. */
TEST(a_configs_film_is_the_same_100_km_from_the_origin)
{
    float *near = render_film_at(0);
    float *far = render_film_at(1e5);
    const float floor_green = near[1];
    ASSERT_BETWEEN(near[4 * (24 * 64 + 32) + 1], 0, 0.7 * floor_green);
    for (int i = 0; i < 4 * 64 * 48; i++)
        ASSERT_BETWEEN((far[i] - near[i]) / floor_green, -0.01, 0.01);
    free(near);
    free(far);
}

TEST(a_configs_shower_wets_only_its_own_place)
{
    write_text("shower.json", "{\"showers\": [{\"cloud_m\": [2, 10, 0], \"mm_h\": 6, \"radius_m\": "
                              "1.5, \"edge_m\": 0.5}]}");
    json_t *report = report_of(EAVES("sim", "floor.obj", "--cell", "0.25", "--weather", "still",
                                     "--duration", "1h", "--config", "shower.json", "--probe",
                                     "2,0,0", "--probe", "-2,0,0", "--json"));
    ASSERT_NEAR(number_at(report, "probes/0/received_kg_m2"), 6, 0.01);
    ASSERT_BETWEEN(number_at(report, "probes/1/received_kg_m2"), 0, 0);
    json_decref(report);
}

TEST(bench_pairs_frames_of_the_street_with_and_without_weather)
{
    json_t *report =
        report_of(EAVES("bench", "example:street", "--weather", "storm", "--duration", "1min",
                        "--cells", "60000", "--size", "160x90", "--pairs", "1", "--json"));
    const char *const fields[] = {"on/cpu_ms/p50",      "on/gpu_ms/p95",    "off/gpu_ms/p50",
                                  "on/passes_ms/water", "on/overdraw",      "on/touched_bytes",
                                  "on/impact_tiles",    "peak_memory_bytes"};
    for (uint32_t i = 0; i < COUNT_OF(fields); i++)
        ASSERT_BETWEEN(number_at(report, fields[i]), 1e-9, INFINITY);
    ASSERT_BETWEEN(number_at(report, "off/overdraw"), 0, 0);
    ASSERT_BETWEEN(number_at(report, "off/impact_tiles"), 0, 0);
    json_decref(report);
}

TEST(only_render_needs_a_vulkan_driver)
{
    setenv("VK_DRIVER_FILES", "no-such-driver.json", true);
    setenv("VK_ICD_FILENAMES", "no-such-driver.json", true);
    unsetenv("VK_INSTANCE_LAYERS");
    assert_one_line(EAVES("render", "floor.obj", "-o", "a.png"), 1, "Vulkan");
    json_decref(report_of(EAVES("bake", "floor.obj", "--cell", "1", "--size", "64", "-o",
                                "floor.baked.glb", "--json")));
}

TEST(bench_takes_no_weather_as_render_does)
{
    json_t *report = report_of(EAVES("bench", "floor.obj", "--weather", "storm", "--cell", "1",
                                     "--no-weather", "--size", "64x48", "--pairs", "1", "--json"));
    ASSERT_BETWEEN(number_at(report, "on/overdraw"), 0, 0);
    json_decref(report);
}

int main(void)
{
    write_scenes();
    RUN_TESTS(
        cmocka_unit_test(sim_prints_every_documented_field_in_everyday_units),
        cmocka_unit_test(up_height_and_ground_place_the_model),
        cmocka_unit_test(the_courtyard_bakes_and_renders),
        cmocka_unit_test(bad_input_is_one_line_and_status_1),
        cmocka_unit_test(bad_usage_is_one_line_and_status_2),
        cmocka_unit_test(a_write_that_fails_half_way_leaves_the_earlier_file_and_nothing_else),
        cmocka_unit_test(a_bad_light_film_or_shower_is_refused_in_the_configs_own_words),
        cmocka_unit_test(
            the_dial_a_light_and_a_film_each_change_the_picture_and_dry_undoes_the_dial),
        cmocka_unit_test(an_exr_is_linear_so_two_stops_are_four_times_the_light),
        cmocka_unit_test(a_configs_film_is_the_same_100_km_from_the_origin),
        cmocka_unit_test(a_configs_shower_wets_only_its_own_place),
        cmocka_unit_test(bench_pairs_frames_of_the_street_with_and_without_weather),
        cmocka_unit_test(bench_takes_no_weather_as_render_does),
        cmocka_unit_test(only_render_needs_a_vulkan_driver));
}
