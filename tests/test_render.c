/* Pictures, held against geometry. */
#include "support/files.h"
#include "support/pictures.h"

TEST(things_appear_where_a_pinhole_camera_puts_them_with_smooth_edges)
{
    stage set = begin_stage();
    put_sheet(&set, "glass", v3(0.5f, 0.2f, 0), v3(1, 0.1f, 0), v3(-0.1f, 1, 0));
    make_world(&set, 0.5f, NULL);
    eaves_view_def view = view_from(v3(0, 0, 4), v3(0, 0, 0));
    view.diagnostic = "wetness";
    view.sample_count = 16;
    const picture drawn = draw_once(&set, &view);

    const int outside = drawn.rgba[0][0][2];
    const float inside = color_at(&drawn, &view, v3(0.95f, 0.75f, 0)).z;
    vec centre = {0, 0, 0};
    float total = 0;
    int partial_count = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        for (int x = 0; x < PICTURE_WIDTH; x++) {
            const float share = (float)(drawn.rgba[y][x][2] - outside) / (inside - (float)outside);
            centre =
                plus(centre, v3((float)x + 0.5f, (float)y + 0.5f, 0), share > 0.55f ? 1.0f : 0.0f);
            total += share > 0.55f ? 1.0f : 0.0f;
            partial_count += share > 0.2f && share < 0.8f;
        }
    }
    const vec expected = pixel_of(&view, v3(0.95f, 0.75f, 0));
    const double px_a_metre = PICTURE_HEIGHT / (2 * tan(M_PI / 8) * 4);
    ASSERT_BETWEEN(centre.x / total - expected.x, -0.3, 0.3);
    ASSERT_BETWEEN(centre.y / total - expected.y, -0.3, 0.3);
    ASSERT_NEAR(total, 1.01 * px_a_metre * px_a_metre, 0.02);
    ASSERT_BETWEEN(partial_count, px_a_metre, 8 * px_a_metre);
    end_stage(&set);
}

/* At noon the sun stands 54 degrees up in the south, so a 2 m wall shades 1.45 m to its north. */
TEST(the_sun_casts_a_shadow_of_the_right_length)
{
    stage set = begin_stage();
    put_floor(&set, "concrete", 10);
    put_box(&set, "brick", v3(-3, -0.1f, 0), v3(3, 2, 0.2f));
    make_world(&set, 0.1f, NULL);
    const eaves_weather_def clear = preset_weather("clear");
    stand_in(&set, &clear, 0, NULL);
    eaves_view_def view = view_from(v3(0, 4, -4), v3(0, 0, -1.4f));
    eaves_calendar_def noon = eaves_calendar_def_default();
    noon.time_of_day_s = 12 * 3600;
    ASSERT_OK(eaves_world_set_calendar(set.world, &noon, &last_error));
    const picture drawn = draw_once(&set, &view);
    const vec shade = color_at(&drawn, &view, v3(0, 0, -1.3f));
    const vec sun = color_at(&drawn, &view, v3(0, 0, -1.6f));
    ASSERT_BETWEEN(shade.y, 15, 0.65 * sun.y);
    assert_true(shade.z / shade.x > sun.z / sun.x);
    end_stage(&set);
}

TEST(wet_ground_darkens_and_sheltered_ground_does_not)
{
    stage set = begin_shelter("concrete");
    /* A step up, so that what drips from the roof cannot run in under it. */
    put_box(&set, "concrete", v3(-3.8f, -0.1f, -1.8f), v3(-0.3f, 0.03f, 1.8f));
    make_world(&set, 0.1f, NULL);
    studio room = open_studio(&set);
    eaves_view_def view = view_from(v3(0, 1.8f, 4.5f), v3(0, 0, 1));
    view.particle_count = 0;
    const eaves_weather_def rain = calm_rain(8);
    stand_in(&set, &rain, 0, NULL);
    const picture before = draw(&room, &view);
    stand_in(&set, &rain, 600, NULL);
    const picture after = draw(&room, &view);
    const vec open = {1, 0, 1.5f};
    const vec covered = {-1, 0.03f, 1.2f};
    ASSERT_BETWEEN(color_at(&after, &view, open).y, 20, 0.9 * color_at(&before, &view, open).y);
    ASSERT_NEAR(color_at(&after, &view, covered).y, color_at(&before, &view, covered).y, 0.02);

    view.hidden_effects = EAVES_ALL_EFFECTS;
    const picture hidden = draw(&room, &view);
    ASSERT_NEAR(color_at(&hidden, &view, open).y, color_at(&before, &view, open).y, 0.02);
    close_studio(&room);
    end_stage(&set);
}

static double streaked_share(const studio *room, eaves_view_def view)
{
    const picture with = draw(room, &view);
    view.particle_count = 0;
    const picture without = draw(room, &view);
    int count = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        for (int x = 0; x < PICTURE_WIDTH; x++)
            count += with.rgba[y][x][1] != without.rgba[y][x][1];
    return count / (double)(PICTURE_WIDTH * PICTURE_HEIGHT);
}

