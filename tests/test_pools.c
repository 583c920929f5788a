/* Pools, against volumes worked out by hand. */
#include "support/scenes.h"
#include "world/world.h"

static double depth_at_m(const stage *set, float x, float y, float z)
{
    return probe_at(set, v3(x, y + 1e-3f, z), 0).water_depth_m;
}

TEST(a_funnel_fills_to_the_depth_of_a_cone_of_that_volume)
{
    stage set = begin_stage();
    use_kind(&set, "glass");
    add_lathe(&set.build, v3(0, 0, 0), v3(0, 1, 0), (station[]){{0, 0}, {2, 1}}, 2, 96);
    end_object(&set.build, "funnel");
    make_world(&set, 0.04f, NULL);
    const eaves_weather_def rain = calm_rain(50);
    stand_in(&set, &rain, 3600, NULL);
    const double volume_m3 = 0.05 * M_PI * 2 * 2;
    const eaves_probe probe = probe_at(&set, v3(0.2f, 0.11f, 0), 0);
    ASSERT_NEAR(probe.water_depth_m + probe.position_m[1], cbrt(3 * volume_m3 / (4 * M_PI)), 0.03);
    ASSERT_BETWEEN(ledger_of(&set).drained_kg, 0, 1e-3 * ledger_of(&set).fallen_kg);
    assert_closed(&set);
    end_stage(&set);
}

TEST(a_tank_of_separate_boxes_holds_what_is_poured_in_and_spills_the_rest)
{
    const float walls_m[] = {0.1f, 0.013f, 0.07f};
    for (uint32_t i = 0; i < COUNT_OF(walls_m); i++) {
        stage set = begin_stage();
        put_tank(&set, v3(0, 0, 0), v3(1.03f, 0.5f, 0.77f), walls_m[i]);
        make_world(&set, 0.05f, NULL);
        pour_at(&set, v3(0.5f, 2, 0.4f), 1);
        wait_for(&set, 200);
        ASSERT_NEAR(depth_at_m(&set, 0.3f, 0, 0.3f), 0.2 / (1.03 * 0.77), 0.03);
        ASSERT_BETWEEN(ledger_of(&set).drained_kg, 0, 0);
        wait_for(&set, 800);
        ASSERT_NEAR(depth_at_m(&set, 0.3f, 0, 0.3f), 0.5, 0.03);
        ASSERT_NEAR(ledger_of(&set).liquid_kg, 1000 * 0.5 * 1.03 * 0.77, 0.03);
        assert_closed(&set);
        end_stage(&set);
    }
}

TEST(a_roof_fills_the_tank_under_its_eave_and_a_covered_tank_behind_a_thin_wall_stays_dry)
{
    stage set = begin_stage();
    put_tank(&set, v3(-1, 0, -1.1f), v3(1, 0.6f, 1.1f), 0.01f);
    put_sheet(&set, "glass", v3(0.017f, -0.005f, 1.105f), v3(0, 0, -2.21f), v3(0, 0.7f, 0));
    put_sheet(&set, "glass", v3(-4, 2, 1.2f), v3(4.1f, -1, 0), v3(0, 0, -2.4f));
    make_world(&set, 0.025f, NULL);
    const eaves_weather_def rain = calm_rain(40);
    stand_in(&set, &rain, 3600, NULL);
    /* The roof's 4.1 m, and the 0.9 m of open tank beyond it, over 0.983 m of tank. */
    ASSERT_NEAR(depth_at_m(&set, 0.5f, 0, 0), 0.04 * (4.1 + 0.9) / 0.983, 0.03);
    ASSERT_BETWEEN(probe_at(&set, v3(-0.4f, 0.001f, 0), 0.4).wetness, 0, 0);
    assert_closed(&set);
    end_stage(&set);
}

/* Basins of 1 and 2 square metres, with a sill 0.2 m high and 0.1 m thick between. */
static stage begin_two_basins(void)
{
    stage set = begin_stage();
    put_tank(&set, v3(-1, 0, 0), v3(2.1f, 0.5f, 1), 0.1f);
    put_box(&set, "glass", v3(0, -0.05f, -0.05f), v3(0.1f, 0.2f, 1.05f));
    make_world(&set, 0.05f, NULL);
    return set;
}

