/* Water as it is drawn, and what drawing it costs and leaves behind. */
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

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(without_its_weather_a_storm_gives_the_bytes_of_the_baseline),
        cmocka_unit_test(a_resized_or_rebuilt_renderer_draws_the_same_and_leaves_nothing_behind),
        cmocka_unit_test(
            a_steady_frame_sends_no_cells_reads_nothing_back_and_has_no_command_for_a_particle),
        cmocka_unit_test(wetness_shows_before_ripples_and_without_them),
        cmocka_unit_test(the_dial_wets_what_lies_open_adds_no_water_and_rises_faster_than_it_falls),
        cmocka_unit_test(a_color_gets_one_display_transform_and_data_gets_none));
}
