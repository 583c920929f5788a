/* Pictures of rain and its splashes, held against geometry. Most are of the diagnostic views, whose
 * marks do not depend on how bright rain is drawn. */
#include "support/marks.h"

static eaves_weather_def rain_in_west_wind(float mm_h, float wind_m_s)
{
    eaves_weather_def rain = calm_rain(mm_h);
    rain.wind_m_s = wind_m_s;
    rain.wind_from_rad = (float)(1.5 * M_PI);
    return rain;
}

static marks drops_from(const studio *room, vec eye)
{
    return marks_in(room, looking_north(eye, 30000), "motion");
}

TEST(every_camera_sees_a_drop_in_the_same_place_and_its_streak_is_the_way_that_it_goes)
{
    stage set = begin_open_air();
    const eaves_weather_def rain = rain_in_west_wind(20, 4);
    stand_in(&set, &rain, 3, NULL);
    studio room = open_studio(&set);
    const vec drop = find_lone_drop(&room);
    const vec offsets[] = {{-20, 5, 22}, {18, -14, -20}, {-25, 20, -9}, {3, 0, 40}};
    for (int i = 0; i < 4; i++) {
        const eaves_view_def view =
            view_from(plus(drop, offsets[i], 1), plus(drop, v3(4, -5, 3), 1));
        const patch seen = lone_mark(&room, view, INSTANT_S);
        ASSERT_BETWEEN(strength_of(plus(seen.centre, pixel_of(&view, drop), -1)), 0, 1);
    }

    eaves_view_def view = looking_north(plus(drop, v3(0.3f, -0.5f, 30), 1), 1);
    view.vertical_fov_rad = 0.2f;
    const float pixel_m = 30 / focal_px(&view);
    const patch before = lone_mark(&room, view, INSTANT_S);
    const float shutters_s[] = {0.0625f, 0.125f, 0.25f};
    patch streaks[3];
    for (int i = 0; i < 3; i++)
        streaks[i] = lone_mark(&room, view, shutters_s[i]);
    wait_for(&set, 0.25);
    const vec moved_px = plus(lone_mark(&room, view, INSTANT_S).centre, before.centre, -1);
    const vec speed_px_s = plus(v3(0, 0, 0), moved_px, 1 / 0.25f);
    ASSERT_NEAR(speed_px_s.x * pixel_m, 4, 0.03);
    /* Gunn and Kinzer's terminal speeds, for drops of 0.5 to 5 mm. */
    ASSERT_BETWEEN(speed_px_s.y * pixel_m, 2.0, 9.1);
    for (int i = 0; i < 3; i++) {
        /* A mark's ends add a pixel or so. Each streak leans its own way, by 6% of the wind. */
        const vec way_px = plus(v3(0, 0, 0), speed_px_s, shutters_s[i]);
        ASSERT_BETWEEN(streaks[i].size.y - way_px.y, 0, 2.5);
        ASSERT_BETWEEN(streaks[i].size.x, 0.93 * way_px.x, 1.07 * way_px.x + 3.5);
    }
    close_studio(&room);
    end_stage(&set);
}

/* Lets time pass, and returns how far east the air went, by the wind that a game would be told. */
static float wait_in_wind_m(const stage *set, float duration_s)
{
    enum { STEP_COUNT = 20 };
    float wind_m_s[3];
    eaves_query_def query = eaves_query_def_default();
    query.count = 1;
    query.points_m = (double[]){ALOFT.x, ALOFT.y, ALOFT.z};
    query.wind_m_s = wind_m_s;
    float travel_m = 0;
    for (int step = 0; step < STEP_COUNT; step++) {
        wait_for(set, 0.5 * duration_s / STEP_COUNT);
        ASSERT_OK(eaves_world_query(set->world, &query, &last_error));
        wait_for(set, 0.5 * duration_s / STEP_COUNT);
        travel_m += wind_m_s[0] * duration_s / STEP_COUNT;
    }
    return travel_m;
}

