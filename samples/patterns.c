#include "patterns.h"

/* -1 to 1, with this many bumps across and down. u and v are from 0 to 1. */
static float noise(float u, float v, int across, int down)
{
    const int x = (int)(u * (float)across);
    const int y = (int)(v * (float)down);
    const int next_x = x + 1 == across ? 0 : x + 1;
    const int next_y = y + 1 == down ? 0 : y + 1;
    const float s = smooth_step(0, 1, u * (float)across - (float)x);
    const float t = smooth_step(0, 1, v * (float)down - (float)y);
    const float top = chance(x, y, across) * (1 - s) + chance(next_x, y, across) * s;
    const float bottom = chance(x, next_y, across) * (1 - s) + chance(next_x, next_y, across) * s;
    return 2 * (top + (bottom - top) * t) - 1;
}

static float mottle(float u, float v, int bumps)
{
    return 0.6f * noise(u, v, bumps, bumps) + 0.4f * noise(v, u, 2 * bumps + 1, 2 * bumps + 1) +
           0.3f * noise(u, v, 4 * bumps + 3, 4 * bumps + 3);
}

/* One unit of a wall or pavement laid in rows. */
typedef struct piece {
    int column, row;
    float across, down; /* From its middle, in metres. */
    float inset_m;      /* From its rounded outline. */
} piece;

typedef struct bond {
    int columns, rows;
    float side_m, unevenness, corner_m;
} bond;

static float joint_at(const bond *laying, int column, int row)
{
    return (float)column + laying->unevenness * (chance(column % laying->columns, row, 1) - 0.5f);
}

static piece piece_at(const bond *laying, float u, float v)
{
    const int row = (int)(v * (float)laying->rows);
    const float shift = 1 + 0.5f * (float)(row % 2) + 2 * laying->unevenness * chance(row, 0, 2);
    const float x = u * (float)laying->columns + shift;
    int column = (int)x;
    column += (x >= joint_at(laying, column + 1, row)) - (x < joint_at(laying, column, row));
    const float left = joint_at(laying, column, row);
    const float right = joint_at(laying, column + 1, row);
    const float length_m = laying->side_m / (float)laying->columns;
    const float height_m = laying->side_m / (float)laying->rows;
    piece found = {column % laying->columns, row, (x - (left + right) / 2) * length_m,
                   (v * (float)laying->rows - (float)row - 0.5f) * height_m, 0};
    const float over_x = fabsf(found.across) - (right - left) / 2 * length_m + laying->corner_m;
    const float over_y = fabsf(found.down) - height_m / 2 + laying->corner_m;
    found.inset_m = laying->corner_m - (over_x > 0 && over_y > 0 ? hypotf(over_x, over_y)
                                        : over_x > over_y        ? over_x
                                                                 : over_y);
    return found;
}

static float trait(piece unit_of_bond, int which)
{
    return chance(unit_of_bond.column, unit_of_bond.row, 10 + which);
}

static grain setts_at(float u, float v)
{
    const piece sett = piece_at(&(bond){13, 20, 3, 0.55f, 0.028f}, u, v);
    const float worn = mottle(u, v, 37);
    const float grit = noise(u, v, 431, 431);
    const float inset_m = sett.inset_m - 0.002f - 0.004f * trait(sett, 0) + 0.0045f * worn;
    const float is_stone = smooth_step(0.001f, 0.006f, inset_m);
    vec color = blend(v3(0.20f, 0.205f, 0.215f), v3(0.29f, 0.25f, 0.21f), trait(sett, 1));
    color = times(color, (0.72f + 0.5f * trait(sett, 2)) * (1 + 0.16f * worn + 0.14f * grit));
    const float tilt_m = 0.05f * (sett.across * (trait(sett, 3) - 0.5f) +
                                  1.4f * sett.down * (trait(sett, 4) - 0.5f));
    return (grain){blend(times(v3(0.075f, 0.068f, 0.055f), 1 + 0.4f * grit), color, is_stone),
                   0.98f - is_stone * (0.3f - 0.12f * trait(sett, 5) - 0.08f * worn),
                   0.005f * smooth_step(-0.002f, 0.016f, inset_m) +
                       0.0012f * smooth_step(0, 0.07f, inset_m) +
                       is_stone * (tilt_m + 0.0007f * worn) + 0.00012f * grit};
}

static grain asphalt_at(float u, float v)
{
    const float chips = noise(u, v, 331, 331) + 0.6f * noise(v, u, 487, 487);
    const float wear = mottle(u, v, 3);
    const float from_crack = fabsf(mottle(v, u, 2) + 0.09f * mottle(u, v, 23));
    const float crack = smooth_step(0.016f, 0.004f, from_crack) * smooth_step(-0.1f, 0.3f, wear);
    const float shade =
        (1 + 0.16f * wear + 0.1f * mottle(u, v, 19) + 0.3f * chips) * (1 - 0.7f * crack);
    return (grain){times(v3(0.105f, 0.103f, 0.102f), shade), 0.86f - 0.05f * wear,
                   0.0007f * chips + 0.00012f * mottle(u, v, 31) - 0.003f * crack};
}

static grain flags_at(float u, float v)
{
    const piece flag = piece_at(&(bond){4, 6, 3, 0.2f, 0.01f}, u, v);
    const float worn = mottle(u, v, 21);
    const float is_stone = smooth_step(0.002f, 0.009f, flag.inset_m + 0.002f * worn);
    const float shade =
        (0.8f + 0.3f * trait(flag, 0)) * (1 + 0.1f * worn + 0.08f * noise(u, v, 241, 241));
    const float tilt_m =
        0.012f * (flag.across * (trait(flag, 1) - 0.5f) + flag.down * (trait(flag, 2) - 0.5f));
    return (grain){times(v3(0.29f, 0.28f, 0.26f), shade * (0.3f + 0.7f * is_stone)), 0.85f,
                   is_stone * (0.004f + tilt_m + 0.0005f * worn)};
}

