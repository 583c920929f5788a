#include "trees.h"

enum { LEVEL_COUNT = 4 };

/* Of each level but the first, as shares of the height. */
static const float LEVEL_ERRORS[LEVEL_COUNT] = {0, 0.003f, 0.008f, 0.02f};
static const vec UP = {0, 1, 0};
static const float GOLDEN_RAD = 2.39996f;

static vec outward_at(float angle_rad)
{
    return v3(cosf(angle_rad), 0, sinf(angle_rad));
}

static vertex corner_of(cutout picture, float u, float v, vec position, vec normal)
{
    return (vertex){position, unit(normal), picture.left + u * picture.width,
                    picture.top + v * picture.height};
}

static void add_limb(builder *build, vec from, vec to, float from_radius, float to_radius,
                     int sides)
{
    const vec across = any_perpendicular(unit(plus(to, from, -1)));
    const vec other = cross(unit(plus(to, from, -1)), across);
    for (int side = 0; side < sides; side++) {
        vec normals[2];
        for (int i = 0; i < 2; i++)
            normals[i] = plus(times(across, cosf(TURN_RAD * (float)(side + i) / (float)sides)),
                              other, sinf(TURN_RAD * (float)(side + i) / (float)sides));
        const vertex corners[] = {
            corner_of(BARK_CUTOUT, 0.2f, 0.95f, plus(from, normals[0], from_radius), normals[0]),
            corner_of(BARK_CUTOUT, 0.8f, 0.95f, plus(from, normals[1], from_radius), normals[1]),
            corner_of(BARK_CUTOUT, 0.8f, 0.05f, plus(to, normals[1], to_radius), normals[1]),
            corner_of(BARK_CUTOUT, 0.2f, 0.05f, plus(to, normals[0], to_radius), normals[0])};
        add_polygon(build, corners, to_radius > 0 ? 4 : 3);
    }
}

/* In lengths, so that it can bend. It starts underground, for slopes. */
static void add_trunk(builder *build, float radius, float height, int level)
{
    const int lengths = level == 0 ? 5 : level == 1 ? 2 : 1;
    build->tint = v3(0.8f, 0.8f, 0.8f);
    for (int i = 0; i < lengths; i++) {
        const float from = (float)i / (float)lengths;
        const float to = (float)(i + 1) / (float)lengths;
        add_limb(build, times(UP, i ? height * from * from : -0.06f), times(UP, height * to * to),
                 radius * (i ? 1 - from * from : 1.35f), radius * (1 - to * to),
                 level == 0   ? 7
                 : level == 1 ? 4
                              : 3);
    }
}

/* Upright pictures of the whole tree. They stand round its axis, since a line on which all three
 * met would be shaded by none, and show as a bright stripe. */
static void add_outlines(builder *build, cutout picture, float half_width, bool is_pointed,
                         int seed)
{
    for (int i = 0; i < 3; i++) {
        const vec side = outward_at(TURN_RAD * ((float)i / 3 + chance(seed, 0, 0)));
        const vec foot =
            plus(v3(0, -0.02f, 0), cross(side, UP), (is_pointed ? 0.4f : 0.2f) * half_width);
        const vec top = is_pointed ? UP : plus(foot, UP, 1.02f - 0.09f * (float)i);
        const vertex corners[] = {
            corner_of(picture, 0, 1, plus(foot, side, -half_width),
                      plus(times(UP, 0.4f), side, -1)),
            corner_of(picture, 1, 1, plus(foot, side, half_width), plus(times(UP, 0.4f), side, 1)),
            corner_of(picture, is_pointed ? 0.5f : 1, 0,
                      plus(top, side, is_pointed ? 0 : half_width),
                      plus(UP, side, is_pointed ? 0 : 0.5f)),
            corner_of(picture, 0, 0, plus(top, side, -half_width), plus(UP, side, -0.5f))};
        add_polygon(build, corners, is_pointed ? 3 : 4);
    }
}

typedef struct bough {
    vec root, outward;
    float length, droop, roll;
} bough;

/* across is -1 to 1. It sags in the middle, turns up at the tip, and its twigs hang. */
static vertex bough_corner(const bough *own, float along, float across, bool is_folded)
{
    const vec side = plus(cross(own->outward, UP), UP, own->roll);
    const float drop =
        own->droop * along * (1.35f - 0.55f * along) + (is_folded ? 0.2f * fabsf(across) : 0.08f);
    const vec offset = plus(plus(times(own->outward, along), side, 0.42f * across), UP, -drop);
    return corner_of(
        BOUGH_CUTOUT, along, 0.5f + 0.5f * across, plus(own->root, offset, own->length),
        plus(plus(times(own->outward, 0.3f + 0.7f * along), UP, 0.6f), side, 0.3f * across));
}

