/* The maps that a page replays, against analysis; and what a page does to its folder. The page
 * itself is tried in a browser, by tests/web. */
#include "support/plates.h"
#include "support/program.h"

#include <internal/utilities.h>

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SHELTER, WETNESS, POOL, FLOW };
enum { SKY_VIEW, BOUNCE_VIEW, SNOW_DEPTH, POROSITY };

/* The presets, as documented. */
static const struct rain {
    const char *map;
    double mm_h, wind_m_s;
} rains[] = {{"page/maps/00-atlas_rain.png", 8, 2.5}, {"page/maps/00-atlas_storm.png", 35, 9}};
static const double WIND_FROM_RAD = 155 * M_PI / 180, DURATION_H = 1 / 3.0;

/* How far it drifts for each metre that it falls, at the speed that meets ISO 15927-3. */
static vec slant_of(const struct rain *rain)
{
    const double slant = rain->wind_m_s / (4.5 * pow(rain->mm_h, 1 / 9.0));
    return v3((float)(-slant * sin(WIND_FROM_RAD)), 0, (float)(slant * cos(WIND_FROM_RAD)));
}

static void remove_folder(const char *folder)
{
    run_well(RUN("/bin/rm", "-rf", folder));
}

static eaves_status write_page(const stage *set, uint32_t size, uint32_t stage_count)
{
    eaves_page *page = NULL;
    eaves_bake_def def = eaves_bake_def_default();
    def.texture_size = size;
    def.mode = EAVES_BAKE_ATLAS;
    eaves_status status = eaves_page_create("page", NULL, &page, &last_error);
    for (uint32_t i = 0; !status && i < stage_count; i++)
        status = eaves_page_add_stage(page, set->world, &def, NULL, &last_error);
    if (!status)
        status = eaves_page_add_file(page, "index.html", "<p>", 3, &last_error);
    if (!status)
        status = eaves_page_write(page, NULL, NULL, &last_error);
    eaves_page_destroy(page);
    return status;
}

/* Takes the stage, and gives the page's model in its place. */
static stage bake_page(stage set, float cell_m)
{
    remove_folder("page");
    make_world(&set, cell_m, NULL);
    const uint64_t hash = eaves_world_state_hash(set.world);
    ASSERT_OK(write_page(&set, 512, 1));
    assert_int_equal(eaves_world_state_hash(set.world), hash);
    end_stage(&set);
    return load_stage("page/scene.glb");
}

static ea_image load_map(const stage *model, const char *path)
{
    eaves_texture_id id;
    ASSERT_OK(eaves_scene_load_texture(model->scene, path, NULL, &id, &last_error));
    return model->scene->images.at[model->scene->images.count - 1];
}

/* On the highest face that is below the point. */
static double read_map(const stage *model, ea_image map, int channel, vec point)
{
    double highest_m = -INFINITY;
    size_t texel = 0;
    for (uint32_t instance = 0; instance < model->scene->instances.count; instance++) {
        const ea_mesh *mesh = ea_instance_mesh(model->scene, instance);
        const double *origin = model->scene->instances.at[instance].node.to_world.at + 12;
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            const ea_triangle own = ea_mesh_triangle(mesh, triangle);
            const ea_vec3 a = ea_sub(own.corners[1], own.corners[0]);
            const ea_vec3 b = ea_sub(own.corners[2], own.corners[0]);
            const double x = point.x - origin[0] - own.corners[0].x;
            const double z = point.z - origin[2] - own.corners[0].z;
            const double area = (double)a.x * b.z - (double)a.z * b.x;
            const double u = (x * b.z - z * b.x) / area;
            const double v = (z * a.x - x * a.z) / area;
            const double y = origin[1] + own.corners[0].y + u * a.y + v * b.y;
            if (!(u >= -1e-6 && v >= -1e-6 && u + v <= 1 + 1e-6 && y < point.y && y > highest_m))
                continue;
            const uint32_t *corners = ea_mesh_corners(mesh, triangle);
            double uv[2];
            for (size_t axis = 0; axis < 2; axis++)
                uv[axis] = (1 - u - v) * mesh->uvs[0][2 * (size_t)corners[0] + axis] +
                           u * mesh->uvs[0][2 * (size_t)corners[1] + axis] +
                           v * mesh->uvs[0][2 * (size_t)corners[2] + axis];
            highest_m = y;
            texel = (size_t)(uv[1] * map.height) * map.width + (size_t)(uv[0] * map.width);
        }
    }
    REQUIRE(isfinite(highest_m), "nothing lies under (%g, %g)", point.x, point.z);
    return map.rgba[4 * texel + (size_t)channel] / 255.0;
}

