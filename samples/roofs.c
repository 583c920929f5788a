/* Tiled roofs, and the metal that takes their water. */
#include "parts.h"

enum { TILE_FACETS = 6 };

static const float TILE_WIDTH_M = 0.24f;
static const float TILE_GAUGE_M = 0.33f;
static const float TILE_ROLL_M = 0.026f;
static const float TILE_LAP_M = 0.03f;

typedef struct slope {
    vec upward, outward;
    float tile_width_m, gauge_m;
} slope;

/* x and y count tiles along the eave and up the slope. */
static vertex tile_corner(const slope *roof, float x, float y, float lift_m)
{
    const float roll_m = TILE_ROLL_M * (1 + cosf(TURN_RAD * x));
    const float lean = TILE_ROLL_M * TURN_RAD / roof->tile_width_m * sinf(TURN_RAD * x);
    return (vertex){
        .position = plus(plus(v3(x * roof->tile_width_m, 0, 0), roof->upward, y * roof->gauge_m),
                         roof->outward, roll_m + lift_m),
        .normal = unit(plus(roof->outward, v3(1, 0, 0), lean))};
}

static void add_tile(builder *build, const slope *roof, int column, int row)
{
    const float shade = chance(column, row, 3);
    build->tint = times(blend(v3(1, 0.85f, 0.8f), v3(0.9f, 1, 1), chance(column, row, 4)),
                        1 - 0.42f * shade * shade);
    for (int facet = 0; facet < TILE_FACETS; facet++) {
        const float left = (float)column + (float)facet / TILE_FACETS;
        const float right = (float)column + (float)(facet + 1) / TILE_FACETS;
        const float y = (float)row;
        const vertex top[] = {
            tile_corner(roof, left, y, TILE_LAP_M), tile_corner(roof, right, y, TILE_LAP_M),
            tile_corner(roof, right, y + 1, 0), tile_corner(roof, left, y + 1, 0)};
        const vertex butt[] = {{.position = tile_corner(roof, left, y, 0).position},
                               {.position = tile_corner(roof, right, y, 0).position},
                               {.position = top[1].position},
                               {.position = top[0].position}};
        add_polygon(build, top, 4);
        add_polygon(build, butt, 4);
    }
}

static void add_gutter(builder *build, float length_m)
{
    const int facets = 6;
    const vec axis = {0, -0.025f, 0.035f};
    vertex last = {0};
    for (int i = 0; i <= facets; i++) {
        const float angle_rad = TURN_RAD / 2 * (float)i / (float)facets;
        const vec outward = {0, -sinf(angle_rad), -cosf(angle_rad)};
        const vertex next = {.position = plus(axis, outward, 0.075f), .normal = times(outward, -1)};
        vertex strip[] = {last, next, next, last};
        strip[2].position.x = strip[3].position.x = length_m;
        if (i > 0)
            add_polygon(build, strip, 4);
        last = next;
    }
    add_rod(build, last.position, plus(last.position, v3(1, 0, 0), length_m), 0.009f, 6);
}

void add_roof(builder *build, const palette *colors, float length_m, float run_m, float rise_m)
{
    const float slant_m = hypotf(run_m, rise_m);
    const int columns = (int)(length_m / TILE_WIDTH_M);
    const int rows = (int)(slant_m / TILE_GAUGE_M);
    const slope roof = {unit(v3(0, rise_m, -run_m)), unit(v3(0, run_m, rise_m)),
                        length_m / (float)columns, slant_m / (float)rows};
    use_material(build, colors->clay);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            add_tile(build, &roof, column, row);

    use_material(build, colors->timber);
    const vec start = plus(times(roof.upward, 0.05f), roof.outward, -0.022f);
    const vec end = plus(start, roof.upward, slant_m - 0.05f);
    const vec along = {1, 0, 0};
    add_beam(build, plus(start, along, length_m / 2), plus(end, along, length_m / 2),
             length_m - 0.04f, 0.03f, 0);
    const int bays = (int)(length_m / 0.62f);
    for (int rafter = 0; rafter <= bays; rafter++) {
        const vec shift = plus(v3(0.07f + (length_m - 0.14f) * (float)rafter / (float)bays, 0, 0),
                               roof.outward, -0.07f);
        add_beam(build, plus(plus(start, shift, 1), roof.upward, 0.04f), plus(end, shift, 1), 0.07f,
                 0.12f, 0);
    }
    /* A fillet under the first course, or the sun would shine through each roll. */
    const vec fillet = plus(times(roof.upward, 0.045f), roof.outward, -0.09f);
    add_sheet(build, plus(fillet, along, 0.02f), times(along, length_m - 0.04f),
              times(roof.outward, 0.08f));
    use_material(build, colors->zinc);
    add_gutter(build, length_m);
}

void add_chimney(builder *build, const palette *colors, vec low, vec high)
{
    static const station pot[] = {{0.13f, 0},     {0.1f, 0.36f}, {0.12f, 0.37f}, {0.12f, 0.42f},
                                  {0.08f, 0.42f}, {0.08f, 0.1f}, {0, 0.1f}};
    use_material(build, colors->brick);
    add_box(build, low, high, 0.008f);
    use_material(build, colors->stone);
    add_box(build, v3(low.x - 0.07f, high.y - 0.01f, low.z - 0.07f),
            plus(high, v3(0.07f, 0.1f, 0.07f), 1), 0.015f);
    const vec middle = {(low.x + high.x) / 2, high.y + 0.09f, (low.z + high.z) / 2};
    const vec along = high.x - low.x > high.z - low.z ? v3(1, 0, 0) : v3(0, 0, 1);
    use_material(build, colors->clay);
    for (int side = -1; side <= 1; side += 2)
        add_lathe(build, plus(middle, along, 0.25f * (float)side), v3(0, 1, 0), pot, COUNT_OF(pot),
                  12);
}

void add_downpipe(builder *build, const palette *colors, vec gutter, float wall_z_m, float foot_y_m)
{
    const float radius_m = 0.042f;
    const float z_m = wall_z_m + 0.075f;
    const vec bends[] = {gutter,
                         plus(gutter, v3(0, -1, 0), 0.14f),
                         {gutter.x, gutter.y - 0.6f, z_m},
                         {gutter.x, foot_y_m + 0.2f, z_m},
                         {gutter.x, foot_y_m + 0.08f, z_m + 0.14f}};
    use_material(build, colors->zinc);
    for (uint32_t i = 1; i < COUNT_OF(bends); i++) {
        add_rod(build, bends[i - 1], bends[i], radius_m, 12);
        if (i + 1 < COUNT_OF(bends))
            add_ball(build, bends[i], radius_m * 1.08f, 12);
    }
    for (int clip = 1; clip < 4; clip++)
        add_band(build, blend(bends[2], bends[3], (float)clip / 3.5f), v3(0, 1, 0),
                 radius_m + 0.008f, 0.05f, 0.012f);
}
