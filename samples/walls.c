/* Walls, with their windows and doors. */
#include "parts.h"

static const float REVEAL_M = 0.16f;

static void add_frame(builder *build, vec low, vec high, float width_m, float bevel_m)
{
    add_box(build, low, v3(low.x + width_m, high.y, high.z), bevel_m);
    add_box(build, v3(high.x - width_m, low.y, low.z), high, bevel_m);
    add_box(build, v3(low.x + width_m, low.y, low.z), v3(high.x - width_m, low.y + width_m, high.z),
            bevel_m);
    add_box(build, v3(low.x + width_m, high.y - width_m, low.z),
            v3(high.x - width_m, high.y, high.z), bevel_m);
}

static void add_shutter(builder *build, const palette *colors, float left_m, float width_m,
                        const opening *hole)
{
    const int boards = 4;
    for (int board = 0; board < boards; board++) {
        const float start_m = left_m + width_m * (float)board / (float)boards;
        use_material(build, colors->blue_paint);
        build->tint = times(build->tint, 0.85f + 0.15f * chance(board, (int)(10 * left_m), 0));
        add_box(build, v3(start_m + 0.002f, hole->bottom_m + 0.02f, -0.005f),
                v3(start_m + width_m / (float)boards - 0.002f, hole->top_m, 0.04f), 0.005f);
    }
    use_material(build, colors->black_steel);
    for (int hinge = 0; hinge < 2; hinge++) {
        const float y_m = hinge ? hole->top_m - 0.27f : hole->bottom_m + 0.25f;
        add_box(build, v3(left_m + 0.03f, y_m, 0.03f),
                v3(left_m + width_m - 0.03f, y_m + 0.04f, 0.048f), 0);
    }
}

/* Where it is decides which of the rooms shows in it. */
static void add_pane(builder *build, vec low, vec high)
{
    const vec at = times(placed(build, low), 10);
    const int room = (int)(ROOM_COUNT * chance((int)at.x, (int)at.y, (int)at.z));
    const float left = room % 2 ? 0.51f : 0.01f, top = room < 2 ? 0.01f : 0.51f, side = 0.48f;
    const vertex corners[] = {
        {.position = low, .u = left, .v = top + side},
        {.position = {high.x, low.y, low.z}, .u = left + side, .v = top + side},
        {.position = high, .u = left + side, .v = top},
        {.position = {low.x, high.y, low.z}, .u = left, .v = top}};
    build->has_own_uvs = true;
    add_polygon(build, corners, COUNT_OF(corners));
    build->has_own_uvs = false;
}

static void add_window(builder *build, const palette *colors, const opening *hole, vec low,
                       vec high)
{
    use_material(build, hole->kind == LIT_WINDOW ? colors->lit_glass : colors->glass);
    add_pane(build, low, high);

    use_material(build, colors->white_paint);
    const float back_m = low.z - 0.01f;
    add_frame(build, v3(low.x, low.y, back_m), v3(high.x, high.y, low.z + 0.06f), 0.065f, 0.007f);
    add_box(build, v3(hole->middle_m - 0.035f, low.y + 0.06f, back_m),
            v3(hole->middle_m + 0.035f, high.y - 0.06f, low.z + 0.05f), 0.007f);
    for (int bar = 1; bar < 4; bar++) {
        const float y_m = low.y + (high.y - low.y) * (float)bar / 4;
        add_box(build, v3(low.x + 0.05f, y_m - 0.012f, back_m),
                v3(high.x - 0.05f, y_m + 0.012f, low.z + 0.03f), 0);
    }
    use_material(build, colors->stone);
    add_box(build, v3(low.x - 0.1f, low.y - 0.09f, back_m), v3(high.x + 0.1f, low.y + 0.005f, 0.1f),
            0.012f);
    if (hole->lacks_shutters)
        return;
    add_shutter(build, colors, low.x - 0.02f - hole->width_m * 0.46f, hole->width_m * 0.46f, hole);
    add_shutter(build, colors, high.x + 0.02f, hole->width_m * 0.46f, hole);
}

