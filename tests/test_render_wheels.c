/* Wheels: their tracks in snow, and their spray. */
#include "support/pictures.h"

#include <eaves/fittings.h>

typedef struct ride {
    stage set;
    eaves_instance_id cart;
} ride;

/* A small cart, with one wheel that is 0.4 m wide, at the origin. */
static ride begin_ride(void)
{
    ride made = {.set = begin_stage()};
    put_floor(&made.set, "concrete", 8);
    made.set.build.role = EAVES_ROLE_MOVABLE;
    put_box(&made.set, "steel", v3(-0.1f, 0.7f, -0.1f), v3(0.1f, 0.8f, 0.1f));
    eaves_wheel_def wheel = eaves_wheel_def_default();
    wheel.instance = made.cart = made.set.build.last_object;
    wheel.width_m = 0.4f;
    wheel.hub_m[1] = wheel.radius_m;
    ASSERT_OK(eaves_scene_add_wheel(made.set.scene, &wheel, &last_error));
    make_world(&made.set, 0.1f, NULL);
    return made;
}

/* For 0.4 s along x, without closing the last step. */
static void roll(const ride *own, double from_m, double to_m)
{
    for (int move = 1; move <= 4; move++) {
        const double transform[16] = {
            [0] = 1, [5] = 1, [10] = 1, [12] = from_m + (to_m - from_m) * move / 4, [15] = 1};
        ASSERT_OK(eaves_world_advance(own->set.world, 0.1, NULL, &last_error));
        ASSERT_OK(eaves_world_move_instance(own->set.world, own->cart, transform, &last_error));
    }
}

TEST(a_wheel_packs_the_snow_in_its_track_and_takes_none_away)
{
    ride own = begin_ride();
    eaves_weather_def snow = preset_weather("snow");
    snow.wind_m_s = 0;
    stand_in(&own.set, &snow, 1800, NULL);
    roll(&own, 0, 3);
    wait_for(&own.set, 1);
    const eaves_probe track = probe_at(&own.set, v3(1.5f, 0, 0), 0.1);
    const eaves_probe beside = probe_at(&own.set, v3(1.5f, 0, 0.6f), 0.1);
    ASSERT_BETWEEN(track.snow_depth_m, 1e-4, 0.5 * beside.snow_depth_m);
    ASSERT_NEAR(track.snow_kg_m2, beside.snow_kg_m2, 0.01);
    assert_closed(&own.set);
    end_stage(&own.set);
}

/* The fragments that spray draws, once the rain has stopped. */
static double spray_overdraw(float mm_h, double distance_m)
{
    ride own = begin_ride();
    const eaves_weather_def rain = calm_rain(mm_h);
    const eaves_weather_def still = preset_weather("still");
    stand_in(&own.set, &rain, 600, NULL);
    stand_in(&own.set, &still, 5, NULL);
    roll(&own, 0, distance_m);
    studio room = open_studio(&own.set);
    const eaves_view_def view = view_from(v3(2, 1.5f, 3), v3(2, 0, 0));
    eaves_frame_stats stats = eaves_frame_stats_default();
    ASSERT_OK(eaves_renderer_measure(room.renderer, &view, NULL, 0, true, &stats, &last_error));
    close_studio(&room);
    end_stage(&own.set);
    return stats.overdraw;
}

TEST(spray_needs_both_water_and_speed)
{
    const double standing = spray_overdraw(40, 0);
    ASSERT_BETWEEN(spray_overdraw(40, 3.5), standing + 0.01, INFINITY);
    ASSERT_BETWEEN(spray_overdraw(0, 3.5), 0, 0);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(a_wheel_packs_the_snow_in_its_track_and_takes_none_away),
              cmocka_unit_test(spray_needs_both_water_and_speed));
}
