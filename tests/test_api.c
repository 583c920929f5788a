/* The boundary: versioned structs, refusals, and the guessing of kinds. */
#include "support/scenes.h"

TEST(a_struct_from_a_newer_header_or_from_nowhere_is_refused)
{
    stage set = begin_shelter("glass");
    make_world(&set, 1, NULL);
    eaves_weather_def weather = eaves_weather_def_default();
    weather.struct_size += 8;
    ASSERT_REFUSED(eaves_world_set_weather(set.world, &weather, &last_error), EAVES_ERROR_VERSION,
                   "newer");
    weather.struct_size = 0;
    ASSERT_REFUSED(eaves_world_set_weather(set.world, &weather, &last_error), EAVES_ERROR_ARGUMENT,
                   "_default()");
    assert_int_equal(eaves_world_set_weather(set.world, NULL, NULL), EAVES_ERROR_ARGUMENT);
    end_stage(&set);
}

TEST(bad_meshes_are_refused_by_name_and_add_nothing)
{
    stage set = begin_stage();
    float positions[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    eaves_mesh_def mesh = eaves_mesh_def_default();
    mesh.vertex_count = 3;
    mesh.triangle_count = 1;
    ASSERT_REFUSED(eaves_scene_add_mesh(set.scene, &mesh, NULL, &last_error), EAVES_ERROR_ARGUMENT,
                   "positions");
    mesh.positions_m = positions;
    mesh.indices = (uint32_t[]){0, 1, 3};
    ASSERT_REFUSED(eaves_scene_add_mesh(set.scene, &mesh, NULL, &last_error), EAVES_ERROR_ARGUMENT,
                   "vertex 3");
    mesh.indices = NULL;
    mesh.material = (eaves_material_id){7, 1};
    ASSERT_REFUSED(eaves_scene_add_mesh(set.scene, &mesh, NULL, &last_error), EAVES_ERROR_ARGUMENT,
                   "material");
    eaves_instance_def instance = eaves_instance_def_default();
    instance.mesh = (eaves_mesh_id){1, 1};
    ASSERT_REFUSED(eaves_scene_add_instance(set.scene, &instance, NULL, &last_error),
                   EAVES_ERROR_ARGUMENT, "mesh");
    ASSERT_REFUSED(eaves_world_create(set.scene, NULL, NULL, &set.world, &last_error),
                   EAVES_ERROR_ARGUMENT, "no triangles");
    end_stage(&set);
}

TEST(bad_requests_of_a_world_are_refused_by_name_and_change_nothing)
{
    stage set = begin_shelter("glass");
    make_world(&set, 1, NULL);
    const uint64_t hash = eaves_world_state_hash(set.world);
    const eaves_weather_def weather = calm_rain(-1);
    eaves_ageing_def ageing = eaves_ageing_def_default();
    ageing.duration_s = NAN;
    eaves_probe probe = eaves_probe_default();
    eaves_cell_blend found;
    const eaves_instance_id floor = eaves_scene_instance(set.scene, 0);
    const eaves_status bad = EAVES_ERROR_ARGUMENT;
    ASSERT_REFUSED(eaves_world_set_weather(set.world, &weather, &last_error), bad, "rain_kg_m2_s");
    ASSERT_REFUSED(eaves_world_age(set.world, &ageing, NULL, NULL, &last_error), bad, "duration_s");
    ASSERT_REFUSED(eaves_world_advance(set.world, -1, NULL, &last_error), bad, "duration_s");
    ASSERT_REFUSED(eaves_world_probe_cell(set.world, 1000000, &probe, &last_error), bad, "cell");
    ASSERT_REFUSED(
        eaves_world_find_cells(set.world, floor, 2, 0, 0, EAVES_SIDE_FRONT, &found, &last_error),
        bad, "triangle");
    ASSERT_OK(eaves_world_advance(set.world, 0, NULL, &last_error));
    assert_int_equal(eaves_world_state_hash(set.world), hash);

    eaves_world_def def = eaves_world_def_default();
    def.has_even_cells = true;
    def.cell_size_m = 1e-4f;
    eaves_world *huge;
    ASSERT_REFUSED(eaves_world_create(set.scene, &def, NULL, &huge, &last_error), EAVES_ERROR_LIMIT,
                   "million");
    end_stage(&set);
}

TEST(kinds_are_guessed_from_words_and_then_from_looks)
{
    const struct {
        const char *name;
        float red, blue, metallic;
        const char *kind;
    } cases[] = {
        {"OldBrick_wall.002", 1, 1, 0, "brick"},   {"street", 1, 1, 0, "asphalt"},
        {"environment", 1, 1, 0, "concrete"},      {"painted_metal", 1, 1, 0, "painted-steel"},
        {"stone wall", 1, 1, 0, "stone"},          {"Material.001", 0.5f, 0.5f, 1, "steel"},
        {"Material.002", 0.95f, 0.3f, 1, "copper"}};
    stage set = begin_stage();
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        eaves_material_def def = eaves_material_def_default();
        def.name = cases[i].name;
        memcpy(def.base_color, (float[]){cases[i].red, 0.5f, cases[i].blue}, 3 * sizeof(float));
        def.metallic = cases[i].metallic;
        ASSERT_OK(eaves_scene_add_material(set.scene, &def, &set.build.material, &last_error));
        add_box(&set.build, v3(0, 0, 0), v3(1, 1, 1), 0);
        end_object(&set.build, "thing");
        assert_string_equal(eaves_scene_material_kind(set.scene, i), cases[i].kind);
    }
    end_stage(&set);
}