TEST(two_basins_fill_spill_merge_rest_and_part_again)
{
    stage set = begin_two_basins();
    const eaves_source_id tap = pour_at(&set, v3(-0.5f, 1, 0.5f), 1);
    const double expected_m[][3] = {
        {100, 0.1, 0}, {190, 0.19, 0}, {400, 0.2, 0.1}, {580, 0.2, 0.19}, {910, 0.3, 0.3}};
    for (uint32_t i = 0; i < COUNT_OF(expected_m); i++) {
        wait_for(&set, expected_m[i][0] - world_info_of(&set).time_s);
        ASSERT_NEAR(depth_at_m(&set, -0.8f, 0, 0.2f), expected_m[i][1], 0.01);
        ASSERT_NEAR(depth_at_m(&set, 1.5f, 0, 0.2f), expected_m[i][2], 0.01);
    }
    ASSERT_OK(eaves_world_set_source_flow(set.world, tap, 0, &last_error));
    wait_for(&set, 36000);
    const double level_m = depth_at_m(&set, -0.8f, 0, 0.2f);
    ASSERT_NEAR(depth_at_m(&set, 1.5f, 0, 0.7f), level_m, 1e-6);
    wait_for(&set, 3600);
    ASSERT_NEAR(depth_at_m(&set, -0.8f, 0, 0.2f), level_m, 1e-6);

    drain_at(&set, v3(1.5f, 0, 0.5f));
    wait_for(&set, 3600);
    ASSERT_NEAR(depth_at_m(&set, -0.8f, 0, 0.2f), 0.2, 0.01);
    ASSERT_BETWEEN(depth_at_m(&set, 0.8f, 0, 0.2f), 0, 1e-3);
    ASSERT_NEAR(ledger_of(&set).drained_kg, 710, 0.01);
    assert_closed(&set);
    end_stage(&set);
}

TEST(a_merged_pool_parts_as_it_dries)
{
    stage set = begin_two_basins();
    put_box(&set, "glass", v3(9, 0, 9), v3(10, 1, 10));
    set.step_s = 3600;
    make_world(&set, 0.1f, NULL);
    const eaves_source_id tap = pour_at(&set, v3(-0.5f, 1, 0.5f), 0.18f);
    wait_for(&set, 3600);
    ASSERT_BETWEEN(depth_at_m(&set, 0.05f, 0.2f, 0.5f), 0.01, 0.02);
    ASSERT_OK(eaves_world_set_source_flow(set.world, tap, 0, &last_error));
    const eaves_weather_def clear = preset_weather("clear");
    stand_in(&set, &clear, 20 * 86400, NULL);
    /* The wider basin sees more sun and sky, so once apart it falls faster. */
    const double narrow_m = depth_at_m(&set, -0.5f, 0, 0.5f);
    ASSERT_BETWEEN(narrow_m, 0.1, 0.19);
    ASSERT_BETWEEN(depth_at_m(&set, 1, 0, 0.5f), 0.1, narrow_m - 1e-3);
    assert_closed(&set);
    end_stage(&set);
}

typedef struct shares {
    double puddled, wet_elsewhere;
} shares;

static shares survey_floor(const stage *set, const bool *was_puddle, bool *is_puddle)
{
    shares found = {0, 0};
    for (int i = 0; i < 90 * 90; i++) {
        const int row = i / 90;
        const eaves_probe probe =
            probe_at(set, v3(0.21f * (float)(i % 90) - 9.5f, 0.01f, 0.21f * (float)row - 9.5f), 0);
        is_puddle[i] = probe.water_depth_m > 1e-3;
        found.puddled += is_puddle[i] / 8100.0;
        found.wet_elsewhere += (was_puddle && !was_puddle[i] && probe.water_depth_m > 0) / 8100.0;
    }
    return found;
}

TEST(flat_asphalt_gets_puddles_which_outlast_the_film)
{
    static bool after_rain[90 * 90];
    static bool later[90 * 90];
    stage set = begin_stage();
    put_floor(&set, "asphalt", 20);
    set.step_s = 60;
    make_world(&set, 0.1f, NULL);
    const eaves_weather_def rain = preset_weather("rain");
    const eaves_weather_def clear = preset_weather("clear");
    eaves_calendar_def morning = eaves_calendar_def_default();
    morning.time_of_day_s = 9 * 3600;
    ASSERT_OK(eaves_world_set_calendar(set.world, &morning, &last_error));
    stand_in(&set, &rain, 1200, NULL);
    const shares wet = survey_floor(&set, NULL, after_rain);
    print_message("puddles cover %.1f%%\n", 100 * wet.puddled);
    ASSERT_BETWEEN(wet.puddled, 0.05, 0.4);
    stand_in(&set, &clear, 3 * 3600, NULL);
    const shares drying = survey_floor(&set, after_rain, later);
    ASSERT_BETWEEN(drying.puddled, 0.02, wet.puddled);
    ASSERT_BETWEEN(drying.wet_elsewhere, 0, 0.01);
    set.step_s = 900;
    stand_in(&set, &clear, 3 * 86400, NULL);
    ASSERT_BETWEEN(ledger_of(&set).liquid_kg, 0, 1e-6);
    assert_closed(&set);
    end_stage(&set);
}

