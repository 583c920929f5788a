/* A saved state opens on other cells of its scene, as it must when a release builds them anew. */
#include "support/files.h"

static const float OTHER_CELLS_M[] = {0.07f, 0.19f, 0.33f, 0};

static void open_on(stage *set, float cell_m)
{
    make_world(set, cell_m, NULL);
    ASSERT_OK(eaves_world_read_state(set->world, "saved.state", NULL, &last_error));
}

static void save(const stage *set)
{
    ASSERT_OK(eaves_world_write_state(set->world, "saved.state", NULL, &last_error));
}

TEST(a_tank_keeps_its_level_its_tap_and_the_drain_beside_it)
{
    stage set = begin_stage();
    put_floor(&set, "glass", 6);
    put_tank(&set, v3(-1, 0.1f, -1), v3(1, 1, 1), 0.1f);
    put_tank(&set, v3(1.5f, 0.1f, 1.5f), v3(2.5f, 1, 2.5f), 0.1f);
    make_world(&set, 0.2f, NULL);
    pour_at(&set, v3(0, 2, 0), 4);
    pour_at(&set, v3(2, 2, 2), 1);
    drain_at(&set, v3(2, 0.1f, 2));
    wait_for(&set, 200);
    save(&set);
    for (size_t i = 0; i < COUNT_OF(OTHER_CELLS_M); i++) {
        open_on(&set, OTHER_CELLS_M[i]);
        /* 800 kg on 4 square metres, and then twice that. */
        ASSERT_NEAR(probe_at(&set, v3(0.5f, 0.2f, 0.5f), 0).water_depth_m, 0.2, 0.03);
        assert_closed(&set);
        wait_for(&set, 200);
        ASSERT_NEAR(probe_at(&set, v3(0.5f, 0.2f, 0.5f), 0).water_depth_m, 0.4, 0.03);
        ASSERT_NEAR(ledger_of(&set).drained_kg, 400, 0.03);
        assert_closed(&set);
    }
    end_stage(&set);
}

TEST(snow_and_rust_stay_where_they_lay_and_nothing_passes_a_thin_roof)
{
    stage set = begin_stage();
    put_floor(&set, "concrete", 8);
    put_sheet(&set, "steel", v3(-3, 0.6f, 2), v3(4, 0, 0), v3(0, 0, -4));
    set.build.role = EAVES_ROLE_MOVABLE;
    put_box(&set, "plastic", v3(2, 0.5f, -1), v3(3.5f, 1, 1));
    set.step_s = 60;
    make_world(&set, 0.2f, NULL);
    age_world(&set, 10, 20000, NULL);
    eaves_weather_def snow = calm_rain(0);
    snow.snow_kg_m2_s = 5.0f / 3600;
    snow.air_temperature_k = 265;
    stand_in(&set, &snow, 3600, NULL);
    save(&set);
    const eaves_ledger before = ledger_of(&set);
    const eaves_probe roof = probe_at(&set, v3(-1, 0.7f, 0), 1);
    ASSERT_BETWEEN(roof.rust, 0.5, 1);
    for (size_t i = 0; i < COUNT_OF(OTHER_CELLS_M); i++) {
        open_on(&set, OTHER_CELLS_M[i]);
        const eaves_probe carried = probe_at(&set, v3(-1, 0.7f, 0), 1);
        ASSERT_NEAR(ledger_of(&set).snow_kg, before.snow_kg, 1e-9);
        ASSERT_NEAR(carried.snow_kg_m2, 5, 0.03);
        ASSERT_NEAR(carried.snow_depth_m, roof.snow_depth_m, 0.03);
        ASSERT_NEAR(carried.corrosion_m, roof.corrosion_m, 0.03);
        ASSERT_NEAR(probe_at(&set, v3(2.7f, 1.1f, 0), 0.4).snow_kg_m2, 5, 0.03);
        ASSERT_NEAR(probe_at(&set, v3(-1, 0.5f, 0), 1).snow_kg_m2, 0, 0);
        ASSERT_NEAR(probe_at(&set, v3(-1, 0.1f, 0), 1).snow_kg_m2, 0, 0);
        wait_for(&set, 600);
        assert_closed(&set);
    }
    end_stage(&set);
}