static void add_bough(builder *build, const bough *own, int level)
{
    const int lengths = level == 0 ? 2 : 1;
    const bool is_folded = level < 2;
    for (int i = 0; i < lengths; i++) {
        const float from = (float)i / (float)lengths;
        const float to = (float)(i + 1) / (float)lengths;
        for (int half = 0; half <= is_folded; half++) {
            const float left = (float)half - 1;
            const float right = is_folded ? (float)half : 1;
            const vertex corners[] = {
                bough_corner(own, from, left, is_folded), bough_corner(own, to, left, is_folded),
                bough_corner(own, to, right, is_folded), bough_corner(own, from, right, is_folded)};
            add_polygon(build, corners, 4);
        }
    }
}

static void shape_spruce(builder *build, int seed, int level)
{
    static const int counts[LEVEL_COUNT] = {120, 56, 20, 0};
    const float breadth = 0.19f + 0.04f * chance(seed, 0, 1);
    const float lowest = 0.14f + 0.1f * chance(seed, 0, 2);
    if (level < 2)
        add_trunk(build, 0.011f, 0.98f, level);
    for (int i = 0; i < counts[level]; i++) {
        const float down = powf(((float)i + 0.5f) / (float)counts[level], 0.8f);
        const bough own = {times(UP, 0.99f - (0.99f - lowest) * down),
                           outward_at(GOLDEN_RAD * (float)i + 0.6f * chance(seed, i, 3)),
                           (0.02f + breadth * down) * (0.75f + 0.4f * chance(seed, i, 4)),
                           -0.5f + 1.15f * sqrtf(down) + 0.25f * chance(seed, i, 5),
                           0.7f * (chance(seed, i, 6) - 0.5f)};
        build->tint = times(v3(1, 1, 1), (1.1f - 0.5f * down) * (0.8f + 0.3f * chance(seed, i, 7)));
        add_bough(build, &own, level);
    }
    build->tint = times(v3(1, 1, 1), level == 3 ? 0.92f : 0.8f);
    if (level > 0)
        add_outlines(build, SPRUCE_CUTOUT,
                     breadth * (level == 1   ? 0.7f
                                : level == 2 ? 1.05f
                                             : 1.2f),
                     true, seed);
}

static vec on_sphere(int seed, int index, int salt)
{
    const float rise = 2 * chance(seed, index, salt) - 1;
    return plus(times(UP, rise), outward_at(TURN_RAD * chance(seed, index, salt + 1)),
                sqrtf(1 - rise * rise));
}

static void add_spray(builder *build, vec middle, vec facing, vec normal, float half_size)
{
    const vec across = times(any_perpendicular(facing), half_size);
    const vec along = cross(facing, across);
    vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const float u = (float)(i == 1 || i == 2);
        const float v = (float)(i >= 2);
        const vec offset = plus(times(across, 2 * u - 1), along, 2 * v - 1);
        corners[i] = corner_of(SPRAY_CUTOUT, u, v, plus(middle, offset, 1),
                               plus(normal, offset, 0.3f / half_size));
    }
    add_polygon(build, corners, 4);
}

static void shape_beech(builder *build, int seed, int level)
{
    enum { LOBE_COUNT = 15 };
    static const int counts[LEVEL_COUNT] = {22, 6, 2, 0};
    static const float half_sizes[LEVEL_COUNT] = {0.07f, 0.115f, 0.17f, 0};
    const vec crown = {0, 0.58f, 0};
    if (level < 3)
        add_trunk(build, 0.017f, 0.8f, level);
    for (int lobe = 0; lobe < LOBE_COUNT && level < 3; lobe++) {
        const float rise = 1 - 1.8f * ((float)lobe + 0.5f) / LOBE_COUNT;
        const vec outward = plus(times(UP, 1.25f * rise),
                                 outward_at(GOLDEN_RAD * (float)lobe + chance(seed, lobe, 1)),
                                 sqrtf(1 - rise * rise));
        const vec middle = plus(crown, outward, 0.17f + 0.11f * chance(seed, lobe, 2));
        build->tint = v3(0.7f, 0.7f, 0.7f);
        if (level == 0)
            add_limb(build, times(UP, 0.35f + 0.2f * rise), middle, 0.006f, 0.002f, 3);
        for (int i = 0; i < counts[level]; i++) {
            const vec offset = on_sphere(seed, 100 * lobe + i, 3);
            const vec normal = unit(plus(plus(outward, offset, 0.8f), UP, 0.4f));
            build->tint =
                times(v3(1, 1, 1), (0.72f + 0.2f * dot(offset, unit(outward)) + 0.16f * rise) *
                                       (1 - 0.14f * (float)level));
            add_spray(build, plus(middle, offset, 0.16f - 0.8f * half_sizes[level]),
                      unit(plus(normal, on_sphere(seed, 100 * lobe + i, 5), 0.9f)), normal,
                      half_sizes[level]);
        }
    }
    /* Coarser crowns shade themselves less, and so are painted darker. */
    build->tint = v3(0.68f, 0.68f, 0.75f);
    if (level == 3) {
        add_outlines(build, BEECH_CUTOUT, 0.42f, false, seed);
        add_spray(build, crown, UP, UP, 0.38f);
    }
}

