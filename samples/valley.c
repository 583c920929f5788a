/* A valley that opens to the east-north-east: a long lake behind a sill, a cascade, and a river
 * with a ford. Its waters are found from its heights, like any terrain's. */
#include "erosion.h"
#include "palette.h"
#include "samples.h"
#include "shapes.h"

#include <eaves/world.h>

#include <stdlib.h>
#include <string.h>

enum { SIDE = 641 };
static const float CELL_M = 5;
static const float LAKE_LEVEL_M = 100, FORD_X_M = 2330;

/* -1 to 1. */
static float swell(float x, float z, int salt)
{
    const int column = (int)floorf(x);
    const int row = (int)floorf(z);
    const float s = x - floorf(x);
    const float t = z - floorf(z);
    const float a = chance(column, row, salt);
    const float east = chance(column + 1, row, salt) - a;
    const float south = chance(column, row + 1, salt) - a;
    const float twist = chance(column + 1, row + 1, salt) - a - east - south;
    const float across = smooth_step(0, 1, s);
    const float down = smooth_step(0, 1, t);
    return 2 * (a + east * across + south * down + twist * across * down) - 1;
}

/* Smoothly through pairs of x and a value. */
static float along(const float (*table)[2], uint32_t count, float x_m)
{
    uint32_t i = 1;
    while (i + 1 < count && table[i][0] < x_m)
        i++;
    const float share =
        fminf(fmaxf((x_m - table[i - 1][0]) / (table[i][0] - table[i - 1][0]), 0), 1);
    return table[i - 1][1] +
           (table[i][1] - table[i - 1][1]) * (0.4f * share + 0.6f * smooth_step(0, 1, share));
}

static float axis_z_m(float x_m)
{
    return 1600 + 0.3f * (1600 - x_m) + 45 * sinf(x_m / 260);
}

static float river_z_m(float x_m)
{
    return axis_z_m(x_m) + (26 * sinf(x_m / 47) + 11 * sinf(x_m / 23.5f + 1)) *
                               (0.55f + 0.45f * smooth_step(60, 260, fabsf(x_m - 1840)));
}

static float floor_m(float x_m, float z_m)
{
    static const float heights_m[][2] = {
        {0, 150},      {400, 128},    {520, 113},    {700, 100}, {1775, 100},   {1805, 98.5f},
        {1815, 88},    {1830, 87},    {1840, 75},    {1858, 74}, {1866, 66.5f}, {1900, 66},
        {1950, 62.5f}, {2040, 60.5f}, {2400, 58.5f}, {2520, 54}, {3200, 50}};
    const float aside_m = fabsf(z_m - river_z_m(x_m));
    const float basin = smooth_step(690, 960, x_m) * smooth_step(1765, 1600, x_m);
    const float shore = (z_m - axis_z_m(x_m) + 30 * swell(x_m / 130, z_m / 130, 3)) / 135;
    const float step_x_m = x_m + fminf(aside_m, 60) * 0.5f * swell(x_m / 60, z_m / 45, 4);
    /* The cascade's steps die out into the hillsides. */
    float profile_m = 0;
    for (int i = -4; i <= 4; i++)
        profile_m += along(heights_m, COUNT_OF(heights_m),
                           step_x_m + 0.25f * (float)i * fmaxf(aside_m - 15, 0)) /
                     9;
    return profile_m +
           (1.3f + 5 * smooth_step(90, 30, fabsf(x_m - 1830))) * smooth_step(0, 24, aside_m) +
           0.018f * aside_m - 24 * basin * smooth_step(1.15f, 0, fabsf(shore));
}

static float beyond_floor_m(float x_m, float z_m)
{
    static const float half_widths_m[][2] = {{0, -330},  {380, 0},    {470, 50},
                                             {850, 140}, {1550, 140}, {1800, 45},
                                             {1950, 65}, {2300, 130}, {3200, 110}};
    return fabsf(z_m - axis_z_m(x_m)) - along(half_widths_m, COUNT_OF(half_widths_m), x_m) *
                                            (1 + 0.25f * swell(x_m / 150, z_m / 150, 1));
}