/* The camera follows one drop through the gusts. Its speed of fall is measured apart from its
 * streak, by how far it has sunk when the shutter closes. */
TEST(a_gust_tilts_a_streak_by_the_angle_of_the_wind_to_the_fall)
{
    const float shutter_s = 0.25f;
    const float between_s = 1.5f;
    stage set = begin_open_air();
    eaves_weather_def rain = rain_in_west_wind(20, 5);
    rain.gust_share = 0.9f;
    stand_in(&set, &rain, 3, NULL);
    studio room = open_studio(&set);
    vec drop = find_lone_drop(&room);
    double least_rad = INFINITY;
    double most_rad = 0;
    for (int shot = 0; shot < 6; shot++) {
        eaves_view_def view = looking_north(plus(drop, v3(0.5f, -1, 40), 1), 1);
        view.vertical_fov_rad = 0.12f;
        const patch start = lone_mark(&room, view, INSTANT_S);
        const patch streak = lone_mark(&room, view, shutter_s);
        const float wind_m_s = wait_in_wind_m(&set, shutter_s) / shutter_s;
        const patch end = lone_mark(&room, view, INSTANT_S);
        const float fall_m_s = (end.centre.y - start.centre.y) * 40 / focal_px(&view) / shutter_s;
        /* Gunn and Kinzer's terminal speeds, for drops of 0.5 to 5 mm. */
        ASSERT_BETWEEN(fall_m_s, 2.0, 9.1);
        const vec lean_px = plus(streak.centre, start.centre, -1);
        const double tilt_rad = atan2f(lean_px.x, lean_px.y);
        /* Each streak leans its own way by up to 2 degrees, and half a pixel is one more. */
        ASSERT_BETWEEN(tilt_rad - atan2f(wind_m_s, fall_m_s), -0.05, 0.05);
        least_rad = fmin(least_rad, tilt_rad);
        most_rad = fmax(most_rad, tilt_rad);
        drop.x += wind_m_s * shutter_s + wait_in_wind_m(&set, between_s);
        drop.y -= fall_m_s * (shutter_s + between_s);
    }
    /* So no steady wind could have passed. */
    ASSERT_BETWEEN(most_rad - least_rad, 0.2, M_PI / 2);
    close_studio(&room);
    end_stage(&set);
}

/* Two worlds share a wind of 0.5 m/s until one's rises to 2. From then on a camera in the one sees
 * what a camera in the other does if it gains 1.5 m a second on it, through cell after cell. */
TEST(a_change_of_wind_moves_no_drop_at_once_and_carries_all_of_them_afterwards)
{
    stage steady = begin_open_air();
    stage changed = begin_open_air();
    const eaves_weather_def breeze = rain_in_west_wind(20, 0.5f);
    const eaves_weather_def fresher = rain_in_west_wind(20, 2);
    stand_in(&steady, &breeze, 100, NULL);
    stand_in(&changed, &breeze, 100, NULL);
    stand_in(&changed, &fresher, 0, NULL);
    studio steady_room = open_studio(&steady);
    studio changed_room = open_studio(&changed);
    const float times_s[] = {0, 2, 120};
    for (int i = 0; i < 3; i++) {
        wait_for(&steady, i ? times_s[i] - times_s[i - 1] : 0);
        wait_for(&changed, i ? times_s[i] - times_s[i - 1] : 0);
        const marks expected = drops_from(&steady_room, ALOFT);
        const marks carried = drops_from(&changed_room, plus(ALOFT, v3(1.5f, 0, 0), times_s[i]));
        ASSERT_BETWEEN(correlation(&carried, &expected), 0.9, 1 + 1e-9);
        if (i > 0) {
            const marks left_behind = drops_from(&changed_room, ALOFT);
            ASSERT_BETWEEN(correlation(&left_behind, &expected), -0.1, 0.1);
        }
    }
    close_studio(&steady_room);
    close_studio(&changed_room);
    end_stage(&steady);
    end_stage(&changed);
}

