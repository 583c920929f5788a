/* The shape of lying snow in a picture. */
#include "support/radiance.h"

/* 10 kg/m2: 13 cm, at 76.5 kg/m3. */
static void blow_snow_on(stage *set, float cell_m, float wind_m_s)
{
    set->step_s = 600;
    make_world(set, cell_m, NULL);
    eaves_weather_def snow = eaves_weather_def_default();
    snow.air_temperature_k = 268.15f;
    snow.snow_kg_m2_s = 5 / 3600.0f;
    snow.wind_m_s = wind_m_s;
    snow.wind_from_rad = 0;
    stand_in(set, &snow, 7200, NULL);
}

static void snow_on(stage *set, float cell_m)
{
    blow_snow_on(set, cell_m, 0);
}

/* Its top is at 0. */
static stage begin_snowy_slab(eaves_role role, float half_length_m)
{
    stage set = begin_stage();
    put_box(&set, "concrete", v3(-1, -3.1f, -1), v3(1, -3, 1));
    set.build.role = role;
    put_box(&set, "concrete", v3(-half_length_m, -0.3f, -0.5f), v3(half_length_m, 0, 0.5f));
    snow_on(&set, 0.1f);
    return set;
}

static bool is_snow(vec shown)
{
    return shown.y > 0.25f;
}

static vec normal_in(vec shown)
{
    return plus(v3(-1, -1, -1), shown, 2);
}

static int top_of_snow(const radiance *drawn, int x)
{
    int y = 0;
    while (y < PICTURE_HEIGHT && !is_snow(drawn->rgb[y][x]))
        y++;
    return y;
}

TEST(snow_stands_as_high_as_it_is_deep_and_is_lit_as_its_outline_leans)
{
    stage set = begin_snowy_slab(EAVES_ROLE_FIXED, 0.5f);
    studio room = open_studio(&set);
    eaves_view_def view = plain_view(v3(0, 0.1f, 20), v3(0, 0.1f, 0), "snow-normals");
    view.vertical_fov_rad = 0.042f;
    const radiance drawn = draw_radiance(&room, &view);
    const double slab_px = pixel_of(&view, v3(0, 0, 0)).y;
    const double depth_px = slab_px - pixel_of(&view, v3(0, 10 / 76.5f, 0)).y;
    /* Drifts add or take up to 22%. */
    ASSERT_NEAR(slab_px - top_of_snow(&drawn, PICTURE_WIDTH / 2), depth_px, 0.22);

    double error_rad = 0;
    int count = 0;
    for (int x = 3; x < PICTURE_WIDTH - 3; x++) {
        const int left = top_of_snow(&drawn, x - 3);
        const int right = top_of_snow(&drawn, x + 3);
        if (left > slab_px || right > slab_px || abs(right - left) < 3)
            continue;
        const vec normal = normal_in(drawn.rgb[top_of_snow(&drawn, x)][x]);
        error_rad += fabs(atan2f(normal.x, normal.y) - atan2(right - left, 6));
        count++;
    }
    /* The shoulders lean 27 degrees or more. Smooth normals on three facets may be out by 15. */
    ASSERT_BETWEEN(count, 8, PICTURE_WIDTH);
    ASSERT_BETWEEN(error_rad / count * 180 / M_PI, 0, 15);
    close_studio(&room);
    end_stage(&set);
}

/* Over the middle of a top that is at 0, seen from the side in a picture this high. */
static double snow_height_m(const stage *set, float picture_m)
{
    studio room = open_studio(set);
    eaves_view_def view = plain_view(v3(0, 0, 20 * picture_m), v3(0, 0, 0), "snow-normals");
    view.vertical_fov_rad = 0.05f;
    const radiance drawn = draw_radiance(&room, &view);
    close_studio(&room);
    return (0.5 - top_of_snow(&drawn, PICTURE_WIDTH / 2) / (double)PICTURE_HEIGHT) * picture_m;
}

TEST(deep_snow_coats_a_prop_and_stands_no_higher_than_a_ledge_is_wide)
{
    stage prop = begin_stage();
    put_box(&prop, "concrete", v3(-0.05f, -0.05f, -0.05f), v3(0.05f, 0, 0.05f));
    snow_on(&prop, 0.005f);
    ASSERT_BETWEEN(snow_height_m(&prop, 0.1f), 0.002, 0.01);
    end_stage(&prop);

    stage ledge = begin_stage();
    put_box(&ledge, "concrete", v3(-2, -0.3f, -0.03f), v3(2, 0, 0.03f));
    snow_on(&ledge, 0.03f);
    ASSERT_BETWEEN(snow_height_m(&ledge, 0.4f), 0.03, 0.06);
    end_stage(&ledge);
}

