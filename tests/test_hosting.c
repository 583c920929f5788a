/* What a game needs: saving, point queries, and weather that blends. */
#include "support/files.h"

static stage begin_yard(void)
{
    stage set = begin_shelter("asphalt");
    put_box(&set, "steel", v3(2, -0.1f, -1), v3(2.2f, 2, 1));
    make_world(&set, 0.2f, NULL);
    return set;
}

TEST(save_restore_and_continue_is_an_unbroken_run)
{
    stage set = begin_yard();
    eaves_weather_def blizzard = preset_weather("blizzard");
    blizzard.blend_s = 200;
    const eaves_weather_def storm = preset_weather("storm");
    age_world(&set, 5, 5000, NULL);
    pour_at(&set, v3(1, 1, 3), 0.2f);
    drain_at(&set, v3(3, 0, 3));
    ASSERT_OK(eaves_world_set_weather(set.world, &storm, &last_error));
    ASSERT_OK(eaves_world_plan_weather(set.world, 300, &blizzard, &last_error));
    ASSERT_OK(eaves_world_advance(set.world, 473.3, NULL, &last_error));
    ASSERT_OK(eaves_world_write_state(set.world, "yard.state", NULL, &last_error));
    wait_for(&set, 400);
    age_world(&set, 5, 5000, NULL);
    const uint64_t unbroken = eaves_world_state_hash(set.world);

    /* Into the same world, and then into a new one. */
    for (int round = 0; round < 2; round++) {
        ASSERT_OK(eaves_world_read_state(set.world, "yard.state", NULL, &last_error));
        assert_int_not_equal(eaves_world_state_hash(set.world), unbroken);
        wait_for(&set, 400);
        age_world(&set, 5, 5000, NULL);
        assert_int_equal(eaves_world_state_hash(set.world), unbroken);
        make_world(&set, 0.2f, NULL);
    }
    end_stage(&set);
}

TEST(a_state_that_is_damaged_newer_or_of_another_scene_is_refused_and_changes_nothing)
{
    stage set = begin_yard();
    const eaves_weather_def rain = calm_rain(10);
    stand_in(&set, &rain, 60, NULL);
    ASSERT_OK(eaves_world_write_state(set.world, "yard.state", NULL, &last_error));
    wait_for(&set, 60);
    const uint64_t hash = eaves_world_state_hash(set.world);
    size_t size;
    char *bytes = read_bytes("yard.state", &size);
    ASSERT_REFUSED(eaves_world_restore_state(set.world, bytes, size - 1, NULL, &last_error),
                   EAVES_ERROR_FORMAT, "truncated");
    ASSERT_REFUSED(eaves_world_restore_state(set.world, bytes + 1, size - 1, NULL, &last_error),
                   EAVES_ERROR_FORMAT, "not a saved state");
    bytes[size / 2] ^= 1;
    ASSERT_REFUSED(eaves_world_restore_state(set.world, bytes, size, NULL, &last_error),
                   EAVES_ERROR_FORMAT, "checksum");
    bytes[8] = 2;
    ASSERT_REFUSED(eaves_world_restore_state(set.world, bytes, size, NULL, &last_error),
                   EAVES_ERROR_VERSION, "format 2");
    assert_int_equal(eaves_world_state_hash(set.world), hash);
    free(bytes);
    end_stage(&set);

    set = begin_shelter("asphalt");
    make_world(&set, 0.2f, NULL);
    ASSERT_REFUSED(eaves_world_read_state(set.world, "yard.state", NULL, &last_error),
                   EAVES_ERROR_ARGUMENT, "another scene");
    end_stage(&set);
}

