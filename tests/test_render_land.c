/* What moves in a landscape, and what must not: currents, ripples and trees. */
#include "support/radiance.h"
#include "support/waters.h"
#include "trees.h"

static void add_waters(const stage *set, const eaves_reach *reach, const eaves_lake *lake)
{
    eaves_rivers *rivers = lay_rivers(reach, reach != NULL, lake);
    ASSERT_OK(eaves_scene_add_rivers(set->scene, rivers, NULL, NULL, &last_error));
    eaves_rivers_destroy(rivers);
}

static void plant(stage *set, eaves_mesh_id mesh, vec foot, double height_m)
{
    eaves_instance_def def = eaves_instance_def_default();
    def.role = EAVES_ROLE_SCENERY;
    def.mesh = mesh;
    def.transform[0] = def.transform[5] = def.transform[10] = height_m;
    memcpy(def.transform + 12, (double[]){foot.x, foot.y, foot.z}, 3 * sizeof(double));
    ASSERT_OK(eaves_scene_add_instance(set->scene, &def, NULL, &last_error));
}

/* The sun is put back where it was. */
static void pass_time(const stage *set, const char *weather_name, float wind_m_s, double duration_s)
{
    eaves_weather_def weather = preset_weather(weather_name);
    weather.wind_m_s = wind_m_s;
    weather.wind_from_rad = 0.75f * TURN_RAD;
    weather.cloud_cover = floorf(weather.cloud_cover);
    stand_in(set, &weather, duration_s, NULL);
    const eaves_calendar_def calendar = eaves_calendar_def_default();
    ASSERT_OK(eaves_world_set_calendar(set->world, &calendar, &last_error));
}

static eaves_view_def fixed_view(vec eye, vec target, const char *diagnostic)
{
    eaves_view_def view = plain_view(eye, target, diagnostic);
    view.exposure = EAVES_EXPOSURE_FIXED;
    view.exposure_ev = 12.5f;
    return view;
}

/* Of the pixels between two columns. */
static double changed_share(const picture *one, const picture *other, int left, int right)
{
    double count = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        for (int x = left; x < right; x++)
            count += memcmp(one->rgba[y][x], other->rgba[y][x], 3) != 0;
    return count / (PICTURE_HEIGHT * (right - left));
}

TEST(in_still_air_only_the_river_moves_and_a_wind_stirs_the_lake_and_the_crown)
{
    stage set = begin_stage();
    put_floor(&set, "soil", 120);
    const eaves_river_point points[] = {river_point(v3(14, 0.5f, -60), 9, 1.5f, EAVES_WATER_RAPIDS),
                                        river_point(v3(14, 0.4f, 60), 9, 1.5f, EAVES_WATER_RAPIDS)};
    const double outline_m[] = {-40, -40, -9, -40, -9, 40, -40, 40};
    add_waters(&set, (eaves_reach[]){lone_reach(points, 2)},
               &(eaves_lake){0, EAVES_NO_ID, 4, 0, 0.5, 2480, 1240, outline_m});
    use_material(&set.build, add_foliage_material(&set.build));
    plant(&set, add_beech(&set.build, 0), v3(0, 0, 0), 10);
    make_world(&set, 4, NULL);
    studio room = open_studio(&set);
    const eaves_view_def view = fixed_view(v3(0, 35, 20), v3(0, 0, 0), NULL);
    const int lake_end = (int)pixel_of(&view, v3(-11, 0, 0)).x;
    const int river_start = (int)pixel_of(&view, v3(6.5f, 0, 0)).x;
    for (int wind_m_s = 0; wind_m_s <= 8; wind_m_s += 8) {
        pass_time(&set, "still", (float)wind_m_s, 5);
        const picture before = draw(&room, &view);
        pass_time(&set, "still", (float)wind_m_s, 0.5);
        const picture after = draw(&room, &view);
        ASSERT_BETWEEN(changed_share(&before, &after, river_start, PICTURE_WIDTH), 0.2, 1);
        ASSERT_BETWEEN(changed_share(&before, &after, 0, lake_end), wind_m_s ? 0.1 : 0,
                       wind_m_s ? 1 : 0);
        ASSERT_BETWEEN(changed_share(&before, &after, PICTURE_WIDTH - river_start, river_start),
                       wind_m_s ? 0.05 : 0, wind_m_s ? 1 : 0);
    }
    close_studio(&room);
    end_stage(&set);
}

enum { WIDEST_SHIFT_PX = 14 };

/* Of the changes between frames, so that what stands still takes no part. */
static double mismatch(const radiance frames[3], int shift_px)
{
    double sum = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        for (int x = WIDEST_SHIFT_PX; x < PICTURE_WIDTH - WIDEST_SHIFT_PX; x++) {
            const double earlier = frames[1].rgb[y][x].y - frames[0].rgb[y][x].y;
            const double later =
                frames[2].rgb[y][x + shift_px].y - frames[1].rgb[y][x + shift_px].y;
            sum += (later - earlier) * (later - earlier);
        }
    }
    return sum;
}

