/* The three ways of baking: which is chosen, and what each keeps. */
#include "scene/scene.h"
#include "support/files.h"
#include "support/pictures.h"

#include <stdio.h>

enum { PATTERN_SIDE = 128 };

/* Soft blots of colour, eight texels or so across. It tiles. */
static eaves_texture_id add_pattern(const stage *set, bool is_normal_map)
{
    static uint8_t rgba[PATTERN_SIDE][PATTERN_SIDE][4];
    for (int i = 0; i < PATTERN_SIDE * PATTERN_SIDE; i++) {
        const int row = i / PATTERN_SIDE;
        const float x = TURN_RAD * (float)(i % PATTERN_SIDE) / PATTERN_SIDE;
        const float y = TURN_RAD * (float)row / PATTERN_SIDE;
        uint8_t *texel = rgba[row][i % PATTERN_SIDE];
        texel[0] = (uint8_t)(128 + 50 * sinf(7 * x + 2 * sinf(3 * y)));
        texel[1] = (uint8_t)(128 + 50 * sinf(5 * y + 3 * sinf(2 * x)));
        texel[2] = is_normal_map ? 235 : (uint8_t)(100 + 60 * sinf(9 * x + 6 * y));
        texel[3] = 255;
    }
    return add_picture(set, PATTERN_SIDE, PATTERN_SIDE, rgba[0][0], false);
}

static void use_pattern(stage *set, const char *name, const char *kind)
{
    eaves_material_def def = eaves_material_def_default();
    def.name = name;
    def.kind = kind;
    def.base_color_texture = add_pattern(set, false);
    def.normal_texture = add_pattern(set, true);
    ASSERT_OK(eaves_scene_add_material(set->scene, &def, &set->build.material, &last_error));
}

static const float LIGHTMAP_UVS[] = {0.1f, 0.2f, 0.4f, 0.2f, 0.4f, 0.7f, 0.1f, 0.7f};

/* A leaning square, a metre wide, whose UVs run from 0 to `span`. Without UVs if that is NAN. */
static eaves_mesh_id add_panel(const stage *set, float span)
{
    const float positions_m[] = {0, 0, 0, 1, 0, 0, 1, 0.8f, -0.6f, 0, 0.8f, -0.6f};
    const float uvs[] = {0, span, span, span, span, 0, 0, 0};
    const float normals[] = {0, 0.6f, 0.8f, 0, 0.6f, 0.8f, 0, 0.6f, 0.8f, 0, 0.6f, 0.8f};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    eaves_mesh_def def = eaves_mesh_def_default();
    def.vertex_count = 4;
    def.triangle_count = 2;
    def.positions_m = positions_m;
    def.normals = normals;
    def.indices = indices;
    def.uv0 = isnan(span) ? NULL : uvs;
    def.uv1 = isnan(span) ? NULL : LIGHTMAP_UVS;
    def.material = set->build.material;
    eaves_mesh_id mesh;
    ASSERT_OK(eaves_scene_add_mesh(set->scene, &def, &mesh, &last_error));
    return mesh;
}

static void place(const stage *set, eaves_mesh_id mesh, double east_m)
{
    eaves_instance_def def = eaves_instance_def_default();
    def.mesh = mesh;
    def.transform[12] = east_m;
    ASSERT_OK(eaves_scene_add_instance(set->scene, &def, NULL, &last_error));
}

static stage begin_panel(const char *kind, float span)
{
    stage set = begin_stage();
    use_pattern(&set, "panel", kind);
    place(&set, add_panel(&set, span), 0);
    return set;
}

static void note_mode(void *user, const eaves_bake_choice *choice)
{
    if (strcmp(choice->material, "panel") == 0)
        *(uint32_t *)user = choice->mode;
}

