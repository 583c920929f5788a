/* Geometry as seen from above, and curves through samples. */
#ifndef EA_LAND_PLAN_H
#define EA_LAND_PLAN_H

#include "base/geometry.h"

static inline ea_vec3 ea_level(ea_vec3 vector)
{
    return ea_v3(vector.x, 0, vector.z);
}

static inline float ea_plan_distance(ea_vec3 a, ea_vec3 b)
{
    return ea_length(ea_level(ea_sub(a, b)));
}

/* More than 0 if b points to the left of a. */
static inline float ea_turn(ea_vec3 a, ea_vec3 b)
{
    return a.z * b.x - a.x * b.z;
}

static inline ea_vec3 ea_right_of(ea_vec3 ahead)
{
    return ea_v3(-ahead.z, 0, ahead.x);
}

/* Of the way along a segment to its point that is nearest. */
static inline float ea_nearest_share(ea_vec3 from, ea_vec3 to, ea_vec3 point)
{
    const ea_vec3 span = ea_level(ea_sub(to, from));
    return ea_saturate(ea_dot(ea_sub(point, from), span) / (ea_dot(span, span) + 1e-30f));
}

/* A harmonic mean, which keeps a cubic within its ends. A missing neighbour goes straight on. */
static inline float ea_limited_rise(float own, float beside)
{
    return isnan(beside) ? own : own * beside > 0 ? 2 * own * beside / (own + beside) : 0;
}

/* From values[1] to values[2]. */
static inline float ea_monotone_cubic(const float values[4], float t)
{
    if (t == 0)
        return values[1];
    const float rise = values[2] - values[1];
    return values[1] + rise * t * t * (3 - 2 * t) +
           t * (1 - t) *
               ((1 - t) * ea_limited_rise(rise, values[1] - values[0]) -
                t * ea_limited_rise(rise, values[3] - values[2]));
}

#endif
