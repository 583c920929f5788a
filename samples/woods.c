/* Stands trees on a terrain, and boulders and sedge along its waters and in its meadows. */
#include "palette.h"
#include "samples.h"
#include "shapes.h"
#include "trees.h"

enum { VARIANTS = 3, BOULDERS_A_PLOT = 5, SEDGES_A_PLOT = 4 };
static const float PLOT_M = 9;

typedef struct nursery {
    builder build;
    const eaves_terrain *terrain;
    eaves_terrain_def grid;
    planting plan;
    eaves_mesh_id spruces[VARIANTS], beeches[VARIANTS], snags[VARIANTS], boulders[VARIANTS],
        sedges[VARIANTS];
} nursery;

/* A ball, cut back by planes at random and then worn. */
static vec on_boulder(int seed, vec outward)
{
    float softness = 1;
    for (int cut = 0; cut < 14; cut++) {
        const vec facing = unit(v3(chance(seed, cut, 1) - 0.5f, chance(seed, cut, 2) - 0.4f,
                                   chance(seed, cut, 3) - 0.5f));
        softness +=
            powf(fmaxf(dot(outward, facing), 0) / (0.45f + 0.35f * chance(seed, cut, 4)), 14);
    }
    const vec point = times(outward, 0.82f * powf(softness, -1 / 14.0f));
    return v3(point.x, 0.7f * point.y, 0.85f * point.z);
}

static vertex boulder_corner(int seed, float turn, float down)
{
    const vec outward = {sinf(2.2f * down) * cosf(TURN_RAD * turn), cosf(2.2f * down),
                         sinf(2.2f * down) * sinf(TURN_RAD * turn)};
    const vec point = on_boulder(seed, outward);
    const vec across = any_perpendicular(outward);
    const vec one = plus(on_boulder(seed, unit(plus(outward, across, 0.05f))), point, -1);
    const vec other =
        plus(on_boulder(seed, unit(plus(outward, cross(outward, across), 0.05f))), point, -1);
    return (vertex){point, unit(cross(one, other)), 0, 0};
}

static eaves_mesh_id add_boulder(builder *build, int seed)
{
    static const int ring_counts[] = {10, 4, 1};
    static const float errors[] = {0, 0.035f, 0.15f};
    eaves_mesh_id meshes[COUNT_OF(ring_counts)];
    build->has_own_uvs = false;
    for (uint32_t level = 0; level < COUNT_OF(ring_counts); level++) {
        const int rings = ring_counts[level];
        const int sides = 2 * rings + 2;
        for (int i = 0; i < rings * sides; i++) {
            const int ring = i / sides;
            const float turns[2] = {(float)(i % sides) / (float)sides,
                                    (float)((i + 1) % sides) / (float)sides};
            const float downs[2] = {(float)ring / (float)rings, (float)(ring + 1) / (float)rings};
            const vertex corners[] = {
                boulder_corner(seed, turns[1], downs[1]), boulder_corner(seed, turns[0], downs[1]),
                boulder_corner(seed, turns[0], downs[0]), boulder_corner(seed, turns[1], downs[0])};
            add_polygon(build, corners, ring ? 4 : 3);
        }
        meshes[level] = end_mesh(build, "boulder");
        if (level > 0 && !build->status)
            build->status = eaves_scene_set_coarser_mesh(
                build->scene, meshes[level - 1], meshes[level], errors[level], build->error);
    }
    return meshes[0];
}

/* 0 at its middle, and 1 at its rim. */
static float outward_in(disc area, vec point)
{
    return area.radius_m > 0 ? hypotf(point.x - area.x_m, point.z - area.z_m) / area.radius_m
                             : INFINITY;
}

static vec spot_in(const nursery *stock, int column, int row, int salt, eaves_ground *ground)
{
    const vec spot = {PLOT_M * ((float)column + 0.9f * chance(column, row, salt)), 0,
                      PLOT_M * ((float)row + 0.9f * chance(column, row, salt + 1))};
    *ground = eaves_ground_default();
    eaves_terrain_sample(stock->terrain, spot.x, spot.z, ground, NULL);
    return v3(spot.x, ground->height_m, spot.z);
}