TEST(a_saved_surface_weathers_and_bakes_as_a_built_one_does)
{
    stage set = begin_yard();
    eaves_world_def def = eaves_world_def_default();
    def.cell_budget = 20000;
    const eaves_weather_def storm = preset_weather("storm");
    uint64_t hashes[2];
    for (int is_loaded = 0; is_loaded < 2; is_loaded++) {
        eaves_world_destroy(set.world);
        ASSERT_OK(is_loaded ? eaves_world_read_surface(set.scene, &def, "yard.surface", NULL,
                                                       &set.world, &last_error)
                            : eaves_world_create(set.scene, &def, NULL, &set.world, &last_error));
        ASSERT_OK(eaves_world_write_surface(set.world, "yard.surface", NULL, &last_error));
        drain_at(&set, v3(3, 0, 3));
        age_world(&set, 5, 5000, NULL);
        stand_in(&set, &storm, 60, NULL);
        bake_to(&set, is_loaded ? "loaded.baked.glb" : "built.baked.glb", 128, NULL);
        hashes[is_loaded] = eaves_world_state_hash(set.world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_true(are_same_files("loaded.baked.glb", "built.baked.glb"));
    def.seed++;
    eaves_world *other;
    ASSERT_REFUSED(
        eaves_world_read_surface(set.scene, &def, "yard.surface", NULL, &other, &last_error),
        EAVES_ERROR_ARGUMENT, "seed");
    end_stage(&set);
}

typedef struct answers {
    float wetness[4], water_m[4], snow_m[4], shelter[4], wind_m_s[4][3];
} answers;

static answers ask(const stage *set, const double points_m[4][3])
{
    answers found;
    eaves_query_def query = eaves_query_def_default();
    query.count = 4;
    query.points_m = points_m[0];
    query.wetness = found.wetness;
    query.water_depth_m = found.water_m;
    query.snow_depth_m = found.snow_m;
    query.shelter = found.shelter;
    query.wind_m_s = found.wind_m_s[0];
    ASSERT_OK(eaves_world_query(set->world, &query, &last_error));
    return found;
}

TEST(queries_read_the_ground_underfoot_the_shelter_and_the_wind)
{
    enum { IN_TANK, UNDER_ROOF, IN_THE_AIR, IN_THE_LEE };
    const double points_m[4][3] = {{0.5, 0.02, 3.5}, {-1, 0, 0}, {0, 9, 4}, {4.7, 1, 0}};
    stage set = begin_yard();
    put_tank(&set, v3(0, 0.02f, 3), v3(1, 0.5f, 4), 0.2f);
    make_world(&set, 0.1f, NULL);
    pour_at(&set, v3(0.5f, 1, 3.5f), 1);
    eaves_weather_def breeze = calm_rain(0);
    breeze.wind_m_s = 4;
    stand_in(&set, &breeze, 100, NULL);
    const answers found = ask(&set, points_m);
    ASSERT_NEAR(found.water_m[IN_TANK], 0.1, 0.03);
    assert_true(found.wetness[IN_TANK] == 1 && found.wetness[UNDER_ROOF] == 0 &&
                found.wetness[IN_THE_AIR] == 0);
    assert_true(found.shelter[UNDER_ROOF] == 1 && found.shelter[IN_TANK] == 0);
    ASSERT_NEAR(found.wind_m_s[IN_THE_AIR][0], 4, 1e-4);
    ASSERT_NEAR(found.wind_m_s[IN_THE_LEE][0], 4 * 2.5 / 10, 1e-3);
    end_stage(&set);
}

TEST(a_change_of_weather_blends_with_no_jump)
{
    const double points_m[4][3] = {{0, 9, 0}};
    stage set = begin_yard();
    eaves_weather_def weather = calm_rain(36);
    weather.wind_m_s = 0.5f;
    weather.blend_s = 100;
    ASSERT_OK(eaves_world_set_weather(set.world, &weather, &last_error));
    for (float last_m_s = 0; world_info_of(&set).time_s < 100;) {
        wait_for(&set, 1);
        const float wind_m_s = ask(&set, points_m).wind_m_s[0][0];
        ASSERT_BETWEEN(wind_m_s - last_m_s, -1e-4, 0.03 * weather.wind_m_s);
        last_m_s = wind_m_s;
    }
    /* An even ease in gives half of the full rate. */
    ASSERT_NEAR(probe_at(&set, v3(0, 0.1f, 4), 0).received_kg_m2, 0.5, 1e-3);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(save_restore_and_continue_is_an_unbroken_run),
              cmocka_unit_test(
                  a_state_that_is_damaged_newer_or_of_another_scene_is_refused_and_changes_nothing),
              cmocka_unit_test(a_saved_surface_weathers_and_bakes_as_a_built_one_does),
              cmocka_unit_test(queries_read_the_ground_underfoot_the_shelter_and_the_wind),
              cmocka_unit_test(a_change_of_weather_blends_with_no_jump));
}
