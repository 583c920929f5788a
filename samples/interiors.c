/* What shows of the inside of a house, as patterns. */
#include "patterns.h"

#include <stdbool.h>

static bool is_within(float value, float low, float high)
{
    return value > low && value < high;
}

/* Four shelves. Books come in sets of one binding, and the shelf is dark above them. */
static grain books_at(float u, float v)
{
    static const vec cloths[] = {{0.3f, 0.05f, 0.035f}, {0.05f, 0.12f, 0.08f}, {0.55f, 0.45f, 0.3f},
                                 {0.05f, 0.08f, 0.17f}, {0.2f, 0.1f, 0.045f},  {0.6f, 0.57f, 0.5f}};
    const int shelf = (int)(4 * v);
    const float along = 40 * u + 0.8f * sinf(TURN_RAD * (7 * u + chance(shelf, 0, 0)));
    const int book = (int)floorf(along);
    const int set = chance(book, shelf, 1) < 0.45f ? book + 50 : book / 4;
    const float up = (1 - (4 * v - (float)shelf)) / (0.5f + 0.34f * chance(set, shelf, 2));
    if (up > 1 || chance(book, shelf, 3) < 0.04f)
        return (grain){v3(0.02f, 0.012f, 0.007f), 1, 0};
    const float roundness = sqrtf(sinf(0.5f * TURN_RAD * (along - (float)book)) + 1e-6f);
    const bool is_gilt = is_within(up, 0.1f, 0.13f) || is_within(up, 0.86f, 0.89f) ||
                         (is_within(up, 0.6f, 0.76f) && roundness > 0.8f);
    const vec cloth = cloths[(int)(6 * chance(set, shelf, 4))];
    const vec color = blend(cloth, v3(0.6f, 0.42f, 0.14f), is_gilt ? 0.7f : 0);
    return (grain){times(color, (0.25f + 0.75f * roundness) * (0.8f + 0.3f * chance(book, 0, 5))),
                   0.7f, 0.004f * roundness};
}

/* A lamplit wall with a framed picture, and a cupboard under it. */
static vec back_of_room(float u, float v, int room)
{
    const float lamp_u = 0.35f + 0.3f * chance(room, 0, 0);
    const float from_lamp = hypotf(u - lamp_u, 1.5f * (v - 0.3f - 0.12f * chance(room, 0, 1)));
    const vec wall = plus(times(v3(0.34f, 0.15f, 0.045f), 1.15f - v), v3(0.66f, 0.5f, 0.27f),
                          1 / (1 + 45 * from_lamp * from_lamp));
    const float aside = fabsf(u - lamp_u - (room % 2 ? 0.17f : -0.15f));
    const float from_frame = fmaxf(aside - 0.1f, fabsf(v - 0.56f) - 0.075f);
    const float picture = from_frame > 0 ? 1 : from_frame > -0.016f ? 0.35f : 0.72f;
    const float cupboard = smooth_step(0.79f, 0.81f, v) * smooth_step(0.23f, 0.21f, aside);
    return times(wall, picture * (1 - 0.55f * cupboard));
}

static vec behind_curtains(vec behind, float u, float v, vec cloth, float drawn_to)
{
    const float from_side = fminf(u, 1 - u);
    const float fold = sinf(22 * from_side / drawn_to + 3 * u);
    return blend(times(cloth, (0.7f + 0.25f * fold) * (1.1f - 0.6f * v)), behind,
                 smooth_step(-0.01f, 0.01f, from_side - drawn_to));
}

static grain rooms_at(float whole_u, float whole_v)
{
    const int room = (int)(2 * whole_u) + 2 * (int)(2 * whole_v);
    const float u = 2 * whole_u - floorf(2 * whole_u);
    const float v = 2 * whole_v - floorf(2 * whole_v);
    const vec back = back_of_room(u, v, room);
    const float tied_back = 0.36f - 0.22f * smooth_step(0, 0.72f, v);
    const vec blind =
        times(v3(0.62f, 0.4f, 0.17f), 0.85f + 0.15f * sinf(110 * v) - 0.7f * fabsf(u - 0.5f));
    const vec net = times(v3(0.5f, 0.33f, 0.16f), 0.8f + 0.15f * sinf(60 * u + 2 * sinf(17 * u)));
    const vec colors[ROOM_COUNT] = {
        behind_curtains(back, u, v, v3(0.42f, 0.17f, 0.05f), tied_back),
        behind_curtains(back, u, v, v3(0.2f, 0.19f, 0.07f), 0.2f),
        blend(blind, back, smooth_step(0.39f, 0.41f, v)),
        behind_curtains(blend(back, net, 0.6f * smooth_step(0.59f, 0.61f, v)), u, v,
                        v3(0.36f, 0.07f, 0.035f), 0.8f * tied_back)};
    return (grain){colors[room], 1, 0};
}

const pattern books_pattern = {books_at, 1.68f, 512};
const pattern rooms_pattern = {rooms_at, 1, 256};