/* In calm air cells of every size meet at x = 0, so a camera there looks along their seam. Some
 * 4,500 drops are in view, so chance moves a frame's count by 1.5%, and that of a strip by 2.5%
 * when it is summed over 8 frames, which share many drops. The bounds are 5 or 6 times that. */
TEST(rain_is_as_dense_where_its_cells_meet_as_within_them)
{
    enum { STRIP_COUNT = 13, STRIP_PX = 15, FRAME_COUNT = 8 };
    stage set = begin_open_air();
    const eaves_weather_def rain = calm_rain(20);
    stand_in(&set, &rain, 3, NULL);
    studio room = open_studio(&set);
    double strips[STRIP_COUNT] = {0};
    double mean = 0;
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        const marks found = drops_from(&room, plus(ALOFT, v3(0, 17.3f, 10.1f), (float)frame));
        mean += whole_patch(&found).count / (double)(FRAME_COUNT * PICTURE_WIDTH);
        for (int strip = 0; strip < STRIP_COUNT; strip++) {
            const int left = (PICTURE_WIDTH - STRIP_COUNT * STRIP_PX) / 2 + strip * STRIP_PX;
            strips[strip] += patch_in(&found, left, 0, left + STRIP_PX, PICTURE_HEIGHT).count;
        }
    }
    ASSERT_BETWEEN(mean * PICTURE_WIDTH, 2000, PIXEL_COUNT / 2.0);
    for (int strip = 0; strip < STRIP_COUNT; strip++)
        ASSERT_NEAR(strips[strip] / (FRAME_COUNT * STRIP_PX), mean, 0.12);
    const float eyes_m[] = {-40, -2.3f, -0.01f, 0.01f, 2.25f, 6, 37.5f, 10000};
    for (int i = 0; i < 8; i++) {
        const marks found = drops_from(&room, plus(ALOFT, v3(1, 0, 0), eyes_m[i]));
        ASSERT_NEAR(whole_patch(&found).count, mean * PICTURE_WIDTH, 0.09);
    }
    close_studio(&room);
    end_stage(&set);
}

/* The camera is on the rim of a shower so wide that the rim looks straight, and as far below the
 * cloud as 36 mm/h falls in 10 s. Rain then fills the upper left quarter of the picture. */
TEST(a_shower_is_drawn_within_its_edge_and_only_as_far_down_as_it_has_fallen)
{
    stage set = begin_open_air();
    eaves_shower_def shower = eaves_shower_def_default();
    const double cloud_m[] = {-10000, ALOFT.y + 10 * 4.5 * pow(36, 1.0 / 9), 0};
    memcpy(shower.cloud_m, cloud_m, sizeof cloud_m);
    shower.flux_kg_m2_s = 0.01f;
    shower.radius_m = 10000;
    shower.edge_m = 0.01f;
    shower.duration_s = 30;
    ASSERT_OK(eaves_world_add_shower(set.world, &shower, &last_error));
    studio room = open_studio(&set);
    const int x = PICTURE_WIDTH / 2;
    const int y = PICTURE_HEIGHT / 2;
    /* Its front passes, then its middle, and then its tail. */
    const double waits_s[] = {10, 15, 15};
    for (int i = 0; i < 3; i++) {
        wait_for(&set, waits_s[i]);
        const marks found = drops_from(&room, ALOFT);
        const int above = patch_in(&found, x - 40, y - 12, x - 2, y - 2).count;
        const int below = patch_in(&found, x - 40, y + 2, x - 2, y + 12).count;
        ASSERT_BETWEEN(above, i < 2 ? 15 : 0, i < 2 ? INFINITY : 0);
        ASSERT_BETWEEN(below, i > 0 ? 15 : 0, i > 0 ? INFINITY : 0);
        ASSERT_BETWEEN(patch_in(&found, x - 8, 0, x - 2, PICTURE_HEIGHT).count, 15, INFINITY);
        assert_int_equal(patch_in(&found, x + 3, 0, PICTURE_WIDTH, PICTURE_HEIGHT).count, 0);
        if (i != 1)
            assert_int_equal(
                patch_in(&found, 0, i ? 0 : y + 2, x, i ? y - 2 : PICTURE_HEIGHT).count, 0);
    }
    close_studio(&room);
    end_stage(&set);
}

