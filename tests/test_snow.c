/* Snow and ice. */
#include "support/scenes.h"

static eaves_weather_def air_at(float celsius, float snow_mm_h)
{
    eaves_weather_def weather = eaves_weather_def_default();
    weather.air_temperature_k = celsius + 273.15f;
    weather.snow_kg_m2_s = snow_mm_h / 3600;
    return weather;
}

TEST(none_lies_under_a_roof_or_on_a_steep_face_and_all_of_it_melts_into_the_ledger)
{
    stage set = begin_shelter("concrete");
    const float steep_rad = 70 * TURN_RAD / 360;
    const vec slope = {2 * cosf(steep_rad), 2 * sinf(steep_rad), 0};
    put_sheet(&set, "stone", v3(2, 0, 1), slope, v3(0, 0, -2));
    set.step_s = 120;
    make_world(&set, 0.1f, NULL);
    const eaves_weather_def snow = air_at(-5, 5);
    stand_in(&set, &snow, 7200, NULL);
    const eaves_probe open = probe_at(&set, v3(0, 0.01f, 4), 0.5);
    ASSERT_NEAR(open.snow_kg_m2, 10, 1e-4);
    /* Hedstrom and Pomeroy give 75.36 kg/m3 at -5 C, and an hour's settling adds 1.1. */
    ASSERT_NEAR(open.snow_depth_m, 10 / 76.5, 0.01);
    ASSERT_BETWEEN(probe_at(&set, v3(-2, 0.01f, 0), 1).snow_kg_m2, 0, 0);
    ASSERT_BETWEEN(probe_at(&set, plus(v3(1.99f, 0, 0), slope, 0.5f), 0.5).snow_kg_m2, 0, 0);
    ASSERT_BETWEEN(probe_at(&set, v3(1.85f, 0.01f, 0), 0.1).snow_kg_m2, 15, 80);
    ASSERT_NEAR(ledger_of(&set).snow_kg, 1000, 0.01);
    assert_closed(&set);

    /* At 3 mm a degree-day, 5 C melts 15 kg/m2 a day. */
    const eaves_weather_def thaw = air_at(5, 0);
    stand_in(&set, &thaw, 86400 / 3.0, NULL);
    ASSERT_NEAR(probe_at(&set, v3(0, 2.1f, 0), 0).snow_kg_m2, 10 * 4 / sqrt(17) - 5, 0.01);
    stand_in(&set, &thaw, 6 * 86400, NULL);
    const eaves_ledger ledger = ledger_of(&set);
    ASSERT_BETWEEN(ledger.snow_kg, 0, 0);
    ASSERT_NEAR(ledger.liquid_kg + ledger.absorbed_kg + ledger.drained_kg, ledger.fallen_kg, 1e-6);
    end_stage(&set);
}

/* Jennings et al. 2018 give 0.505 at 2 C and 80%. */
TEST(temperature_and_humidity_decide_the_phase)
{
    stage set = begin_stage();
    put_floor(&set, "glass", 1);
    const float cases[][3] = {{-6, 0.9f, 1}, {2, 0.8f, 0.505f}, {12, 0.9f, 0}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        make_world(&set, 0.25f, NULL);
        eaves_weather_def weather = air_at(cases[i][0], 0);
        weather.relative_humidity = cases[i][1];
        weather.precipitation_kg_m2_s = 0.05f;
        stand_in(&set, &weather, 0.05, NULL);
        const double share = ledger_of(&set).snow_kg / ledger_of(&set).fallen_kg;
        ASSERT_BETWEEN(share, cases[i][2] - 0.03, cases[i][2] + 0.001);
    }
    end_stage(&set);
}

/* 200 hours take cold snow 1 - 1/e of the way to 300 kg/m3. */
TEST(lying_snow_settles)
{
    stage set = begin_stage();
    put_floor(&set, "glass", 1);
    set.step_s = 600;
    make_world(&set, 0.25f, NULL);
    const eaves_weather_def snow = air_at(-10, 60);
    const eaves_weather_def frost = air_at(-10, 0);
    stand_in(&set, &snow, 600, NULL);
    stand_in(&set, &frost, 200 * 3600, NULL);
    const eaves_probe probe = probe_at(&set, v3(0, 0.1f, 0), 0);
    ASSERT_NEAR(probe.snow_kg_m2 / probe.snow_depth_m, 300 - (300 - 69.0) / M_E, 0.002);
    end_stage(&set);
}

TEST(wind_moves_lying_snow_into_the_lee)
{
    stage set = begin_stage();
    put_floor(&set, "concrete", 20);
    put_box(&set, "brick", v3(-0.1f, -0.1f, -4), v3(0, 1, 4));
    make_world(&set, 0.2f, NULL);
    const eaves_weather_def snow = air_at(-10, 20);
    eaves_weather_def gale = air_at(-10, 0);
    gale.wind_m_s = 12;
    stand_in(&set, &snow, 1800, NULL);
    stand_in(&set, &gale, 1800, NULL);
    ASSERT_BETWEEN(probe_at(&set, v3(1.5f, 0.01f, 0), 0.5).snow_kg_m2, 15, 200);
    ASSERT_BETWEEN(probe_at(&set, v3(-6, 0.01f, 0), 0.5).snow_kg_m2, 1, 9.5);
    assert_closed(&set);
    end_stage(&set);
}

TEST(standing_water_freezes_to_ice_and_thaws_again)
{
    stage set = begin_stage();
    put_tank(&set, v3(0, 0, 0), v3(1, 0.2f, 1), 0.1f);
    set.step_s = 300;
    make_world(&set, 0.1f, NULL);
    const eaves_source_id tap = pour_at(&set, v3(0.5f, 1, 0.5f), 0.1f);
    wait_for(&set, 300);
    ASSERT_OK(eaves_world_set_source_flow(set.world, tap, 0, &last_error));
    const eaves_weather_def frost = air_at(-10, 0);
    const eaves_weather_def thaw = air_at(10, 0);
    stand_in(&set, &frost, 86400, NULL);
    ASSERT_NEAR(ledger_of(&set).snow_kg, 30, 1e-4);
    ASSERT_NEAR(probe_at(&set, v3(0.5f, 0.01f, 0.5f), 0.4).snow_depth_m, 30 / 917.0, 0.03);
    stand_in(&set, &thaw, 2 * 86400, NULL);
    ASSERT_NEAR(ledger_of(&set).liquid_kg, 30, 1e-6);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(
                  none_lies_under_a_roof_or_on_a_steep_face_and_all_of_it_melts_into_the_ledger),
              cmocka_unit_test(temperature_and_humidity_decide_the_phase),
              cmocka_unit_test(lying_snow_settles),
              cmocka_unit_test(wind_moves_lying_snow_into_the_lee),
              cmocka_unit_test(standing_water_freezes_to_ice_and_thaws_again));
}
