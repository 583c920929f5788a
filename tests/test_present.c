/* What a window asks of a world: its weather and calendar, a ray, and the age of its twin. */
#include "support/scenes.h"

TEST(the_weather_is_read_within_its_blend_and_the_calendar_moves_on)
{
    stage set = begin_shelter("concrete");
    make_world(&set, 1, NULL);
    eaves_weather_def weather = preset_weather("snow");
    eaves_calendar_def calendar = eaves_calendar_def_default();
    weather.blend_s = 1200;
    calendar.time_of_day_s = 86000;
    ASSERT_OK(eaves_world_set_calendar(set.world, &calendar, &last_error));
    ASSERT_OK(eaves_world_set_weather(set.world, &weather, &last_error));
    wait_for(&set, 600);
    ASSERT_OK(eaves_world_get_weather(set.world, &weather, &last_error));
    ASSERT_OK(eaves_world_get_calendar(set.world, &calendar, &last_error));
    ASSERT_NEAR(3600 * weather.snow_kg_m2_s, 1.5, 0.03);
    assert_true(weather.precipitation_kg_m2_s == 0);
    assert_int_equal(calendar.day_of_year, eaves_calendar_def_default().day_of_year + 1);
    ASSERT_NEAR(calendar.time_of_day_s, 200, 1e-6);
    end_stage(&set);
}

TEST(a_ray_finds_the_first_surface)
{
    stage set = begin_shelter("concrete");
    make_world(&set, 1, NULL);
    const double origin_m[3] = {0, 4, 3};
    double distance_m;
    ASSERT_OK(
        eaves_world_cast_ray(set.world, origin_m, (double[]){6, -8, 0}, &distance_m, &last_error));
    ASSERT_NEAR(distance_m, 5, 1e-5);
    ASSERT_OK(
        eaves_world_cast_ray(set.world, origin_m, (double[]){0, 1, 0}, &distance_m, &last_error));
    assert_true(isinf(distance_m));
    ASSERT_REFUSED(
        eaves_world_cast_ray(set.world, origin_m, (double[3]){0}, &distance_m, &last_error),
        EAVES_ERROR_ARGUMENT, "direction");
    end_stage(&set);
}

TEST(a_copied_age_is_that_of_ageing_in_place)
{
    stage set = begin_brackets();
    const eaves_weather_def rain = calm_rain(10);
    make_world(&set, 0.1f, NULL);
    stand_in(&set, &rain, 60, NULL);
    const uint64_t new_hash = eaves_world_state_hash(set.world);
    age_world(&set, 20, 5000, NULL);
    const uint64_t old_hash = eaves_world_state_hash(set.world);
    assert_int_not_equal(old_hash, new_hash);

    stage twin = set;
    twin.world = NULL;
    make_world(&twin, 0.1f, NULL);
    ASSERT_OK(eaves_world_copy_age(set.world, twin.world, &last_error));
    assert_int_equal(eaves_world_state_hash(set.world), new_hash);
    age_world(&twin, 20, 5000, NULL);
    ASSERT_OK(eaves_world_copy_age(set.world, twin.world, &last_error));
    make_world(&twin, 0.2f, NULL);
    ASSERT_REFUSED(eaves_world_copy_age(set.world, twin.world, &last_error), EAVES_ERROR_ARGUMENT,
                   "same scene, cells");
    assert_int_equal(eaves_world_state_hash(set.world), old_hash);
    eaves_world_destroy(twin.world);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(the_weather_is_read_within_its_blend_and_the_calendar_moves_on),
              cmocka_unit_test(a_ray_finds_the_first_surface),
              cmocka_unit_test(a_copied_age_is_that_of_ageing_in_place));
}
