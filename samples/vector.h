/* The little arithmetic that the samples need. */
#ifndef SAMPLES_VECTOR_H
#define SAMPLES_VECTOR_H

#include <math.h>
#include <stdint.h>

static const float TURN_RAD = 6.2831853f;

typedef struct vec {
    float x, y, z;
} vec;

static inline vec v3(float x, float y, float z)
{
    return (vec){x, y, z};
}

/* a + b * factor */
static inline vec plus(vec a, vec b, float factor)
{
    return v3(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

static inline vec times(vec a, float factor)
{
    return v3(a.x * factor, a.y * factor, a.z * factor);
}

static inline vec blend(vec a, vec b, float share)
{
    return plus(a, plus(b, a, -1), share);
}

static inline float dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec cross(vec a, vec b)
{
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline vec unit(vec a)
{
    return times(a, 1 / sqrtf(dot(a, a) + 1e-30f));
}

static inline vec any_perpendicular(vec axis)
{
    return unit(cross(axis, fabsf(axis.y) < 0.9f ? v3(0, 1, 0) : v3(1, 0, 0)));
}

static inline float smooth_step(float from, float to, float value)
{
    const float t = (value - from) / (to - from);
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

/* In [0, 1), and the same for the same three numbers. */
static inline float chance(int a, int b, int c)
{
    uint32_t bits = (uint32_t)a * 0x8DA6B343u + (uint32_t)b * 0xD8163841u +
                    (uint32_t)c * 0xCB1AB31Fu + 0x9E3779B9u;
    bits = (bits ^ (bits >> 16)) * 0x7FEB352Du;
    bits = (bits ^ (bits >> 15)) * 0x846CA68Bu;
    return (float)(bits >> 8) * 0x1p-24f;
}

#endif