static void add_momentum(void *user, const eaves_impact *impact)
{
    double *kg_m_s = user;
    for (int axis = 0; axis < 3; axis++)
        kg_m_s[axis] += impact->mass_kg * impact->velocity_m_s[axis];
}

static uint8_t *draw_sized(const studio *room, eaves_view_def view, uint32_t width, uint32_t height,
                           uint32_t particle_count)
{
    uint8_t *rgba = test_malloc(4 * width * height);
    view.width = width;
    view.height = height;
    view.sample_count = 1;
    view.particle_count = particle_count;
    ASSERT_OK(eaves_renderer_draw(room->renderer, &view, NULL, rgba, &last_error));
    return rgba;
}

TEST(no_camera_count_of_particles_or_size_of_picture_changes_the_water)
{
    stage sets[2];
    const eaves_weather_def storm = preset_weather("storm");
    for (int i = 0; i < 2; i++) {
        sets[i] = begin_shelter("asphalt");
        make_world(&sets[i], 0.5f, NULL);
        stand_in(&sets[i], &storm, 20, NULL);
    }
    studio room = open_studio(&sets[0]);
    const uint32_t shots[][3] = {{160, 120, 0}, {33, 57, 10000}, {160, 90, 1000000}};
    for (int shot = 0; shot < 3; shot++) {
        const eaves_view_def view = view_from(v3(3 - 2 * (float)shot, 1.5f, 4), v3(0, 1, 0));
        test_free(draw_sized(&room, view, shots[shot][0], shots[shot][1], shots[shot][2]));
        eaves_ledger ledgers[2];
        double momenta[2][3] = {{0}};
        for (int i = 0; i < 2; i++) {
            wait_for(&sets[i], 1);
            ledgers[i] = ledger_of(&sets[i]);
            ASSERT_OK(
                eaves_world_list_impacts(sets[i].world, add_momentum, momenta[i], &last_error));
        }
        ASSERT_BETWEEN(momenta[0][1], -INFINITY, -0.1);
        assert_memory_equal(momenta[0], momenta[1], sizeof momenta[0]);
        assert_memory_equal(&ledgers[0], &ledgers[1], sizeof ledgers[0]);
        assert_int_equal(eaves_world_state_hash(sets[0].world),
                         eaves_world_state_hash(sets[1].world));
    }
    close_studio(&room);
    end_stage(&sets[0]);
    end_stage(&sets[1]);
}

/* Plain to see: one pixel in 20 stands out by 8 levels of 255, a few times what can be noticed. */
TEST(fifty_thousand_particles_are_plain_to_see_by_day_in_a_small_picture)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 30);
    put_box(&set, "brick", v3(-15, 0, -8), v3(15, 8, -7));
    make_world(&set, 1, NULL);
    const eaves_weather_def rain = preset_weather("rain");
    stand_in(&set, &rain, 60, NULL);
    studio room = open_studio(&set);
    const eaves_view_def view = view_from(v3(0, 1.7f, 5), v3(0, 1.7f, 0));
    uint8_t *with = draw_sized(&room, view, 320, 180, 50000);
    uint8_t *without = draw_sized(&room, view, 320, 180, 0);
    int count = 0;
    for (int i = 0; i < 320 * 180; i++)
        count += abs(with[4 * i + 1] - without[4 * i + 1]) >= 8;
    ASSERT_BETWEEN(count / (320.0 * 180), 0.05, 0.9);
    test_free(with);
    test_free(without);
    close_studio(&room);
    end_stage(&set);
}

