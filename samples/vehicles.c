/* A hatchback's wheels, lamps and trim. */
#include "parts.h"

#include <eaves/fittings.h>

static const vec HUBS[] = {
    {0.78f, 0.31f, 1.28f}, {-0.78f, 0.31f, 1.28f}, {0.78f, 0.31f, -1.25f}, {-0.78f, 0.31f, -1.25f}};

/* Seven characters of seven strokes each. facing is 1 at the nose and -1 at the tail. */
static void add_plate(builder *build, const street_palette *colors, vec middle, float facing,
                      int seed)
{
    static const uint8_t glyphs[] = {0x77, 0x79, 0x76, 0x73, 0x38, 0x3E,
                                     0x5B, 0x4F, 0x66, 0x6D, 0x07};
    static const float strokes[7][4] = {{0, 2, 1, 2}, {1, 1, 1, 2}, {1, 0, 1, 1}, {0, 0, 1, 0},
                                        {0, 0, 0, 1}, {0, 1, 0, 2}, {0, 1, 1, 1}};
    use_material(build, colors->common.white_paint);
    add_box(build, plus(middle, v3(0.26f, 0.055f, 0.03f), -1),
            plus(middle, v3(0.26f, 0.055f, 0.03f), 1), 0.004f);
    use_material(build, colors->rubber);
    for (int place = 0; place < 7; place++) {
        const bool is_digit = place == 2 || place == 3;
        const uint8_t glyph =
            glyphs[(is_digit ? 6 : 0) + (int)(chance(seed, place, 0) * (is_digit ? 4.99f : 5.99f))];
        const vec foot =
            plus(middle,
                 v3(facing * (-0.222f + 0.063f * (float)place + (place > 3 ? 0.03f : 0)), -0.034f,
                    0.031f * facing),
                 1);
        for (int i = 0; i < 7; i++) {
            if (!(glyph >> i & 1))
                continue;
            const float *at = strokes[i];
            add_sheet(
                build,
                plus(foot, v3(facing * (0.034f * at[0] - 0.006f), 0.034f * at[1] - 0.006f, 0), 1),
                v3(facing * (0.034f * (at[2] - at[0]) + 0.012f), 0, 0),
                v3(0, 0.034f * (at[3] - at[1]) + 0.012f, 0));
        }
    }
}

static void add_wheel(builder *build, const street_palette *colors, vec hub)
{
    const vec out = {hub.x > 0 ? 1.0f : -1.0f, 0, 0};
    const station arch[] = {{0.37f, 0.04f}, {0.37f, 0.104f}, {0, 0.104f}};
    const station tyre[] = {{0, -0.1f},      {0.28f, -0.1f}, {0.31f, -0.06f}, {0.31f, 0.08f},
                            {0.285f, 0.12f}, {0.2f, 0.125f}, {0.19f, 0.108f}, {0, 0.108f}};
    use_material(build, colors->rubber);
    add_lathe(build, plus(hub, v3(0, 1, 0), 0.07f), out, arch, COUNT_OF(arch), 32);
    add_lathe(build, hub, out, tyre, COUNT_OF(tyre), 32);
    use_material(build, colors->common.zinc);
    const vec face = plus(hub, out, 0.118f);
    const station cap[] = {{0.205f, -0.01f}, {0.205f, 0.012f}, {0.188f, 0.012f}, {0.178f, 0},
                           {0.07f, 0.016f},  {0.05f, 0.01f},   {0.04f, 0.02f},   {0, 0.022f}};
    add_lathe(build, face, out, cap, COUNT_OF(cap), 32);
    use_material(build, colors->rubber);
    const station vent[] = {{0.03f, 0}, {0.028f, 0.012f}, {0, 0.012f}};
    for (int i = 0; i < 7; i++) {
        const float angle_rad = TURN_RAD * (float)i / 7 + hub.z;
        add_lathe(build, plus(face, v3(0, sinf(angle_rad), cosf(angle_rad)), 0.135f), out, vent,
                  COUNT_OF(vent), 8);
    }
}

/* A lens or a panel that wraps round the nose or the tail. */
typedef struct inlay {
    float end;                  /* 1 at the nose and -1 at the tail. */
    float from_turns, to_turns; /* Round from straight ahead, or astern. */
    float low_m[2], high_m[2];  /* At those two. */
    float proud_m;
} inlay;

static vertex inlay_corner(const inlay *shape, float round, float up, float side)
{
    const float turn_rad =
        TURN_RAD * (shape->from_turns + round * (shape->to_turns - shape->from_turns));
    const vec edges = blend(v3(shape->low_m[0], shape->high_m[0], 0),
                            v3(shape->low_m[1], shape->high_m[1], 0), round);
    const vec from = {0, edges.x + up * (edges.y - edges.x), 1.1f * shape->end};
    const vec outward = {sinf(turn_rad), 0, shape->end * cosf(turn_rad)};
    const vec at = plus(from, outward, distance_to_car_body(from, outward) + shape->proud_m);
    return (vertex){.position = {side * at.x, at.y, at.z},
                    .normal = unit(v3(side * outward.x, up - 0.3f, outward.z))};
}

