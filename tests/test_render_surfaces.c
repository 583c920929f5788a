/* Water and snow as they are drawn, and what drawing them costs and leaves behind. */
#include "support/radiance.h"

static stage begin_in(const char *preset, double duration_s)
{
    stage set = begin_shelter("asphalt");
    make_world(&set, 0.2f, NULL);
    const eaves_weather_def weather = preset_weather(preset);
    stand_in(&set, &weather, duration_s, NULL);
    return set;
}

static eaves_view_def shelter_view(void)
{
    eaves_view_def view = view_from(v3(3, 1.5f, 8), v3(-1, 1, 0));
    view.sample_count = 1;
    view.particle_count = 2000;
    return view;
}

static eaves_device_info device_info_of(const studio *room)
{
    eaves_device_info info = eaves_device_info_default();
    ASSERT_OK(eaves_device_get_info(room->device, &info, &last_error));
    return info;
}

TEST(without_its_weather_a_storm_gives_the_bytes_of_the_baseline)
{
    stage calm = begin_in("clear", 0);
    eaves_calendar_def later = eaves_calendar_def_default();
    later.time_of_day_s += 300;
    ASSERT_OK(eaves_world_set_calendar(calm.world, &later, &last_error));
    eaves_view_def view = shelter_view();
    const picture baseline = draw_once(&calm, &view);
    end_stage(&calm);

    stage set = begin_in("storm", 300);
    studio room = open_studio(&set);
    const picture stormy = draw(&room, &view);
    view.shows_weather = false;
    const picture hidden = draw(&room, &view);
    ASSERT_BETWEEN(psnr_db(&stormy, &baseline), 0, 25);
    assert_memory_equal(&hidden, &baseline, sizeof hidden);
    close_studio(&room);
    end_stage(&set);
}

TEST(a_resized_or_rebuilt_renderer_draws_the_same_and_leaves_nothing_behind)
{
    stage set = begin_in("storm", 60);
    const uint64_t hash = eaves_world_state_hash(set.world);
    studio room = {0};
    ASSERT_OK(eaves_device_create(NULL, &room.device, &last_error));
    const eaves_device_info bare = device_info_of(&room);
    const eaves_view_def view = shelter_view();
    eaves_view_def small = view;
    small.width = 64;
    small.height = 48;

    ASSERT_OK(eaves_renderer_create(room.device, set.world, NULL, &room.renderer, &last_error));
    const picture first = draw(&room, &view);
    const eaves_device_info busy = device_info_of(&room);
    assert_true(busy.object_count > bare.object_count && busy.memory_bytes > bare.memory_bytes);
    draw(&room, &small);
    const picture resized = draw(&room, &view);
    assert_memory_equal(&resized, &first, sizeof first);
    assert_int_equal(device_info_of(&room).object_count, busy.object_count);
    eaves_renderer_destroy(room.renderer);

    ASSERT_OK(eaves_renderer_create(room.device, set.world, NULL, &room.renderer, &last_error));
    const picture rebuilt = draw(&room, &view);
    assert_memory_equal(&rebuilt, &first, sizeof first);
    eaves_renderer_destroy(room.renderer);
    assert_int_equal(eaves_world_state_hash(set.world), hash);
    assert_int_equal(device_info_of(&room).object_count, bare.object_count);
    assert_int_equal(device_info_of(&room).memory_bytes, bare.memory_bytes);
    eaves_device_destroy(room.device);
    end_stage(&set);
}

/* Of a frame that takes one step. */
static uint32_t count_commands(const stage *set, const studio *room, eaves_resident *resident,
                               uint32_t particle_count)
{
    eaves_view_def view = shelter_view();
    view.particle_count = particle_count;
    eaves_frame_stats stats = eaves_frame_stats_default();
    ASSERT_OK(eaves_renderer_measure(room->renderer, &view, resident, set->step_s, false, &stats,
                                     &last_error));
    return stats.command_count;
}