TEST(a_scene_of_the_same_area_but_another_shape_is_refused)
{
    for (int is_moved = 0; is_moved < 2; is_moved++) {
        stage set = begin_stage();
        put_floor(&set, "concrete", 8);
        put_box(&set, "steel", v3(is_moved ? 1 : -3, 0.5f, -1), v3(is_moved ? 3 : -1, 2, 1));
        make_world(&set, 0.2f, NULL);
        if (is_moved)
            ASSERT_REFUSED(eaves_world_read_state(set.world, "saved.state", NULL, &last_error),
                           EAVES_ERROR_ARGUMENT, "another scene");
        else
            save(&set);
        end_stage(&set);
    }
}

/* Time makes the last of them. */
static stage begin_floor_with(const char *const *substances, size_t count)
{
    stage set = begin_stage();
    put_floor(&set, "glass", 2);
    for (size_t i = 0; i < count; i++) {
        eaves_substance_def def = eaves_substance_def_default();
        def.name = substances[i];
        ASSERT_OK(eaves_scene_set_substance(set.scene, &def, &last_error));
    }
    eaves_rule_def rule = eaves_rule_def_default();
    rule.substance = substances[count - 1];
    rule.cause = "time";
    rule.yield = 0.001f;
    ASSERT_OK(eaves_scene_add_rule(set.scene, &rule, &last_error));
    make_world(&set, 0.2f, NULL);
    return set;
}

static double cover_of(const stage *set, const char *name)
{
    return probe_at(set, v3(0, 0.1f, 0), 1).covers[substance_index(set, name)];
}

TEST(substances_go_by_their_names)
{
    stage set = begin_floor_with((const char *[]){"pollen"}, 1);
    age_world(&set, 5, 2000, NULL);
    save(&set);
    const double cover = cover_of(&set, "pollen");
    assert_true(cover > 0);
    end_stage(&set);

    set = begin_floor_with((const char *[]){"chalk", "pollen"}, 2);
    ASSERT_OK(eaves_world_read_state(set.world, "saved.state", NULL, &last_error));
    ASSERT_NEAR(cover_of(&set, "pollen"), cover, 0);
    ASSERT_NEAR(cover_of(&set, "chalk"), 0, 0);
    end_stage(&set);

    set = begin_floor_with((const char *[]){"chalk"}, 1);
    ASSERT_REFUSED(eaves_world_read_state(set.world, "saved.state", NULL, &last_error),
                   EAVES_ERROR_ARGUMENT, "'pollen'");
    end_stage(&set);
}

/* A floor and a cart. A small `extra` stands 40 m off, and comes first. */
static stage begin_yard_with(const eaves_role *extra, double offset_m)
{
    stage set = begin_stage();
    set.step_s = 0.5;
    set.build.offset_m[0] = offset_m;
    if (extra) {
        set.build.role = *extra;
        put_sheet(&set, "glass", v3(40, 9, 0), v3(0.1f, 0, 0), v3(0, 0, -0.1f));
    }
    set.build.role = EAVES_ROLE_FIXED;
    set.build.offset_m[0] = offset_m;
    put_floor(&set, "glass", 8);
    set.build.role = EAVES_ROLE_MOVABLE;
    set.build.offset_m[0] = offset_m;
    put_box(&set, "plastic", v3(2, 0.5f, -3), v3(3, 1, -2));
    make_world(&set, 0.2f, NULL);
    return set;
}

/* Returns the hash of the same world 100 s later. 10 g/s of snow fall on each square metre. */
static uint64_t save_yard(void)
{
    stage set = begin_yard_with(NULL, 0);
    eaves_weather_def frost = calm_rain(0);
    frost.air_temperature_k = 265;
    eaves_shower_def shower = eaves_shower_def_default();
    memcpy(shower.cloud_m, (double[]){-2, 0.01, 1}, sizeof shower.cloud_m);
    shower.flux_kg_m2_s = 0.01f;
    shower.radius_m = 1.5f;
    shower.edge_m = 0.1f;
    shower.is_snow = true;
    ASSERT_OK(eaves_world_add_shower(set.world, &shower, &last_error));
    stand_in(&set, &frost, 100, NULL);
    save(&set);
    wait_for(&set, 100);
    const uint64_t hash = eaves_world_state_hash(set.world);
    end_stage(&set);
    return hash;
}

