/* The labels of frames, as an outside program reads them. */
#include "support/files.h"
#include "support/program.h"

#include <stdio.h>

enum { WIDTH = 160, HEIGHT = 120, PIXELS = WIDTH * HEIGHT };

/* A cart drives east at 2 m/s with a stereo pair that looks north, at a crate on a dished yard. */
static void write_scenes(void)
{
    write_text("yard.obj", "o yard\nv -6 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6\nv 0 -0.3 0\nf 1 2 5\nf "
                           "2 3 5\nf 3 4 5\nf 4 1 5\n");
    write_text("cube.obj",
               "v -0.5 0 -0.5\nv 0.5 0 -0.5\nv 0.5 0 0.5\nv -0.5 0 0.5\nv -0.5 1 -0.5\nv 0.5 1 "
               "-0.5\nv 0.5 1 0.5\nv -0.5 1 0.5\n"
               "f 1 2 3 4\nf 8 7 6 5\nf 4 3 7 8\nf 2 1 5 6\nf 3 2 6 7\nf 1 4 8 5\n");
    write_text("yard.json",
               "{\"size\": \"160x120\", \"cells\": 20000, \"samples\": 2, \"particles\": 4000, "
               "\"fps\": 10, \"materials\": [\"*=glass\"],"
               "\"models\": [{\"name\": \"crate\", \"file\": \"cube.obj\", \"position_m\": [1, 0, "
               "-4], \"scale\": 2},"
               "  {\"name\": \"cart\", \"file\": \"cube.obj\", \"path\": [{\"time_s\": 0, "
               "\"position_m\": [0, 0, 5]}, {\"time_s\": 1, \"position_m\": [2, 0, 5]}]},"
               "  {\"name\": \"drone\", \"file\": \"cube.obj\", \"path\": [{\"time_s\": 0, "
               "\"position_m\": [-2, 1, -3], \"heading_deg\": 180},"
               "    {\"time_s\": 1, \"position_m\": [-2, 2, -3], \"heading_deg\": 180}]}],"
               "\"classes\": [{\"name\": \"ground\", \"match\": \"yard\"}, {\"name\": \"box\", "
               "\"match\": \"crate\"}, {\"name\": \"box\", \"match\": \"drone\"}],"
               "\"cameras\": [{\"name\": \"left\", \"on\": \"cart\", \"eye_m\": [1, 2, 0], "
               "\"target_m\": [11, 2, 0], \"focal_px\": 100, \"centre_px\": [80, 30]},"
               "  {\"name\": \"right\", \"on\": \"cart\", \"eye_m\": [1, 2, 0.5], \"target_m\": "
               "[11, 1, 0.5], \"focal_px\": 100, \"centre_px\": [70, 45]}]}");
}

/* The caller frees it. */
static void *decode(const char *folder, const char *layer, const char *suffix, const char *format)
{
    char path[128];
    snprintf(path, sizeof path, "%s/%s/000003.%s", folder, layer, suffix);
    run_well(RUN("ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", format, "-"));
    return read_bytes("stdout.txt", NULL);
}

static json_t *annotations_in(const char *folder)
{
    char path[128];
    snprintf(path, sizeof path, "%s/annotations/000003.json", folder);
    return json_load_file(path, 0, NULL);
}

static double element(const json_t *described, const char *name, int row, int column)
{
    char path[64];
    snprintf(path, sizeof path, "camera/%s/%d/%d", name, row, column);
    return number_at(described, path);
}

static vec mapped(const json_t *described, const char *name, vec point)
{
    float result[3];
    for (int row = 0; row < 3; row++)
        result[row] =
            (float)(element(described, name, row, 0) * point.x +
                    element(described, name, row, 1) * point.y +
                    element(described, name, row, 2) * point.z +
                    (strcmp(name, "intrinsics") != 0 ? element(described, name, row, 3) : 0));
    return v3(result[0], result[1], result[2]);
}

