/* The common tongue of the headers in this room, which compile both as C and as GLSL.
 * C has no operators on vectors and GLSL has no casts, so both use these names. */
#ifndef EA_LAWS_PRELUDE_H
#define EA_LAWS_PRELUDE_H

#ifdef VULKAN /* Defined by the GLSL compiler. */

#define EA_LAW
#define EA_STRUCT(name) struct name
#define EA_FLOAT(value) float(value)
#define EA_INT(value) int(value)
#define EA_UINT(value) uint(value)
#define EA_INT64(value) int64_t(value)
#define ea_float_bits floatBitsToUint
#define ea_bits_float uintBitsToFloat
#define uint32_t uint
#define int32_t int
#define ea_vec3 vec3
#define ea_v3 vec3
#define ea_add(a, b) ((a) + (b))
#define ea_sub(a, b) ((a) - (b))
#define ea_mul(a, b) ((a) * (b))
#define ea_scale(a, factor) ((a) * (factor))
#define ea_dot dot
#define ea_cross cross
#define ea_length length
#define ea_min min
#define ea_max max
#define ea_floor floor
#define fabsf abs
#define sqrtf sqrt
#define expf exp
#define powf pow
#define sinf sin
#define cosf cos
#define acosf acos

#else

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define EA_LAW static inline __attribute__((always_inline))
#define EA_STRUCT(name)                                                                            \
    typedef struct name name;                                                                      \
    struct name
#define EA_FLOAT(value) ((float)(value))
#define EA_INT(value) ((int32_t)(value))
#define EA_UINT(value) ((uint32_t)(value))
#define EA_INT64(value) ((int64_t)(value))

typedef union ea_float_or_bits {
    float value;
    uint32_t bits;
} ea_float_or_bits;

EA_LAW uint32_t ea_float_bits(float value)
{
    return (ea_float_or_bits){.value = value}.bits;
}

EA_LAW float ea_bits_float(uint32_t bits)
{
    return (ea_float_or_bits){.bits = bits}.value;
}

typedef struct ea_vec3 {
    float x, y, z;
} ea_vec3;

EA_LAW ea_vec3 ea_v3(float x, float y, float z)
{
    return (ea_vec3){x, y, z};
}

EA_LAW ea_vec3 ea_add(ea_vec3 a, ea_vec3 b)
{
    return ea_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

EA_LAW ea_vec3 ea_sub(ea_vec3 a, ea_vec3 b)
{
    return ea_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

EA_LAW ea_vec3 ea_mul(ea_vec3 a, ea_vec3 b)
{
    return ea_v3(a.x * b.x, a.y * b.y, a.z * b.z);
}

EA_LAW ea_vec3 ea_scale(ea_vec3 a, float factor)
{
    return ea_v3(a.x * factor, a.y * factor, a.z * factor);
}

EA_LAW float ea_dot(ea_vec3 a, ea_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

EA_LAW ea_vec3 ea_cross(ea_vec3 a, ea_vec3 b)
{
    return ea_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

EA_LAW float ea_length(ea_vec3 a)
{
    return sqrtf(ea_dot(a, a));
}

/* One instruction each, unlike fminf and fmaxf. A NaN in a gives b. */
EA_LAW float ea_min(float a, float b)
{
    return a < b ? a : b;
}

EA_LAW float ea_max(float a, float b)
{
    return a > b ? a : b;
}

/* Portable x86-64 has no rounding instruction. Holds within the range of int32_t. */
EA_LAW float ea_floor(float value)
{
    const int32_t truncated = (int32_t)value;
    return (float)(truncated - (value < (float)truncated));
}

#endif

#define EA_PI 3.14159265f
#define EA_GOLDEN_ANGLE_RAD 2.39996f
#define EA_NONE 0xFFFFFFFFu      /* No index. */
#define EA_OFF_SCENE 0xFFFFFFFEu /* In place of a cell: water that goes here has left. */

EA_LAW float ea_clamp(float value, float lowest, float highest)
{
    return ea_min(ea_max(value, lowest), highest);
}

EA_LAW float ea_saturate(float value)
{
    return ea_clamp(value, 0.0f, 1.0f);
}

EA_LAW float ea_mix(float a, float b, float share)
{
    return a + (b - a) * share;
}

EA_LAW float ea_smoothstep(float from, float to, float value)
{
    float t = ea_saturate((value - from) / (to - from));
    return t * t * (3.0f - 2.0f * t);
}

/* exp(-amount), for an amount of 0 or more, to six figures and with no call. */
EA_LAW float ea_decayed(float amount)
{
    float halvings = ea_min(amount * 1.442695f, 120.0f);
    int32_t whole = EA_INT(halvings);
    float x = (halvings - EA_FLOAT(whole)) * 0.6931472f;
    float series = 1.0f / 24.0f - x * (1.0f / 120.0f - x * (1.0f / 720.0f - x * (1.0f / 5450.0f)));
    series = 1.0f - x * (1.0f - x * (0.5f - x * (1.0f / 6.0f - x * series)));
    return series * ea_bits_float(EA_UINT(127 - whole) << 23);
}

/* a + b * factor */
EA_LAW ea_vec3 ea_madd(ea_vec3 a, ea_vec3 b, float factor)
{
    return ea_add(a, ea_scale(b, factor));
}

EA_LAW ea_vec3 ea_mix3(ea_vec3 a, ea_vec3 b, float share)
{
    return ea_madd(a, ea_sub(b, a), share);
}

/* A zero vector stays zero. */
EA_LAW ea_vec3 ea_normalize(ea_vec3 a)
{
    return ea_scale(a, 1.0f / ea_max(ea_length(a), 1e-30f));
}

/* The part of a that lies in the plane with this unit normal. */
EA_LAW ea_vec3 ea_flatten(ea_vec3 a, ea_vec3 normal)
{
    return ea_madd(a, normal, -ea_dot(a, normal));
}

/* A unit vector at right angles to a unit normal; level unless the normal is nearly upright. */
EA_LAW ea_vec3 ea_tangent(ea_vec3 normal)
{
    return ea_normalize(fabsf(normal.y) < 0.999f ? ea_v3(normal.z, 0.0f, -normal.x)
                                                 : ea_v3(normal.y, -normal.x, 0.0f));
}

#endif