TEST(a_steady_frame_sends_no_cells_reads_nothing_back_and_has_no_command_for_a_particle)
{
    stage set = begin_shelter("asphalt");
    set.step_s = 0.25;
    make_world(&set, 0.07f, NULL);
    const eaves_weather_def rain = calm_rain(30);
    stand_in(&set, &rain, 1, NULL);
    studio room = {0};
    eaves_resident *resident;
    ASSERT_OK(eaves_device_create(NULL, &room.device, &last_error));
    const eaves_device_info bare = device_info_of(&room);
    ASSERT_OK(eaves_resident_create(room.device, set.world, NULL, &resident, &last_error));
    ASSERT_OK(eaves_renderer_create(room.device, set.world, NULL, &room.renderer, &last_error));
    count_commands(&set, &room, resident, 100000);
    const uint32_t for_few = count_commands(&set, &room, resident, 1000);
    assert_int_not_equal(for_few, 0);
    assert_int_equal(count_commands(&set, &room, resident, 100000), for_few);

    const eaves_device_info before = device_info_of(&room);
    count_commands(&set, &room, resident, 100000);
    const eaves_device_info after = device_info_of(&room);
    ASSERT_NEAR(world_info_of(&set).committed_time_s, 2, 1e-9);
    /* No array of the cells could take less than a byte each. */
    ASSERT_BETWEEN((double)(after.uploaded_bytes - before.uploaded_bytes), 1,
                   world_info_of(&set).cell_count);
    assert_int_equal(after.read_back_bytes, before.read_back_bytes);
    assert_int_equal(after.object_count, before.object_count);

    eaves_renderer_destroy(room.renderer);
    eaves_resident_destroy(resident);
    assert_int_equal(device_info_of(&room).object_count, bare.object_count);
    assert_int_equal(device_info_of(&room).memory_bytes, bare.memory_bytes);
    eaves_device_destroy(room.device);
    end_stage(&set);
}

/* Of a level face. It undoes the view's shading, and then the green of its scale. */
static double shown_wetness(const studio *room, vec point, uint32_t hidden_effects)
{
    eaves_view_def view = plain_view(plus(point, v3(0, 1, 0.5f), 1), point, "wetness");
    view.hidden_effects = hidden_effects;
    const radiance drawn = draw_radiance(room, &view);
    const double green =
        radiance_at(&drawn, &view, point).y / (0.7 + 0.3 * cosine_from_above(&view, point));
    return green < 0.28 ? (green - 0.005) / 0.55 : 0.5 + (green - 0.28) / 1.04;
}

/* The view's red and green follow the two slopes, so still water has them equal. */
static double rippled_share(const studio *room, uint32_t hidden_effects)
{
    eaves_view_def view = plain_view(v3(0, 0.6f, 0.1f), v3(0, 0, 0), "ripples");
    view.hidden_effects = hidden_effects;
    const radiance drawn = draw_radiance(room, &view);
    int count = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        for (int x = 0; x < PICTURE_WIDTH; x++)
            count += drawn.rgb[y][x].x != drawn.rgb[y][x].y;
    return count / (double)(PICTURE_WIDTH * PICTURE_HEIGHT);
}

TEST(wetness_shows_before_ripples_and_without_them)
{
    stage set = begin_stage();
    put_tank(&set, v3(-1, 0, -1), v3(1, 0.1f, 1), 0.1f);
    ASSERT_OK(eaves_scene_assign_kind(set.scene, "glass", "asphalt", NULL, &last_error));
    make_world(&set, 0.1f, NULL);
    studio room = open_studio(&set);
    const vec middle = {0, 0, 0};
    const eaves_weather_def rain = calm_rain(20);
    ASSERT_BETWEEN(shown_wetness(&room, middle, 0), -0.01, 0.01);
    stand_in(&set, &rain, 20, NULL);
    ASSERT_BETWEEN(probe_at(&set, v3(0, 0.01f, 0), 0).wetness, 0.1, 1);
    ASSERT_BETWEEN(shown_wetness(&room, middle, 0), 0.1, 1.01);
    ASSERT_BETWEEN(rippled_share(&room, 0), 0, 0);

    stand_in(&set, &rain, 3600, NULL);
    ASSERT_BETWEEN(rippled_share(&room, 0), 0.1, 1);
    ASSERT_BETWEEN(rippled_share(&room, EAVES_EFFECT_RIPPLES), 0, 0);
    ASSERT_NEAR(shown_wetness(&room, middle, EAVES_EFFECT_RIPPLES), 1, 0.01);
    close_studio(&room);
    end_stage(&set);
}