TEST(streaks_show_in_the_open_and_none_under_a_roof)
{
    stage set = begin_stage();
    put_box(&set, "asphalt", v3(-20, 0, -0.3f), v3(20, 5, 0));
    put_box(&set, "asphalt", v3(-20, 5, -0.3f), v3(0, 5.2f, 6));
    make_world(&set, 0.3f, NULL);
    const eaves_weather_def rain = calm_rain(30);
    stand_in(&set, &rain, 10, NULL);
    const uint64_t hash = eaves_world_state_hash(set.world);
    studio room = open_studio(&set);
    ASSERT_BETWEEN(streaked_share(&room, view_from(v3(10, 2.5f, 5), v3(10, 2.5f, 0))), 0.2, 1);
    ASSERT_BETWEEN(streaked_share(&room, view_from(v3(-10, 2.5f, 5), v3(-10, 2.5f, 0))), 0, 0);
    assert_int_equal(eaves_world_state_hash(set.world), hash);
    close_studio(&room);
    end_stage(&set);
}

TEST(a_picture_depends_on_no_earlier_one)
{
    stage set = begin_shelter("asphalt");
    make_world(&set, 0.2f, NULL);
    const eaves_weather_def storm = preset_weather("storm");
    stand_in(&set, &storm, 60, NULL);
    const eaves_view_def view = view_from(v3(3, 1.5f, 8), v3(-1, 1, 0));
    const picture fresh = draw_once(&set, &view);
    studio room = open_studio(&set);
    eaves_view_def other = view_from(v3(-2, 9, 1), v3(-2, 0, 1));
    other.width = 31;
    draw(&room, &other);
    other.width = view.width;
    draw(&room, &other);
    const picture again = draw(&room, &view);
    assert_memory_equal(&fresh, &again, sizeof fresh);

    other.diagnostic = "nonsense";
    ASSERT_REFUSED(eaves_renderer_draw(room.renderer, &other, NULL, (uint8_t[4]){0}, &last_error),
                   EAVES_ERROR_ARGUMENT, "nonsense");
    close_studio(&room);
    end_stage(&set);
}

TEST(a_masked_material_has_holes)
{
    stage set = begin_stage();
    eaves_image_def image = eaves_image_def_default();
    image.width = 2;
    image.height = 1;
    image.rgba = (uint8_t[]){200, 0, 0, 255, 200, 0, 0, 0};
    eaves_texture_def texture = eaves_texture_def_default();
    texture.is_nearest = true;
    eaves_material_def material = eaves_material_def_default();
    material.alpha_mode = EAVES_ALPHA_MASK;
    ASSERT_OK(eaves_scene_add_image(set.scene, &image, &texture.image, &last_error));
    ASSERT_OK(
        eaves_scene_add_texture(set.scene, &texture, &material.base_color_texture, &last_error));
    ASSERT_OK(eaves_scene_add_material(set.scene, &material, &set.build.material, &last_error));
    set.build.has_own_uvs = true;
    add_sheet(&set.build, v3(-1, -1, 0), v3(2, 0, 0), v3(0, 2, 0));
    end_object(&set.build, "screen");
    make_world(&set, 0.2f, NULL);
    const eaves_view_def view = view_from(v3(0, 0, 3), v3(0, 0, 0));
    const picture drawn = draw_once(&set, &view);
    const vec solid = color_at(&drawn, &view, v3(-0.5f, 0.5f, 0));
    const vec hole = color_at(&drawn, &view, v3(0.5f, 0.5f, 0));
    assert_true(solid.x > 1.8f * solid.z);
    assert_true(hole.x <= hole.z);
    end_stage(&set);
}

TEST(a_baked_model_looks_like_the_aged_original_and_not_like_the_new)
{
    stage set = begin_brackets();
    const double mirror[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1};
    ASSERT_OK(eaves_scene_transform(set.scene, mirror, &last_error));
    make_world(&set, 0.02f, NULL);
    const eaves_weather_def clear = preset_weather("clear");
    const eaves_view_def view = view_from(v3(-2.2f, 1.5f, 0.3f), v3(0, 1.1f, 0));
    stand_in(&set, &clear, 0, NULL);
    const picture new = draw_once(&set, &view);
    age_world(&set, 40, 100000, NULL);
    const picture aged = draw_once(&set, &view);
    bake_to(&set, "brackets.baked.glb", 1024, NULL);
    end_stage(&set);

    set = load_stage("brackets.baked.glb");
    make_world(&set, 0.02f, NULL);
    stand_in(&set, &clear, 0, NULL);
    const picture baked = draw_once(&set, &view);
    ASSERT_BETWEEN(psnr_db(&baked, &aged), 35, INFINITY);
    ASSERT_BETWEEN(psnr_db(&baked, &new), 0, psnr_db(&baked, &aged) - 10);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(things_appear_where_a_pinhole_camera_puts_them_with_smooth_edges),
              cmocka_unit_test(the_sun_casts_a_shadow_of_the_right_length),
              cmocka_unit_test(wet_ground_darkens_and_sheltered_ground_does_not),
              cmocka_unit_test(streaks_show_in_the_open_and_none_under_a_roof),
              cmocka_unit_test(a_picture_depends_on_no_earlier_one),
              cmocka_unit_test(a_masked_material_has_holes),
              cmocka_unit_test(a_baked_model_looks_like_the_aged_original_and_not_like_the_new));
}