/* z is the depth. */
static vec project(const json_t *described, vec point)
{
    const vec scaled = mapped(described, "intrinsics", mapped(described, "world_to_camera", point));
    return v3(scaled.x / scaled.z, scaled.y / scaled.z, scaled.z);
}

static size_t index_of(const json_t *described, vec point)
{
    const vec pixel = project(described, point);
    ASSERT_BETWEEN(pixel.x, 0, WIDTH - 0.01);
    ASSERT_BETWEEN(pixel.y, 0, HEIGHT - 0.01);
    return (size_t)pixel.y * WIDTH + (size_t)pixel.x;
}

static json_t *report;

/* Probes lie along the dish's floor, from its middle outward. */
static int shoot_in_rain(void **unused)
{
    (void)unused;
    write_scenes();
    remove_files("*.png");
    report = report_of(EAVES("render", "yard.obj", "--config", "yard.json", "--rain", "30",
                             "--wind", "0", "--duration", "1h", "--frames", "3", "--truth", "rain",
                             "-o", "rain.png", "--probe", "0.3,0,-0.5", "--probe", "0.3,0,-2",
                             "--probe", "-1,0,-4.5", "--json"));
    return 0;
}

TEST(depth_and_matrices_put_a_known_point_within_a_pixel_in_both_of_a_stereo_pair)
{
    static const char *const folders[] = {"rain/left", "rain/right"};
    const vec known = {0.6f, 1.3f, -3};
    for (int side = 0; side < 2; side++) {
        json_t *described = annotations_in(folders[side]);
        float *depths_m = decode(folders[side], "depth", "exr", "grayf32le");
        const vec eye = mapped(described, "camera_to_world", v3(0, 0, 0));
        ASSERT_BETWEEN(dot(plus(eye, v3(0.6f + 0.5f * (float)side, 2, 4), -1), v3(1, 3, 9)), -1e-4,
                       1e-4);
        const size_t index = index_of(described, known);
        const size_t row = index / WIDTH;
        const vec ray = {
            (float)(((double)(index % WIDTH) + 0.5 - element(described, "intrinsics", 0, 2)) / 100),
            (float)(((double)row + 0.5 - element(described, "intrinsics", 1, 2)) / 100), 1};
        const vec found = mapped(described, "camera_to_world", times(ray, depths_m[index]));
        ASSERT_NEAR(found.z, -3, 1e-4);
        ASSERT_BETWEEN(hypotf(found.x - known.x, found.y - known.y), 0, 0.07);
        /* The crate's corner is where its depth begins. */
        const size_t corner = index_of(described, v3(2, 2, -3));
        ASSERT_BETWEEN(depths_m[corner + WIDTH - 1], 6.5, 7.5);
        ASSERT_BETWEEN(depths_m[corner + WIDTH + 1] + depths_m[corner - WIDTH - 1], 0, 0);
        free(depths_m);
        json_decref(described);
    }
}

TEST(flow_and_normals_follow_from_the_motion_and_the_shapes)
{
    json_t *described = annotations_in("rain/left");
    /* The planes come as green, blue and red. */
    float(*flows_px)[PIXELS] = decode("rain/left", "flow", "exr", "gbrpf32le");
    float(*normals)[PIXELS] = decode("rain/left", "normals", "exr", "gbrpf32le");
    const size_t crate = index_of(described, v3(1, 1, -3));
    const size_t drone = index_of(described, v3(-2, 1.8f, -2.5f));
    ASSERT_NEAR(flows_px[2][crate], -100 * 0.2 / 7, 1e-3);
    ASSERT_BETWEEN(flows_px[0][crate], -1e-3, 1e-3);
    ASSERT_NEAR(flows_px[2][drone], -100 * 0.2 / 6.5, 1e-3);
    ASSERT_NEAR(flows_px[0][drone], -100 * 0.1 / 6.5, 1e-3);
    ASSERT_BETWEEN(flows_px[2][0], -1e-3, 1e-3);
    ASSERT_NEAR(normals[1][crate], 1, 1e-3);
    ASSERT_NEAR(normals[0][index_of(described, v3(0.3f, -0.2f, -2))], 1, 0.01);
    free(normals);
    free(flows_px);
    json_decref(described);
}