static void shape_snag(builder *build, int seed, int level)
{
    static const int counts[LEVEL_COUNT] = {70, 44, 18, 4};
    add_trunk(build, 0.013f, 1, level);
    for (int i = 0; i < counts[level]; i++) {
        const float down = chance(seed, i, 1);
        const vec outward = outward_at(GOLDEN_RAD * (float)i);
        const float length = (0.025f + 0.13f * down) * (0.35f + 0.75f * chance(seed, i, 2));
        const vec root = times(UP, 0.95f - 0.72f * down);
        const vec elbow = plus(root, plus(outward, UP, 0.3f - 0.8f * down), 0.6f * length);
        const vec tip = plus(elbow, plus(outward, on_sphere(seed, i, 3), 0.6f), 0.45f * length);
        add_limb(build, root, level ? tip : elbow, 0.0022f * (1 + 0.5f * (float)level),
                 level ? 0 : 0.0014f, 3);
        for (int twig = 0; level == 0 && twig < 3; twig++)
            add_limb(build, twig ? blend(root, elbow, 0.4f * (float)twig) : elbow,
                     twig ? plus(elbow, on_sphere(seed, i, 5 + 2 * twig), 0.35f * length) : tip,
                     0.0014f, 0, 3);
    }
}

/* A coarser level has fewer and broader blades, and the last has next to none. */
static void shape_sedge(builder *build, int seed, int level)
{
    enum { TUSSOCK_COUNT = 40 };
    static const int counts[LEVEL_COUNT] = {36, 12, 4, 1};
    for (int tussock = 0; tussock < (level == 3 ? 1 : TUSSOCK_COUNT); tussock++) {
        const vec middle = times(outward_at(GOLDEN_RAD * (float)tussock + chance(seed, tussock, 0)),
                                 3.5f * sqrtf(chance(seed, tussock, 1)));
        const float height = 0.3f + 0.6f * chance(seed, tussock, 2) * chance(seed, tussock, 3);
        const vec color = blend(v3(0.3f, 0.52f, 0.16f), v3(0.9f, 0.85f, 0.55f),
                                powf(chance(seed, tussock, 4), 3));
        for (int i = 0; i < counts[level]; i++) {
            const vec outward = outward_at(TURN_RAD * chance(tussock, i, 5));
            const vec side = times(cross(outward, UP), 0.42f / powf((float)counts[level], 0.85f));
            const vec root = plus(plus(middle, UP, -0.08f), outward, 0.35f * chance(tussock, i, 6));
            const vec tip = plus(root, plus(UP, outward, 0.9f * chance(tussock, i, 7)),
                                 height * (0.5f + 0.5f * chance(tussock, i, 8)));
            const vec normal = unit(plus(UP, outward, 0.4f));
            build->tint = times(color, 0.7f + 0.3f * chance(tussock, i, 9));
            add_polygon(build,
                        (vertex[]){{plus(root, side, -1), normal, 0, 0},
                                   {plus(root, side, 1), normal, 0, 0},
                                   {tip, normal, 0, 0}},
                        3);
        }
    }
}

static eaves_mesh_id add_levels(builder *build, const char *name,
                                void (*shape)(builder *, int, int), int seed, float coarseness)
{
    eaves_mesh_id meshes[LEVEL_COUNT];
    build->has_own_uvs = true;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        shape(build, seed, level);
        meshes[level] = end_mesh(build, name);
        if (level > 0 && !build->status)
            build->status =
                eaves_scene_set_coarser_mesh(build->scene, meshes[level - 1], meshes[level],
                                             coarseness * LEVEL_ERRORS[level], build->error);
    }
    return meshes[0];
}

eaves_mesh_id add_spruce(builder *build, int seed)
{
    return add_levels(build, "spruce", shape_spruce, seed, 1);
}

eaves_mesh_id add_beech(builder *build, int seed)
{
    return add_levels(build, "beech", shape_beech, seed, 1.7f);
}

eaves_mesh_id add_snag(builder *build, int seed)
{
    return add_levels(build, "dead spruce", shape_snag, seed, 1);
}

eaves_mesh_id add_sedge(builder *build, int seed)
{
    return add_levels(build, "sedge", shape_sedge, seed, 10);
}
