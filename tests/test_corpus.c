/* Other people's models, from the folder that EAVES_CORPUS names. Skipped without it. */
#include "support/files.h"
#include "support/pictures.h"
#include "support/program.h"
#include "world/world.h"

#include <glob.h>

enum { SKIPPED = 77, PATH_BYTES = 1024 };

static const char *in_corpus(const char *name)
{
    static char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/models/%s", getenv("EAVES_CORPUS"), name);
    return path;
}

static bool is_in_picture(const eaves_view_def *view, const double point_m[3])
{
    const vec pixel = pixel_of(view, v3((float)point_m[0], (float)point_m[1], (float)point_m[2]));
    return pixel.x > 0 && pixel.x < PICTURE_WIDTH && pixel.y > 0 && pixel.y < PICTURE_HEIGHT;
}

typedef struct tally {
    double area_m2, fine_m2, framed_m2;
    float least_x, most_x;
} tally;

/* Over the cells of one material that see the sky. */
static tally tally_material(const stage *set, const eaves_view_def *view, const char *name)
{
    const ea_surface *surface = &set->world->surface;
    tally sums = {.least_x = INFINITY, .most_x = -INFINITY};
    for (uint32_t index = 0; index < surface->patches.count; index++) {
        const ea_chart *chart = &surface->charts[index];
        if (strcmp(set->scene->materials.at[surface->patches.at[index].material].name, name) != 0)
            continue;
        for (uint32_t i = 0; i < 2 * chart->tiles_u * chart->tiles_v; i++) {
            const ea_tile tile = surface->tiles[chart->first_tile + i];
            for (uint32_t texel = 0; texel < tile.width * tile.height; texel++) {
                const uint32_t cell =
                    surface->texels[tile.first_texel + (texel / tile.width + 1) * (tile.width + 2) +
                                    texel % tile.width + 1];
                if (cell == EA_NONE || surface->sky_views[cell] < 0.1f)
                    continue;
                double point_m[3];
                ea_to_world(surface->placement, surface->positions[cell], point_m);
                const float x =
                    pixel_of(view, v3((float)point_m[0], (float)point_m[1], (float)point_m[2])).x;
                sums.area_m2 += surface->areas_m2[cell];
                sums.fine_m2 += ea_cell_size_m(surface, cell) <= 0.2f ? surface->areas_m2[cell] : 0;
                sums.framed_m2 += is_in_picture(view, point_m) ? surface->areas_m2[cell] : 0;
                sums.least_x = fminf(sums.least_x, x);
                sums.most_x = fmaxf(sums.most_x, x);
            }
        }
    }
    return sums;
}

TEST(the_town_has_fine_cells_on_its_houses_and_roads_and_the_camera_shows_them)
{
    stage set = load_stage(in_corpus("TruckTown/town_model.gltf"));
    ASSERT_OK(eaves_world_create(set.scene, NULL, NULL, &set.world, &last_error));
    eaves_view_def view = view_from(v3(0, 0, 1), v3(0, 0, 0));
    ASSERT_OK(eaves_view_frame_world(&view, set.world, &last_error));
    const char *const names[] = {"house", "roof", "CementMaterial"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        const tally sums = tally_material(&set, &view, names[i]);
        print_message("%s: %.2f%% of %.0f m2 in fine cells, %.0f%% in the picture\n", names[i],
                      100 * sums.fine_m2 / sums.area_m2, sums.area_m2,
                      100 * sums.framed_m2 / sums.area_m2);
        ASSERT_BETWEEN(sums.fine_m2 / sums.area_m2, 0.999, 1);
        ASSERT_BETWEEN(sums.framed_m2 / sums.area_m2, 0.5, 1);
        ASSERT_BETWEEN(sums.most_x - sums.least_x, 0.6 * PICTURE_WIDTH, INFINITY);
    }
    const eaves_weather_def rain = preset_weather("rain");
    stand_in(&set, &rain, 60, NULL);
    ASSERT_BETWEEN(fabs(ledger_of(&set).residual_kg), 0, 1e-6 * ledger_of(&set).fallen_kg);
    end_stage(&set);
}

