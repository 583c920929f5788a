/* Where rain lands, and the ledger that follows it. */
#include "support/scenes.h"

TEST(ten_millimetres_on_a_hundred_square_metres_is_a_tonne_and_none_falls_under_the_roof)
{
    stage set = begin_shelter("asphalt");
    const float sizes_m[] = {0, 0.1f, 0.37f};
    for (uint32_t i = 0; i < COUNT_OF(sizes_m); i++) {
        make_world(&set, sizes_m[i], NULL);
        const eaves_weather_def rain = calm_rain(10);
        stand_in(&set, &rain, 3600, NULL);
        const eaves_probe open = probe_at(&set, v3(3, 0.1f, 0), 1);
        const eaves_probe covered = probe_at(&set, v3(-2, 0.1f, 0), 1.5);
        ASSERT_NEAR(ledger_of(&set).fallen_kg, 1000, 0.01);
        ASSERT_NEAR(open.received_kg_m2, 10, 1e-4);
        ASSERT_NEAR(open.wetness, 1, 1e-4);
        ASSERT_BETWEEN(covered.received_kg_m2, 0, 0.01 * open.received_kg_m2);

        ASSERT_NEAR(probe_at(&set, v3(-2, 2.6f, 0), 0.5).received_kg_m2, 10 * 4 / sqrt(17), 1e-4);
    }
    end_stage(&set);
}

TEST(the_ledger_closes_through_a_storm_and_the_drying_after_it)
{
    stage set = begin_shelter("brick");
    put_box(&set, "wood", v3(1, -0.1f, 1), v3(3, 2, 2));
    make_world(&set, 0.1f, NULL);
    const char *const weathers[] = {"storm", "drizzle", "clear"};
    for (uint32_t i = 0; i < COUNT_OF(weathers); i++) {
        const eaves_weather_def weather = preset_weather(weathers[i]);
        stand_in(&set, &weather, 904.5, NULL);
        const eaves_ledger ledger = ledger_of(&set);
        const double stores_kg[] = {ledger.liquid_kg, ledger.absorbed_kg, ledger.evaporated_kg,
                                    ledger.drained_kg};
        double held_kg = 0;
        for (uint32_t store = 0; store < COUNT_OF(stores_kg); store++) {
            /* Each is far above the tolerance, so that leaving one out would show. */
            ASSERT_BETWEEN(stores_kg[store], 1e-5 * ledger.fallen_kg, ledger.fallen_kg);
            held_kg += stores_kg[store];
        }
        ASSERT_NEAR(held_kg, ledger.fallen_kg, 1e-6);
        ASSERT_BETWEEN(fabs(ledger.residual_kg), 0, 1e-6 * ledger.fallen_kg);
    }
    end_stage(&set);
}

/* ISO 15927-3 gives 2.058 L/m2 in an hour for 5 m/s and 2 mm/h, and half of it at 60 degrees. */
TEST(driven_rain_wets_the_windward_wall_by_the_standard_and_not_the_lee)
{
    stage set = begin_stage();
    put_box(&set, "glass", v3(0, 0, -2), v3(0.3f, 3, 2));
    for (int oblique = 0; oblique < 2; oblique++) {
        make_world(&set, 0.1f, NULL);
        eaves_weather_def rain = calm_rain(2);
        rain.wind_m_s = 5;
        rain.wind_from_rad = (oblique ? 330.0f : 270.0f) * TURN_RAD / 360;
        stand_in(&set, &rain, 3600, NULL);
        ASSERT_NEAR(probe_at(&set, v3(-0.1f, 1.5f, 0), 1).received_kg_m2, oblique ? 1.029 : 2.058,
                    0.01);
        ASSERT_BETWEEN(probe_at(&set, v3(0.4f, 1.5f, 0), 1).received_kg_m2, 0, 0);
    }
    end_stage(&set);
}

/* At 1 mm/h rain falls at 4.5 m/s, so this wind tilts it by 45 degrees. */
TEST(wind_moves_the_dry_patch_downwind)
{
    stage set = begin_shelter("asphalt");
    make_world(&set, 0.1f, NULL);
    eaves_weather_def rain = calm_rain(1);
    rain.wind_m_s = 4.5f;
    stand_in(&set, &rain, 3600, NULL);
    ASSERT_NEAR(probe_at(&set, v3(-2.5f, 0.1f, 0), 0.4).received_kg_m2, 1, 0.01);
    ASSERT_BETWEEN(probe_at(&set, v3(0.6f, 0.1f, 0), 0.4).received_kg_m2, 0, 0.01);
    end_stage(&set);
}