/* Gives the mode that the panel's material got. */
static uint32_t bake_as(const stage *set, const char *path, uint32_t size, eaves_bake_def def)
{
    uint32_t mode = UINT32_MAX;
    def.texture_size = size;
    def.user = &mode;
    def.report = note_mode;
    ASSERT_OK(eaves_world_bake(set->world, &def, path, NULL, &last_error));
    return mode;
}

static eaves_bake_def in_mode(eaves_bake_mode mode)
{
    eaves_bake_def def = eaves_bake_def_default();
    def.mode = mode;
    return def;
}

TEST(the_uvs_choose_the_mode_unless_one_is_forced_and_a_lightmap_set_is_never_taken)
{
    const struct {
        float span;
        eaves_bake_mode asked, expected;
    } cases[] = {{1, EAVES_BAKE_AUTOMATIC, EAVES_BAKE_IN_PLACE},
                 {NAN, EAVES_BAKE_AUTOMATIC, EAVES_BAKE_ATLAS},
                 {0.01f, EAVES_BAKE_AUTOMATIC, EAVES_BAKE_ATLAS},
                 {1.5f, EAVES_BAKE_AUTOMATIC, EAVES_BAKE_ATLAS},
                 {8, EAVES_BAKE_AUTOMATIC, EAVES_BAKE_OVERLAY},
                 {8, EAVES_BAKE_ATLAS, EAVES_BAKE_ATLAS},
                 {8, EAVES_BAKE_IN_PLACE, EAVES_BAKE_IN_PLACE},
                 {1, EAVES_BAKE_OVERLAY, EAVES_BAKE_OVERLAY}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        char path[32];
        snprintf(path, sizeof path, "mode-%u.baked.glb", i);
        stage set = begin_panel("steel", cases[i].span);
        make_world(&set, 0.05f, NULL);
        age_world(&set, 5, 3000, NULL);
        assert_int_equal(bake_as(&set, path, 256, in_mode(cases[i].asked)), cases[i].expected);
        end_stage(&set);

        set = load_stage(path);
        const ea_mesh *mesh = &set.scene->meshes.at[0];
        assert_int_equal(mesh->part_count, cases[i].expected == EAVES_BAKE_OVERLAY ? 2 : 1);
        for (uint32_t corner = 0; corner < 6 && !isnan(cases[i].span); corner++) {
            const size_t index = mesh->indices[corner];
            const ea_vec3 at = mesh->positions[index];
            ASSERT_NEAR(mesh->uvs[1][2 * index], 0.1 + 0.3 * at.x, 1e-6);
            ASSERT_NEAR(mesh->uvs[1][2 * index + 1], 0.2 + 0.5 * at.y / 0.8, 1e-6);
        }
        end_stage(&set);
    }
}

enum { WIDE_BYTES = 960 * 540 * 4 };

static uint8_t *draw_wide(const stage *set)
{
    eaves_view_def view = view_from(v3(0.6f, 0.9f, 0.25f), v3(0.5f, 0.4f, -0.3f));
    view.width = 960;
    view.height = 540;
    view.sample_count = 1;
    uint8_t *rgba = malloc(WIDE_BYTES);
    studio room = open_studio(set);
    ASSERT_OK(eaves_renderer_draw(room.renderer, &view, NULL, rgba, &last_error));
    close_studio(&room);
    return rgba;
}

/* Between the world's picture and that of its bake. */
static double psnr_of_bake_db(const stage *set, const char *path)
{
    stage baked = load_stage(path);
    make_world(&baked, 0.01f, NULL);
    uint8_t *before = draw_wide(set);
    uint8_t *after = draw_wide(&baked);
    double sum = 1e-30;
    for (size_t i = 0; i < WIDE_BYTES; i++)
        sum += (before[i] - after[i]) * (before[i] - after[i]);
    free(before);
    free(after);
    end_stage(&baked);
    const double psnr = 10 * log10(255.0 * 255 * 3 * 960 * 540 / sum);
    print_message("%s: %.1f dB\n", path, psnr);
    return psnr;
}

