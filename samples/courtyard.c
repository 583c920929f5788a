/* example:courtyard: a house with deep eaves to the north, a loggia to the east, a garden wall to
 * the west, and a copper sundial in the open. */
#include "parts.h"
#include "samples.h"
#include "trees.h"

static const float WEST_M = -7;
static const float EAST_M = 7;
static const float SOUTH_M = 8;
static const float FRONT_M = -5; /* Of the house. */
static const float BACK_M = -11;
static const float WALL_TOP_M = 4.6f;
static const float PITCH = 0.78f;
static const float OVERHANG_M = 0.6f;
static const float TERRACE_M = 0.68f;
static const float TERRACE_EDGE_M = -2.7f;
static const float LOGGIA_EDGE_M = 4.2f;
static const float DOOR_X_M = -1.4f;
static const vec NOWHERE = {0, 0, 0};

static float ridge_height_m(void)
{
    return WALL_TOP_M + PITCH * (FRONT_M - BACK_M) / 2;
}

/* Blocks laid end to end along x, no two quite the same colour. */
static void add_course(builder *build, const palette *colors, vec low, vec high, float block_m)
{
    const int count = (int)ceilf((high.x - low.x) / block_m);
    for (int block = 0; block < count; block++) {
        use_material(build, colors->stone);
        build->tint =
            times(build->tint, 0.8f + 0.2f * chance(block, (int)(100 * high.y), (int)(10 * low.x)));
        add_box(build, v3(blend(low, high, (float)block / (float)count).x, low.y, low.z),
                v3(blend(low, high, (float)(block + 1) / (float)count).x + 0.002f, high.y, high.z),
                0.012f);
    }
}

static void add_house_walls(builder *build, const palette *colors)
{
    const float depth_m = FRONT_M - BACK_M;
    const float sill_m = TERRACE_M + 1.0f;
    const float head_m = TERRACE_M + 2.55f;
    const opening front[] = {{2.6f, 1.05f, sill_m, head_m, LIT_WINDOW, false},
                             {DOOR_X_M - WEST_M, 1.3f, TERRACE_M, head_m, DOOR, false},
                             {8.9f, 1.05f, sill_m, head_m, LIT_WINDOW, false},
                             {12.4f, 1.05f, 1.1f, 2.45f, DARK_WINDOW, false}};
    use_material(build, colors->plaster);
    move_to(build, v3(WEST_M, 0, FRONT_M), 0);
    add_wall(build, colors, EAST_M - WEST_M, WALL_TOP_M, front, COUNT_OF(front));
    move_to(build, v3(EAST_M, 0, BACK_M), 0.5f);
    add_wall(build, colors, EAST_M - WEST_M, WALL_TOP_M, front + 2, 1);
    for (int end = 0; end < 2; end++) {
        const vertex gable[] = {{.position = {0, WALL_TOP_M, 0}},
                                {.position = {depth_m, WALL_TOP_M, 0}},
                                {.position = {depth_m / 2, ridge_height_m(), 0}}};
        move_to(build, end ? v3(EAST_M, 0, FRONT_M) : v3(WEST_M, 0, BACK_M), end ? 0.25f : 0.75f);
        add_wall(build, colors, depth_m, WALL_TOP_M, front, 1);
        add_polygon(build, gable, 3);
    }
    move_to(build, NOWHERE, 0);
    add_course(build, colors, v3(WEST_M, TERRACE_M - 0.02f, FRONT_M - 0.1f),
               v3(DOOR_X_M - 0.9f, TERRACE_M + 0.3f, FRONT_M + 0.04f), 1);
    add_course(build, colors, v3(DOOR_X_M + 0.9f, TERRACE_M - 0.02f, FRONT_M - 0.1f),
               v3(LOGGIA_EDGE_M - 0.2f, TERRACE_M + 0.3f, FRONT_M + 0.04f), 1);
    end_object(build, "house");

    add_wall_anchor(build, colors, v3(3.45f, 2.5f, FRONT_M));
    add_wall_anchor(build, colors, v3(-6.1f, 2.5f, FRONT_M));
    move_to(build, v3(DOOR_X_M + 1.5f, 3.0f, FRONT_M), 0);
    add_lantern(build, colors);
    end_object(build, "wall fittings");
}