TEST(puddles_water_and_wetness_agree_with_probes)
{
    const vec places[] = {{0.3f, -0.275f, -0.5f}, {0.3f, -0.2f, -2}, {-1, -0.075f, -4.5f}};
    json_t *described = annotations_in("rain/left");
    uint8_t *puddles = decode("rain/left", "puddles", "png", "gray");
    uint8_t *reflections = decode("rain/left", "reflections", "png", "gray");
    float *depths_m = decode("rain/left", "water_depth", "exr", "grayf32le");
    float *wetness = decode("rain/left", "wetness", "exr", "grayf32le");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const json_t *probe = json_array_get(json_object_get(report, "probes"), i);
        const size_t index = index_of(described, places[i]);
        assert_int_equal(number_at(probe, "water_depth_m") > 0.005, i < 2);
        assert_int_equal(puddles[index], i < 2 ? 255 : 0);
        ASSERT_BETWEEN(depths_m[index] - number_at(probe, "water_depth_m"), -0.012, 0.012);
        ASSERT_BETWEEN(wetness[index] - number_at(probe, "wetness"), -0.1, 0.1);
    }
    assert_int_equal(reflections[index_of(described, places[1])], 255);
    assert_int_equal(reflections[0], 0);
    ASSERT_NEAR(number_at(described, "forcing/rain_mm_h"), 30, 1e-5);
    ASSERT_NEAR(number_at(described, "ledger/fallen_kg"), 144 * 30, 0.02);
    free(wetness);
    free(depths_m);
    free(reflections);
    free(puddles);
    json_decref(described);
}

/* COCO's run lengths: by columns, starting outside. */
static void unpack_runs(const char *letters, bool mask[PIXELS])
{
    long runs[4 * WIDTH];
    for (size_t count = 0, turn = 0; *letters; count++) {
        int shift = 0;
        REQUIRE(count < COUNT_OF(runs), "too many runs");
        runs[count] = 0;
        do
            runs[count] += (long)((*letters - '0') & 31) << 5 * shift++;
        while ((*letters++ - '0') & 32);
        runs[count] +=
            (count > 2 ? runs[count - 2] : 0) - ((letters[-1] - '0') & 16 ? 1L << 5 * shift : 0);
        for (long i = 0; i < runs[count] && turn < PIXELS; i++, turn++)
            mask[turn % HEIGHT * WIDTH + turn / HEIGHT] = count % 2;
    }
}

TEST(objects_have_their_ids_classes_masks_and_boxes)
{
    json_t *described = annotations_in("rain/left");
    uint8_t(*objects)[3] = decode("rain/left", "objects", "png", "rgb24");
    uint8_t *classes = decode("rain/left", "classes", "png", "gray");
    const json_t *crate = json_array_get(json_object_get(described, "annotations"), 1);
    assert_string_equal(json_string_value(json_object_get(crate, "name")), "crate");
    assert_int_equal(json_array_size(json_object_get(described, "categories")), 2);
    ASSERT_NEAR(number_at(described, "annotations/2/category_id"), 2, 0);
    /* Its face is 2 m square and 7 m off, from 0.6 m left of the camera's axis and level
     * with it. */
    const double expected[] = {80 - 60 / 7.0, 30, 200 / 7.0, 200 / 7.0};
    for (size_t i = 0; i < 4; i++)
        ASSERT_BETWEEN(json_number_value(json_array_get(json_object_get(crate, "bbox"), i)) -
                           expected[i],
                       -1, 1);
    ASSERT_NEAR(number_at(crate, "box3d/centre_m/2"), -4, 1e-6);
    ASSERT_NEAR(number_at(crate, "box3d/size_m/1"), 2, 1e-6);
    ASSERT_NEAR(number_at(described, "annotations/2/box3d/centre_m/1"), 1.8, 1e-6);
    static bool mask[PIXELS];
    double area = 0;
    unpack_runs(
        json_string_value(json_object_get(json_object_get(crate, "segmentation"), "counts")), mask);
    for (size_t i = 0; i < PIXELS; i++) {
        assert_int_equal(mask[i],
                         objects[i][0] + 256 * objects[i][1] == number_at(crate, "track_id"));
        assert_int_equal(classes[i], objects[i][0] == 0 ? 0 : objects[i][0] == 1 ? 1 : 2);
        area += mask[i];
    }
    ASSERT_NEAR(number_at(crate, "area"), area, 0);
    free(classes);
    free(objects);
    json_decref(described);
}

