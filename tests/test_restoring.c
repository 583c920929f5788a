/* The program's --save, --restore and --surface. */
#include "support/files.h"
#include "support/program.h"

#define ON_FLOOR "floor.obj", "--cell", "0.25", "--json"

#define ON_PAVING ON_FLOOR, "--ground", "--dry", "ground", "--surface", "paved.surface"

static double figure_of(program_run finished, const char *path)
{
    json_t *report = report_of(finished);
    const double value = number_at(report, path);
    json_decref(report);
    return value;
}

/* The floor, as the state left it. */
static stage open_state(const char *path)
{
    stage set = load_stage("floor.obj");
    make_world(&set, 0.25f, NULL);
    ASSERT_OK(eaves_world_read_state(set.world, path, NULL, &last_error));
    return set;
}

static void save_polar_shower(const eaves_weather_def *weather)
{
    const eaves_calendar_def calendar = {sizeof calendar, 300, 3600, 1.2};
    stage set = load_stage("floor.obj");
    make_world(&set, 0.25f, NULL);
    ASSERT_OK(eaves_world_set_weather(set.world, weather, &last_error));
    ASSERT_OK(eaves_world_set_calendar(set.world, &calendar, &last_error));
    ASSERT_OK(eaves_world_write_state(set.world, "polar.state", NULL, &last_error));
    end_stage(&set);
}

TEST(a_flag_changes_only_what_it_names_of_the_restored_weather_and_calendar)
{
    eaves_weather_def expected = calm_rain(6);
    expected.cloud_cover = 0.5f;
    expected.air_temperature_k = 280;
    save_polar_shower(&expected);
    run_well(EAVES("sim", ON_FLOOR, "--restore", "polar.state", "--wind", "3", "--hour", "9",
                   "--duration", "10min", "--save", "windy.state"));
    stage set = open_state("windy.state");
    eaves_weather_def weather = eaves_weather_def_default();
    eaves_calendar_def calendar = eaves_calendar_def_default();
    ASSERT_OK(eaves_world_get_weather(set.world, &weather, &last_error));
    ASSERT_OK(eaves_world_get_calendar(set.world, &calendar, &last_error));
    expected.wind_m_s = 3;
    assert_memory_equal(&weather, &expected, sizeof weather);
    assert_int_equal(calendar.day_of_year, 300);
    ASSERT_NEAR(calendar.latitude_rad, 1.2, 0);
    ASSERT_NEAR(calendar.time_of_day_s, 9 * 3600, 1e-9);
    end_stage(&set);
}

TEST(the_same_config_goes_on_as_an_unbroken_run)
{
    write_text("wet.json",
               "{\"dt\": 20, \"drains\": [[0.2, 0, 0.2]], \"sources\": [[1, 1, 1, 0.01], [1, 1, 1, "
               "0.02]], \"showers\": [{\"cloud_m\": [1, 5, 1], \"mm_h\": 36, \"duration_s\": 100}, "
               "{\"cloud_m\": [1, 5, 1], \"mm_h\": 36, \"delay_s\": 300}]}");
    run_well(EAVES("sim", ON_FLOOR, "--config", "wet.json", "--start", "06-01", "--duration", "600",
                   "--save", "whole.state"));
    run_well(EAVES("sim", ON_FLOOR, "--config", "wet.json", "--start", "06-01", "--duration", "200",
                   "--save", "part.state"));
    ASSERT_NEAR(figure_of(EAVES("sim", ON_FLOOR, "--config", "wet.json", "--restore", "part.state"),
                          "time_s"),
                200, 0);
    ASSERT_NEAR(figure_of(EAVES("sim", ON_FLOOR, "--config", "wet.json", "--restore", "part.state",
                                "--duration", "400", "--save", "rest.state"),
                          "ledger/sourced_kg"),
                0.03 * 600, 1e-6);
    assert_true(are_same_files("rest.state", "whole.state"));
}

TEST(a_source_takes_a_new_flow_and_other_sources_and_showers_are_added)
{
    write_text("first.json", "{\"showers\": [{\"cloud_m\": [1, 0.001, 1], \"mm_h\": 36}]}");
    write_text("second.json", "{\"showers\": [{\"cloud_m\": [1, 0.001, 1], \"mm_h\": 72}]}");
    run_well(EAVES("sim", ON_FLOOR, "--config", "first.json", "--source", "1,1,1,0.5", "--duration",
                   "100", "--save", "tap.state"));
    json_t *report =
        report_of(EAVES("sim", ON_FLOOR, "--config", "second.json", "--restore", "tap.state",
                        "--source", "1,1,1,0", "--source", "1.5,1,1,0.1", "--duration", "100"));
    ASSERT_NEAR(number_at(report, "ledger/sourced_kg"), 50 + 10, 1e-6);
    ASSERT_NEAR(number_at(report, "ledger/fallen_kg"), 4 * (0.01 * 200 + 0.02 * 100), 1e-4);
    json_decref(report);
}

