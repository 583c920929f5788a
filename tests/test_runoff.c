/* Film that runs, soaks in and dries, against published laws. */
#include "laws/water.h"
#include "support/scenes.h"

/* Woolhiser and Liggett's plane: 10 m at a slope of 0.02, n = 0.012, under 50 mm/h. */
TEST(a_plane_follows_the_kinematic_wave_rising_and_falling)
{
    const double peak_m2_s = 1.389e-4;
    const double rain_ends_s = 200;
    const double flows_m2_s[][2] = {
        {79.46 / 2, 4.375e-5}, {60, 1.389e-4 * pow(60 / 79.46, 5 / 3.0)},
        {150, peak_m2_s},      {230, 7.177e-5},
        {260, 3.649e-5},       {320, 1.120e-5}};
    for (int is_turned = 0; is_turned < 2; is_turned++) {
        const float width_m = 1.5f;
        stage set = begin_stage();
        move_to(&set.build, v3(0, 0, 0), is_turned ? 30 / 360.0f : 0);
        put_sheet(&set, "concrete", v3(0, 0.2f, width_m), v3(10, -0.2f, 0), v3(0, 0, -width_m));
        const eaves_kind_def smooth = eaves_kind_def_default();
        ASSERT_OK(eaves_scene_assign_own_kind(set.scene, "*", &smooth, NULL, &last_error));
        set.step_s = 0.1;
        make_world(&set, 0.05f, NULL);
        const eaves_weather_def rain = calm_rain(50);
        const eaves_weather_def still = calm_rain(0);
        ASSERT_OK(eaves_world_set_weather(set.world, &rain, &last_error));
        ASSERT_OK(eaves_world_plan_weather(set.world, rain_ends_s, &still, &last_error));
        for (uint32_t i = 0; i < COUNT_OF(flows_m2_s); i++) {
            wait_for(&set, flows_m2_s[i][0] - 0.5 - world_info_of(&set).time_s);
            const double before_kg = ledger_of(&set).drained_kg;
            wait_for(&set, 1);
            const double miss =
                ((ledger_of(&set).drained_kg - before_kg) / 1000 / width_m - flows_m2_s[i][1]) /
                peak_m2_s;
            print_message("at %.0f s: %+.1f%% of the peak\n", flows_m2_s[i][0], 100 * miss);
            ASSERT_BETWEEN(miss, -0.05, 0.05);
        }
        assert_closed(&set);
        end_stage(&set);
    }
}

TEST(the_runoff_share_solves_its_equation_over_all_steps)
{
    for (int i = 0; i < 2000; i++) {
        const float film_kg_m2 = 1e-6f * powf(1e10f, chance(i, 0, 0));
        const float reach = 1e-4f * powf(1e10f, chance(i, 1, 0));
        const double share = ea_runoff_share(film_kg_m2, reach);
        if (share < 0.999)
            ASSERT_NEAR(reach * pow(film_kg_m2 * (1 - share), 5 / 3.0), film_kg_m2 * share, 0.02);
    }
}

TEST(drop_speeds_match_gunn_and_kinzer)
{
    const float published[][2] = {{0.5f, 2.06f}, {1, 4.03f}, {2, 6.49f}, {3, 8.06f}, {5, 9.09f}};
    for (uint32_t i = 0; i < COUNT_OF(published); i++)
        ASSERT_NEAR(ea_drop_speed_m_s(published[i][0]), published[i][1], 0.03);
}

static double mm_a_day(ea_drying drying, double net_mj_m2_day)
{
    return drying.kg_per_j * net_mj_m2_day * 1e6 + drying.wind_kg_m2_s * 86400;
}

/* FAO-56's examples 17 and 18, and Alice Springs from McMahon et al. 2013. */
TEST(evaporation_matches_the_published_examples)
{
    const float pa_per_gamma = 1000 / 0.000665f;
    ASSERT_NEAR(
        mm_a_day(ea_soaked_drying(303.35f, 4420 - 2850, 2, 0.0674f * pa_per_gamma), 14.33 - 0.14),
        5.72, 0.01);
    ASSERT_NEAR(
        mm_a_day(ea_soaked_drying(290.05f, 1997 - 1409, 2.078f, 0.0666f * pa_per_gamma), 13.28),
        3.9, 0.01);
    ASSERT_NEAR(
        mm_a_day(ea_open_water_drying(284.65f, 1596.3f - 561.4f, 0.5903f, 0.0632f * pa_per_gamma),
                 8.6401),
        2.9797, 0.01);
}