TEST(a_bake_of_no_years_looks_like_its_source)
{
    const struct {
        const char *path;
        eaves_bake_mode mode;
        float span;
        double least_db;
    } cases[] = {{"new-in-place.baked.glb", EAVES_BAKE_IN_PLACE, 1, 40},
                 {"new-atlas.baked.glb", EAVES_BAKE_ATLAS, 1.5f, 35},
                 {"new-overlay.baked.glb", EAVES_BAKE_OVERLAY, 8, 40}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        stage set = begin_panel("concrete", cases[i].span);
        make_world(&set, 0.01f, NULL);
        assert_int_equal(bake_as(&set, cases[i].path, 512, eaves_bake_def_default()),
                         cases[i].mode);
        ASSERT_BETWEEN(psnr_of_bake_db(&set, cases[i].path), cases[i].least_db, INFINITY);
        end_stage(&set);
    }
}

TEST(an_overlay_shows_the_age_that_the_renderer_draws)
{
    stage set = begin_panel("painted-steel", 8);
    make_world(&set, 0.01f, NULL);
    bake_as(&set, "unaged.baked.glb", 64, eaves_bake_def_default());
    age_world(&set, 35, 50000, NULL);
    assert_int_equal(bake_as(&set, "aged-overlay.baked.glb", 768, in_mode(EAVES_BAKE_OVERLAY)),
                     EAVES_BAKE_OVERLAY);
    /* At least three quarters of the squared difference that age makes. */
    ASSERT_BETWEEN(psnr_of_bake_db(&set, "aged-overlay.baked.glb"),
                   psnr_of_bake_db(&set, "unaged.baked.glb") + 6, INFINITY);
    end_stage(&set);
}

TEST(a_forced_bake_in_place_averages_shared_texels_and_moves_no_vertex)
{
    stage set = begin_panel("steel", 1);
    place(&set, eaves_scene_instance_mesh(set.scene, eaves_scene_instance(set.scene, 0)), 6);
    set.build.role = EAVES_ROLE_CONTEXT;
    put_box(&set, "glass", v3(3, 1, -3), v3(10, 1.1f, 3));
    make_world(&set, 0.05f, NULL);
    age_world(&set, 3, 30000, NULL);
    eaves_bake_def def = eaves_bake_def_default();
    def.maps_path = "apart";
    bake_as(&set, "apart.baked.glb", 128, def);
    const double open = mean_of_image("apart/00-panel_rust.png", 0);
    const double covered = mean_of_image("apart/01-panel_rust.png", 0);
    ASSERT_BETWEEN(covered, 0.05, 0.7 * open);
    def.mode = EAVES_BAKE_IN_PLACE;
    def.maps_path = "shared";
    bake_as(&set, "shared.baked.glb", 128, def);
    ASSERT_NEAR(mean_of_image("shared/00-panel_rust.png", 0), (open + covered) / 2, 0.01);

    stage baked = load_stage("shared.baked.glb");
    for (uint32_t instance = 0; instance < 2; instance++) {
        const ea_mesh *before = ea_instance_mesh(set.scene, instance);
        const ea_mesh *after = ea_instance_mesh(baked.scene, instance);
        assert_int_equal(after->vertex_count, 4);
        assert_memory_equal(after->positions, before->positions, 4 * sizeof(ea_vec3));
        assert_memory_equal(after->uvs[0], before->uvs[0], 8 * sizeof(float));
        assert_memory_equal(after->indices, before->indices, 6 * sizeof(uint32_t));
        assert_memory_equal(&baked.scene->instances.at[instance].node.to_world,
                            &set.scene->instances.at[instance].node.to_world, sizeof(ea_matrix));
    }
    end_stage(&baked);
    end_stage(&set);
}

