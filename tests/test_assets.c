/* Game assets as they come, and the artist's ways to tune a bake, through the program. */
#include "scene/scene.h"
#include "support/files.h"
#include "support/program.h"

#include <stdio.h>

#define QUICKLY "--cell", "0.05", "--tons", "20000", "--json"
#define AGED "--years", "10", QUICKLY

/* Level squares, each with the whole of the UVs, in an OBJ. */
typedef struct square {
    const char *name, *material;
    float east_m, height_m, side_m;
} square;

static void write_squares(const char *path, const square *squares, size_t count)
{
    FILE *file = fopen(path, "w");
    REQUIRE(file, "cannot write %s", path);
    fputs("mtllib squares.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", file);
    for (const square *each = squares; each < squares + count; each++) {
        fprintf(file, "o %s\nusemtl %s\n", each->name, each->material);
        for (int corner = 0; corner < 4; corner++)
            fprintf(file, "v %g %g %g\n", each->east_m + each->side_m * (corner % 3 ? 0.5 : -0.5),
                    each->height_m, each->side_m * (corner < 2 ? 0.5 : -0.5));
        fputs("f -4/1 -3/2 -2/3 -1/4\n", file);
    }
    assert_int_equal(fclose(file), 0);
    write_text("squares.mtl", "newmtl steel\nKd 0.5 0.5 0.5\nnewmtl iron\nKd 0.4 0.4 0.4\nnewmtl "
                              "glass\nKd 0.1 0.1 0.1\n");
}

static void write_plate(void)
{
    write_squares("plate.obj", (square[]){{"plate", "steel", 0, 0, 1}}, 1);
}

/* With ' for ". */
static const char *config(const char *text)
{
    char copy[1024];
    snprintf(copy, sizeof copy, "%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text("config.json", copy);
    return "config.json";
}

/* One colour on the left half and another on the right, as 0xRRGGBB. */
static void write_halves(const char *path, uint32_t side, uint32_t left, uint32_t right)
{
    uint8_t *rgba = malloc((size_t)side * side * 4);
    for (size_t i = 0; i < (size_t)side * side * 4; i++)
        rgba[i] = (uint8_t)((i / 4 % side < side / 2 ? left : right) << 8 * (i % 4) >> 16);
    eaves_image_def image = eaves_image_def_default();
    image.width = image.height = side;
    image.rgba = rgba;
    ASSERT_OK(eaves_image_write_png(&image, path, NULL, &last_error));
    free(rgba);
}

static double figure_of(program_run finished, const char *path)
{
    json_t *report = report_of(finished);
    const double figure = number_at(report, path);
    json_decref(report);
    return figure;
}

static void assert_done(program_run finished)
{
    json_decref(report_of(finished));
}

static void assert_refused(program_run finished, const char *words)
{
    REQUIRE(finished.status == 1 || finished.status == 2, "exit status %d", finished.status);
    ASSERT_CONTAINS(finished.message, words);
}

/* Of a channel of a map, on the named object of a baked file; -1 if it has no such map. */
static double mean_on(const char *path, const char *name, ea_map map, int channel)
{
    stage set = load_stage(path);
    const eaves_scene *scene = set.scene;
    const ea_instance *instance = scene->instances.at;
    while (strcmp(instance->node.name, name) != 0)
        REQUIRE(++instance < scene->instances.at + scene->instances.count, "no '%s'", name);
    const uint32_t texture = scene->materials.at[instance->part_materials[0]].textures[map];
    const double mean =
        texture == EA_NONE ? -1 : mean_of_pixels(scene, scene->textures.at[texture].image, channel);
    end_stage(&set);
    return mean;
}

static double redness_of(const char *path, const char *name)
{
    return mean_on(path, name, EA_MAP_BASE_COLOR, 0) / mean_on(path, name, EA_MAP_BASE_COLOR, 2);
}

TEST(colliders_neither_shelter_nor_age_and_lower_levels_inherit)
{
    const square squares[] = {{"Plate_LOD0", "steel", 0, 0, 1},
                              {"Plate_LOD1", "iron", 0, 0.01f, 1},
                              {"UCX_Plate_00", "glass", 0, 0.2f, 3},
                              {"Plate-colonly", "glass", 0, 0.3f, 3}};
    write_squares("asset.obj", squares, COUNT_OF(squares));
    write_plate();
    const char *const loss = "probes/0/corrosion_um";
    ASSERT_NEAR(figure_of(EAVES("bake", "asset.obj", AGED, "--size", "128", "--probe", "0,0.1,0",
                                "-o", "asset.baked.glb"),
                          loss),
                figure_of(EAVES("sim", "plate.obj", AGED, "--probe", "0,0.1,0"), loss), 1e-3);
    ASSERT_BETWEEN(redness_of("asset.baked.glb", "Plate_LOD0"), 1.5, 10);
    ASSERT_NEAR(redness_of("asset.baked.glb", "Plate_LOD1"),
                redness_of("asset.baked.glb", "Plate_LOD0"), 0.1);
    ASSERT_NEAR(mean_on("asset.baked.glb", "UCX_Plate_00", EA_MAP_BASE_COLOR, 0), -1, 0);
}

TEST(a_lower_level_wears_the_firsts_textures_only_if_their_uvs_agree)
{
    const char *const faces[][2] = {{"1/1 2/2 3/3 4/4", "unique"},
                                    {"1/2 2/3 3/4 4/1", "UVs that differ"}};
    for (int i = 0; i < 2; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "v 0 0 1\nv 1 0 1\nv 1 0 0\nv 0 0 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                 "o Rock_LOD0\nf 1/1 2/2 3/3 4/4\no Rock_LOD1\nf %s\n",
                 faces[i][0]);
        write_text("levels.obj", text);
        const program_run finished =
            EAVES("bake", "levels.obj", "--cell", "0.1", "--size", "64", "-o", "levels.baked.glb");
        ASSERT_CONTAINS(finished.message, faces[i][1]);
    }
}

