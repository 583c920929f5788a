/* Potted shrubs, leaf by leaf. */
#include "parts.h"

static vec random_direction(int seed, int index, int salt)
{
    const float rise = 2 * chance(seed, index, salt) - 1;
    const float angle_rad = TURN_RAD * chance(seed, index, salt + 1);
    const float level = sqrtf(1 - rise * rise);
    return v3(level * cosf(angle_rad), rise, level * sinf(angle_rad));
}

typedef struct clump {
    vec centre;
    float radius_m, leaf_m;
    int leaf_count, seed;
} clump;

/* Along a leaf and across it, in half-lengths. */
static const float OUTLINE[][2] = {{1, 0},          {0.35f, 0.46f},   {-0.4f, 0.5f},
                                   {-0.85f, 0.17f}, {-0.85f, -0.17f}, {-0.4f, -0.5f},
                                   {0.35f, -0.46f}};

static void add_leaves(builder *build, const clump *spray)
{
    for (int leaf = 0; leaf < spray->leaf_count; leaf++) {
        const vec outward = random_direction(spray->seed, leaf, 0);
        const float depth = chance(spray->seed, leaf, 2);
        const vec middle =
            plus(spray->centre, outward, spray->radius_m * (1.1f - 0.7f * depth * depth));
        const vec facing = unit(
            plus(plus(outward, v3(0, 1, 0), 0.6f), random_direction(spray->seed, leaf, 3), 0.9f));
        const vec along = unit(cross(facing, random_direction(spray->seed, leaf, 5)));
        const vec across = cross(facing, along);
        const float half_m = spray->leaf_m * (0.35f + 0.3f * chance(spray->seed, leaf, 7));
        const vec hue = blend(v3(0.5f, 0.7f, 0.7f), v3(1, 1, 0.8f), chance(spray->seed, leaf, 8));
        build->tint = times(hue, (1 - 0.5f * depth) * (0.8f + 0.2f * outward.y));
        const vec normal = unit(plus(facing, outward, 0.8f));
        vertex blade[COUNT_OF(OUTLINE)];
        for (uint32_t i = 0; i < COUNT_OF(OUTLINE); i++)
            blade[i] = (vertex){
                plus(plus(middle, along, OUTLINE[i][0] * half_m), across, OUTLINE[i][1] * half_m),
                normal, 0, 0};
        add_polygon(build, blade, COUNT_OF(blade));
    }
}

void add_potted_shrub(builder *build, const palette *colors, float size_m, int seed)
{
    station pot[] = {{0, -0.01f},   {0.27f, -0.01f}, {0.37f, 0.3f}, {0.41f, 0.6f}, {0.45f, 0.61f},
                     {0.45f, 0.7f}, {0.38f, 0.7f},   {0.37f, 0.6f}, {0, 0.6f}};
    for (uint32_t i = 0; i < COUNT_OF(pot); i++)
        pot[i] = (station){pot[i].radius_m * size_m, pot[i].height_m * size_m};
    const vec crown = {0, 1.45f * size_m, 0};
    use_material(build, colors->clay);
    add_lathe(build, v3(0, 0, 0), v3(0, 1, 0), pot, COUNT_OF(pot), 24);
    use_material(build, colors->soil);
    add_rod(build, v3(0, 0.55f * size_m, 0), v3(0, 0.63f * size_m, 0), 0.385f * size_m, 24);
    use_material(build, colors->bark);
    add_rod(build, v3(0, 0.6f * size_m, 0), crown, 0.03f * size_m, 8);
    use_material(build, colors->leaves);
    for (int spray = 0; spray < 9; spray++)
        add_leaves(build, &(clump){plus(crown, random_direction(seed, spray, 9), 0.3f * size_m),
                                   0.3f * size_m, 0.11f * size_m, 130, 100 * seed + spray});
}