static void add_inlay(builder *build, const inlay *shape, float side)
{
    const int rows = 2;
    const int columns = 1 + (int)(90 * (shape->to_turns - shape->from_turns));
    const bool is_forward = side * shape->end > 0;
    for (int row = 0; row < rows; row++) {
        vertex last[2] = {0};
        for (int column = 0; column <= columns; column++) {
            const float round = (float)column / (float)columns;
            const vertex next[] = {
                inlay_corner(shape, round, (float)row / (float)rows, side),
                inlay_corner(shape, round, (float)(row + 1) / (float)rows, side)};
            const vertex *left = is_forward ? last : next, *right = is_forward ? next : last;
            if (column > 0)
                add_polygon(build, (vertex[]){left[0], right[0], right[1], left[1]}, 4);
            last[0] = next[0];
            last[1] = next[1];
        }
    }
}

static void add_lamps(builder *build, const street_palette *colors, bool is_driven, float side)
{
    use_material(build, colors->common.glass);
    add_inlay(build, &(inlay){1, 0, 0.135f, {0.5f, 0.575f}, {0.615f, 0.7f}, 0.006f}, side);
    add_inlay(build, &(inlay){-1, 0.07f, 0.165f, {0.8f, 0.83f}, {0.92f, 0.93f}, 0.008f}, side);
    use_material(build, is_driven ? colors->head_lamp : colors->common.zinc);
    add_inlay(build, &(inlay){1, 0.07f, 0.127f, {0.55f, 0.585f}, {0.645f, 0.685f}, 0.012f}, side);
    use_material(build, is_driven ? colors->tail_lamp : colors->car_paint);
    build->tint = v3(0.2f, 0.003f, 0.003f);
    add_inlay(build, &(inlay){-1, 0.074f, 0.161f, {0.85f, 0.842f}, {0.91f, 0.92f}, 0.017f}, side);
    use_material(build, colors->common.zinc);
    add_inlay(build, &(inlay){-1, 0.076f, 0.115f, {0.812f, 0.825f}, {0.84f, 0.836f}, 0.014f}, side);
}

static void add_trim(builder *build, const street_palette *colors, float side)
{
    use_material(build, colors->rubber);
    add_beam(build, v3(0.83f * side, 0.99f, 0.62f), v3(1.02f * side, 1.0f, 0.6f), 0.07f, 0.1f,
             0.025f);
    for (int door = 0; door < 2; door++) {
        const float z_m = door ? -1.05f : -0.28f;
        add_beam(build, v3(0.875f * side, 0.84f, z_m), v3(0.875f * side, 0.84f, z_m + 0.16f), 0.03f,
                 0.025f, 0);
    }
}

void add_car(builder *build, const street_palette *colors, vec paint, bool is_driven)
{
    for (int side = -1; side <= 1; side += 2) {
        add_car_body(build, colors, paint, (float)side);
        add_lamps(build, colors, is_driven, (float)side);
        add_trim(build, colors, (float)side);
    }
    for (uint32_t i = 0; i < COUNT_OF(HUBS); i++)
        add_wheel(build, colors, HUBS[i]);
    use_material(build, colors->rubber);
    add_box(build, v3(-0.8f, 0.3f, -2.03f), v3(0.8f, 0.48f, -1.8f), 0.05f);
    add_box(build, v3(-0.6f, 0.26f, 1.9f), v3(0.6f, 0.44f, 2.085f), 0.04f);
    add_rod(build, v3(0, 1.09f, -1.835f), v3(0.36f, 1.11f, -1.8f), 0.009f, 4);
    const int seed = (int)(997 * paint.x + 499 * paint.z);
    add_plate(build, colors, v3(0, 0.425f, 2.07f), 1, seed);
    add_plate(build, colors, v3(0, 0.605f, -1.98f), -1, seed);
}

void fit_out_car(builder *build)
{
    for (uint32_t i = 0; i < COUNT_OF(HUBS) && build->status == EAVES_OK; i++) {
        const vec hub = placed(build, HUBS[i]);
        eaves_wheel_def def = eaves_wheel_def_default();
        def.instance = build->last_object;
        def.radius_m = HUBS[i].y;
        def.hub_m[0] = hub.x;
        def.hub_m[1] = hub.y;
        def.hub_m[2] = hub.z;
        build->status = eaves_scene_add_wheel(build->scene, &def, build->error);
    }
    for (int side = -1; side <= 1; side += 2) {
        lamp beam = {.position = {0.6f * (float)side, 0.66f, 2.14f},
                     .direction = {0, -0.06f, 1},
                     .color = {1, 0.92f, 0.8f},
                     .intensity_cd = 850,
                     .cone_rad = 0.24f,
                     .rides_on = build->last_object};
        add_light(build, &beam);
        /* Its glass spills light all round, so a wet road's streak begins at the bumper. */
        beam.intensity_cd = 45;
        beam.cone_rad = 1.3f;
        add_light(build, &beam);
    }
}