TEST(context_shelters_and_the_ignored_do_not_and_neither_is_baked)
{
    const square squares[] = {{"plate", "steel", 0, 0, 1}, {"roof", "glass", 0, 0.2f, 3}};
    write_squares("roofed.obj", squares, COUNT_OF(squares));
    const char *const options[] = {"--context", "--ignore"};
    double lost_um[2];
    for (int i = 0; i < 2; i++) {
        lost_um[i] = figure_of(EAVES("bake", "roofed.obj", AGED, options[i], "r??f", "--size",
                                     "128", "--probe", "0,0.05,0", "-o", "roofed.baked.glb"),
                               "probes/0/corrosion_um");
        ASSERT_NEAR(mean_on("roofed.baked.glb", "roof", EA_MAP_BASE_COLOR, 0), -1, 0);
        ASSERT_BETWEEN(redness_of("roofed.baked.glb", "plate"), 1.1, 10);
    }
    ASSERT_BETWEEN(lost_um[0], 0.2 * lost_um[1], 0.5 * lost_um[1]);
    assert_refused(EAVES("bake", "roofed.obj", "--context", "*", "-o", "none.glb"),
                   "nothing to bake");
}

TEST(loose_textures_attach_with_packed_orm_and_directx_normals)
{
    write_plate();
    write_halves("color.png", 64, 0x2060c0, 0x2060c0);
    write_halves("orm.png", 64, 0x4080ff, 0x4080ff);
    write_halves("normal.png", 64, 0x80cce6, 0x80cce6);
    assert_done(
        EAVES("bake", "plate.obj", QUICKLY, "--size", "64", "-o", "dressed.baked.glb", "--config",
              config("{'textures':[{'match':'steel','base_color':'color.png','orm':'orm.png',"
                     "'normal':'normal.png','directx_normals':true}]}")));
    const struct {
        ea_map map;
        int channel, expected;
    } cases[] = {{EA_MAP_BASE_COLOR, 2, 0xc0},
                 {EA_MAP_OCCLUSION, 0, 0x40},
                 {EA_MAP_METALLIC_ROUGHNESS, 1, 0x80},
                 {EA_MAP_METALLIC_ROUGHNESS, 2, 0xff},
                 {EA_MAP_NORMAL, 1, 0xff - 0xcc}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_BETWEEN(255 * mean_on("dressed.baked.glb", "plate", cases[i].map, cases[i].channel),
                       cases[i].expected - 2, cases[i].expected + 2);
}

TEST(an_id_map_or_vertex_colours_give_kinds_within_one_material)
{
    write_plate();
    write_halves("ids.png", 64, 0xff0000, 0x0000ff);
    write_text("tinted.obj", "v -0.5 0 0.5 1 0 0\nv 0.5 0 0.5 0 0 1\nv 0.5 0 -0.5 0 0 1\nv -0.5 0 "
                             "-0.5 1 0 0\nf 1 2 3 4\n");
    const char *const cases[][2] = {
        {"plate.obj",
         "{'id_maps':[{'image':'ids.png','kinds':{'#ff0000':'copper','#0000ff':'steel'}}]}"},
        {"tinted.obj", "{'id_maps':[{'kinds':{'#ff0000':'copper','#0000ff':'steel'}}]}"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *report = report_of(EAVES("bake", cases[i][0], AGED, "--config", config(cases[i][1]),
                                         "--probe", "-0.45,0.1,0", "--probe", "0.45,0.1,0",
                                         "--size", "64", "-o", "ids.baked.glb"));
        ASSERT_BETWEEN(number_at(report, "probes/0/patina"), 0.3, 1);
        ASSERT_BETWEEN(number_at(report, "probes/0/substances/rust"), 0, 0);
        ASSERT_BETWEEN(number_at(report, "probes/1/rust"), 0.5, 1);
        ASSERT_BETWEEN(number_at(report, "probes/1/substances/patina"), 0, 0);
        json_decref(report);
    }
}

TEST(a_config_adds_a_kind_a_substance_and_a_rule)
{
    write_plate();
    json_t *report = report_of(EAVES(
        "sim", "plate.obj", AGED, "--probe", "0,0.1,0,1", "--config",
        config("{'kinds':[{'name':'lead','like':'plastic','metal':'zinc'}],"
               "'materials':[{'match':'plate','kind':'lead'}],"
               "'substances':[{'name':'bloom','color':'#c0c0d0','cover_kg_m2':0.1}],"
               "'rules':[{'substance':'bloom','cause':'metal-loss','on':'lead','yield':0.01}]}")));
    ASSERT_BETWEEN(number_at(report, "probes/0/corrosion_um"), 3, 20);
    ASSERT_NEAR(number_at(report, "probes/0/substances/bloom"),
                1 - exp(-0.1 * number_at(report, "probes/0/corrosion_um")), 0.01);
    json_decref(report);
}

TEST(a_fault_in_a_recipe_is_named)
{
    write_plate();
    const char *const cases[][2] = {
        {"{'kinds':[{'name':'lead','like':'plumbum'}]}", "plumbum"},
        {"{'substances':[{'name':'ink','colour':'#000000'}]}", "colour"},
        {"{'substances':[{'name':'ink','opacity':7}]}", "opacity"},
        {"{'rules':[{'substance':'ink','cause':'time','yield':1}]}", "ink"},
        {"{'rules':[{'substance':'soot','cause':'time','on':'cheese','yield':1}]}", "cheese"},
        {"{'emitters':[{'litres_day':1}]}", "'position_m' or 'match'"},
        {"{'guides':[{'image':'lost.png'}]}", "lost.png"},
        {"{'textures':[{'normal':'lost.png'}]}", "lost.png"},
        {"{'id_maps':[{'kinds':{'red':'steel'}}]}", "red"},
        {"{'substances':[{'name':'snow'}]}", "names a mask"},
        {"{'strengths':{'rost':2}}", "rost"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(EAVES("sim", "plate.obj", AGED, "--config", config(cases[i][0])),
                       cases[i][1]);
}

#define YOUNG_PLATE "bake", "plate.obj", "--years", "2", QUICKLY, "--size", "128"

TEST(masks_match_the_probes_pack_into_channels_and_scale_with_strength)
{
    write_plate();
    json_t *report = report_of(EAVES(YOUNG_PLATE, "--probe", "0,0.1,0,1", "--maps", "maps",
                                     "--pack", "dirt,rust,moss", "-o", "plate.baked.glb"));
    const double rust = number_at(report, "probes/0/substances/rust");
    json_decref(report);
    /* A mask adds mottling, which keeps the mean only roughly. */
    const double mask = mean_of_image("maps/00-steel_rust.png", 0);
    ASSERT_NEAR(mask, rust, 0.15);
    ASSERT_NEAR(mean_of_image("maps/00-steel_packed_dirt_rust_moss.png", 1), mask, 1e-6);
    char *png = read_bytes("maps/00-steel_rust.png", NULL);
    const size_t bit_depth_at = 24;
    assert_int_equal(png[bit_depth_at], 16);
    free(png);
    json_t *manifest = json_load_file("maps/manifest.json", 0, NULL);
    ASSERT_NEAR(number_at(manifest, "sheets/0/width"), 128, 0);
    ASSERT_NEAR(number_at(manifest, "years"), 2, 1e-6);
    json_decref(manifest);
    ASSERT_NEAR(figure_of(EAVES("sim", "plate.obj", "--years", "2", QUICKLY, "--probe", "0,0.1,0,1",
                                "--strength", "rust=0.5"),
                          "probes/0/substances/rust"),
                1 - sqrt(1 - rust), 0.02);
}

TEST(repainted_masks_compose_with_no_new_trace)
{
    write_plate();
    remove("png/manifest.json");
    const char *const formats[] = {"exr", "png"};
    for (int i = 0; i < 2; i++) {
        assert_done(EAVES(YOUNG_PLATE, "--maps", formats[i], "--mask-format", formats[i], "-o",
                          "traced.baked.glb"));
        ASSERT_NEAR(
            figure_of(EAVES(YOUNG_PLATE, "--compose", formats[i], "-o", "composed.baked.glb"),
                      "ageing/tons"),
            0, 0);
        ASSERT_NEAR(redness_of("composed.baked.glb", "plate"),
                    redness_of("traced.baked.glb", "plate"), 0.005);
    }

    write_halves("png/00-steel_rust.png", 128, 0, 0xffffff);
    assert_done(
        EAVES(YOUNG_PLATE, "--compose", "png", "--maps", "again", "-o", "composed.baked.glb"));
    ASSERT_NEAR(mean_of_image("again/00-steel_rust.png", 0), 0.5, 0.01);
    assert_false(are_same_files("again/00-steel_base_color.png", "png/00-steel_base_color.png"));

    assert_refused(EAVES(YOUNG_PLATE, "--maps", "png", "-o", "none.glb"),
                   "00-steel_rust.png has been changed");

    write_halves("png/00-steel_patina.png", 128, 0xffffff, 0xffffff);
    const double red = mean_on("composed.baked.glb", "plate", EA_MAP_BASE_COLOR, 0);
    assert_done(EAVES(YOUNG_PLATE, "--compose", "png", "-o", "composed.baked.glb"));
    ASSERT_BETWEEN(mean_on("composed.baked.glb", "plate", EA_MAP_BASE_COLOR, 0), 0, 0.85 * red);
    assert_int_equal(remove("png/00-steel_patina.png"), 0);

    write_halves("png/00-steel_guide.png", 128, 0, 0);
    assert_done(EAVES(YOUNG_PLATE, "--compose", "png", "-o", "composed.baked.glb"));
    ASSERT_NEAR(redness_of("composed.baked.glb", "plate"), 1, 0.03);
    assert_int_equal(remove("png/00-steel_guide.png"), 0);
    assert_refused(EAVES(YOUNG_PLATE, "--compose", "png", "--mode", "atlas", "-o", "none.glb"),
                   "another layout");
    assert_refused(EAVES(YOUNG_PLATE, "--compose", "png", "--maps", "png", "-o", "none.glb"),
                   "overwrite");
}

TEST(stages_run_evenly_from_new_to_old)
{
    write_plate();
    json_t *report =
        report_of(EAVES("bake", "plate.obj", "--years", "3", QUICKLY, "--size", "64", "--stages",
                        "4", "--probe", "0,0.1,0", "-o", "stage%d.baked.glb"));
    double last_redness = 0.9;
    for (int index = 0; index < 4; index++) {
        char path[32];
        snprintf(path, sizeof path, "stages/%d/years", index);
        ASSERT_NEAR(number_at(report, path), index, 1e-6);
        snprintf(path, sizeof path, "stage%d.baked.glb", index + 1);
        const double redness = redness_of(path, "plate");
        ASSERT_BETWEEN(redness, last_redness, index ? 10 : 1.03);
        last_redness = redness;
    }
    ASSERT_NEAR(number_at(report, "ageing/tons"), 20000, 0);
    json_decref(report);
}

TEST(a_weather_file_is_a_climate)
{
    write_plate();
    write_text("hot.csv",
               "time_s,rain_mm_h,temperature_c,humidity_pct\n0,0.2,25,85\n31557600,0.2,25,85\n");
    /* ISO 9223 for steel. */
    ASSERT_NEAR(figure_of(EAVES("sim", "plate.obj", "--years", "1", QUICKLY, "--climate", "hot.csv",
                                "--so2", "5", "--chloride", "300", "--probe", "0,0.1,0"),
                          "probes/0/corrosion_um"),
                167.3, 0.01);
    assert_refused(EAVES("sim", "plate.obj", "--climate", "lost.epw"), "lost.epw");
}

TEST(the_climates_wind_can_be_turned_or_come_from_all_round)
{
    write_text("fin.obj", "o copper\nv 0 0 0\nv 0 0 1\nv 0 1 1\nv 0 1 0\nf 1 2 3 4\n");
    const char *const winds[] = {"270", "90", "all"};
    double west_over_east[3];
    for (int i = 0; i < 3; i++) {
        json_t *report = report_of(EAVES("sim", "fin.obj", AGED, "--climate-wind", winds[i],
                                         "--probe", "-0.1,0.5,0.5,1", "--probe", "0.1,0.5,0.5,1"));
        west_over_east[i] =
            number_at(report, "probes/0/patina") / number_at(report, "probes/1/patina");
        json_decref(report);
    }
    ASSERT_BETWEEN(west_over_east[0], 1.5, 100);
    ASSERT_NEAR(west_over_east[1], 1 / west_over_east[0], 0.1);
    ASSERT_NEAR(west_over_east[2], 1, 0.1);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(colliders_neither_shelter_nor_age_and_lower_levels_inherit),
              cmocka_unit_test(a_lower_level_wears_the_firsts_textures_only_if_their_uvs_agree),
              cmocka_unit_test(context_shelters_and_the_ignored_do_not_and_neither_is_baked),
              cmocka_unit_test(loose_textures_attach_with_packed_orm_and_directx_normals),
              cmocka_unit_test(an_id_map_or_vertex_colours_give_kinds_within_one_material),
              cmocka_unit_test(a_config_adds_a_kind_a_substance_and_a_rule),
              cmocka_unit_test(a_fault_in_a_recipe_is_named),
              cmocka_unit_test(masks_match_the_probes_pack_into_channels_and_scale_with_strength),
              cmocka_unit_test(repainted_masks_compose_with_no_new_trace),
              cmocka_unit_test(stages_run_evenly_from_new_to_old),
              cmocka_unit_test(a_weather_file_is_a_climate),
              cmocka_unit_test(the_climates_wind_can_be_turned_or_come_from_all_round));
}
