/* A hatchback's body, lofted through sections from its nose to its tail. */
#include "parts.h"

enum { RING_POINTS = 9 };

typedef struct section {
    float z_m, half_width_m, floor_m, waist_m, top_m, top_half_width_m;
    bool has_side_glass, has_top_glass; /* From here to the next. */
} section;

static const section SECTIONS[] = {{2.06f, 0.55f, 0.36f, 0.58f, 0.62f, 0.45f, false, false},
                                   {1.98f, 0.76f, 0.24f, 0.68f, 0.73f, 0.62f, false, false},
                                   {1.70f, 0.86f, 0.19f, 0.78f, 0.84f, 0.70f, false, false},
                                   {1.25f, 0.88f, 0.18f, 0.87f, 0.93f, 0.73f, false, false},
                                   {0.88f, 0.88f, 0.18f, 0.91f, 0.98f, 0.74f, true, true},
                                   {0.14f, 0.88f, 0.18f, 0.93f, 1.40f, 0.60f, true, false},
                                   {-0.36f, 0.88f, 0.18f, 0.94f, 1.45f, 0.60f, false, false},
                                   {-0.46f, 0.88f, 0.18f, 0.94f, 1.45f, 0.60f, true, false},
                                   {-1.15f, 0.88f, 0.19f, 0.97f, 1.42f, 0.59f, false, false},
                                   {-1.38f, 0.87f, 0.20f, 0.98f, 1.38f, 0.58f, false, true},
                                   {-1.84f, 0.84f, 0.24f, 0.96f, 1.03f, 0.66f, false, false},
                                   {-1.97f, 0.76f, 0.32f, 0.70f, 0.76f, 0.64f, false, false}};

/* Points run from the middle of the floor, round one side, to the middle of the top. */
static vec skin_point(int index, int point, float side)
{
    const int last = (int)COUNT_OF(SECTIONS) - 1;
    const section *at = &SECTIONS[index < 0 ? 0 : index > last ? last : index];
    const float wide_m = at->half_width_m;
    const float ring[RING_POINTS][2] = {{0, at->floor_m},
                                        {0.93f * wide_m, at->floor_m},
                                        {0.99f * wide_m, at->floor_m + 0.1f},
                                        {wide_m, at->waist_m - 0.11f},
                                        {0.95f * wide_m, at->waist_m},
                                        {at->top_half_width_m + 0.06f, at->top_m - 0.045f},
                                        {at->top_half_width_m, at->top_m},
                                        {0.55f * at->top_half_width_m, at->top_m + 0.03f},
                                        {0, at->top_m + 0.04f}};
    const int mirrored = point < 0 ? -point : point >= RING_POINTS ? RING_POINTS - 2 : point;
    return v3((mirrored == point ? side : -side) * ring[mirrored][0], ring[mirrored][1], at->z_m);
}

static vertex skin_vertex(int index, int point, float side)
{
    const vec here = skin_point(index, point, side);
    const vec round = plus(unit(plus(skin_point(index, point + 1, side), here, -1)),
                           unit(plus(here, skin_point(index, point - 1, side), -1)), 1);
    const vec along =
        plus(skin_point(index + 1, point, side), skin_point(index - 1, point, side), -1);
    return (vertex){.position = here, .normal = times(unit(cross(along, round)), side)};
}

static vec middle_of_end(int index)
{
    const section *end = &SECTIONS[index];
    return v3(0, (end->floor_m + end->top_m) / 2, end->z_m + (index == 0 ? 0.03f : -0.03f));
}

/* A fan that closes the nose or the tail. */
static void add_end(builder *build, int index, float side)
{
    const float outward = index == 0 ? 1.0f : -1.0f;
    const vertex middle = {.position = middle_of_end(index), .normal = {0, 0, outward}};
    const int is_forward = side * outward > 0;
    for (int point = 0; point + 1 < RING_POINTS; point++) {
        const vertex corners[] = {middle, skin_vertex(index, point + !is_forward, side),
                                  skin_vertex(index, point + is_forward, side)};
        add_polygon(build, corners, 3);
    }
}

