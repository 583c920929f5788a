/* The bookshop that shows through an open door. */
#include "parts.h"

static const float SHELF_M = 0.42f;

/* Against a side wall, facing along x by `facing`. Its shelves are where the pattern has them. */
static void add_bookcase(builder *build, const street_palette *colors, vec back, float facing)
{
    enum { SHELF_COUNT = 6, BAY_COUNT = 4 };
    const float length_m = -0.25f - back.z;
    const float top_m = SHELF_M * SHELF_COUNT;
    const float front_m = back.x + 0.3f * facing;
    const vec spines = {back.x + 0.26f * facing, SHELF_M, facing > 0 ? -0.25f : back.z};
    use_material(build, colors->books);
    add_sheet(build, spines, v3(0, 0, -facing * length_m), v3(0, top_m - SHELF_M, 0));
    use_material(build, colors->floorboards);
    add_box(build, back, v3(front_m, SHELF_M, -0.25f), 0.008f);
    for (int shelf = 2; shelf < SHELF_COUNT; shelf++)
        add_box(build, v3(back.x, SHELF_M * (float)shelf - 0.035f, back.z),
                v3(front_m, SHELF_M * (float)shelf, -0.25f), 0);
    for (int post = 0; post <= BAY_COUNT; post++) {
        const float z_m = back.z + (length_m - 0.06f) * (float)post / BAY_COUNT;
        add_box(build, v3(back.x, back.y, z_m), v3(front_m + 0.012f * facing, top_m, z_m + 0.06f),
                0);
    }
    add_box(build, v3(back.x, top_m - 0.04f, back.z),
            v3(front_m + 0.05f * facing, top_m + 0.1f, -0.22f), 0.03f);
}

static void add_furniture(builder *build, const street_palette *colors, float middle_m)
{
    const station table[] = {{0.25f, 0.12f}, {0.04f, 0.2f},  {0.04f, 0.82f},
                             {0.48f, 0.84f}, {0.48f, 0.88f}, {0, 0.88f}};
    const station shade[] = {{0.2f, 1.15f}, {0.1f, 1.4f}, {0, 1.4f}};
    const vec foot = {middle_m + 0.2f, 0, -2.2f};
    use_material(build, colors->floorboards);
    add_lathe(build, foot, v3(0, 1, 0), table, COUNT_OF(table), 16);
    add_rod(build, v3(foot.x, 0.88f, foot.z), v3(foot.x, 1.2f, foot.z), 0.025f, 8);
    add_box(build, v3(middle_m - 0.6f, 1.45f, -3.4f), v3(middle_m + 0.6f, 2.3f, -3.37f), 0.01f);
    use_material(build, colors->canvas);
    build->tint = v3(0.85f, 0.75f, 0.5f);
    add_lathe(build, foot, v3(0, 1, 0), shade, COUNT_OF(shade), 12);
    build->tint = v3(0.12f, 0.25f, 0.3f);
    add_sheet(build, v3(middle_m - 0.53f, 1.52f, -3.365f), v3(1.06f, 0, 0), v3(0, 0.71f, 0));
    build->tint = v3(0.35f, 0.05f, 0.04f);
    add_box(build, v3(middle_m - 0.9f, 0.12f, -2.9f), v3(middle_m + 0.9f, 0.135f, -0.7f), 0);
}

void add_bookshop(builder *build, const street_palette *colors, float middle_m)
{
    const vec low = {middle_m - 1.6f, 0.12f, -3.4f};
    const vec size = {3.2f, 2.8f, 3.24f};
    use_material(build, colors->floorboards);
    add_box(build, v3(low.x, -0.1f, low.z), v3(low.x + size.x, low.y + 0.004f, -0.16f), 0);
    use_material(build, colors->common.plaster);
    add_sheet(build, low, v3(size.x, 0, 0), v3(0, size.y, 0));
    add_sheet(build, low, v3(0, size.y, 0), v3(0, 0, size.z));
    add_sheet(build, plus(low, v3(1, 0, 0), size.x), v3(0, 0, size.z), v3(0, size.y, 0));
    add_sheet(build, plus(low, v3(0, 1, 0), size.y), v3(size.x, 0, 0), v3(0, 0, size.z));
    add_bookcase(build, colors, low, 1);
    add_bookcase(build, colors, plus(low, v3(1, 0, 0), size.x), -1);
    add_furniture(build, colors, middle_m);
    add_light(build, &(lamp){.position = {middle_m, 2.5f, -1.5f},
                             .color = {1, 0.72f, 0.42f},
                             .intensity_cd = 120});
}