TEST(instances_age_apart_or_share_as_many_results_as_asked)
{
    stage set = begin_panel("steel", 1);
    for (int i = 1; i < 6; i++)
        place(&set, eaves_scene_instance_mesh(set.scene, eaves_scene_instance(set.scene, 0)),
              2 * i);
    make_world(&set, 0.1f, NULL);
    age_world(&set, 3, 3000, NULL);
    for (uint32_t variant_count = 0; variant_count < 3; variant_count++) {
        eaves_bake_def def = eaves_bake_def_default();
        def.variant_count = variant_count;
        assert_int_equal(bake_as(&set, "variants.baked.glb", 128, def),
                         variant_count ? EAVES_BAKE_IN_PLACE : EAVES_BAKE_ATLAS);
        stage baked = load_stage("variants.baked.glb");
        assert_int_equal(baked.scene->instances.count, 6);
        assert_int_equal(baked.scene->meshes.count, variant_count ? variant_count : 6);
        end_stage(&baked);
    }
    end_stage(&set);
}

TEST(no_mipmap_of_an_atlas_draws_in_a_foreign_colour)
{
    stage set = begin_stage();
    use_kind(&set, "stone");
    add_ball(&set.build, v3(0, 0, 0), 1, 12);
    end_object(&set.build, "ball");
    make_world(&set, 0.2f, NULL);
    bake_as(&set, "ball.baked.glb", 256, in_mode(EAVES_BAKE_ATLAS));
    end_stage(&set);
    set = load_stage("ball.baked.glb");
    const ea_image *color =
        &set.scene->images.at
             [set.scene->textures.at[set.scene->materials.at[0].textures[EA_MAP_BASE_COLOR]].image];
    /* 0.35 is 160 in sRGB. */
    for (size_t i = 0; i < (size_t)color->width * color->height; i++)
        ASSERT_BETWEEN(color->rgba[4 * i + 1], 159, 161);
    end_stage(&set);
}

TEST(rain_bakes_dark_and_glossy_and_snow_bakes_white)
{
    const char *const weathers[] = {"still", "rain", "snow"};
    double colors[3];
    double roughnesses[3];
    for (uint32_t i = 0; i < COUNT_OF(weathers); i++) {
        stage set = begin_panel("concrete", 1);
        const eaves_weather_def weather = preset_weather(weathers[i]);
        make_world(&set, 0.05f, NULL);
        stand_in(&set, &weather, 7200, NULL);
        eaves_bake_def def = eaves_bake_def_default();
        def.maps_path = weathers[i];
        bake_as(&set, "weather.baked.glb", 128, def);
        char path[64];
        snprintf(path, sizeof path, "%s/00-panel_base_color.png", weathers[i]);
        colors[i] = mean_of_image(path, 1);
        snprintf(path, sizeof path, "%s/00-panel_metallic_roughness.png", weathers[i]);
        roughnesses[i] = mean_of_image(path, 1);
        end_stage(&set);
    }
    ASSERT_BETWEEN(colors[1], 0.3 * colors[0], 0.85 * colors[0]);
    ASSERT_BETWEEN(roughnesses[1], 0, 0.6 * roughnesses[0]);
    ASSERT_BETWEEN(colors[2], 0.85, 1);
    ASSERT_BETWEEN(mean_of_image("rain/00-panel_wetness.png", 0), 0.9, 1);
    ASSERT_BETWEEN(mean_of_image("snow/00-panel_snow.png", 0), 0.9, 1);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(
                  the_uvs_choose_the_mode_unless_one_is_forced_and_a_lightmap_set_is_never_taken),
              cmocka_unit_test(a_bake_of_no_years_looks_like_its_source),
              cmocka_unit_test(an_overlay_shows_the_age_that_the_renderer_draws),
              cmocka_unit_test(a_forced_bake_in_place_averages_shared_texels_and_moves_no_vertex),
              cmocka_unit_test(instances_age_apart_or_share_as_many_results_as_asked),
              cmocka_unit_test(no_mipmap_of_an_atlas_draws_in_a_foreign_colour),
              cmocka_unit_test(rain_bakes_dark_and_glossy_and_snow_bakes_white));
}