/* It stands under half as high as the leaf is wide. Paint would have no height. */
TEST(a_leaf_holds_a_pillow_of_snow)
{
    stage set = begin_stage();
    put_box(&set, "concrete", v3(-2, -3.1f, -2), v3(2, -3, 2));
    put_sheet(&set, "foliage", v3(-0.04f, 0, 0.04f), v3(0.08f, 0, 0), v3(0, 0, -0.08f));
    snow_on(&set, 0.04f);
    ASSERT_BETWEEN(snow_height_m(&set, 0.2f), 0.02, 0.042);
    end_stage(&set);
}

/* The least that any pixel's normal points up. Where there is no snow it is -1. */
static double least_upness(const studio *room, vec eye, vec target)
{
    eaves_view_def view = plain_view(eye, target, "snow-normals");
    view.vertical_fov_rad = 0.3f;
    const radiance drawn = draw_radiance(room, &view);
    double least = 1;
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        for (int x = 0; x < PICTURE_WIDTH; x++)
            least = fmin(least, normal_in(drawn.rgb[y][x]).y);
    return least;
}

TEST(snow_hides_paint_and_joints_and_banks_up_a_kerb)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 8);
    put_sheet(&set, "plastic", v3(-0.2f, 0.003f, 2.5f), v3(0.4f, 0, 0), v3(0, 0, -1));
    for (int stone = -3; stone < 3; stone++) {
        use_kind(&set, "concrete");
        add_box(&set.build, v3((float)stone, -0.1f, -2), v3((float)stone + 1, 0.18f, 0), 0.018f);
        end_object(&set.build, "kerb");
    }
    snow_on(&set, 0.05f);
    studio room = open_studio(&set);
    /* Drifts and lumps alone lean it by less than 25 degrees; a bevel would by 45. */
    const double level = cos(25 * M_PI / 180);
    ASSERT_BETWEEN(least_upness(&room, v3(0, 4, 3.5f), v3(0, 0.1f, 2)), level, 1);
    ASSERT_BETWEEN(least_upness(&room, v3(0, 4, -0.5f), v3(0, 0.3f, -1)), level, 1);
    ASSERT_BETWEEN(least_upness(&room, v3(0, 1.5f, 3), v3(0, 0.2f, 0)), 0.5, 1);
    close_studio(&room);
    end_stage(&set);
}

TEST(deep_snow_lies_level_over_corrugations)
{
    /* Ribs 16 cm apart and 4 cm high, under 13 cm of snow. */
    stage set = begin_stage();
    use_kind(&set, "concrete");
    for (int flank = -20; flank < 20; flank++) {
        const float from_m = flank % 2 ? 0.04f : 0;
        add_sheet(&set.build, v3(0.08f * (float)flank, from_m, 1.6f),
                  v3(0.08f, 0.04f - 2 * from_m, 0), v3(0, 0, -3.2f));
    }
    end_object(&set.build, "ribs");
    snow_on(&set, 0.04f);
    studio room = open_studio(&set);
    eaves_view_def view = plain_view(v3(0, 0.1f, 40), v3(0, 0.1f, 0), "snow-normals");
    view.vertical_fov_rad = 0.02f;
    const radiance drawn = draw_radiance(&room, &view);
    double rise_px = 0;
    for (int flank = -6; flank < 6; flank++)
        rise_px += (flank % 2 ? -1 : 1) / 6.0 *
                   top_of_snow(&drawn, (int)pixel_of(&view, v3(0.08f * (float)flank, 0, 0)).x);
    const double rib_px = pixel_of(&view, v3(0, 0, 0)).y - pixel_of(&view, v3(0, 0.04f, 0)).y;
    ASSERT_BETWEEN(rise_px / rib_px, -0.25, 0.25);
    close_studio(&room);
    end_stage(&set);
}

