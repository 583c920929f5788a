/* The lawn and trees that a picture puts round the paving of --ground. */
#include "palette.h"
#include "samples.h"
#include "shapes.h"
#include "trees.h"

#include <string.h>

enum { VARIANTS = 3 };

/* Rows of bushes, and then of trees, too far off to shade the middle until the sun is very low. */
static void plant_groves(builder *build, float yard_m, float scale)
{
    enum { ROWS = 4, PLANTS_A_ROW = 120, STRAY_BUSHES = 120 };
    eaves_mesh_id beeches[VARIANTS];
    use_material(build, add_foliage_material(build));
    for (int i = 0; i < VARIANTS; i++)
        beeches[i] = add_beech(build, i);
    for (int i = 0; i < ROWS * PLANTS_A_ROW; i++) {
        const int row = i / PLANTS_A_ROW;
        const bool is_bush = row < 2;
        const float turn_rad = TURN_RAD * ((float)i + chance(i, 0, 0)) / PLANTS_A_ROW;
        const float grove = 0.6f * sinf(5 * turn_rad) + 0.4f * sinf(13 * turn_rad + 1);
        const float away_m =
            yard_m + scale * (85 - 22 * grove + 5 * ((float)row + chance(i, 0, 1)));
        const float height_m =
            scale * (is_bush ? 4.0f : 8.0f + 2.5f * sinf(9 * turn_rad)) * (1 + chance(i, 0, 2));
        const vec foot = {away_m * cosf(turn_rad), is_bush ? -0.4f * height_m : 0,
                          away_m * sinf(turn_rad)};
        stand(build, beeches[i % VARIANTS], foot, height_m, is_bush ? 1.6f : 1.2f, chance(i, 0, 3));
    }
    for (int i = 0; i < STRAY_BUSHES; i++) {
        const int clump = i / 3;
        const float turn_rad = TURN_RAD * (3 * ((float)clump + chance(clump, 1, 0)) / STRAY_BUSHES +
                                           0.008f * chance(i, 1, 1));
        const float away_m = yard_m + scale * (12 + 35 * chance(clump, 1, 2) + 3 * chance(i, 1, 3));
        const float height_m = scale * (1.6f + 2.6f * chance(i, 1, 4) * chance(i, 1, 5));
        stand(build, beeches[i % VARIANTS],
              v3(away_m * cosf(turn_rad), -0.36f * height_m, away_m * sinf(turn_rad)), height_m,
              1.5f, chance(i, 1, 6));
    }
}

/* Rough grass, in patches that lie thickest near the kerb. */
static void sow_tussocks(builder *build, float yard_m, float scale)
{
    enum { PATCH_COUNT = 800 };
    eaves_mesh_id patches[VARIANTS];
    use_material(build,
                 add_plain_material(build, "rough grass", "foliage", v3(0.11f, 0.13f, 0.045f)));
    for (int i = 0; i < VARIANTS; i++)
        patches[i] = add_sedge(build, i);
    for (int i = 0; i < PATCH_COUNT; i++) {
        const float turn_rad = TURN_RAD * ((float)i + chance(i, 2, 0)) / PATCH_COUNT;
        const vec outward = {cosf(turn_rad), 0, sinf(turn_rad)};
        const float kerb_m = (yard_m + 3.2f * scale) / fmaxf(fabsf(outward.x), fabsf(outward.z));
        stand(build, patches[i % VARIANTS],
              times(outward, kerb_m + 45 * scale * powf(chance(i, 2, 1), 2.2f)),
              scale * (0.5f + 0.3f * chance(i, 2, 2)), 1, chance(i, 2, 3));
    }
}

static void add_kerb(builder *build, float inner_m, float height_m, float scale)
{
    const float outer_m = inner_m + 2 * height_m;
    const int stone_count = (int)fminf((inner_m + outer_m) / scale, 100);
    const float length_m = (inner_m + outer_m) / (float)stone_count;
    use_material(build, add_patterned_material(build, "kerb", "stone", &stone_pattern, scale));
    for (int side = 0; side < 4; side++) {
        move_to(build, v3(0, 0, 0), 0.25f * (float)side);
        for (int stone = 0; stone < stone_count; stone++) {
            const float start_m = length_m * (float)stone - inner_m;
            const float top_m = height_m * (0.92f + 0.16f * chance(side, stone, 0));
            build->tint = times(v3(1, 1, 0.95f), 0.24f + 0.16f * chance(side, stone, 1));
            add_box(build, v3(start_m, -height_m, inner_m),
                    v3(start_m + length_m - 0.015f * scale, top_m, outer_m), 0.17f * height_m);
        }
    }
    end_object(build, "kerb");
    move_to(build, v3(0, 0, 0), 0);
}

/* From a kerb round the paving, out to the horizon. */
static void add_lawn(builder *build, float inner_m, float reach_m, float scale)
{
    const float kerb_m = 0.14f * scale;
    const float edge_m = inner_m + kerb_m;
    add_kerb(build, inner_m, kerb_m, scale);
    use_material(build, add_patterned_material(build, "lawn", "soil", &turf_pattern, scale));
    add_surround(build, v3(-edge_m, 0.7f * kerb_m, -edge_m), v3(edge_m, 0, edge_m), reach_m);
    end_object(build, "lawn");
}

eaves_status add_park(eaves_scene *scene, const paved_yard *yard, eaves_error *error)
{
    builder build = begin_building(scene, error);
    build.role = EAVES_ROLE_SCENERY;
    memcpy(build.offset_m, yard->middle_m, sizeof build.offset_m);
    add_lawn(&build, yard->half_m, yard->half_m + 400 * yard->scale, yard->scale);
    sow_tussocks(&build, yard->half_m, yard->scale);
    plant_groves(&build, yard->half_m, yard->scale);
    return end_building(&build);
}