static grain brick_at(float u, float v)
{
    const piece brick = piece_at(&(bond){8, 24, 1.8f, 0.05f, 0.008f}, u, v);
    const float fired = mottle(u, v, 29);
    const float grit = noise(u, v, 293, 293);
    const float is_brick = smooth_step(0.003f, 0.0075f, brick.inset_m + 0.002f * fired);
    vec color = blend(v3(0.30f, 0.095f, 0.055f), v3(0.43f, 0.19f, 0.10f), trait(brick, 0));
    color = blend(color, v3(0.13f, 0.075f, 0.07f),
                  smooth_step(0.7f, 1.05f, trait(brick, 1) + 0.12f * fired));
    color = blend(v3(0.40f, 0.37f, 0.31f), times(color, 1 + 0.2f * fired), is_brick);
    return (grain){times(color, 1 + 0.13f * grit), 0.95f - 0.12f * is_brick,
                   is_brick * (0.003f + 0.002f * trait(brick, 2) + 0.0008f * fired) +
                       0.0004f * grit};
}

static grain plaster_at(float u, float v)
{
    const float trowel = mottle(u, v, 17);
    const float sand = noise(u, v, 223, 223);
    return (grain){times(v3(0.70f, 0.585f, 0.41f), 1 + 0.035f * (mottle(u, v, 4) + trowel + sand)),
                   0.9f, 0.0016f * trowel + 0.0005f * sand};
}

static grain stone_at(float u, float v)
{
    const float cloud = mottle(u, v, 7);
    const float pores = mottle(u, v, 53);
    const float pit = smooth_step(0.5f, 0.85f, pores);
    const vec color = blend(v3(0.80f, 0.80f, 0.80f), v3(0.88f, 0.83f, 0.76f), 0.5f + 0.6f * cloud);
    return (grain){times(color, 1 + 0.07f * noise(u, v, 3, 41) - 0.06f * pores - 0.18f * pit),
                   0.78f + 0.1f * pores, 0.001f * cloud - 0.0003f * pores - 0.0006f * pit};
}

static grain granite_at(float u, float v)
{
    const float cloud = mottle(u, v, 4);
    const float chips = mottle(v, u, 19);
    const float crack = smooth_step(0.05f, 0, fabsf(mottle(v, u, 2) + 0.1f * chips));
    const vec bare = times(v3(0.13f, 0.127f, 0.12f), 1 + 0.35f * cloud + 0.3f * chips);
    const vec crusted =
        blend(bare, v3(0.23f, 0.235f, 0.19f), smooth_step(0.35f, 0.5f, chips - 0.5f * cloud));
    const vec color =
        blend(crusted, v3(0.04f, 0.055f, 0.018f), smooth_step(0.15f, 0.5f, 0.4f * chips - cloud));
    return (grain){times(color, 1 - 0.6f * crack), 0.9f,
                   0.05f * fabsf(cloud) + 0.007f * chips - 0.008f * crack};
}

static grain wood_at(float u, float v)
{
    const float fibre = 0.6f * noise(u, v, 47, 3) + 0.5f * noise(u, v, 113, 5);
    return (grain){times(v3(0.8f, 0.8f, 0.8f), 1 + 0.22f * fibre + 0.1f * mottle(u, v, 3)),
                   0.72f - 0.1f * fibre, 0.0005f * fibre};
}

/* Tyres wear it off the chips, and it flakes in patches. */
static grain road_paint_at(float u, float v)
{
    const float chips = noise(u, v, 97, 97) + 0.6f * noise(v, u, 151, 151);
    const float wear = mottle(u, v, 4);
    const float bare = smooth_step(0.1f, 0.65f, 0.55f * chips + 0.7f * wear);
    const vec paint = times(v3(0.5f, 0.5f, 0.46f), 0.92f - 0.14f * wear);
    return (grain){blend(paint, v3(0.12f, 0.118f, 0.115f), bare), 0.7f + 0.16f * bare,
                   0.0005f * chips - 0.0006f * bare};
}

/* Its patches are metres wide, since a lawn is mostly seen edge-on. */
static grain turf_at(float u, float v)
{
    const float lushness = mottle(u, v, 5);
    const float tufts = mottle(v, u, 29);
    const vec grass = blend(v3(0.15f, 0.16f, 0.05f), v3(0.05f, 0.095f, 0.02f),
                            smooth_step(-0.6f, 0.6f, lushness + 0.3f * tufts));
    return (grain){times(grass, 1 + 0.45f * tufts), 1, 0.025f * tufts};
}

const pattern setts_pattern = {setts_at, 3, 1024};
const pattern asphalt_pattern = {asphalt_at, 5, 1024};
const pattern flags_pattern = {flags_at, 3, 512};
const pattern brick_pattern = {brick_at, 1.8f, 512};
const pattern plaster_pattern = {plaster_at, 2.5f, 512};
const pattern stone_pattern = {stone_at, 1.4f, 512};
const pattern granite_pattern = {granite_at, 1.3f, 256};
const pattern wood_pattern = {wood_at, 0.8f, 256};
const pattern road_paint_pattern = {road_paint_at, 1.7f, 256};
const pattern turf_pattern = {turf_at, 23, 256};