TEST(snow_moves_and_turns_with_its_object)
{
    stage set = begin_snowy_slab(EAVES_ROLE_MOVABLE, 1);
    studio room = open_studio(&set);
    eaves_view_def view = plain_view(v3(0, 0.7f, 3), v3(0, 0, 0), "snow-normals");
    view.vertical_fov_rad = 0.6f;
    const radiance before = draw_radiance(&room, &view);

    /* A quarter turn takes +Z to +X, and the camera goes along. */
    const double moved[16] = {0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 2, 0.5, 1, 1};
    ASSERT_OK(eaves_world_move_instance(set.world, eaves_scene_instance(set.scene, 1), moved,
                                        &last_error));
    eaves_view_def following = plain_view(v3(5, 1.2f, 1), v3(2, 0.5f, 1), "snow-normals");
    following.vertical_fov_rad = view.vertical_fov_rad;
    const radiance after = draw_radiance(&room, &following);

    const vec low = pixel_of(&view, v3(-1, 0, 0.5f));
    int count = 0;
    int changed_count = 0;
    for (int y = 0; y < (int)low.y; y++) {
        for (int x = 0; x < PICTURE_WIDTH; x++) {
            const vec was = normal_in(before.rgb[y][x]);
            const vec change = plus(normal_in(after.rgb[y][x]), v3(was.z, was.y, -was.x), -1);
            const bool was_snow = is_snow(before.rgb[y][x]);
            count += was_snow;
            changed_count += was_snow ? dot(change, change) > 1e-4f : is_snow(after.rgb[y][x]);
        }
    }
    ASSERT_BETWEEN(count, 2000, 8000);
    ASSERT_BETWEEN(changed_count, 0, 0.01 * count);
    close_studio(&room);
    end_stage(&set);
}

TEST(a_dusting_thins_out_under_the_edge_of_a_roof)
{
    /* The roof covers all that is west of 0, and the air is still. */
    stage set = begin_shelter("asphalt");
    snow_on(&set, 0.03f);
    studio room = open_studio(&set);
    eaves_view_def view = plain_view(v3(-0.4f, 1.9f, 0.01f), v3(-0.4f, 0, 0), "snow-normals");
    view.vertical_fov_rad = 0.9f;
    const radiance drawn = draw_radiance(&room, &view);
    const int far_x = (int)pixel_of(&view, v3(-1, 0, 0)).x;
    const int near_x = (int)pixel_of(&view, v3(-0.15f, 0, 0)).x;
    int far_count = 0;
    int near_count = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        far_count += is_snow(drawn.rgb[y][far_x]);
        near_count += is_snow(drawn.rgb[y][near_x]);
    }
    assert_int_equal(far_count, 0);
    ASSERT_BETWEEN(near_count, 0.2 * PICTURE_HEIGHT, PICTURE_HEIGHT);
    ASSERT_BETWEEN(probe_at(&set, v3(-0.25f, 0.01f, 0), 0).snow_kg_m2, 0, 0);
    close_studio(&room);
    end_stage(&set);
}

/* Of a picture that is filled by what lies round the target. */
static double share_of_snow(const stage *set, vec eye, vec target)
{
    studio room = open_studio(set);
    eaves_view_def view = plain_view(eye, target, "snow-normals");
    view.vertical_fov_rad = 0.5f;
    const radiance drawn = draw_radiance(&room, &view);
    close_studio(&room);
    int count = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        for (int x = 0; x < PICTURE_WIDTH; x++)
            count += is_snow(drawn.rgb[y][x]);
    return count / (double)(PICTURE_WIDTH * PICTURE_HEIGHT);
}

TEST(snow_goes_on_round_a_ledge_into_the_lee_of_its_pillar)
{
    stage set = begin_stage();
    put_box(&set, "concrete", v3(-2, -3.1f, -2), v3(2, -3, 2));
    put_box(&set, "concrete", v3(-0.45f, -0.3f, -0.45f), v3(0.45f, 0, 0.45f));
    put_box(&set, "concrete", v3(-0.3f, 0, -0.3f), v3(0.3f, 1.5f, 0.3f));
    blow_snow_on(&set, 0.02f, 3);
    const vec lee = {0, 0, 0.375f};
    ASSERT_BETWEEN(probe_at(&set, lee, 0).snow_kg_m2, 0, 0.2);
    ASSERT_BETWEEN(share_of_snow(&set, v3(0, 0.15f, 0.385f), lee), 0.97, 1);
    end_stage(&set);
}

/* On average, of the red that shows between two snowy slabs, whose tops are at 0. They are scenery,
 * so no cap joins them. */
static double red_width_px(float gap_m, float red_top_m)
{
    stage set = begin_stage();
    put_box(&set, "concrete", v3(8, -1, -2), v3(12, 0, 2));
    set.build.role = EAVES_ROLE_SCENERY;
    put_box(&set, "concrete", v3(-2, -0.5f, -2), v3(-gap_m / 2, 0, 2));
    put_box(&set, "concrete", v3(gap_m / 2, -0.5f, -2), v3(2, 0, 2));
    use_material(&set.build, add_plain_material(&set.build, "red", "plastic", v3(1, 0, 0)));
    set.build.role = EAVES_ROLE_IGNORED;
    add_box(&set.build, v3(-gap_m / 2, -0.5f, -2), v3(gap_m / 2, red_top_m, 2), 0);
    end_object(&set.build, "blade");
    snow_on(&set, 0.2f);
    studio room = open_studio(&set);
    eaves_view_def view = plain_view(v3(0, 1, 0.01f), v3(0, 0, 0), "final");
    view.vertical_fov_rad = 2 * atanf(0.0025f * PICTURE_HEIGHT);
    const radiance drawn = draw_radiance(&room, &view);
    int count = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        for (int x = 0; x < PICTURE_WIDTH; x++)
            count += drawn.rgb[y][x].x > 2 * drawn.rgb[y][x].y;
    close_studio(&room);
    end_stage(&set);
    return count / (double)PICTURE_HEIGHT;
}