static double share_of(const char *folder, const char *layer)
{
    char path[128];
    snprintf(path, sizeof path, "%s/%s/000003.png", folder, layer);
    return mean_of_image(path, 0);
}

TEST(streaks_and_lens_drops_are_told_apart)
{
    for (int shows_rain = 0; shows_rain < 2; shows_rain++) {
        run_well(EAVES("render", "yard.obj", "--config", "yard.json", "--camera", "3,0.5,5,3,0,3",
                       "--rain", "30", "--duration", "1min", "--hide",
                       shows_rain ? "splashes" : "precipitation", "--lens-drops", "1", "--save",
                       "near.state", "--frames", "3", "--truth", "near", "-o", "near.png"));
        ASSERT_BETWEEN(share_of("near", "spray"), shows_rain ? 0 : 1e-3, shows_rain ? 0 : 0.3);
        ASSERT_BETWEEN(share_of("near", "airborne"), shows_rain ? 1e-3 : 0, shows_rain ? 0.7 : 0);
        ASSERT_BETWEEN(share_of("near", "lens"), shows_rain ? 0.005 : 0, shows_rain ? 0.3 : 0);
    }
    ASSERT_BETWEEN(share_of("rain/left", "lens"), 0, 0);
    /* A restored state splashes even before its first step. */
    run_well(EAVES("render", "yard.obj", "--config", "yard.json", "--camera", "3,0.5,5,3,0,3",
                   "--restore", "near.state", "--fps", "1000", "--frames", "3", "--truth", "near",
                   "-o", "near.png"));
    ASSERT_BETWEEN(share_of("near", "spray"), 1e-3, 0.3);
}

#define SNOWY                                                                                      \
    "render", "yard.obj", "--config", "yard.json", "--camera", "left", "--weather", "snow",        \
        "--duration", "2h", "--frames", "3", "--bloom", "off", "--material", "*=soil"

TEST(the_clear_twin_has_no_snow_and_the_same_exposure_and_labels_change_no_picture)
{
    json_t *snowy = report_of(EAVES(SNOWY, "--truth", "snow", "-o", "snow.png", "--hide", "haze",
                                    "--particles", "0", "--probe", "0.3,0,-1", "--json"));
    run_well(EAVES(SNOWY, "-o", "plain.png", "--hide", "haze", "--particles", "0"));
    assert_true(are_same_files("snow.png", "plain.png"));
    json_t *described = annotations_in("snow");
    float *depths_m = decode("snow", "snow_depth", "exr", "grayf32le");
    uint8_t *clear = decode("snow", "clear", "png", "gray");
    run_well(
        RUN("ffmpeg", "-v", "error", "-i", "snow.png", "-f", "rawvideo", "-pix_fmt", "gray", "-"));
    uint8_t *shown = (uint8_t *)read_bytes("stdout.txt", NULL);
    const size_t ground = index_of(described, v3(0.3f, -0.2f, -1));
    ASSERT_NEAR(depths_m[ground], number_at(snowy, "probes/0/snow_depth_m"), 0.05);
    ASSERT_BETWEEN(clear[ground], 0, shown[ground] - 10);
    assert_memory_equal(clear, shown, WIDTH);
    free(shown);
    free(clear);
    free(depths_m);
    json_decref(described);
    json_decref(snowy);
}