static double area_under_overlays_m2(const stage *set)
{
    double area_m2 = 0;
    for (size_t i = 0; i < set->world->surface.patches.count; i++) {
        const ea_patch *patch = &set->world->surface.patches.at[i];
        area_m2 += set->scene->materials.at[patch->material].is_decal ? 0 : patch->area_m2;
    }
    return area_m2;
}

static void assert_bakes_whole(const char *path, size_t index)
{
    stage set = load_stage(path);
    char baked_path[PATH_BYTES];
    snprintf(baked_path, sizeof baked_path, "%zu-%s.baked.glb", index, strrchr(path, '/') + 1);
    make_world(&set, 0, NULL);
    const double area_m2 = area_under_overlays_m2(&set);
    age_world(&set, 30, 10000, NULL);
    bake_to(&set, baked_path, 512, NULL);
    end_stage(&set);
    set = load_stage(baked_path);
    make_world(&set, 0, NULL);
    ASSERT_NEAR(area_under_overlays_m2(&set), area_m2, 1e-4);
    end_stage(&set);
}

TEST(every_model_bakes_whole)
{
    glob_t found;
    assert_int_equal(
        glob(in_corpus("{*,*/*}/*.{gltf,glb,obj,fbx,ply,stl}"), GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_bakes_whole(found.gl_pathv[i], i);
    globfree(&found);
}

TEST(the_draco_truck_matches_its_plain_twin)
{
    const char *const names[2] = {"CesiumMilkTruck/CesiumMilkTruck.glb",
                                  "conformance/CesiumMilkTruckDraco/CesiumMilkTruck.gltf"};
    eaves_scene_info infos[2];
    double caught_kg[2];
    for (int i = 0; i < 2; i++) {
        stage set = load_stage(in_corpus(names[i]));
        const eaves_weather_def rain = calm_rain(10);
        infos[i] = scene_info_of(set.scene);
        make_world(&set, 0.05f, NULL);
        stand_in(&set, &rain, 60, NULL);
        caught_kg[i] = ledger_of(&set).fallen_kg;
        end_stage(&set);
    }
    /* Its positions have 11 bits, over 4.9 m. */
    const double step_m = 4.9 / 2047;
    assert_int_equal(infos[1].triangle_count, infos[0].triangle_count);
    for (int axis = 0; axis < 3; axis++) {
        ASSERT_BETWEEN(infos[1].bounds_min_m[axis] - infos[0].bounds_min_m[axis], -step_m, step_m);
        ASSERT_BETWEEN(infos[1].bounds_max_m[axis] - infos[0].bounds_max_m[axis], -step_m, step_m);
    }
    ASSERT_NEAR(infos[1].area_m2, infos[0].area_m2, 0.002);
    ASSERT_NEAR(caught_kg[1], caught_kg[0], 0.01);
}

TEST(the_bronze_bust_is_green_on_top)
{
    json_t *report = report_of(
        EAVES("bake", in_corpus("Demosthenes/demosthenes-low-res.obj"), "--height", "0.6",
              "--material", "*=bronze", "--years", "30", "--cell", "0.005", "--tons", "50000",
              "--size", "512", "--probe", "0.03,0.7,0.05,0.04", "-o", "bust.baked.glb", "--json"));
    ASSERT_BETWEEN(number_at(report, "probes/0/patina"), 0.5, 1);
    ASSERT_BETWEEN(number_at(report, "probes/0/rust"), 0, 0);
    json_decref(report);
}

int main(void)
{
    if (!getenv("EAVES_CORPUS"))
        return SKIPPED;
    RUN_TESTS(
        cmocka_unit_test(the_town_has_fine_cells_on_its_houses_and_roads_and_the_camera_shows_them),
        cmocka_unit_test(every_model_bakes_whole),
        cmocka_unit_test(the_draco_truck_matches_its_plain_twin),
        cmocka_unit_test(the_bronze_bust_is_green_on_top));
}