TEST(a_kind_given_to_one_object_leaves_others_of_its_material_and_the_last_word_wins)
{
    stage set = begin_stage();
    use_kind(&set, "wood");
    const char *const names[] = {"post", "plate", "door"};
    for (int i = 0; i < 3; i++) {
        add_box(&set.build, v3(2 * (float)i, 0, 0), v3(2 * (float)i + 1, 1, 1), 0);
        end_object(&set.build, names[i]);
    }
    uint32_t match_count;
    ASSERT_OK(eaves_scene_assign_kind(set.scene, "p*", "steel", &match_count, &last_error));
    assert_int_equal(match_count, 2);
    ASSERT_OK(eaves_scene_assign_kind(set.scene, "plate", "copper", NULL, &last_error));
    ASSERT_REFUSED(eaves_scene_assign_kind(set.scene, "*", "cheese", NULL, &last_error),
                   EAVES_ERROR_ARGUMENT, "cheese");
    make_world(&set, 0.5f, NULL);
    const char *const kinds[] = {"steel", "copper", "wood"};
    for (int i = 0; i < 3; i++)
        assert_string_equal(probe_at(&set, v3(2 * (float)i + 0.5f, 2, 0.5f), 0).kind, kinds[i]);
    end_stage(&set);
}

TEST(a_struct_smaller_than_any_released_or_with_a_reserved_field_set_is_refused)
{
    stage set = begin_shelter("glass");
    make_world(&set, 1, NULL);
    const eaves_status bad = EAVES_ERROR_ARGUMENT;
    eaves_weather_def weather = eaves_weather_def_default();
    eaves_ledger ledger = eaves_ledger_default();
    weather.struct_size = offsetof(eaves_weather_def, blend_s);
    ledger.struct_size = 8;
    ASSERT_REFUSED(eaves_world_set_weather(set.world, &weather, &last_error), bad, "_default()");
    ASSERT_REFUSED(eaves_world_get_ledger(set.world, &ledger, &last_error), bad, "_default()");

    eaves_shower_def shower = eaves_shower_def_default();
    shower.flux_kg_m2_s = 0.01f;
    shower.reserved = 77;
    ASSERT_REFUSED(eaves_world_add_shower(set.world, &shower, &last_error), bad, "reserved");
    const eaves_lake lake = {.outlet = EAVES_NO_ID,
                             .outline_count = 3,
                             .reserved = 77,
                             .outline_m = (double[]){0, 0, 1, 0, 0, 1}};
    eaves_rivers_def waters = eaves_rivers_def_default();
    waters.lake_count = 1;
    waters.lakes = &lake;
    eaves_rivers *rivers;
    ASSERT_REFUSED(eaves_rivers_create(&waters, NULL, &rivers, &last_error), bad, "reserved");
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(a_struct_from_a_newer_header_or_from_nowhere_is_refused),
              cmocka_unit_test(bad_meshes_are_refused_by_name_and_add_nothing),
              cmocka_unit_test(bad_requests_of_a_world_are_refused_by_name_and_change_nothing),
              cmocka_unit_test(kinds_are_guessed_from_words_and_then_from_looks),
              cmocka_unit_test(
                  a_kind_given_to_one_object_leaves_others_of_its_material_and_the_last_word_wins),
              cmocka_unit_test(
                  a_struct_smaller_than_any_released_or_with_a_reserved_field_set_is_refused));
}