TEST(every_command_builds_one_world_from_a_config_with_films)
{
    remove("filmed.surface");
    write_text("filmed.obj", "o floor\nv 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n"
                             "o slick\nv 0 0.1 0\nv 0 0.1 1\nv 1 0.1 1\nf 5 6 7\n");
    write_text("films.json", "{\"cell\": 0.25, \"surface\": \"filmed.surface\", \"films\": "
                             "[{\"match\": \"slick\"}, {\"spline\": [[1, 0, 0], [1, 0, 9]]}]}");
    ASSERT_NEAR(figure_of(EAVES("sim", "filmed.obj", "--config", "films.json", "--weather", "rain",
                                "--save", "filmed.state", "--json"),
                          "area_m2"),
                4, 1e-6);
    run_well(EAVES("render", "filmed.obj", "--config", "films.json", "--restore", "filmed.state",
                   "--size", "32x18", "--samples", "1", "-o", "a.png"));
    run_well(EAVES("bake", "filmed.obj", "--config", "films.json", "--restore", "filmed.state",
                   "--size", "64", "-o", "filmed.baked.glb"));
    ASSERT_NEAR(figure_of(EAVES("info", "filmed.baked.glb", "--json"), "area_m2"), 4.5, 1e-3);
}

TEST(a_surface_of_another_release_is_built_again_and_no_other_file_is_replaced)
{
    remove("ours.surface");
    run_well(EAVES("sim", ON_FLOOR, "--surface", "ours.surface"));
    size_t size;
    char *bytes = read_bytes("ours.surface", &size);
    bytes[8] ^= 1;
    write_bytes("older.surface", bytes, size / 2);
    const program_run rebuilt = EAVES("sim", ON_FLOOR, "--surface", "older.surface");
    run_well(rebuilt);
    ASSERT_CONTAINS(rebuilt.message, "another release");
    assert_true(are_same_files("older.surface", "ours.surface"));

    memcpy(bytes, "EAVESTAT", 8); /* NOLINT(bugprone-not-null-terminated-result): a header */
    write_bytes("theirs.surface", bytes, size);
    write_bytes("theirs.copy", bytes, size);
    assert_int_equal(EAVES("sim", ON_FLOOR, "--surface", "theirs.surface").status, 1);
    assert_true(are_same_files("theirs.surface", "theirs.copy"));
    free(bytes);
}

typedef enum texture_use { AS_COLOR, AS_ALPHA, AS_METALNESS, AS_IDS, USE_COUNT } texture_use;

/* A floor with a texture whose second texel is all of one level. */
static stage begin_painted_floor(texture_use use, uint8_t level)
{
    stage set = begin_stage();
    const eaves_texture_id texture =
        add_picture(&set, 2, 1, (uint8_t[]){255, 255, 255, 255, level, level, level, level}, true);
    eaves_material_def def = eaves_material_def_default();
    def.name = "wood";
    def.metallic = 1;
    def.alpha_mode = use == AS_ALPHA ? EAVES_ALPHA_MASK : EAVES_ALPHA_OPAQUE;
    if (use != AS_IDS)
        *(use == AS_METALNESS ? &def.metallic_roughness_texture : &def.base_color_texture) =
            texture;
    ASSERT_OK(eaves_scene_add_material(set.scene, &def, &set.build.material, &last_error));
    add_sheet(&set.build, v3(0, 0, 1), v3(1, 0, 0), v3(0, 0, -1));
    end_object(&set.build, "floor");
    const eaves_id_map_def ids = {sizeof ids, 2, (uint32_t[]){0, 0xFFFFFF},
                                  (const char *[]){"soil", "steel"}, texture};
    if (use == AS_IDS)
        ASSERT_OK(eaves_scene_assign_id_map(set.scene, "*", &ids, &last_error));
    return set;
}

TEST(a_surface_is_refused_once_a_texture_that_shaped_it_is_repainted)
{
    eaves_world_def def = eaves_world_def_default();
    def.cell_budget = 60000;
    def.has_even_cells = true;
    def.cell_size_m = 0.25f;
    for (texture_use use = AS_COLOR; use < USE_COUNT; use++) {
        stage set = begin_painted_floor(use, 255);
        make_world(&set, def.cell_size_m, NULL);
        ASSERT_OK(eaves_world_write_surface(set.world, "painted.surface", NULL, &last_error));
        end_stage(&set);
        for (int is_repainted = 0; is_repainted < 2; is_repainted++) {
            set = begin_painted_floor(use, is_repainted ? 0 : 255);
            assert_int_equal(eaves_world_read_surface(set.scene, &def, "painted.surface", NULL,
                                                      &set.world, &last_error),
                             is_repainted && use != AS_COLOR ? EAVES_ERROR_ARGUMENT : EAVES_OK);
            end_stage(&set);
        }
    }
}

TEST(the_trees_that_a_picture_puts_round_the_ground_spoil_no_saved_state_or_surface)
{
    const double fallen_kg = figure_of(
        EAVES("sim", ON_PAVING, "--weather", "rain", "--save", "paved.state"), "ledger/fallen_kg");
    ASSERT_NEAR(figure_of(EAVES("render", ON_PAVING, "--restore", "paved.state", "--size", "32x32",
                                "--samples", "1", "-o", "paved.png"),
                          "ledger/fallen_kg"),
                fallen_kg, 0);
}

int main(void)
{
    write_text("floor.obj", "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n");
    RUN_TESTS(
        cmocka_unit_test(a_flag_changes_only_what_it_names_of_the_restored_weather_and_calendar),
        cmocka_unit_test(the_same_config_goes_on_as_an_unbroken_run),
        cmocka_unit_test(a_source_takes_a_new_flow_and_other_sources_and_showers_are_added),
        cmocka_unit_test(every_command_builds_one_world_from_a_config_with_films),
        cmocka_unit_test(a_surface_of_another_release_is_built_again_and_no_other_file_is_replaced),
        cmocka_unit_test(a_surface_is_refused_once_a_texture_that_shaped_it_is_repainted),
        cmocka_unit_test(
            the_trees_that_a_picture_puts_round_the_ground_spoil_no_saved_state_or_surface));
}