static double pattern_speed_m_s(const stage *set, const studio *room, double interval_s)
{
    static radiance frames[3];
    eaves_view_def view = fixed_view(v3(0, 10.5f, 0), v3(0, 0, 0), NULL);
    memcpy(view.up, (float[]){0, 0, -1}, sizeof view.up);
    for (int i = 0; i < 3; i++) {
        pass_time(set, "clear", 0, interval_s);
        frames[i] = draw_radiance(room, &view);
    }
    int best_px = 0;
    for (int shift_px = 1 - WIDEST_SHIFT_PX; shift_px < WIDEST_SHIFT_PX; shift_px++)
        best_px = mismatch(frames, shift_px) < mismatch(frames, best_px) ? shift_px : best_px;
    const double left = mismatch(frames, best_px - 1);
    const double right = mismatch(frames, best_px + 1);
    const double shift_px =
        best_px + (left - right) / (2 * (left + right - 2 * mismatch(frames, best_px)));
    return shift_px * 2 * 10 * tanf(view.vertical_fov_rad / 2) / PICTURE_HEIGHT / interval_s;
}

TEST(the_pattern_moves_at_the_waters_speed_even_after_ten_hours)
{
    static const float speeds_m_s[] = {[EAVES_WATER_CALM] = 0.6f, [EAVES_WATER_RAPIDS] = 2.7f};
    for (uint32_t kind = 0; kind < COUNT_OF(speeds_m_s); kind++) {
        stage set = begin_stage();
        put_floor(&set, "concrete", 60);
        const eaves_river_point points[] = {
            river_point(v3(-30, 0.51f, 0), 16, speeds_m_s[kind], kind),
            river_point(v3(30, 0.49f, 0), 16, speeds_m_s[kind], kind)};
        add_waters(&set, (eaves_reach[]){lone_reach(points, 2)}, NULL);
        set.step_s = 3600;
        make_world(&set, 4, NULL);
        studio room = open_studio(&set);
        for (int visit = 0; visit < 2; visit++) {
            ASSERT_NEAR(pattern_speed_m_s(&set, &room, 0.125), speeds_m_s[kind], 0.1);
            pass_time(&set, "clear", 0, 36000.3);
        }
        close_studio(&room);
        end_stage(&set);
    }
}

TEST(dead_trees_are_the_same_with_the_wind_on_and_off)
{
    stage set = begin_stage();
    put_floor(&set, "soil", 80);
    use_kind(&set, "wood");
    plant(&set, add_snag(&set.build, 0), v3(-5, 0, 0), 14);
    /* Its name alone stills this one. */
    use_material(&set.build,
                 add_plain_material(&set.build, "Dead_leaves", "foliage", v3(0.2f, 0.1f, 0)));
    plant(&set, add_beech(&set.build, 0), v3(5, 0, 0), 12);
    make_world(&set, 4, NULL);
    studio room = open_studio(&set);
    const eaves_view_def view = fixed_view(v3(0, 6, 22), v3(0, 6, 0), NULL);
    pass_time(&set, "still", 0, 3);
    const picture calm = draw(&room, &view);
    pass_time(&set, "still", 15, 3);
    const picture windy = draw(&room, &view);
    ASSERT_BETWEEN(changed_share(&calm, &windy, 0, PICTURE_WIDTH), 0, 0);
    ASSERT_BETWEEN(color_at(&calm, &view, v3(5, 7, 0)).z, 0,
                   0.6 * color_at(&calm, &view, v3(0, 13, 0)).z);
    close_studio(&room);
    end_stage(&set);
}

/* A red pole of foliage, 10 m tall, in a model of the user's. */
static void put_pole(stage *set, float x_m)
{
    use_material(&set->build, add_plain_material(&set->build, "leaves", "foliage", v3(1, 0, 0)));
    for (int i = 0; i < 10; i++)
        add_sheet(&set->build, v3(x_m - 0.3f, (float)i, 0), v3(0.6f, 0, 0), v3(0, 1, 0));
    end_object(&set->build, "poplar");
}

/* How far the pole's middle shows from where it was made. */
static double offset_px(const radiance *drawn, const eaves_view_def *view, vec rest)
{
    const vec pixel = pixel_of(view, rest);
    double sum = 0;
    double total = 0;
    for (int x = (int)pixel.x - 25; x < (int)pixel.x + 25; x++) {
        const vec color = drawn->rgb[(int)pixel.y][x];
        sum += fmaxf(color.x - 2 * color.y, 0) * (x + 0.5 - pixel.x);
        total += fmaxf(color.x - 2 * color.y, 0);
    }
    return sum / total;
}