TEST(glass_absorbs_nothing_and_still_air_dries_nothing)
{
    stage set = begin_shelter("glass");
    make_world(&set, 0.2f, NULL);
    const eaves_weather_def rain = calm_rain(5);
    const eaves_weather_def still = preset_weather("still");
    const eaves_weather_def clear = preset_weather("clear");
    stand_in(&set, &rain, 600, NULL);
    stand_in(&set, &still, 3600, NULL);
    const double wet_kg = ledger_of(&set).liquid_kg;
    ASSERT_BETWEEN(wet_kg, 1, 100);
    ASSERT_BETWEEN(ledger_of(&set).absorbed_kg, 0, 0);
    ASSERT_BETWEEN(ledger_of(&set).evaporated_kg, 0, 0);
    stand_in(&set, &clear, 4 * 3600, NULL);
    ASSERT_BETWEEN(ledger_of(&set).liquid_kg, 0, 0);
    ASSERT_BETWEEN(ledger_of(&set).evaporated_kg, 0.9 * wet_kg, wet_kg);
    end_stage(&set);
}

TEST(faces_that_coincide_take_the_rain_once)
{
    stage set = begin_stage();
    put_box(&set, "concrete", v3(-5, -0.2f, -5), v3(0.5f, 0, 5));
    put_box(&set, "concrete", v3(-0.5f, -0.2f, -5), v3(5, 0, 5));
    put_sheet(&set, "steel", v3(1, 0, 1), v3(2, 0, 0), v3(0, 0, 2));
    put_sheet(&set, "steel", v3(1, 0, 1), v3(0, 0, 2), v3(2, 0, 0));
    make_world(&set, 0.1f, NULL);
    const eaves_weather_def rain = calm_rain(10);
    stand_in(&set, &rain, 3600, NULL);
    ASSERT_NEAR(ledger_of(&set).fallen_kg, 1000, 0.005);
    assert_string_equal(probe_at(&set, v3(2, 0.1f, 2), 0).kind, "steel");
    ASSERT_NEAR(probe_at(&set, v3(2, 0.1f, 2), 0).received_kg_m2, 10, 1e-4);
    end_stage(&set);
}

TEST(slats_in_step_with_the_cells_let_half_through)
{
    stage set = begin_stage();
    put_floor(&set, "glass", 10);
    for (int slat = 0; slat < 50; slat++)
        put_sheet(&set, "wood", v3(0.2f * (float)slat - 4.95f, 1, 5), v3(0.1f, 0, 0),
                  v3(0, 0, -10));
    const float sizes_m[] = {0.2f, 0.4f};
    for (uint32_t i = 0; i < COUNT_OF(sizes_m); i++) {
        make_world(&set, sizes_m[i], NULL);
        const eaves_weather_def rain = calm_rain(10);
        stand_in(&set, &rain, 3600, NULL);
        ASSERT_NEAR(ledger_of(&set).fallen_kg, 1000, 0.01);
    }
    end_stage(&set);
}

TEST(a_probe_inside_a_closed_building_is_dry)
{
    stage set = begin_stage();
    put_box(&set, "concrete", v3(-2, 0, -2), v3(2, 3, 2));
    put_box(&set, "wood", v3(-0.5f, 2, -0.5f), v3(0.5f, 2.4f, 0.5f));
    make_world(&set, 0.2f, NULL);
    const eaves_weather_def rain = calm_rain(10);
    stand_in(&set, &rain, 3600, NULL);
    ASSERT_NEAR(probe_at(&set, v3(0, 2.99f, 0), 0).received_kg_m2, 10, 1e-4);
    ASSERT_BETWEEN(probe_at(&set, v3(0, 2.9f, 0), 0).received_kg_m2, 0, 0);
    assert_string_equal(probe_at(&set, v3(0, 2.41f, 0), 0).kind, "wood");
    end_stage(&set);
}

TEST(the_state_does_not_depend_on_how_time_is_divided)
{
    stage set = begin_shelter("concrete");
    const eaves_weather_def storm = preset_weather("storm");
    uint64_t hashes[2];
    for (int is_divided = 0; is_divided < 2; is_divided++) {
        make_world(&set, 0.2f, NULL);
        ASSERT_OK(eaves_world_set_weather(set.world, &storm, &last_error));
        for (int frame = 0; frame < (is_divided ? 60 * 65 : 1); frame++)
            ASSERT_OK(
                eaves_world_advance(set.world, is_divided ? 1 / 60.0 : 65, NULL, &last_error));
        hashes[is_divided] = eaves_world_state_hash(set.world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(
            ten_millimetres_on_a_hundred_square_metres_is_a_tonne_and_none_falls_under_the_roof),
        cmocka_unit_test(the_ledger_closes_through_a_storm_and_the_drying_after_it),
        cmocka_unit_test(driven_rain_wets_the_windward_wall_by_the_standard_and_not_the_lee),
        cmocka_unit_test(wind_moves_the_dry_patch_downwind),
        cmocka_unit_test(glass_absorbs_nothing_and_still_air_dries_nothing),
        cmocka_unit_test(faces_that_coincide_take_the_rain_once),
        cmocka_unit_test(slats_in_step_with_the_cells_let_half_through),
        cmocka_unit_test(a_probe_inside_a_closed_building_is_dry),
        cmocka_unit_test(the_state_does_not_depend_on_how_time_is_divided));
}