TEST(shade_dries_last)
{
    stage set = begin_stage();
    put_floor(&set, "glass", 10);
    put_box(&set, "glass", v3(-3, -0.1f, 0), v3(3, 2, 0.05f));
    make_world(&set, 0.1f, NULL);
    eaves_calendar_def noon = eaves_calendar_def_default();
    noon.time_of_day_s = 11 * 3600;
    ASSERT_OK(eaves_world_set_calendar(set.world, &noon, &last_error));
    const eaves_weather_def rain = calm_rain(2);
    const eaves_weather_def still = calm_rain(0);
    const eaves_weather_def clear = preset_weather("clear");
    stand_in(&set, &rain, 300, NULL);
    stand_in(&set, &still, 3300, NULL);
    stand_in(&set, &clear, 360, NULL);
    ASSERT_BETWEEN(probe_at(&set, v3(0, 0.01f, 0.8f), 0.3).wetness, 0, 0);
    ASSERT_BETWEEN(probe_at(&set, v3(0, 0.01f, -0.8f), 0.3).wetness, 0.3, 1);
    end_stage(&set);
}

TEST(soil_takes_in_what_a_roof_sheds_onto_it_even_in_one_long_step)
{
    stage set = begin_shelter("soil");
    set.step_s = 1200;
    make_world(&set, 0.1f, NULL);
    const eaves_weather_def rain = calm_rain(5);
    stand_in(&set, &rain, 1200, NULL);
    /* Only seepage leaves, at 2e-5 a second, and more soaks in than fell on the soil itself. */
    const eaves_ledger ledger = ledger_of(&set);
    ASSERT_BETWEEN(ledger.drained_kg, 0, 2e-5 * 1200 * ledger.fallen_kg);
    ASSERT_BETWEEN(ledger.absorbed_kg + ledger.drained_kg, 0.86 * ledger.fallen_kg,
                   ledger.fallen_kg);
    end_stage(&set);
}

TEST(a_frame_of_drizzle_is_not_lost_in_a_deep_pool)
{
    stage set = begin_stage();
    put_tank(&set, v3(0, 0, 0), v3(1, 0.2f, 1), 0.25f);
    put_sheet(&set, "glass", v3(5, 0, 0), v3(0, 1, 0), v3(0, 0, 1));
    set.step_s = 1 / 60.0;
    make_world(&set, 0.25f, NULL);
    const eaves_source_id tap = pour_at(&set, v3(0.5f, 1, 0.5f), 50);
    wait_for(&set, 1);
    ASSERT_OK(eaves_world_set_source_flow(set.world, tap, 0, &last_error));
    wait_for(&set, 60);
    const double before_kg = ledger_of(&set).liquid_kg;
    const eaves_weather_def drizzle = calm_rain(1);
    stand_in(&set, &drizzle, 360, NULL);
    const eaves_ledger ledger = ledger_of(&set);
    ASSERT_NEAR(ledger.fallen_kg, 0.1 * 1.5 * 1.5, 1e-5);
    ASSERT_NEAR(ledger.liquid_kg + ledger.drained_kg - before_kg, ledger.fallen_kg, 1e-6);
    end_stage(&set);
}

TEST(steps_of_a_frame_a_second_and_a_minute_agree)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 4);
    put_sheet(&set, "brick", v3(-2, 2, 1), v3(2, -1, 0), v3(0, 0, -2));
    const eaves_weather_def rain = calm_rain(10);
    const double steps_s[] = {1 / 60.0, 1, 60};
    eaves_ledger finest = eaves_ledger_default();
    for (uint32_t i = 0; i < COUNT_OF(steps_s); i++) {
        set.step_s = steps_s[i];
        make_world(&set, 0.2f, NULL);
        stand_in(&set, &rain, 1200, NULL);
        const eaves_ledger ledger = ledger_of(&set);
        finest = i == 0 ? ledger : finest;
        const double apart_kg = fmax(fabs(ledger.liquid_kg - finest.liquid_kg),
                                     fmax(fabs(ledger.absorbed_kg - finest.absorbed_kg),
                                          fabs(ledger.drained_kg - finest.drained_kg)));
        print_message("%g s: %.2f%% of the fall apart\n", steps_s[i],
                      100 * apart_kg / finest.fallen_kg);
        ASSERT_NEAR(ledger.fallen_kg, finest.fallen_kg, 1e-6);
        ASSERT_BETWEEN(apart_kg, 0, 0.02 * finest.fallen_kg);
        assert_closed(&set);
    }
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(a_plane_follows_the_kinematic_wave_rising_and_falling),
              cmocka_unit_test(the_runoff_share_solves_its_equation_over_all_steps),
              cmocka_unit_test(drop_speeds_match_gunn_and_kinzer),
              cmocka_unit_test(evaporation_matches_the_published_examples),
              cmocka_unit_test(shade_dries_last),
              cmocka_unit_test(soil_takes_in_what_a_roof_sheds_onto_it_even_in_one_long_step),
              cmocka_unit_test(a_frame_of_drizzle_is_not_lost_in_a_deep_pool),
              cmocka_unit_test(steps_of_a_frame_a_second_and_a_minute_agree));
}