/* A floor 12 m wide, and over its middle a roof of 3 by 3 m at 2 m. */
static stage begin_canopy(const char *floor_kind)
{
    stage set = begin_stage();
    put_floor(&set, floor_kind, 12);
    put_box(&set, "glass", v3(-1.5f, 2, -1.5f), v3(1.5f, 2.01f, 1.5f));
    return set;
}

TEST(shelter_is_the_roofs_shadow_along_the_rain)
{
    stage model = bake_page(begin_canopy("glass"), 0.1f);
    for (const struct rain *rain = rains; rain < rains + 2; rain++) {
        const ea_image map = load_map(&model, rain->map);
        double area_m2 = 0;
        double moments_m3[2] = {0, 0};
        for (int row = 0; row < 120; row++) {
            for (int column = 0; column < 120; column++) {
                const vec point = v3(0.1f * (float)column - 5.95f, 1, 0.1f * (float)row - 5.95f);
                const double own_m2 = 0.01 * read_map(&model, map, SHELTER, point);
                area_m2 += own_m2;
                moments_m3[0] += own_m2 * point.x;
                moments_m3[1] += own_m2 * point.z;
            }
        }
        ASSERT_NEAR(area_m2, 9, 0.05);
        ASSERT_NEAR(moments_m3[0] / area_m2, 2 * slant_of(rain).x, 0.15);
        ASSERT_NEAR(moments_m3[1] / area_m2, 2 * slant_of(rain).z, 0.15);
        ASSERT_BETWEEN(read_map(&model, map, SHELTER, v3(0, 3, 0)), 0, 0.01);
        ASSERT_BETWEEN(read_map(&model, map, WETNESS, v3(4, 1, 4)), 0.99, 1);
    }
    end_stage(&model);
}

TEST(snow_and_sky_thin_under_a_roof)
{
    stage model = bake_page(begin_canopy("concrete"), 0.1f);
    const ea_image map = load_map(&model, "page/maps/00-atlas_surface.png");
    /* Three hours at 3 mm/h, and fresh snow has from 50 to 200 kg/m3. */
    const double open_m = 0.2 * read_map(&model, map, SNOW_DEPTH, v3(4, 1, 4));
    ASSERT_BETWEEN(open_m, 9 / 200.0, 9 / 50.0);
    /* Flakes fall at about 1 m/s, in a wind of 0.8. */
    ASSERT_BETWEEN(0.2 * read_map(&model, map, SNOW_DEPTH, v3(-0.68f, 1, -1.45f)), 0, 0.1 * open_m);
    /* The view factor from a point to a parallel square that is centred over it. */
    const double ratio = 0.75 / sqrt(1 + 0.75 * 0.75);
    ASSERT_NEAR(read_map(&model, map, SKY_VIEW, v3(0, 1, 0)), 1 - 4 / M_PI * ratio * atan(ratio),
                0.1);
    ASSERT_NEAR(read_map(&model, map, SKY_VIEW, v3(0, 3, 0)), 1, 0.01);
    ASSERT_BETWEEN(read_map(&model, map, POROSITY, v3(4, 1, 4)), 0.5, 1);
    ASSERT_BETWEEN(read_map(&model, map, POROSITY, v3(0, 3, 0)), 0, 0);
    end_stage(&model);
}

TEST(a_tray_holds_what_fell_in_it)
{
    stage set = begin_stage();
    put_tank(&set, v3(-1.5f, 0, -1.5f), v3(1.5f, 0.03f, 1.5f), 0.01f);
    stage model = bake_page(set, 0.05f);
    for (const struct rain *rain = rains; rain < rains + 2; rain++) {
        const ea_image map = load_map(&model, rain->map);
        const double share = (read_map(&model, map, POOL, v3(0.3f, 1, 0.2f)) - 0.25) / 0.75;
        ASSERT_NEAR(4 * share / (1 - share), rain->mm_h * DURATION_H, 0.05);
        ASSERT_BETWEEN(read_map(&model, map, POOL, v3(1.505f, 1, 0)), 0, 0.25);
    }
    end_stage(&model);
}