TEST(roots_stay_put_and_neighbours_lean_downwind_out_of_step_but_not_beyond_the_reach)
{
    stage set = begin_stage();
    put_floor(&set, "concrete", 40);
    put_pole(&set, -3);
    put_pole(&set, 3);
    make_world(&set, 2, NULL);
    studio room = open_studio(&set);
    eaves_view_def view = fixed_view(v3(0, 5, 14), v3(0, 5, 0), "color");
    view.sample_count = 4;
    double widest_gap_px = 0;
    for (int frame = 0; frame < 5; frame++) {
        pass_time(&set, "still", 12, 0.45);
        const radiance drawn = draw_radiance(&room, &view);
        double tops_px[2];
        for (int pole = 0; pole < 2; pole++) {
            const float x_m = pole ? 3 : -3;
            tops_px[pole] = offset_px(&drawn, &view, v3(x_m, 9.5f, 0));
            ASSERT_BETWEEN(offset_px(&drawn, &view, v3(x_m, 0.15f, 0)), -0.3, 0.3);
            ASSERT_BETWEEN(tops_px[pole], 1, 20);
            ASSERT_BETWEEN(offset_px(&drawn, &view, v3(x_m, 5, 0)), 0, 0.6 * tops_px[pole]);
        }
        widest_gap_px = fmax(widest_gap_px, fabs(tops_px[0] - tops_px[1]));
    }
    ASSERT_BETWEEN(widest_gap_px, 1.5, 20);
    view.sway_reach_m = 14;
    const picture before = draw(&room, &view);
    pass_time(&set, "still", 12, 0.45);
    const picture after = draw(&room, &view);
    ASSERT_BETWEEN(changed_share(&before, &after, 0, PICTURE_WIDTH), 0, 0);
    close_studio(&room);
    end_stage(&set);
}

TEST(the_truths_flow_follows_a_swaying_tree)
{
    static float flows_px[PICTURE_HEIGHT][PICTURE_WIDTH][2];
    static picture drawn;
    stage set = begin_stage();
    put_floor(&set, "concrete", 40);
    put_pole(&set, 0);
    make_world(&set, 2, NULL);
    studio room = open_studio(&set);
    eaves_view_def view = fixed_view(v3(0, 5, 14), v3(0, 5, 0), "color");
    view.sample_count = 16;
    pass_time(&set, "still", 12, 1);
    eaves_truth_def def = eaves_truth_def_default();
    def.picture = &drawn;
    def.flows_px = flows_px[0][0];
    def.interval_s = 1;
    ASSERT_OK(eaves_renderer_draw_truth(room.renderer, &view, &def, NULL, &last_error));
    const vec top = {0, 9, 0};
    const double before_px = offset_px((radiance[]){draw_radiance(&room, &view)}, &view, top);
    wait_for(&set, 1);
    const double moved_px =
        offset_px((radiance[]){draw_radiance(&room, &view)}, &view, top) - before_px;
    ASSERT_BETWEEN(fabs(moved_px), 1, 20);
    ASSERT_NEAR(flows_px[(int)pixel_of(&view, top).y][(int)(pixel_of(&view, top).x + before_px)][0],
                moved_px, 0.2);
    close_studio(&room);
    end_stage(&set);
}

TEST(a_trees_shadow_and_its_image_in_a_lake_sway_with_it)
{
    stage set = begin_stage();
    put_floor(&set, "concrete", 60);
    put_pole(&set, 0);
    const double outline_m[] = {-4, 1, 3, 1, 3, 20, -4, 20};
    add_waters(&set, NULL, &(eaves_lake){0, EAVES_NO_ID, 4, 0, 0.1, 133, 266, outline_m});
    make_world(&set, 2, NULL);
    studio room = open_studio(&set);
    pass_time(&set, "clear", 12, 1);
    /* Neither shows the pole itself. The afternoon's shadows fall to the east-north-east. */
    eaves_view_def views[] = {fixed_view(v3(10, 14, -3), v3(10, 0, -4), NULL),
                              fixed_view(v3(0, 3, 14), v3(0, 0, 10.5f), NULL)};
    for (uint32_t i = 0; i < COUNT_OF(views); i++) {
        views[i].hidden_effects = EAVES_EFFECT_FLOW;
        const picture swaying = draw(&room, &views[i]);
        views[i].hidden_effects |= EAVES_EFFECT_SWAY;
        const picture upright = draw(&room, &views[i]);
        ASSERT_BETWEEN(changed_share(&swaying, &upright, 0, PICTURE_WIDTH), 0.002, 0.2);
    }
    close_studio(&room);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(in_still_air_only_the_river_moves_and_a_wind_stirs_the_lake_and_the_crown),
        cmocka_unit_test(the_pattern_moves_at_the_waters_speed_even_after_ten_hours),
        cmocka_unit_test(dead_trees_are_the_same_with_the_wind_on_and_off),
        cmocka_unit_test(
            roots_stay_put_and_neighbours_lean_downwind_out_of_step_but_not_beyond_the_reach),
        cmocka_unit_test(the_truths_flow_follows_a_swaying_tree),
        cmocka_unit_test(a_trees_shadow_and_its_image_in_a_lake_sway_with_it));
}