/* A pixel is 5 mm. */
TEST(snow_closes_a_hairline_but_not_a_wide_gap_or_over_what_stands_before_it)
{
    ASSERT_BETWEEN(red_width_px(0.006f, -0.002f), 0, 0.05);
    ASSERT_BETWEEN(red_width_px(0.04f, -0.002f), 7, 9);
    ASSERT_BETWEEN(red_width_px(0.006f, 0.02f), 1, 2);
}

TEST(snow_does_not_fill_in_under_a_low_floor)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 8);
    put_box(&set, "concrete", v3(-2, 0.16f, -0.9f), v3(2, 1, 0.9f));
    blow_snow_on(&set, 0.08f, 1.5f);
    /* Flakes slant in by about 30 cm. */
    ASSERT_BETWEEN(share_of_snow(&set, v3(0.01f, 0.155f, -0.8f), v3(0, 0, -0.8f)), 1, 1);
    ASSERT_BETWEEN(share_of_snow(&set, v3(0.01f, 0.155f, -0.2f), v3(0, 0, -0.2f)), 0, 0);
    end_stage(&set);
}

/* It leans at 67 degrees, too steep for its cells to hold any. */
static double share_on_bank(const char *kind)
{
    stage set = begin_stage();
    put_floor(&set, kind, 20);
    put_sheet(&set, kind, v3(-8, 0, 0), v3(16, 0, 0), v3(0, 12, -5));
    snow_on(&set, 0.4f);
    const double share = share_of_snow(&set, v3(0, 9, 8), v3(0, 6, -2.5f));
    end_stage(&set);
    return share;
}

TEST(snow_lodges_on_a_steep_bank_of_soil_but_not_on_concrete_or_under_a_roof)
{
    ASSERT_BETWEEN(share_on_bank("soil"), 0.3, 1);
    ASSERT_BETWEEN(share_on_bank("concrete"), 0, 0);
    stage set = begin_shelter("soil");
    snow_on(&set, 0.05f);
    ASSERT_BETWEEN(share_of_snow(&set, v3(-2, 1.9f, 0.01f), v3(-2, 0, 0)), 0, 0);
    end_stage(&set);
}

static double share_on_slab(eaves_role role)
{
    stage set = begin_stage();
    put_floor(&set, "concrete", 4);
    set.build.role = role;
    put_box(&set, "wood", v3(10, 0, -2), v3(14, 0.5f, 2));
    snow_on(&set, 0.2f);
    const double share = share_of_snow(&set, v3(12, 3, 0.01f), v3(12, 0, 0));
    end_stage(&set);
    return share;
}

TEST(scenery_of_a_material_with_no_cells_is_snowed_on_and_what_is_ignored_is_not)
{
    ASSERT_BETWEEN(share_on_slab(EAVES_ROLE_SCENERY), 1, 1);
    ASSERT_BETWEEN(share_on_slab(EAVES_ROLE_IGNORED), 0, 0);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(snow_stands_as_high_as_it_is_deep_and_is_lit_as_its_outline_leans),
        cmocka_unit_test(deep_snow_coats_a_prop_and_stands_no_higher_than_a_ledge_is_wide),
        cmocka_unit_test(a_leaf_holds_a_pillow_of_snow),
        cmocka_unit_test(snow_hides_paint_and_joints_and_banks_up_a_kerb),
        cmocka_unit_test(deep_snow_lies_level_over_corrugations),
        cmocka_unit_test(snow_moves_and_turns_with_its_object),
        cmocka_unit_test(a_dusting_thins_out_under_the_edge_of_a_roof),
        cmocka_unit_test(snow_goes_on_round_a_ledge_into_the_lee_of_its_pillar),
        cmocka_unit_test(snow_closes_a_hairline_but_not_a_wide_gap_or_over_what_stands_before_it),
        cmocka_unit_test(snow_does_not_fill_in_under_a_low_floor),
        cmocka_unit_test(snow_lodges_on_a_steep_bank_of_soil_but_not_on_concrete_or_under_a_roof),
        cmocka_unit_test(
            scenery_of_a_material_with_no_cells_is_snowed_on_and_what_is_ignored_is_not));
}
