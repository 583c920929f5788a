#include "shapes.h"

enum { MOST_BALL_STATIONS = 33 };

void add_sheet(builder *build, vec start, vec across, vec up)
{
    const vec end = plus(start, across, 1);
    const vertex corners[] = {{start, {0, 0, 0}, 0, 1},
                              {end, {0, 0, 0}, 1, 1},
                              {plus(end, up, 1), {0, 0, 0}, 1, 0},
                              {plus(start, up, 1), {0, 0, 0}, 0, 0}};
    add_polygon(build, corners, 4);
}

void add_surround(builder *build, vec low, vec high, float reach_m)
{
    const vec middle = blend(low, high, 0.5f);
    const float xs[] = {middle.x - reach_m, low.x, high.x, middle.x + reach_m};
    const float zs[] = {middle.z - reach_m, low.z, high.z, middle.z + reach_m};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (row != 1 || column != 1)
                add_sheet(build, v3(xs[column], low.y, zs[row + 1]),
                          v3(xs[column + 1] - xs[column], 0, 0), v3(0, 0, zs[row] - zs[row + 1]));
}

typedef struct block {
    vec centre, axes[3];
    float halves_m[3], bevel_m;
} block;

/* The vertex of one face, at the corner of the block whose bits say which way along each axis. */
static vertex block_corner(const block *shape, uint32_t bits, uint32_t face)
{
    vertex result = {.position = shape->centre};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float sign = bits >> axis & 1 ? 1.0f : -1.0f;
        const float reach_m = shape->halves_m[axis] - (axis == face ? 0 : shape->bevel_m);
        result.position = plus(result.position, shape->axes[axis], sign * reach_m);
        if (axis == face)
            result.normal = times(shape->axes[axis], sign);
    }
    return result;
}

static void add_outward(builder *build, const block *shape, vertex *corners, uint32_t count)
{
    const vec facing = cross(plus(corners[1].position, corners[0].position, -1),
                             plus(corners[2].position, corners[0].position, -1));
    if (dot(facing, plus(corners[0].position, shape->centre, -1)) < 0) {
        const vertex swapped = corners[0];
        corners[0] = corners[2];
        corners[2] = swapped;
    }
    add_polygon(build, corners, count);
}

static void add_block(builder *build, const block *shape)
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t second = (axis + 1) % 3;
        const uint32_t third = (axis + 2) % 3;
        const uint32_t ring[] = {0, 1u << second, 1u << second | 1u << third, 1u << third};
        for (uint32_t side = 0; side < 2; side++) {
            vertex face[4];
            for (int i = 0; i < 4; i++)
                face[i] = block_corner(shape, ring[i] | side << axis, axis);
            add_outward(build, shape, face, 4);
        }
        for (int i = 0; i < 4 && shape->bevel_m > 0; i++) {
            const uint32_t far = ring[i] | 1u << axis;
            vertex edge[] = {block_corner(shape, ring[i], second), block_corner(shape, far, second),
                             block_corner(shape, far, third), block_corner(shape, ring[i], third)};
            add_outward(build, shape, edge, 4);
        }
    }
    for (uint32_t bits = 0; bits < 8 && shape->bevel_m > 0; bits++) {
        vertex tip[] = {block_corner(shape, bits, 0), block_corner(shape, bits, 1),
                        block_corner(shape, bits, 2)};
        add_outward(build, shape, tip, 3);
    }
}

void add_box(builder *build, vec low, vec high, float bevel_m)
{
    const vec half = times(plus(high, low, -1), 0.5f);
    add_block(build, &(block){blend(low, high, 0.5f),
                              {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                              {fabsf(half.x), fabsf(half.y), fabsf(half.z)},
                              bevel_m});
}

void add_beam(builder *build, vec from, vec to, float width_m, float depth_m, float bevel_m)
{
    const vec span = plus(to, from, -1);
    const vec across = any_perpendicular(unit(span));
    add_block(build, &(block){blend(from, to, 0.5f),
                              {unit(span), across, cross(unit(span), across)},
                              {sqrtf(dot(span, span)) / 2, width_m / 2, depth_m / 2},
                              bevel_m});
}

/* Outward in x and along the axis in y. */
static vec segment_normal(const station *from)
{
    return unit(v3(from[1].height_m - from->height_m, from->radius_m - from[1].radius_m, 0));
}

static vec eased(vec own, vec neighbour)
{
    return dot(own, neighbour) > 0.75f ? unit(plus(own, neighbour, 1)) : own;
}

static vertex lathe_corner(vec base, vec axis, float turns, station at, vec normal)
{
    const vec first = any_perpendicular(axis);
    const vec outward =
        plus(times(first, cosf(turns * TURN_RAD)), cross(axis, first), sinf(turns * TURN_RAD));
    return (vertex){.position = plus(plus(base, outward, at.radius_m), axis, at.height_m),
                    .normal = plus(times(outward, normal.x), axis, normal.y)};
}

void add_lathe(builder *build, vec base, vec axis, const station *profile, uint32_t count,
               uint32_t sides)
{
    for (const station *from = profile; from + 1 < profile + count; from++) {
        const vec own = segment_normal(from);
        const vec lower = from > profile ? eased(own, segment_normal(from - 1)) : own;
        const vec upper = from + 2 < profile + count ? eased(own, segment_normal(from + 1)) : own;
        for (uint32_t side = 0; side < sides; side++) {
            const float start = (float)side / (float)sides;
            const float end = (float)((side + 1) % sides) / (float)sides;
            vertex corners[4] = {lathe_corner(base, axis, start, *from, lower)};
            uint32_t used = 1;
            if (from->radius_m > 0)
                corners[used++] = lathe_corner(base, axis, end, *from, lower);
            corners[used++] = lathe_corner(base, axis, end, from[1], upper);
            if (from[1].radius_m > 0)
                corners[used++] = lathe_corner(base, axis, start, from[1], upper);
            add_polygon(build, corners, used);
        }
    }
}

void add_rod(builder *build, vec from, vec to, float radius_m, uint32_t sides)
{
    const vec span = plus(to, from, -1);
    const float length_m = sqrtf(dot(span, span));
    const station profile[] = {{0, 0}, {radius_m, 0}, {radius_m, length_m}, {0, length_m}};
    add_lathe(build, from, unit(span), profile, COUNT_OF(profile), sides);
}

void add_ball(builder *build, vec centre, float radius_m, uint32_t sides)
{
    station profile[MOST_BALL_STATIONS];
    const uint32_t last = sides / 2 < MOST_BALL_STATIONS ? sides / 2 : MOST_BALL_STATIONS - 1;
    for (uint32_t i = 0; i <= last; i++) {
        const float angle_rad = TURN_RAD / 2 * (float)i / (float)last;
        profile[i] = (station){i == 0 || i == last ? 0 : radius_m * sinf(angle_rad),
                               -radius_m * cosf(angle_rad)};
    }
    add_lathe(build, centre, v3(0, 1, 0), profile, last + 1, sides);
}

void add_band(builder *build, vec centre, vec axis, float radius_m, float width_m,
              float thickness_m)
{
    const float inner_m = radius_m - thickness_m;
    const float half_m = width_m / 2;
    const station profile[] = {{inner_m, -half_m},
                               {radius_m, -half_m},
                               {radius_m, half_m},
                               {inner_m, half_m},
                               {inner_m, -half_m}};
    add_lathe(build, centre, unit(axis), profile, COUNT_OF(profile), radius_m > 0.2f ? 48 : 16);
}