TEST(what_takes_no_part_changes_nothing_of_a_restored_run)
{
    const uint64_t unbroken = save_yard();
    const eaves_role roles[] = {EAVES_ROLE_HIDDEN, EAVES_ROLE_IGNORED, EAVES_ROLE_LOWER_DETAIL};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        stage set = begin_yard_with(&roles[i], 0);
        ASSERT_OK(eaves_world_read_state(set.world, "saved.state", NULL, &last_error));
        wait_for(&set, 100);
        assert_int_equal(eaves_world_state_hash(set.world), unbroken);
        ASSERT_OK(eaves_world_remove_instance(set.world, set.build.last_object, &last_error));
        end_stage(&set);
    }
}

TEST(a_state_keeps_its_place_in_the_world_when_the_scenes_middle_moves)
{
    save_yard();
    stage set = begin_yard_with(&(eaves_role){EAVES_ROLE_FIXED}, 0);
    ASSERT_OK(eaves_world_read_state(set.world, "saved.state", NULL, &last_error));
    ASSERT_NEAR(probe_at(&set, v3(-2, 0.1f, 1), 0.5).snow_kg_m2, 1, 0.01);
    wait_for(&set, 100);
    ASSERT_NEAR(probe_at(&set, v3(-2, 0.1f, 1), 0.5).snow_kg_m2, 2, 0.01);
    ASSERT_NEAR(probe_at(&set, v3(2, 0.1f, 1), 0.5).snow_kg_m2, 0, 0);
    assert_closed(&set);
    end_stage(&set);
}

TEST(a_scene_that_has_been_moved_is_refused)
{
    save_yard();
    stage set = begin_yard_with(NULL, 500);
    ASSERT_REFUSED(eaves_world_read_state(set.world, "saved.state", NULL, &last_error),
                   EAVES_ERROR_ARGUMENT, "place");
    end_stage(&set);
}

TEST(the_ids_of_what_a_restore_took_away_never_name_anything_else)
{
    static const double raised[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1};
    stage set = begin_yard_with(NULL, 0);
    const eaves_mesh_id mesh = eaves_scene_instance_mesh(set.scene, set.build.last_object);
    const eaves_source_id kept = pour_at(&set, v3(0, 1, 0), 1);
    save(&set);
    eaves_instance_id carts[2];
    eaves_source_id taps[2];
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(eaves_world_read_state(set.world, "saved.state", NULL, &last_error));
        ASSERT_OK(eaves_world_add_instance(set.world, mesh, raised, NULL, &carts[i], &last_error));
        taps[i] = pour_at(&set, v3(1, 1, 0), 1);
    }
    ASSERT_REFUSED(eaves_world_remove_instance(set.world, carts[0], &last_error),
                   EAVES_ERROR_ARGUMENT, "moving instances");
    ASSERT_REFUSED(eaves_world_set_source_flow(set.world, taps[0], 0, &last_error),
                   EAVES_ERROR_ARGUMENT, "sources");
    ASSERT_OK(eaves_world_remove_instance(set.world, carts[1], &last_error));
    ASSERT_OK(eaves_world_set_source_flow(set.world, taps[1], 2, &last_error));
    ASSERT_OK(eaves_world_set_source_flow(set.world, kept, 3, &last_error));

    eaves_source_def def = eaves_source_def_default();
    eaves_source_id listed;
    assert_int_equal(world_info_of(&set).source_count, 2);
    ASSERT_OK(eaves_world_get_source(set.world, 1, &def, &listed, &last_error));
    assert_memory_equal(&listed, &taps[1], sizeof listed);
    assert_true(def.flow_kg_s == 2 && def.position_m[0] == 1);
    ASSERT_REFUSED(eaves_world_get_source(set.world, 2, &def, NULL, &last_error),
                   EAVES_ERROR_ARGUMENT, "source_count");
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(a_tank_keeps_its_level_its_tap_and_the_drain_beside_it),
              cmocka_unit_test(snow_and_rust_stay_where_they_lay_and_nothing_passes_a_thin_roof),
              cmocka_unit_test(a_scene_of_the_same_area_but_another_shape_is_refused),
              cmocka_unit_test(substances_go_by_their_names),
              cmocka_unit_test(what_takes_no_part_changes_nothing_of_a_restored_run),
              cmocka_unit_test(a_state_keeps_its_place_in_the_world_when_the_scenes_middle_moves),
              cmocka_unit_test(a_scene_that_has_been_moved_is_refused),
              cmocka_unit_test(the_ids_of_what_a_restore_took_away_never_name_anything_else));
}