/* A splash lasts 0.13 s, by a rate that pictures have only to within a quarter or so. */
static const double SURELY_SHOWN_S = 0.09, SURELY_GONE_S = 0.19;

typedef struct recent {
    double now_s;
    int count;
    vec points[512];
    double ages_s[512];
} recent;

static void keep_if_recent(void *user, const eaves_impact *impact)
{
    recent *list = user;
    const double age_s = list->now_s - impact->time_s;
    /* Higher up is a cover, which no camera sees. */
    if (age_s < -1e-4 || age_s > SURELY_GONE_S || impact->position_m[1] > 2)
        return;
    REQUIRE(list->count < 512, "too many impacts");
    list->ages_s[list->count] = age_s;
    list->points[list->count++] = v3((float)impact->position_m[0], (float)impact->position_m[1],
                                     (float)impact->position_m[2]);
}

static recent recent_impacts(const stage *set)
{
    recent list = {.now_s = world_info_of(set).time_s};
    ASSERT_OK(eaves_world_list_impacts(set->world, keep_if_recent, &list, &last_error));
    return list;
}

static bool is_sure(const recent *list, int index)
{
    return list->ages_s[index] > 1e-3 && list->ages_s[index] < SURELY_SHOWN_S;
}

/* Wipes the pixels whose centres are within a radius of a point. */
static void wipe(marks *found, vec pixel, float radius_px)
{
    for (int i = 0; i < 81; i++) {
        const int x = (int)pixel.x + i % 9 - 4;
        const int y = (int)pixel.y + i / 9 - 4;
        if (x < 0 || x >= PICTURE_WIDTH || y < 0 || y >= PICTURE_HEIGHT ||
            hypotf((float)x + 0.5f - pixel.x, (float)y + 0.5f - pixel.y) > radius_px)
            continue;
        found->at[y][x] = v3(0, 0, 0);
    }
}

static bool is_marked(const marks *found, vec pixel)
{
    ASSERT_BETWEEN(pixel.x, 1, PICTURE_WIDTH - 2);
    ASSERT_BETWEEN(pixel.y, 1, PICTURE_HEIGHT - 2);
    const int x = (int)pixel.x;
    const int y = (int)pixel.y;
    return patch_in(found, x - 1, y - 1, x + 2, y + 2).count > 0;
}

TEST(every_camera_sees_the_impacts_that_the_water_lists_and_no_others)
{
    stage set = begin_stage();
    set.step_s = 1;
    put_floor(&set, "concrete", 1.2f);
    make_world(&set, 0.1f, NULL);
    const eaves_weather_def rain = calm_rain(40);
    stand_in(&set, &rain, 5, NULL);
    const recent list = recent_impacts(&set);
    const uint64_t hash = eaves_world_state_hash(set.world);
    studio room = open_studio(&set);
    const vec eyes[] = {{0, 2, 1.5f}, {-1.7f, 1.6f, -0.9f}, {1.2f, 2.3f, -0.3f}};
    for (int shot = 0; shot < 3; shot++) {
        const eaves_view_def view = view_from(eyes[shot], v3(0.1f * (float)shot, 0, 0));
        marks found = marks_in(&room, view, "impacts");
        int sure_count = 0;
        for (int i = 0; i < list.count; i++) {
            assert_true(!is_sure(&list, i) || is_marked(&found, pixel_of(&view, list.points[i])));
            sure_count += is_sure(&list, i);
        }
        /* 40 mm/h on 1.44 m2 is 267 impacts a second. */
        ASSERT_NEAR(sure_count, 267 * SURELY_SHOWN_S, 0.5);
        for (int i = 0; i < list.count; i++)
            wipe(&found, pixel_of(&view, list.points[i]), 3);
        assert_int_equal(whole_patch(&found).count, 0);
    }
    assert_int_equal(eaves_world_state_hash(set.world), hash);
    close_studio(&room);
    end_stage(&set);
}