static void add_house_roof(builder *build, const palette *colors)
{
    const float verge_m = 0.35f;
    const float run_m = (FRONT_M - BACK_M) / 2 + OVERHANG_M;
    const float eave_m = WALL_TOP_M - PITCH * OVERHANG_M + 0.03f;
    const float length_m = EAST_M - WEST_M + 2 * verge_m;
    const vec ridge = {WEST_M - verge_m, ridge_height_m() + 0.04f, (FRONT_M + BACK_M) / 2};
    move_to(build, v3(ridge.x, eave_m, FRONT_M + OVERHANG_M), 0);
    add_roof(build, colors, length_m, run_m, PITCH * run_m);
    move_to(build, v3(EAST_M + verge_m, eave_m, BACK_M - OVERHANG_M), 0.5f);
    add_roof(build, colors, length_m, run_m, PITCH * run_m);
    move_to(build, NOWHERE, 0);
    use_material(build, colors->clay);
    const int ridge_tiles = 36;
    const float step_m = length_m / (float)ridge_tiles;
    const station ridge_tile[] = {
        {0, 0}, {0.135f, 0}, {0.115f, step_m + 0.03f}, {0, step_m + 0.03f}};
    for (int tile = 0; tile < ridge_tiles; tile++)
        add_lathe(build, plus(ridge, v3(1, 0, 0), step_m * (float)tile), v3(1, 0, 0), ridge_tile,
                  COUNT_OF(ridge_tile), 10);
    add_downpipe(build, colors, v3(-2.95f, eave_m - 0.09f, FRONT_M + OVERHANG_M + 0.035f), FRONT_M,
                 TERRACE_M);
    end_object(build, "roof");

    move_to(build, v3(4.6f, ridge.y, ridge.z + 0.9f), 0);
    add_chimney(build, colors, v3(-0.55f, -1.3f, -0.3f), v3(0.55f, 0.5f, 0.3f));
    end_object(build, "chimney");
}

static void add_terrace(builder *build, const palette *colors)
{
    const float east_m = LOGGIA_EDGE_M - 0.2f;
    const float stair_half_m = 0.95f;
    const float tread_m = 0.32f;
    const int steps = 4;
    move_to(build, NOWHERE, 0);
    use_material(build, colors->paving);
    add_box(build, v3(WEST_M, -0.05f, FRONT_M - 0.2f),
            v3(east_m - 0.02f, TERRACE_M - 0.006f, TERRACE_EDGE_M - 0.2f), 0);
    add_course(build, colors, v3(WEST_M, -0.05f, TERRACE_EDGE_M - 0.3f),
               v3(east_m, 0.3f, TERRACE_EDGE_M), 0.7f);
    add_course(build, colors, v3(WEST_M, 0.298f, TERRACE_EDGE_M - 0.3f),
               v3(east_m, TERRACE_M, TERRACE_EDGE_M), 1.05f);
    for (int step = 1; step < steps; step++) {
        const float top_m = TERRACE_M * (float)(steps - step) / (float)steps;
        const float front_m = TERRACE_EDGE_M + tread_m * (float)step;
        add_course(build, colors, v3(DOOR_X_M - stair_half_m, -0.05f, front_m - tread_m - 0.03f),
                   v3(DOOR_X_M + stair_half_m, top_m, front_m), step % 2 ? 1.0f : 0.7f);
    }
    end_object(build, "terrace");

    const float z_m = TERRACE_EDGE_M - 0.075f;
    add_railing(build, colors, v3(WEST_M + 0.15f, TERRACE_M, z_m),
                v3(DOOR_X_M - stair_half_m - 0.05f, TERRACE_M, z_m));
    add_railing(build, colors, v3(DOOR_X_M + stair_half_m + 0.05f, TERRACE_M, z_m),
                v3(east_m - 0.1f, TERRACE_M, z_m));
    end_object(build, "railing");
}

/* From the builder's origin along x, with its face on z = 0. */
static void add_garden_wall(builder *build, const palette *colors, float length_m, float height_m)
{
    use_material(build, colors->brick);
    add_box(build, v3(-0.02f, -0.05f, -0.33f), v3(length_m, height_m, 0), 0.008f);
    add_course(build, colors, v3(0, height_m - 0.01f, -0.39f),
               v3(length_m + 0.05f, height_m + 0.1f, 0.06f), 1.1f);
}

static void add_bench(builder *build, const palette *colors, vec middle)
{
    use_material(build, colors->timber);
    for (int slat = 0; slat < 6; slat++) {
        const float place = (float)(slat % 3);
        const vec centre = plus(
            middle, slat < 3 ? v3(0, 0.45f, 0.14f * place) : v3(0, 0.6f + 0.13f * place, -0.1f), 1);
        add_beam(build, plus(centre, v3(1, 0, 0), -0.85f), plus(centre, v3(1, 0, 0), 0.85f),
                 slat < 3 ? 0.125f : 0.03f, slat < 3 ? 0.035f : 0.1f, 0.006f);
    }
    for (int leg = 0; leg < 4; leg++) {
        const vec foot =
            plus(middle, v3(leg % 2 ? 0.7f : -0.7f, -0.01f, leg < 2 ? 0.28f : -0.14f), 1);
        add_beam(build, foot, plus(foot, v3(0, 1, 0), leg < 2 ? 0.45f : 0.92f), 0.06f, 0.06f,
                 0.006f);
    }
}