static void strew_boulders(nursery *stock, int column, int row)
{
    for (int salt = 20; salt < 20 + 10 * BOULDERS_A_PLOT; salt += 10) {
        eaves_ground ground;
        const vec foot = spot_in(stock, column, row, salt, &ground);
        const float size = chance(column, row, salt + 2);
        const float size_m = 0.3f + 1.3f * size * size * size +
                             12 * fminf(1 - ground.normal[1], 0.25f) * size * size;
        if (!isnan(foot.y) && ground.above_water_m < 0.5f * size_m + 0.3f &&
            ground.above_water_m > -0.3f * size_m && outward_in(stock->plan.cleared, foot) > 0.3f &&
            chance(column, row, salt + 3) < 0.4f + 20 * (1 - ground.normal[1]))
            stand(&stock->build, stock->boulders[salt / 10 % VARIANTS], foot, size_m, 1,
                  chance(column, row, salt + 4));
    }
}

/* They lie in clusters, and mostly on slopes. */
static void strew_fallen_rocks(nursery *stock, int column, int row, float upness)
{
    const float share = chance(column / 3, row / 3, 70) * (0.55f + 7 * (1 - upness));
    for (int salt = 70; salt < 100 && chance(column, row, salt + 3) < share * share; salt += 10) {
        eaves_ground ground;
        const vec foot = spot_in(stock, column, row, salt, &ground);
        const float size = chance(column, row, salt + 2);
        if (!isnan(foot.y) && upness > 0.8f)
            stand(&stock->build, stock->boulders[salt / 10 % VARIANTS], foot,
                  0.5f + 2.6f * size * size * size, 1, chance(column, row, salt + 4));
    }
}

static void sow_sedge(nursery *stock, int column, int row)
{
    for (int salt = 100; salt < 100 + 10 * SEDGES_A_PLOT; salt += 10) {
        eaves_ground ground;
        const vec foot = spot_in(stock, column, row, salt, &ground);
        const float share = fmaxf(smooth_step(6, 3, ground.above_water_m),
                                  smooth_step(0.42f, 0.3f, outward_in(stock->plan.within, foot)));
        if (ground.above_water_m > 0.55f && ground.normal[1] > 0.86f && ground.woodedness < 0.5f &&
            ground.rockiness == 0 && chance(column, row, salt + 2) < share)
            stand_on(&stock->build, stock->sedges[salt / 10 % VARIANTS], foot,
                     v3(ground.normal[0], ground.normal[1], ground.normal[2]),
                     0.8f + 0.3f * chance(column, row, salt + 3), 1, chance(column, row, salt + 4));
    }
}

/* A beech that stands up to its crown in the ground. */
static void plant_bush(nursery *stock, int column, int row)
{
    eaves_ground ground;
    const vec foot = spot_in(stock, column, row, 10, &ground);
    const float height_m = 2 + 3.5f * chance(column, row, 12) * chance(column, row, 13);
    if (ground.above_water_m > 0.45f && outward_in(stock->plan.cleared, foot) > 1 &&
        outward_in(stock->plan.dead, foot) > 1.3f)
        stand(&stock->build, stock->beeches[(int)(VARIANTS * chance(column, row, 14))],
              plus(foot, v3(0, 1, 0), -0.33f * height_m), height_m, 1.3f, chance(column, row, 15));
}