static void add_door(builder *build, const palette *colors, const opening *hole, vec low, vec high)
{
    const float rail_m = low.y + 0.42f * (high.y - low.y);
    use_material(build, colors->blue_paint);
    add_sheet(build, low, v3(hole->width_m, 0, 0), v3(0, high.y - low.y, 0));
    for (int panel = 0; panel < 4; panel++) {
        const vec start = {panel % 2 ? hole->middle_m + 0.003f : low.x, panel < 2 ? low.y : rail_m,
                           low.z - 0.01f};
        const vec end = {start.x + hole->width_m / 2 - 0.003f, panel < 2 ? rail_m : high.y,
                         low.z + 0.04f};
        add_frame(build, start, end, 0.1f, 0.006f);
        add_box(build, plus(start, v3(1, 1, 0), 0.15f), plus(end, v3(0.15f, 0.15f, 0.012f), -1),
                0.014f);
    }
    use_material(build, colors->copper);
    add_ball(build, v3(hole->middle_m + 0.06f, rail_m, low.z + 0.065f), 0.032f, 12);
    use_material(build, colors->stone);
    for (int course = 0; course < 12; course++) {
        const int level = course / 2;
        const float rise_m = (high.y - low.y) / 6;
        const float y_m = low.y + rise_m * (float)level;
        const float side = course % 2 ? 1.0f : -1.0f;
        const float edge_m = hole->middle_m + side * (hole->width_m / 2 - 0.01f);
        add_box(build, v3(edge_m, y_m, low.z),
                v3(edge_m + side * (level % 2 ? 0.2f : 0.3f), y_m + rise_m, 0.03f), 0.01f);
    }
}

static void add_opening(builder *build, const palette *colors, const opening *hole)
{
    const vec low = {hole->middle_m - hole->width_m / 2, hole->bottom_m, -REVEAL_M};
    const vec high = {hole->middle_m + hole->width_m / 2, hole->top_m, -REVEAL_M};
    const vec across = {hole->width_m, 0, 0};
    const vec up = {0, high.y - low.y, 0};
    const vec out = {0, 0, REVEAL_M};
    add_sheet(build, low, up, out);
    add_sheet(build, plus(low, across, 1), out, up);
    add_sheet(build, low, out, across);
    add_sheet(build, plus(low, up, 1), across, out);
    if (hole->kind == DOOR)
        add_door(build, colors, hole, low, high);
    else if (hole->kind != DOORWAY)
        add_window(build, colors, hole, low, high);
    use_material(build, colors->stone);
    add_box(build, v3(low.x - 0.16f, high.y - 0.004f, -0.1f),
            v3(high.x + 0.16f, high.y + 0.2f, 0.025f), 0.01f);
}

/* Every strip is cut at the same heights, so that the wall is one sheet with no T-junctions. */
static void add_strip(builder *build, float left_m, float right_m, float height_m,
                      const opening *openings, uint32_t count, const opening *hole)
{
    for (float bottom_m = 0; bottom_m < height_m;) {
        float top_m = height_m;
        for (const opening *other = openings; other < openings + count; other++) {
            top_m = other->bottom_m > bottom_m ? fminf(top_m, other->bottom_m) : top_m;
            top_m = other->top_m > bottom_m ? fminf(top_m, other->top_m) : top_m;
        }
        if (!hole || top_m <= hole->bottom_m || bottom_m >= hole->top_m)
            add_sheet(build, v3(left_m, bottom_m, 0), v3(right_m - left_m, 0, 0),
                      v3(0, top_m - bottom_m, 0));
        bottom_m = top_m;
    }
}

void add_wall(builder *build, const palette *colors, float length_m, float height_m,
              const opening *openings, uint32_t count)
{
    const eaves_material_id facing = build->material;
    float done_m = 0;
    for (const opening *hole = openings; hole < openings + count; hole++) {
        const float left_m = hole->middle_m - hole->width_m / 2;
        add_strip(build, done_m, left_m, height_m, openings, count, NULL);
        done_m = left_m + hole->width_m;
        add_strip(build, left_m, done_m, height_m, openings, count, hole);
    }
    add_strip(build, done_m, length_m, height_m, openings, count, NULL);
    for (const opening *hole = openings; hole < openings + count; hole++) {
        add_opening(build, colors, hole);
        use_material(build, facing);
    }
}