/* A sheet 1.4 m across, level and about the origin in its mesh, and where its axes are put. */
typedef struct receiver {
    vec across, normal, along;
    float width_m, cell_m, rain_mm_h;
    bool is_moved;
} receiver;

static const float HALF_SIDE_M = 0.7f;

static receiver tilted(float tilt_rad, float yaw_rad, float handedness)
{
    const vec across = {cosf(yaw_rad), 0, -sinf(yaw_rad)};
    const vec normal = {sinf(tilt_rad) * sinf(yaw_rad), cosf(tilt_rad),
                        sinf(tilt_rad) * cosf(yaw_rad)};
    return (receiver){plus(v3(0, 0, 0), across, handedness),
                      normal,
                      cross(across, normal),
                      2 * HALF_SIDE_M,
                      0.2f,
                      40,
                      false};
}

/* A cover, above the camera, is over all of it that is west of x = -0.1. */
static stage begin_receiver(receiver place)
{
    const double transform[16] = {place.across.x,
                                  place.across.y,
                                  place.across.z,
                                  0,
                                  place.normal.x,
                                  place.normal.y,
                                  place.normal.z,
                                  0,
                                  place.along.x,
                                  place.along.y,
                                  place.along.z,
                                  0,
                                  0,
                                  0,
                                  0,
                                  1};
    stage set = begin_stage();
    set.step_s = 1;
    put_sheet(&set, "steel", v3(-HALF_SIDE_M, 0, place.width_m / 2), v3(2 * HALF_SIDE_M, 0, 0),
              v3(0, 0, -place.width_m));
    if (place.is_moved)
        ASSERT_OK(
            eaves_scene_assign_role(set.scene, "steel", EAVES_ROLE_MOVABLE, NULL, &last_error));
    else
        ASSERT_OK(eaves_scene_transform(set.scene, transform, &last_error));
    put_sheet(&set, "glass", v3(-2.1f, 3, 1.5f), v3(2, 0, 0), v3(0, 0, -3));
    make_world(&set, place.cell_m, NULL);
    if (place.is_moved)
        ASSERT_OK(eaves_world_move_instance(set.world, eaves_scene_instance(set.scene, 0),
                                            transform, &last_error));
    return set;
}

static marks only_color(marks found, vec color)
{
    for (int i = 0; i < PIXEL_COUNT; i++) {
        vec *mark = &found.at[i / PICTURE_WIDTH][i % PICTURE_WIDTH];
        /* Above the 0.15 of green that a blue mark has. */
        if (dot(*mark, color) < 0.25f)
            *mark = v3(0, 0, 0);
    }
    return found;
}

typedef struct verdicts {
    int shown_count, overhang_count;
} verdicts;

/* A mark stands 6 cm along the normal. Support is judged by the pixel, which is 1.5 cm wide. */
static verdicts judge_splashes(const stage *set, const studio *room, receiver place)
{
    const eaves_view_def view = view_from(v3(0.3f, 2.1f, 1.9f), v3(0, 0, 0));
    const recent list = recent_impacts(set);
    const marks all = marks_in(room, view, "splashes");
    const marks green = only_color(all, v3(0, 1, 0));
    const marks red = only_color(all, v3(1, 0, 0));
    const bool is_steep = place.normal.y < 0.2f;
    marks unexplained = green;
    verdicts sum = {0};
    for (int i = 0; i < list.count; i++) {
        const vec point = list.points[i];
        ASSERT_BETWEEN(dot(point, place.normal), -2e-3, 2e-3);
        /* A cell that the cover's edge crosses spreads its share over all of itself. */
        ASSERT_BETWEEN(point.x, -0.1 - place.cell_m * M_SQRT2, 1);
        const float inside_m = fminf(HALF_SIDE_M - fabsf(dot(point, place.across)),
                                     place.width_m / 2 - fabsf(dot(point, place.along)));
        if (is_sure(&list, i) && inside_m > 0.025f) {
            const vec middle = pixel_of(&view, plus(point, place.normal, 0.03f));
            assert_true(is_marked(is_steep ? &red : &green, middle));
            sum.shown_count++;
        }
        sum.overhang_count += is_sure(&list, i) && inside_m < -0.025f;
        for (int cm = 0; cm <= 6 && inside_m >= -0.025f && !is_steep; cm++)
            wipe(&unexplained, pixel_of(&view, plus(point, place.normal, 0.01f * (float)cm)), 2);
    }
    assert_int_equal(whole_patch(&unexplained).count, 0);
    return sum;
}