TEST(the_dial_wets_what_lies_open_adds_no_water_and_rises_faster_than_it_falls)
{
    stage set = begin_shelter("concrete");
    put_box(&set, "stone", v3(2, 0, -3), v3(4, 0.2f, -1));
    ASSERT_OK(eaves_scene_assign_dry(set.scene, "stone", NULL, &last_error));
    make_world(&set, 0.2f, NULL);
    const eaves_weather_def clear = preset_weather("clear");
    stand_in(&set, &clear, 0, NULL);
    studio room = open_studio(&set);
    const vec open = {2, 0, 3};
    const uint64_t hash = eaves_world_state_hash(set.world);
    ASSERT_BETWEEN(shown_wetness(&room, open, 0), -0.01, 0.01);
    ASSERT_OK(eaves_world_set_wetness(set.world, 1, false, NULL, &last_error));
    ASSERT_NEAR(shown_wetness(&room, open, 0), 1, 0.01);
    ASSERT_BETWEEN(shown_wetness(&room, v3(-2, 0, 1.5f), 0), -0.01, 0.01);
    ASSERT_BETWEEN(shown_wetness(&room, v3(3, 0.2f, -2), 0), -0.01, 0.01);
    assert_int_equal(eaves_world_state_hash(set.world), hash);

    /* It falls over a minute, and rises over seconds. */
    ASSERT_OK(eaves_world_set_wetness(set.world, 0, true, NULL, &last_error));
    wait_for(&set, 6);
    ASSERT_BETWEEN(shown_wetness(&room, open, 0), 0.5, 0.98);
    wait_for(&set, 120);
    ASSERT_OK(eaves_world_set_wetness(set.world, 1, true, NULL, &last_error));
    ASSERT_BETWEEN(shown_wetness(&room, open, 0), -0.01, 0.01);
    wait_for(&set, 6);
    ASSERT_BETWEEN(shown_wetness(&room, open, 0), 0.95, 1.01);
    const eaves_ledger ledger = ledger_of(&set);
    const eaves_ledger empty = eaves_ledger_default();
    assert_memory_equal(&ledger, &empty, sizeof ledger);
    close_studio(&room);
    end_stage(&set);
}

TEST(a_color_gets_one_display_transform_and_data_gets_none)
{
    stage set = begin_stage();
    const uint8_t texel[] = {128, 128, 128, 255};
    eaves_material_def def = eaves_material_def_default();
    def.base_color_texture = def.metallic_roughness_texture = add_picture(&set, 1, 1, texel, true);
    def.roughness = 1;
    def.metallic = 0.5f;
    ASSERT_OK(eaves_scene_add_material(set.scene, &def, &set.build.material, &last_error));
    add_sheet(&set.build, v3(-1, -1, 0), v3(2, 0, 0), v3(0, 2, 0));
    end_object(&set.build, "card");
    make_world(&set, 0.5f, NULL);
    studio room = open_studio(&set);
    const vec middle = {0, 0, 0};
    const struct {
        const char *name;
        double linear_green, blue;
    } views[] = {{"color", pow((128 / 255.0 + 0.055) / 1.055, 2.4), 128},
                 {"data", 128 / 255.0, 64}};
    for (uint32_t i = 0; i < COUNT_OF(views); i++) {
        const eaves_view_def view = plain_view(v3(1, 1, 3), middle, views[i].name);
        const radiance linear = draw_radiance(&room, &view);
        const picture shown = draw(&room, &view);
        ASSERT_NEAR(radiance_at(&linear, &view, middle).y, views[i].linear_green, 0.005);
        ASSERT_NEAR(color_at(&shown, &view, middle).y, 128, 1e-5);
        ASSERT_NEAR(color_at(&shown, &view, middle).z, views[i].blue, 1e-5);
    }
    close_studio(&room);
    end_stage(&set);
}

/* 10 kg/m2: 13 cm, at 76.5 kg/m3. */
static void snow_on(stage *set, float cell_m)
{
    set->step_s = 600;
    make_world(set, cell_m, NULL);
    eaves_weather_def snow = eaves_weather_def_default();
    snow.air_temperature_k = 268.15f;
    snow.snow_kg_m2_s = 5 / 3600.0f;
    stand_in(set, &snow, 7200, NULL);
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

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(without_its_weather_a_storm_gives_the_bytes_of_the_baseline),
        cmocka_unit_test(a_resized_or_rebuilt_renderer_draws_the_same_and_leaves_nothing_behind),
        cmocka_unit_test(
            a_steady_frame_sends_no_cells_reads_nothing_back_and_has_no_command_for_a_particle),
        cmocka_unit_test(wetness_shows_before_ripples_and_without_them),
        cmocka_unit_test(the_dial_wets_what_lies_open_adds_no_water_and_rises_faster_than_it_falls),
        cmocka_unit_test(a_color_gets_one_display_transform_and_data_gets_none),
        cmocka_unit_test(snow_stands_as_high_as_it_is_deep_and_is_lit_as_its_outline_leans),
        cmocka_unit_test(deep_snow_coats_a_prop_and_stands_no_higher_than_a_ledge_is_wide),
        cmocka_unit_test(snow_hides_paint_and_joints_and_banks_up_a_kerb),
        cmocka_unit_test(deep_snow_lies_level_over_corrugations),
        cmocka_unit_test(snow_moves_and_turns_with_its_object));
}