static stage begin_random_scene(int seed)
{
    stage set = begin_stage();
    const int side = 10;
    use_kind(&set, eaves_kind_name((uint32_t)(seed % 14)));
    for (int quad = 0; quad < side * side; quad++) {
        vertex corners[4] = {0};
        for (int i = 0; i < 4; i++) {
            const int x = quad % side + (i > 1);
            const int z = quad / side + (i == 1 || i == 2);
            corners[i].position =
                v3(0.4f * (float)x, seed % 3 ? 0.3f * chance(x, z, seed) : 0, 0.4f * (float)z);
        }
        add_polygon(&set.build, corners, 4);
    }
    end_object(&set.build, "ground");
    for (int thing = 0; thing < 8; thing++) {
        const vec at = v3(4 * chance(seed, thing, 1), chance(seed, thing, 2) - 0.2f,
                          4 * chance(seed, thing, 3));
        const vec reach =
            v3(chance(seed, thing, 4), chance(seed, thing, 5) - 0.3f, chance(seed, thing, 6));
        use_kind(&set, eaves_kind_name((uint32_t)(14 * chance(seed, thing, 7))));
        if (thing % 4 == 0)
            add_ball(&set.build, at, 0.3f, 12);
        else if (thing % 4 == 1)
            add_sheet(&set.build, at, reach, any_perpendicular(unit(reach)));
        else
            add_beam(&set.build, at, plus(at, reach, 2), 0.4f, 0.2f, thing % 2 ? 0.02f : 0);
        end_object(&set.build, "thing");
    }
    return set;
}

static void assert_possible(const eaves_world *world)
{
    const ea_water *water = &world->water;
    const ea_routes *routes = &world->surface.routes;
    for (uint32_t cell = 0; cell < world->surface.cell_count; cell++)
        assert_true(water->film[cell] >= 0 && water->absorbed[cell] >= 0 &&
                    ea_snow_kg_m2(water, cell) >= 0 && ea_snow_depth_m(water, cell) >= 0);
    for (const ea_lake *lake = routes->lakes; lake < routes->lakes + routes->lake_count; lake++)
        for (uint32_t hollow = lake->first_hollow; hollow <= lake->root; hollow++)
            assert_true(water->pools[hollow].held >= 0 &&
                        water->pools[hollow].held <= routes->hollows[hollow].capacity &&
                        water->pools[hollow].level_m <= routes->hollows[lake->root].spill_m);
}

/* Counts the terms without which the check fails, so that it is seen to be able to. */
static void count_needed_terms(eaves_ledger ledger, int counts[7])
{
    double *terms[] = {&ledger.fallen_kg,   &ledger.sourced_kg, &ledger.liquid_kg,
                       &ledger.absorbed_kg, &ledger.snow_kg,    &ledger.evaporated_kg,
                       &ledger.drained_kg};
    for (uint32_t i = 0; i < COUNT_OF(terms); i++) {
        const double kept = *terms[i];
        *terms[i] = 0;
        counts[i] += !is_closed(ledger, 1e-6);
        *terms[i] = kept;
    }
}

TEST(on_random_scenes_mass_closes_no_store_is_negative_and_no_pool_overtops)
{
    int needed_counts[7] = {0};
    for (int seed = 0; seed < 24; seed++) {
        stage set = begin_random_scene(seed);
        set.step_s = 0.5 * pow(2000, chance(seed, 0, 20));
        make_world(&set, 0.06f + 0.1f * chance(seed, 0, 21), NULL);
        pour_at(&set, v3(2, 5, 2), 0.01f * chance(seed, 0, 22));
        for (int spell = 0; spell < 6; spell++) {
            eaves_weather_def weather = preset_weather("clear");
            weather.precipitation_kg_m2_s = spell % 2 ? 0 : 0.03f * chance(seed, spell, 23);
            weather.air_temperature_k = 262 + 30 * chance(seed, spell, 24);
            weather.wind_m_s = 12 * chance(seed, spell, 25);
            weather.wind_from_rad = TURN_RAD * chance(seed, spell, 26);
            weather.blend_s = (float)set.step_s * 3;
            stand_in(&set, &weather, 10.5 * set.step_s, NULL);
            assert_closed(&set);
            assert_possible(set.world);
        }
        count_needed_terms(ledger_of(&set), needed_counts);
        end_stage(&set);
    }
    for (uint32_t term = 0; term < COUNT_OF(needed_counts); term++)
        ASSERT_BETWEEN(needed_counts[term], 12, 24);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(a_funnel_fills_to_the_depth_of_a_cone_of_that_volume),
        cmocka_unit_test(a_tank_of_separate_boxes_holds_what_is_poured_in_and_spills_the_rest),
        cmocka_unit_test(
            a_roof_fills_the_tank_under_its_eave_and_a_covered_tank_behind_a_thin_wall_stays_dry),
        cmocka_unit_test(two_basins_fill_spill_merge_rest_and_part_again),
        cmocka_unit_test(a_merged_pool_parts_as_it_dries),
        cmocka_unit_test(flat_asphalt_gets_puddles_which_outlast_the_film),
        cmocka_unit_test(on_random_scenes_mass_closes_no_store_is_negative_and_no_pool_overtops));
}