static verdicts judge_receiver(receiver place)
{
    stage set = begin_receiver(place);
    const eaves_weather_def rain = calm_rain(place.rain_mm_h);
    stand_in(&set, &rain, 2, NULL);
    studio room = open_studio(&set);
    verdicts sum = {0};
    for (int frame = 0; frame < 4; frame++) {
        wait_for(&set, 1);
        const verdicts own = judge_splashes(&set, &room, place);
        sum.shown_count += own.shown_count;
        sum.overhang_count += own.overhang_count;
    }
    close_studio(&room);
    end_stage(&set);
    return sum;
}

/* About 1 m2 is open to 185 impacts a second, of which 66 are sure to be in four frames. */
TEST(turned_mirrored_and_moved_receivers_splash_only_on_their_open_faces)
{
    receiver moved = tilted(0.4f, 0.6f, 1);
    moved.is_moved = true;
    ASSERT_BETWEEN(judge_receiver(tilted(0.4f, 0.6f, 1)).shown_count, 40, 90);
    ASSERT_BETWEEN(judge_receiver(tilted(0.4f, -0.5f, -1)).shown_count, 40, 90);
    ASSERT_BETWEEN(judge_receiver(moved).shown_count, 40, 90);
}

/* Its shadow is a fifth of theirs. */
TEST(a_steep_face_takes_impacts_and_shows_no_splash)
{
    ASSERT_BETWEEN(judge_receiver(tilted(1.4f, 0.2f, 1)).shown_count, 4, 24);
}

/* Impacts are spread over a square of their cell's area, which a long, thin cell does not fill. */
TEST(impacts_beside_a_narrow_rail_show_no_splash)
{
    receiver rail = tilted(0.4f, 0.6f, -1);
    rail.width_m = 0.1f;
    rail.cell_m = 0.7f;
    rail.rain_mm_h = 200;
    const verdicts sum = judge_receiver(rail);
    ASSERT_BETWEEN(sum.shown_count, 1, INFINITY);
    ASSERT_BETWEEN(sum.overhang_count, 4, INFINITY);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(
            every_camera_sees_a_drop_in_the_same_place_and_its_streak_is_the_way_that_it_goes),
        cmocka_unit_test(a_gust_tilts_a_streak_by_the_angle_of_the_wind_to_the_fall),
        cmocka_unit_test(a_change_of_wind_moves_no_drop_at_once_and_carries_all_of_them_afterwards),
        cmocka_unit_test(rain_is_as_dense_where_its_cells_meet_as_within_them),
        cmocka_unit_test(a_shower_is_drawn_within_its_edge_and_only_as_far_down_as_it_has_fallen),
        cmocka_unit_test(no_camera_count_of_particles_or_size_of_picture_changes_the_water),
        cmocka_unit_test(fifty_thousand_particles_are_plain_to_see_by_day_in_a_small_picture),
        cmocka_unit_test(every_camera_sees_the_impacts_that_the_water_lists_and_no_others),
        cmocka_unit_test(turned_mirrored_and_moved_receivers_splash_only_on_their_open_faces),
        cmocka_unit_test(a_steep_face_takes_impacts_and_shows_no_splash),
        cmocka_unit_test(impacts_beside_a_narrow_rail_show_no_splash));
}