TEST(flow_is_the_rain_that_fell_uphill)
{
    stage set = begin_stage();
    put_sheet(&set, "glass", v3(0, 1, 2), v3(4, -1, 0), v3(0, 0, -4));
    stage model = bake_page(set, 0.05f);
    for (const struct rain *rain = rains; rain < rains + 2; rain++) {
        const ea_image map = load_map(&model, rain->map);
        /* For each metre in plan. The slope faces +X, from which the rain comes. */
        const double caught_kg_m2_s = rain->mm_h / 3600 * (1 - 0.25 * slant_of(rain).x);
        for (int x_m = 1; x_m <= 3; x_m += 2)
            ASSERT_NEAR(pow(10, 4 * (read_map(&model, map, FLOW, v3((float)x_m, 2, 0)) - 1)),
                        caught_kg_m2_s * x_m, 0.2);
        ASSERT_BETWEEN(read_map(&model, map, POOL, v3(2, 2, 0)), 0, 0);
    }
    end_stage(&model);
}

TEST(a_pack_gives_an_engine_the_pages_masks)
{
    stage set = begin_canopy("glass");
    make_world(&set, 0.25f, NULL);
    remove_folder("page");
    remove_folder("maps");
    ASSERT_OK(write_page(&set, 128, 1));
    eaves_bake_def def = eaves_bake_def_default();
    def.texture_size = 128;
    def.mode = EAVES_BAKE_ATLAS;
    def.maps_path = "maps";
    def.packs = "storm_shelter,storm_flow,sky_view";
    ASSERT_OK(eaves_world_bake(set.world, &def, "packed.baked.glb", NULL, &last_error));
    const char *packed = "maps/00-atlas_packed_storm_shelter_storm_flow_sky_view.png";
    ASSERT_NEAR(mean_of_image(packed, 0), mean_of_image(rains[1].map, SHELTER), 0.03);
    ASSERT_NEAR(mean_of_image(packed, 1), mean_of_image(rains[1].map, FLOW), 0.03);
    assert_int_equal(access("maps/00-atlas_sky_view.png", F_OK), 0);
    assert_int_equal(access("maps/00-atlas_rain_pool.png", F_OK), -1);
    end_stage(&set);
}

TEST(a_page_replaces_only_what_a_page_wrote)
{
    stage set = begin_canopy("glass");
    make_world(&set, 1, NULL);
    remove_folder("page");
    assert_int_equal(mkdir("page", 0777), 0);
    write_text("page/index.html", "mine");
    ASSERT_REFUSED(write_page(&set, 64, 1), EAVES_ERROR_FILE, "holds files, and no earlier page");
    write_text("page/scene.json", "{\"format\": 1, \"checksums\": {}}");
    ASSERT_REFUSED(write_page(&set, 64, 1), EAVES_ERROR_FILE, "holds files, and no earlier page");

    remove_folder("page");
    ASSERT_OK(write_page(&set, 64, 2));
    write_text("page/notes.txt", "mine");
    assert_int_equal(access("page/maps/00-atlas_color_02.png", F_OK), 0);
    ASSERT_OK(write_page(&set, 64, 1));
    assert_int_equal(access("page/maps/00-atlas_color_02.png", F_OK), -1);
    assert_int_equal(access("page/notes.txt", F_OK), 0);

    write_text("page/maps/00-atlas_color_02.png", "mine");
    ASSERT_REFUSED(write_page(&set, 64, 2), EAVES_ERROR_FILE, "is not from an earlier page");
    assert_int_equal(access("page/maps/00-atlas_finish_02.png", F_OK), -1);
    write_text("page/index.html", "edited");
    ASSERT_REFUSED(write_page(&set, 64, 1), EAVES_ERROR_FILE, "index.html has been changed");
    end_stage(&set);
}

TEST(no_name_leads_out_of_the_folder)
{
    static const char *const names[] = {"../up", "/root", "a/../../up", "a//b",
                                        "a/",    "",      ".hidden",    "a\"b"};
    stage set = begin_canopy("glass");
    make_world(&set, 1, NULL);
    eaves_page *page = NULL;
    remove_folder("page");
    ASSERT_OK(eaves_page_create("page", NULL, &page, &last_error));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ASSERT_REFUSED(eaves_page_add_file(page, names[i], "x", 1, &last_error),
                       EAVES_ERROR_ARGUMENT, "not a plain name");
    ASSERT_REFUSED(eaves_page_add_file(page, "scene.json", "x", 1, &last_error),
                   EAVES_ERROR_ARGUMENT, "already");
    ASSERT_REFUSED(eaves_page_write(page, NULL, NULL, &last_error), EAVES_ERROR_ARGUMENT,
                   "a stage");
    eaves_page_destroy(page);

    /* An earlier manifest's files are removed, but only within the folder. */
    assert_int_equal(mkdir("page", 0777), 0);
    write_text("outside.txt", "mine");
    write_text(
        "page/scene.json",
        "{\"format\": 1, \"generator\": \"eaves\", \"checksums\": {\"../outside.txt\": \"\"}}");
    ASSERT_OK(write_page(&set, 64, 1));
    assert_int_equal(access("outside.txt", F_OK), 0);
    end_stage(&set);
}