static void add_skin(builder *build, const street_palette *colors, vec paint, float side)
{
    const int last = (int)COUNT_OF(SECTIONS) - 1;
    for (int index = 0; index < last; index++) {
        const section *at = &SECTIONS[index];
        for (int point = 0; point + 1 < RING_POINTS; point++) {
            const bool is_glass = point == 4 ? at->has_side_glass : point > 5 && at->has_top_glass;
            use_material(build, is_glass    ? colors->common.glass
                                : point < 2 ? colors->rubber
                                            : colors->car_paint);
            build->tint = is_glass || point < 2 ? build->tint : paint;
            const int first = side > 0 ? point : point + 1;
            const int second = side > 0 ? point + 1 : point;
            const vertex corners[] = {
                skin_vertex(index, first, side), skin_vertex(index + 1, first, side),
                skin_vertex(index + 1, second, side), skin_vertex(index, second, side)};
            add_polygon(build, corners, 4);
        }
    }
    use_material(build, colors->car_paint);
    build->tint = paint;
    add_end(build, 0, side);
    add_end(build, last, side);
}

/* A dark line round the body, from one point of its sections to another, `along` the way to the
 * next. */
static void add_panel_gap(builder *build, int index, float along, int from, int to, float side)
{
    for (int point = from; point < to; point++) {
        vec ends[2];
        for (int end = 0; end < 2; end++)
            ends[end] = blend(skin_point(index, point + end, side),
                              skin_point(index + 1, point + end, side), along);
        add_rod(build, ends[0], ends[1], 0.005f, 4);
    }
}

static void add_panel_gaps(builder *build, const street_palette *colors, float side)
{
    use_material(build, colors->rubber);
    add_panel_gap(build, 4, 0.05f, 2, 4, side);
    add_panel_gap(build, 6, 0.5f, 2, 6, side);
    add_panel_gap(build, 8, 0.1f, 3, 6, side);
    add_panel_gap(build, 1, 0.25f, 5, 8, side);
    /* The seals under and over the side windows, and the bonnet's edge. */
    for (int index = 1; index < 8; index++) {
        add_rod(build, skin_point(index, index < 4 ? 6 : 4, side),
                skin_point(index + 1, index < 4 ? 6 : 4, side), index < 4 ? 0.004f : 0.011f, 4);
        if (index >= 4)
            add_rod(build, skin_point(index, 5, side), skin_point(index + 1, 5, side), 0.009f, 4);
    }
}

void add_car_body(builder *build, const street_palette *colors, vec paint, float side)
{
    add_skin(build, colors, paint, side);
    add_panel_gaps(build, colors, side);
}

/* How far a ray goes to a triangle, or 0 if it misses. */
static float distance_to(vec from, vec direction, vec a, vec b, vec c)
{
    const vec corners[] = {plus(a, from, -1), plus(b, from, -1), plus(c, from, -1)};
    float volumes[3];
    for (int i = 0; i < 3; i++)
        volumes[i] = dot(direction, cross(corners[i], corners[(i + 1) % 3]));
    const float sum = volumes[0] + volumes[1] + volumes[2];
    if (sum == 0 || fminf(volumes[0] / sum, fminf(volumes[1] / sum, volumes[2] / sum)) < -1e-4f)
        return 0;
    return dot(corners[0], cross(corners[1], corners[2])) / sum;
}

float distance_to_car_body(vec from, vec direction)
{
    const int last = (int)COUNT_OF(SECTIONS) - 1;
    float distance_m = 0;
    for (int index = -1; index <= last; index++) {
        for (int point = 0; point + 1 < RING_POINTS; point++) {
            const vec a = index < 0 ? middle_of_end(0) : skin_point(index, point, 1);
            const vec c = index == last ? middle_of_end(last) : skin_point(index + 1, point + 1, 1);
            distance_m = fmaxf(distance_m,
                               distance_to(from, direction, a, skin_point(index + 1, point, 1), c));
            distance_m = fmaxf(distance_m,
                               distance_to(from, direction, a, c, skin_point(index, point + 1, 1)));
        }
    }
    return distance_m;
}