static float steepness_at(float x_m, float z_m)
{
    const float beyond_m = beyond_floor_m(x_m, z_m);
    return beyond_m <= 0
               ? 0
               : (0.25f + 0.65f * smooth_step(0, 170, beyond_m) +
                  0.6f * smooth_step(250, 700, beyond_m) + 0.55f * smooth_step(420, 250, x_m)) *
                     (1 + 0.3f * swell(x_m / 600, z_m / 600, 2) +
                      0.25f * swell(x_m / 90, z_m / 90, 7));
}

static float first_rise_m(float x_m, float z_m)
{
    return 0.4f * fmaxf(beyond_floor_m(x_m, z_m), 0) * (1 + 0.35f * swell(x_m / 330, z_m / 800, 8));
}

static float bedrock_m(float x_m, float z_m)
{
    const float hummocks_m =
        1.5f + 1.8f * swell(x_m / 55, z_m / 55, 5) + 0.8f * swell(x_m / 19, z_m / 19, 6);
    return floor_m(x_m, z_m) + hummocks_m * smooth_step(12, 110, fabsf(z_m - river_z_m(x_m)));
}

/* Ribs and ledges, where the mountains are too high for soil. */
static float crags_m(float x_m, float z_m, float height_m)
{
    const float across_m = 0.8f * x_m + 0.6f * z_m;
    const float along_m = 0.8f * z_m - 0.6f * x_m;
    return height_m < 230 ? 0
                          : smooth_step(230, 420, height_m) *
                                (7 * sinf(height_m / 13 + along_m / 90 +
                                          2.5f * swell(x_m / 140, z_m / 140, 9)) -
                                 9 * fabsf(swell(across_m / 43, along_m / 43, 10)) -
                                 4 * fabsf(swell(along_m / 17, across_m / 17, 11)));
}

/* A ford is where the river spreads out thin over gravel. */
static void spread_ford(eaves_river_point *point)
{
    const float near = smooth_step(34, 6, fabsf((float)point->position_m[0] - FORD_X_M)) *
                       (float)(point->discharge_m3_s > 2);
    point->width_m *= 1 + 0.55f * near;
    point->depth_m *= 1 - 0.65f * near;
    point->speed_m_s = (float)point->discharge_m3_s / (point->width_m * point->depth_m);
}

static eaves_status add_ford(const eaves_job_def *job, const eaves_rivers *found,
                             eaves_rivers **rivers, eaves_error *error)
{
    eaves_rivers_def def = eaves_rivers_def_default();
    eaves_status status = eaves_rivers_get(found, &def, error);
    size_t count = 0;
    for (uint32_t i = 0; i < def.reach_count; i++)
        count += def.reaches[i].point_count;
    eaves_reach *reaches = calloc(def.reach_count + 1, sizeof *reaches);
    eaves_river_point *points = calloc(count + 1, sizeof *points);
    count = 0;
    for (uint32_t i = 0; reaches && points && i < def.reach_count; i++) {
        reaches[i] = def.reaches[i];
        reaches[i].points =
            memcpy(points + count, reaches[i].points, reaches[i].point_count * sizeof *points);
        for (uint32_t point = 0; point < reaches[i].point_count; point++)
            spread_ford(&points[count++]);
    }
    def.reaches = reaches;
    if (!status)
        status = reaches && points ? eaves_rivers_create(&def, job, rivers, error)
                                   : report_no_memory(error);
    free(reaches);
    free(points);
    return status;
}

