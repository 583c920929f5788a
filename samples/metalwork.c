/* The steel and copper that the years show on most. */
#include "parts.h"

static const vec UP = {0, 1, 0};

void add_railing(builder *build, const palette *colors, vec from, vec to)
{
    const vec span = plus(to, from, -1);
    const int bars_a_bay = 9;
    const int bar_count = bars_a_bay * (int)(sqrtf(dot(span, span)) / 1.15f + 0.5f);
    use_material(build, colors->steel);
    add_beam(build, plus(from, UP, 0.92f), plus(to, UP, 0.92f), 0.05f, 0.016f, 0.004f);
    add_beam(build, plus(from, UP, 0.78f), plus(to, UP, 0.78f), 0.028f, 0.012f, 0);
    add_beam(build, plus(from, UP, 0.1f), plus(to, UP, 0.1f), 0.032f, 0.014f, 0);
    for (int bar = 0; bar <= bar_count; bar++) {
        const vec foot = blend(from, to, (float)bar / (float)bar_count);
        if (bar % bars_a_bay != 0) {
            add_beam(build, plus(foot, UP, 0.1f), plus(foot, UP, 0.92f), 0.015f, 0.015f, 0);
            continue;
        }
        add_beam(build, plus(foot, UP, -0.01f), plus(foot, UP, 1), 0.04f, 0.04f, 0.004f);
        add_box(build, plus(foot, v3(1, 0.2f, 1), -0.06f), plus(foot, v3(1, 0.2f, 1), 0.06f),
                0.003f);
        add_ball(build, plus(foot, UP, 1.025f), 0.035f, 12);
    }
}

void add_lantern(builder *build, const palette *colors)
{
    const vec hook = {0, 0.12f, 0.42f};
    const station cap[] = {{0, -0.17f},      {0.15f, -0.17f}, {0.15f, -0.155f},
                           {0.035f, -0.06f}, {0.012f, 0},     {0, 0}};
    const station glazing[] = {{0, -0.44f}, {0.07f, -0.44f}, {0.115f, -0.165f}, {0, -0.165f}};
    const station base[] = {
        {0, -0.51f}, {0.02f, -0.47f}, {0.082f, -0.455f}, {0.082f, -0.43f}, {0, -0.43f}};
    use_material(build, colors->steel);
    add_box(build, v3(-0.045f, -0.26f, -0.01f), v3(0.045f, 0.2f, 0.014f), 0.004f);
    add_beam(build, v3(0, hook.y, 0), v3(0, hook.y, hook.z + 0.06f), 0.022f, 0.022f, 0);
    add_beam(build, v3(0, -0.2f, 0), v3(0, hook.y, 0.27f), 0.016f, 0.016f, 0);
    use_material(build, colors->black_steel);
    add_lathe(build, hook, UP, cap, COUNT_OF(cap), 6);
    add_lathe(build, hook, UP, base, COUNT_OF(base), 6);
    for (int bar = 0; bar < 6; bar++) {
        const vec outward = {sinf(TURN_RAD * (float)bar / 6), 0, cosf(TURN_RAD * (float)bar / 6)};
        add_beam(build, plus(plus(hook, UP, -0.44f), outward, 0.072f),
                 plus(plus(hook, UP, -0.165f), outward, 0.117f), 0.014f, 0.014f, 0);
    }
    use_material(build, colors->lamp);
    add_lathe(build, hook, UP, glazing, COUNT_OF(glazing), 6);
    add_light(
        build,
        &(lamp){.position = plus(hook, UP, -0.3f), .color = {1, 0.66f, 0.34f}, .intensity_cd = 70});
}

void add_wall_anchor(builder *build, const palette *colors, vec centre)
{
    use_material(build, colors->steel);
    for (int arm = 0; arm < 2; arm++) {
        const vec reach = {arm ? 0.15f : -0.15f, 0.17f, 0};
        const vec middle = plus(centre, v3(0, 0, 1), 0.006f + 0.003f * (float)arm);
        add_beam(build, plus(middle, reach, -1), plus(middle, reach, 1), 0.025f, 0.04f, 0.004f);
    }
    add_rod(build, centre, plus(centre, v3(0, 0, 1), 0.045f), 0.035f, 6);
}

static void add_pedestal(builder *build, const palette *colors)
{
    use_material(build, colors->stone);
    add_box(build, v3(-0.62f, -0.02f, -0.62f), v3(0.62f, 0.13f, 0.62f), 0.018f);
    add_box(build, v3(-0.4f, 0.12f, -0.4f), v3(0.4f, 0.3f, 0.4f), 0.03f);
    add_box(build, v3(-0.31f, 0.29f, -0.31f), v3(0.31f, 1.0f, 0.31f), 0.02f);
}

void add_armillary(builder *build, const palette *colors)
{
    add_pedestal(build, colors);
    const station foot[] = {{0, 1},           {0.235f, 1.008f}, {0.205f, 1.017f}, {0.17f, 1.028f},
                            {0.13f, 1.046f},  {0.095f, 1.074f}, {0.07f, 1.112f},  {0.055f, 1.156f},
                            {0.05f, 1.2f},    {0.053f, 1.228f}, {0.075f, 1.247f}, {0.09f, 1.267f},
                            {0.094f, 1.288f}, {0.087f, 1.308f}, {0.068f, 1.328f}, {0.04f, 1.345f},
                            {0.04f, 1.4f},    {0, 1.4f}};
    const vec centre = {0, 1.84f, 0};
    const vec pole = unit(v3(0, 1, -1));
    const vec noon = cross(v3(1, 0, 0), pole);
    use_material(build, colors->copper);
    add_box(build, v3(-0.29f, 0.98f, -0.29f), v3(0.29f, 1.011f, 0.29f), 0.004f);
    add_lathe(build, v3(0, 0, 0), UP, foot, COUNT_OF(foot), 32);
    add_band(build, centre, v3(1, 0, 0), 0.47f, 0.035f, 0.04f);
    add_band(build, centre, UP, 0.5f, 0.022f, 0.06f);
    add_band(build, centre, pole, 0.435f, 0.13f, 0.014f);
    add_band(build, centre, noon, 0.425f, 0.03f, 0.022f);
    for (int tropic = -1; tropic <= 1; tropic += 2)
        add_band(build, plus(centre, pole, 0.25f * (float)tropic), pole, 0.355f, 0.03f, 0.016f);
    add_ball(build, centre, 0.11f, 24);
    const station arrow[] = {{0, -0.68f},     {0.035f, -0.66f}, {0.012f, -0.56f},
                             {0.012f, 0.62f}, {0.045f, 0.6f},   {0, 0.76f}};
    add_lathe(build, centre, pole, arrow, COUNT_OF(arrow), 12);
}