TEST(a_name_from_a_model_stays_text_and_steers_no_path)
{
#define ODD_NAME "../../up\",{}%s%n\xc3\xa9"
    write_text("odd.obj", "o " ODD_NAME "\nv -9 0 -9\nv -9 0 9\nv 9 0 0\nf 1 2 3\n");
    run_well(EAVES("render", "odd.obj", "--cell", "4", "--size", "8x8", "--samples", "1", "--hour",
                   "0", "--camera", "0,3,1,0,0,0", "--frames", "3", "--truth", "odd/a/b", "-o",
                   "odd.png"));
    json_t *described = annotations_in("odd/a/b");
    assert_string_equal(json_string_value(json_object_get(
                            json_array_get(json_object_get(described, "annotations"), 0), "name")),
                        ODD_NAME);
    json_decref(described);
    run_well(RUN("find", ".", "-name", "up*"));
    char *found = read_bytes("stdout.txt", NULL);
    assert_string_equal(found, "");
    free(found);
}

/* Data sets hold these numbers. A new kind goes at the end of this list, and of the library's. */
TEST(the_default_classes_keep_their_ids)
{
    static const char *const kinds[] = {
        "glass", "bronze",   "copper",  "zinc",  "painted-steel", "steel", "painted-wood", "wood",
        "brick", "concrete", "asphalt", "stone", "foliage",       "soil",  "plastic"};
    enum { WOOD = 8, WATER = 100 };
    write_text("pond.json", "{\"format\": 1, \"lakes\": [{\"id\": 0, \"level_m\": 0.1, "
                            "\"outline\": [[0, -5], [5, -5], [5, 5], [0, 5]]}]}");
    run_well(EAVES("render", "yard.obj", "--material", "yard=wood", "--water", "pond.json",
                   "--cell", "1", "--size", "160x120", "--samples", "1", "--camera", "0,6,1,0,0,0",
                   "--frames", "3", "--truth", "pond", "-o", "pond.png"));
    json_t *described = annotations_in("pond");
    const json_t *categories = json_object_get(described, "categories");
    assert_int_equal(json_array_size(categories), COUNT_OF(kinds) + 1);
    for (size_t i = 0; i <= COUNT_OF(kinds); i++) {
        const json_t *category = json_array_get(categories, i);
        const bool is_kind = i < COUNT_OF(kinds);
        assert_string_equal(json_string_value(json_object_get(category, "name")),
                            is_kind ? kinds[i] : "water");
        assert_int_equal(number_at(category, "id"), is_kind ? i + 1 : WATER);
    }
    json_decref(described);
    uint8_t *classes = decode("pond", "classes", "png", "gray");
    assert_int_equal(classes[HEIGHT / 2 * WIDTH + WIDTH / 4], WOOD);
    assert_int_equal(classes[HEIGHT / 2 * WIDTH + 3 * WIDTH / 4], WATER);
    free(classes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            depth_and_matrices_put_a_known_point_within_a_pixel_in_both_of_a_stereo_pair),
        cmocka_unit_test(flow_and_normals_follow_from_the_motion_and_the_shapes),
        cmocka_unit_test(puddles_water_and_wetness_agree_with_probes),
        cmocka_unit_test(objects_have_their_ids_classes_masks_and_boxes),
        cmocka_unit_test(streaks_and_lens_drops_are_told_apart),
        cmocka_unit_test(a_name_from_a_model_stays_text_and_steers_no_path),
        cmocka_unit_test(
            the_clear_twin_has_no_snow_and_the_same_exposure_and_labels_change_no_picture),
        cmocka_unit_test(the_default_classes_keep_their_ids)};
    const int failure_count = cmocka_run_group_tests(tests, shoot_in_rain, NULL);
    json_decref(report);
    return failure_count;
}