TEST(stages_must_share_a_layout)
{
    stage set = begin_canopy("glass");
    make_world(&set, 1, NULL);
    eaves_page *page = NULL;
    eaves_bake_def def = eaves_bake_def_default();
    remove_folder("page");
    ASSERT_OK(eaves_page_create("page", NULL, &page, &last_error));
    def.texture_size = 64;
    ASSERT_OK(eaves_page_add_stage(page, set.world, &def, NULL, &last_error));
    def.texture_size = 128;
    ASSERT_REFUSED(eaves_page_add_stage(page, set.world, &def, NULL, &last_error),
                   EAVES_ERROR_ARGUMENT, "the same scene");
    eaves_page_destroy(page);
    assert_int_equal(access("page", F_OK), -1);
    end_stage(&set);
}

/* It has the package's files, with nothing in them. */
static void make_three(const char *version)
{
    static const char *const names[] = {WEB_THREE_FILES};
    char text[256];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        snprintf(text, sizeof text, "three/%s", names[i]);
        *strrchr(text, '/') = '\0';
        ASSERT_OK(eaves_internal_make_folder(text, &last_error));
        snprintf(text, sizeof text, "three/%s", names[i]);
        write_text(text, "// given");
    }
    snprintf(text, sizeof text, "{\"name\": \"three\", \"version\": \"%s\"}", version);
    write_text("three/package.json", text);
}

#define BAKE_PLATE(...)                                                                            \
    EAVES("bake", "plate.obj", "--size", "64", "--cell", "0.1", "--tons", "2000", __VA_ARGS__)

TEST(the_program_needs_only_a_folder)
{
    write_text("plate.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n");
    remove_folder("page");
    remove_files("aged*.glb");
    make_three(WEB_THREE_VERSION);
    run_well(BAKE_PLATE("--web", "page", "--three", "three"));
    json_t *manifest = json_load_file("page/scene.json", 0, NULL);
    for (size_t i = 0; i < 4; i++)
        ASSERT_BETWEEN(json_number_value(json_array_get(json_object_get(manifest, "years"), i)),
                       10.0 * (double)i - 1e-6, 10.0 * (double)i + 1e-6);
    json_decref(manifest);
    assert_true(are_same_files("page/three/LICENSE", "three/LICENSE"));
    assert_int_equal(access("page/eaves/material.js", F_OK), 0);

    make_three("0.1.0");
    const program_run both = BAKE_PLATE("--web", "page", "--three", "three", "-o", "aged.glb");
    run_well(both);
    ASSERT_CONTAINS(both.message, "is three.js 0.1.0");
    assert_int_equal(access("aged.glb", F_OK), 0);
    assert_int_equal(access("aged-01.glb", F_OK), -1);

    const program_run lost = BAKE_PLATE("--web", "nowhere", "--three", "page");
    assert_int_equal(lost.status, 1);
    ASSERT_CONTAINS(lost.message, "--three needs the folder of the npm package");
    assert_int_equal(access("nowhere", F_OK), -1);
    assert_int_equal(BAKE_PLATE("--web", "page", "--maps", "maps").status, 2);
    assert_int_equal(BAKE_PLATE("-o", "aged.glb", "--three", "three").status, 2);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(shelter_is_the_roofs_shadow_along_the_rain),
              cmocka_unit_test(snow_and_sky_thin_under_a_roof),
              cmocka_unit_test(a_tray_holds_what_fell_in_it),
              cmocka_unit_test(flow_is_the_rain_that_fell_uphill),
              cmocka_unit_test(a_pack_gives_an_engine_the_pages_masks),
              cmocka_unit_test(a_page_replaces_only_what_a_page_wrote),
              cmocka_unit_test(no_name_leads_out_of_the_folder),
              cmocka_unit_test(stages_must_share_a_layout),
              cmocka_unit_test(the_program_needs_only_a_folder));
}