static void add_loggia(builder *build, const palette *colors)
{
    const float length_m = 9.6f;
    const float depth_m = EAST_M - LOGGIA_EDGE_M;
    const float plate_m = 2.4f;
    const float post_z_m = depth_m - 0.45f;
    move_to(build, v3(EAST_M, 0, FRONT_M), 0.75f);
    add_garden_wall(build, colors, SOUTH_M - FRONT_M, 3.95f);
    end_object(build, "east wall");

    /* Pale flags, a step above the yard, on which the line between wet and dry shows. */
    for (int row = 0; row < 3; row++)
        add_course(build, colors, v3(0, -0.05f, 0.87f * (float)row),
                   v3(length_m, 0.04f, 0.87f * (float)(row + 1)), 0.9f + 0.17f * (float)row);

    use_material(build, colors->timber);
    add_beam(build, v3(0, plate_m + 0.1f, post_z_m), v3(length_m - 0.1f, plate_m + 0.1f, post_z_m),
             0.17f, 0.2f, 0.012f);
    for (int post = 1; post <= 4; post++) {
        const vec foot = {(length_m - 0.6f) * (float)post / 4, 0, post_z_m};
        const vec head = {foot.x, plate_m + 0.02f, post_z_m};
        use_material(build, colors->stone);
        add_box(build, plus(foot, v3(1, 0.1f, 1), -0.16f), plus(foot, v3(0.16f, 0.3f, 0.16f), 1),
                0.025f);
        use_material(build, colors->timber);
        add_beam(build, plus(foot, v3(0, 1, 0), 0.29f), head, 0.16f, 0.16f, 0.014f);
        for (int side = -1; side <= 1; side += 2)
            add_beam(build, plus(head, v3(0, 1, 0), -0.55f),
                     plus(head, v3((float)side, 0.1f, 0), 0.45f), 0.08f, 0.1f, 0.008f);
    }
    add_bench(build, colors, v3(3.6f, 0, 0.35f));
    move_to(build, v3(LOGGIA_EDGE_M, plate_m + 0.16f, FRONT_M), 0.75f);
    add_roof(build, colors, length_m, depth_m, 1.15f);
    move_to(build, v3(EAST_M, 2.3f, -1.3f), 0.75f);
    add_lantern(build, colors);
    end_object(build, "loggia");
}

static void add_planting(builder *build, const palette *colors)
{
    const struct {
        vec place;
        float size_m;
    } shrubs[] = {{{-3.0f, 0, -2.1f}, 0.72f}, {{0.2f, 0, -2.15f}, 0.62f}, {{3.6f, 0, 2.6f}, 0.85f}},
      trees[] = {
          {{12.5f, 0, -6}, 10.5f}, {{13, 0, 1.5f}, 8.5f}, {{20, 0, -3}, 11}, {{-13, 0, -13}, 11}};
    for (uint32_t i = 0; i < COUNT_OF(shrubs); i++) {
        move_to(build, shrubs[i].place, 0);
        add_potted_shrub(build, colors, shrubs[i].size_m, (int)i);
    }
    end_object(build, "shrubs");

    move_to(build, NOWHERE, 0);
    use_material(build, add_foliage_material(build));
    const eaves_mesh_id beeches[] = {add_beech(build, 0), add_beech(build, 1)};
    for (uint32_t i = 0; i < COUNT_OF(trees); i++)
        stand(build, beeches[i % 2], trees[i].place, trees[i].size_m, 1, 0.3f * (float)i);
}

static void add_paving(builder *build, const palette *colors)
{
    const vec low = {WEST_M - 1.5f, 0, BACK_M - 1.5f};
    const vec high = {EAST_M + 1.5f, 0, SOUTH_M + 1};
    move_to(build, NOWHERE, 0);
    use_material(build, colors->paving);
    add_sheet(build, v3(low.x, 0, high.z), v3(high.x - low.x, 0, 0), v3(0, 0, low.z - high.z));
    end_object(build, "paving");
    build->role = EAVES_ROLE_SCENERY;
    add_surround(build, low, high, 150);
    end_object(build, "square");
    build->role = EAVES_ROLE_FIXED;
}

eaves_status add_courtyard(eaves_scene *scene, eaves_error *error)
{
    builder build = begin_building(scene, error);
    const palette colors = add_palette(&build);
    add_paving(&build, &colors);
    add_house_walls(&build, &colors);
    add_house_roof(&build, &colors);
    add_terrace(&build, &colors);
    add_loggia(&build, &colors);
    move_to(&build, v3(WEST_M, 0, SOUTH_M), 0.25f);
    add_garden_wall(&build, &colors, SOUTH_M - FRONT_M - 0.06f, 2.2f);
    end_object(&build, "west wall");
    move_to(&build, v3(0.6f, 0, 1.6f), 0);
    add_armillary(&build, &colors);
    end_object(&build, "sundial");
    add_planting(&build, &colors);
    return end_building(&build);
}