eaves_status make_valley(const eaves_job_def *job, eaves_terrain **terrain, eaves_rivers **rivers,
                         eaves_error *error)
{
    float *heights_m = erode(&(uplands){SIDE, CELL_M, 950, steepness_at, first_rise_m});
    if (!heights_m)
        return report_no_memory(error);
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const float x_m = CELL_M * (float)column;
            const float z_m = CELL_M * (float)row;
            float *height_m = &heights_m[row * SIDE + column];
            *height_m += bedrock_m(x_m, z_m) + crags_m(x_m, z_m, *height_m);
        }
    }
    eaves_terrain_def def = eaves_terrain_def_default();
    def.columns = def.rows = SIDE;
    def.cell_x_m = def.cell_z_m = CELL_M;
    def.tree_line_m = LAKE_LEVEL_M + 340;
    def.heights_m = heights_m;
    eaves_status status = eaves_terrain_create(&def, job, terrain, error);
    free(heights_m);

    /* Most of the water comes from glaciers beyond the grid. */
    const eaves_spring springs[] = {{330, river_z_m(330), 4.2},
                                    {2180, axis_z_m(2180) + 700, 0.6},
                                    {1250, axis_z_m(1250) - 750, 0.5}};
    eaves_runoff_def runoff = eaves_runoff_def_default();
    runoff.springs = springs;
    runoff.spring_count = COUNT_OF(springs);
    runoff.runoff_m_s = 2 / EAVES_SECONDS_PER_YEAR;
    runoff.least_catchment_m2 = 4e5;
    runoff.least_lake_area_m2 = 3e4;
    eaves_rivers *found = NULL;
    if (!status)
        status = eaves_rivers_find(*terrain, &runoff, job, &found, error);
    if (!status)
        status = add_ford(job, found, rivers, error);
    eaves_rivers_destroy(found);
    return status;
}

static eaves_ground ground_at(const eaves_terrain *terrain, float x_m, float z_m)
{
    eaves_ground ground = eaves_ground_default();
    eaves_terrain_sample(terrain, x_m, z_m, &ground, NULL);
    return ground;
}

/* Stepping stones, and a post on each bank. */
static eaves_status mark_ford(eaves_scene *scene, const eaves_terrain *terrain, eaves_error *error)
{
    builder build = begin_building(scene, error);
    build.role = EAVES_ROLE_SCENERY;
    const vec across = unit(v3(river_z_m(FORD_X_M - 5) - river_z_m(FORD_X_M + 5), 0, 10));
    const eaves_material_id stone =
        add_patterned_material(&build, "stepping stones", "stone", &granite_pattern, 1);
    const eaves_material_id wood =
        add_plain_material(&build, "posts", "wood", v3(0.2f, 0.16f, 0.12f));
    bool was_wet = false;
    for (int i = -30; i <= 30; i++) {
        const vec place = plus(v3(FORD_X_M + 0.7f * chance(i, 0, 0) + 0.9f * sinf(0.4f * (float)i),
                                  0, river_z_m(FORD_X_M)),
                               across, 1.05f * (float)i + 0.45f * chance(i, 0, 4));
        const eaves_ground ground = ground_at(terrain, place.x, place.z);
        const bool is_wet = ground.above_water_m < 0.3f;
        const float half_m = 0.2f + 0.32f * chance(i, 0, 1);
        move_to(&build, v3(place.x, ground.height_m, place.z), chance(i, 0, 2));
        use_material(&build, is_wet == was_wet ? stone : wood);
        if (is_wet != was_wet)
            add_rod(&build, v3(0, -0.5f, 0), v3(0.08f, 2.1f, 0), 0.09f, 8);
        else if (is_wet)
            add_box(
                &build, v3(-half_m, -0.4f, -0.3f),
                v3(half_m, fmaxf(-ground.above_water_m, 0) + 0.1f + 0.22f * chance(i, 0, 3), 0.3f),
                0.1f + 0.06f * chance(i, 0, 5));
        was_wet = is_wet;
    }
    if (build.triangle_count > 0)
        end_object(&build, "ford");
    return end_building(&build);
}

eaves_status furnish_valley(eaves_scene *scene, const eaves_terrain *carved, eaves_error *error)
{
    const planting plan = {.within = {1600, 1600, 3000},
                           .dead = {2650, axis_z_m(2650) - 250, 130},
                           .cleared = {FORD_X_M, river_z_m(FORD_X_M), 42}};
    const eaves_status status = plant_woods(scene, carved, plan, error);
    return status ? status : mark_ford(scene, carved, error);
}