static void plant_plot(nursery *stock, int column, int row)
{
    eaves_ground ground;
    const vec foot = spot_in(stock, column, row, 0, &ground);
    const float presence = smooth_step(1, 0.55f, outward_in(stock->plan.within, foot));
    if (isnan(foot.y) || chance(column, row, 2) >= presence)
        return;
    if (ground.above_water_m < 3 && ground.above_water_m > -1.5f)
        strew_boulders(stock, column, row);
    const bool is_near_meadow =
        ground.woodedness < 0.7f && outward_in(stock->plan.within, foot) < 0.42f;
    if ((ground.above_water_m < 5.9f || is_near_meadow) && ground.above_water_m > -1.5f)
        sow_sedge(stock, column, row);
    if (is_near_meadow && ground.above_water_m >= 3)
        strew_fallen_rocks(stock, column, row, ground.normal[1]);
    if (foot.y < stock->grid.tree_line_m + 100 && ground.woodedness < 0.9f &&
        chance(column, row, 16) < (ground.above_water_m < 3 ? 0.5f
                                   : ground.woodedness > 0
                                       ? 0.6f
                                       : 0.25f * powf(chance(column / 3, row / 3, 17), 5)))
        plant_bush(stock, column, row);
    /* Some stand alone in the meadows, and more along the banks. */
    const float strays = ground.rockiness > 0 || foot.y > stock->grid.tree_line_m ? 0
                         : ground.above_water_m < 3.5f                            ? 0.09f
                                                                                  : 0.006f;
    const float dead = outward_in(stock->plan.dead, foot);
    if (ground.above_water_m < 0.8f || outward_in(stock->plan.cleared, foot) < 1 ||
        chance(column, row, 3) > (dead < 1 ? 0.7f : fmaxf(0.92f * ground.woodedness, strays)))
        return;
    const float lowness = smooth_step(0, 400, stock->grid.tree_line_m - foot.y);
    const bool is_beech = chance(column, row, 4) < lowness * (0.85f - 0.75f * ground.woodedness);
    const bool is_dead = dead < 1 + 0.25f * chance(column, row, 5);
    const int variant = (int)(VARIANTS * chance(column, row, 6));
    const float height_m =
        (is_beech ? 10.0f : 13.0f) * (1 + chance(column, row, 7)) * (0.65f + 0.35f * lowness);
    stand(&stock->build,
          (is_dead    ? stock->snags
           : is_beech ? stock->beeches
                      : stock->spruces)[variant],
          foot, height_m, 1 + 0.25f * chance(column, row, 8), chance(column, row, 9));
}

eaves_status plant_woods(eaves_scene *scene, const eaves_terrain *terrain, planting plan,
                         eaves_error *error)
{
    nursery stock = {.build = begin_building(scene, error),
                     .terrain = terrain,
                     .grid = eaves_terrain_def_default(),
                     .plan = plan};
    builder *build = &stock.build;
    build->status = eaves_terrain_get(terrain, &stock.grid, error);
    const eaves_material_id living = add_foliage_material(build);
    const eaves_material_id dead =
        add_plain_material(build, "dead wood", "wood", v3(0.2f, 0.18f, 0.155f));
    const eaves_material_id rock =
        add_patterned_material(build, "boulders", "stone", &granite_pattern, 1);
    const eaves_material_id grass =
        add_plain_material(build, "sedge", "foliage", v3(0.075f, 0.085f, 0.045f));
    for (int i = 0; i < VARIANTS; i++) {
        use_material(build, grass);
        stock.sedges[i] = add_sedge(build, i);
        use_material(build, living);
        stock.spruces[i] = add_spruce(build, i);
        stock.beeches[i] = add_beech(build, i);
        use_material(build, dead);
        stock.snags[i] = add_snag(build, i);
        use_material(build, rock);
        stock.boulders[i] = add_boulder(build, i);
    }
    const disc area = plan.within;
    const float right_m =
        fminf(area.x_m + area.radius_m, (float)((stock.grid.columns - 1) * stock.grid.cell_x_m));
    const float bottom_m =
        fminf(area.z_m + area.radius_m, (float)((stock.grid.rows - 1) * stock.grid.cell_z_m));
    for (int row = (int)(fminf(fmaxf(area.z_m - area.radius_m, 0), 1e9f) / PLOT_M);
         (float)row * PLOT_M < bottom_m; row++)
        for (int column = (int)(fminf(fmaxf(area.x_m - area.radius_m, 0), 1e9f) / PLOT_M);
             (float)column * PLOT_M < right_m && !build->status; column++)
            plant_plot(&stock, column, row);
    return end_building(build);
}
