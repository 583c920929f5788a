/* Pictures of falling snow, held against measured speeds and geometry. */
#include "support/marks.h"

enum { FLAKE_COUNT = 60000 };

/* Locatelli and Hobbs (1974): unrimed aggregates of 2 to 10 mm fall at 0.8 D^0.16. */
static const double SLOWEST_M_S = 0.89, FASTEST_M_S = 1.16;

static eaves_weather_def snow_in_west_wind(float wind_m_s)
{
    eaves_weather_def snow = eaves_weather_def_default();
    snow.snow_kg_m2_s = 5.0f / 3600;
    snow.air_temperature_k = 268;
    snow.wind_m_s = wind_m_s;
    snow.wind_from_rad = (float)(1.5 * M_PI);
    return snow;
}

TEST(a_far_flake_falls_about_a_metre_a_second_and_goes_with_the_wind)
{
    stage set = begin_open_air();
    const eaves_weather_def snow = snow_in_west_wind(2);
    stand_in(&set, &snow, 3, NULL);
    studio room = open_studio(&set);
    eaves_view_def view = looking_north(plus(find_lone_drop(&room), v3(1, -0.5f, 40), 1), 1);
    view.vertical_fov_rad = 0.1f;
    const patch before = lone_mark(&room, view, INSTANT_S);
    wait_for(&set, 1);
    const patch after = lone_mark(&room, view, INSTANT_S);
    assert_true(before.count > 0 && after.count > 0);
    const float pixel_m = 40 / focal_px(&view);
    ASSERT_NEAR((after.centre.x - before.centre.x) * pixel_m, snow.wind_m_s, 0.03);
    ASSERT_BETWEEN((after.centre.y - before.centre.y) * pixel_m, SLOWEST_M_S, FASTEST_M_S);
    close_studio(&room);
    end_stage(&set);
}

/* The roof has no thickness, so a flake that went a little too far would show under it. From
 * there the camera sees only roof and floor; from the same height above it, the open air. */
TEST(no_flake_is_drawn_under_a_roof)
{
    stage set = begin_stage();
    put_floor(&set, "concrete", 60);
    put_sheet(&set, "glass", v3(-30, 3, 30), v3(60, 0, 0), v3(0, 0, -60));
    put_sheet(&set, "concrete", v3(-15, 0, -15), v3(30, 0, 0), v3(0, 3, 0));
    make_world(&set, 2, NULL);
    studio room = open_studio(&set);
    const float winds_m_s[] = {0, 3};
    for (uint32_t i = 0; i < COUNT_OF(winds_m_s); i++) {
        const eaves_weather_def snow = snow_in_west_wind(winds_m_s[i]);
        stand_in(&set, &snow, 10.02, NULL);
        for (int is_above = 0; is_above < 2; is_above++) {
            eaves_view_def view = looking_north(v3(0, is_above ? 5 : 2, 0), FLAKE_COUNT);
            view.shutter_s = eaves_view_def_default().shutter_s;
            const marks found = marks_in(&room, view, "motion");
            ASSERT_BETWEEN(whole_patch(&found).count, is_above ? 2000 : 0, is_above ? INFINITY : 0);
        }
    }
    close_studio(&room);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(a_far_flake_falls_about_a_metre_a_second_and_goes_with_the_wind),

              cmocka_unit_test(no_flake_is_drawn_under_a_roof));
}
