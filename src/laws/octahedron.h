/* Directions as points of a square from -1 to 1, with up at its centre. */
#ifndef EA_LAWS_OCTAHEDRON_H
#define EA_LAWS_OCTAHEDRON_H

#include "laws/prelude.h"

EA_LAW ea_vec3 ea_mirror_in_diamond(float u, float v)
{
    return ea_v3((1.0f - fabsf(v)) * (u < 0.0f ? -1.0f : 1.0f),
                 (1.0f - fabsf(u)) * (v < 0.0f ? -1.0f : 1.0f), 0.0f);
}

/* The point is in x and y. */
EA_LAW ea_vec3 ea_fold(ea_vec3 direction)
{
    float scale = 1.0f / (fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z) + 1e-30f);
    ea_vec3 folded = ea_v3(direction.x * scale, direction.z * scale, 0.0f);
    return direction.y < 0.0f ? ea_mirror_in_diamond(folded.x, folded.y) : folded;
}

EA_LAW ea_vec3 ea_unfold(float u, float v)
{
    float up = 1.0f - fabsf(u) - fabsf(v);
    ea_vec3 level = up < 0.0f ? ea_mirror_in_diamond(u, v) : ea_v3(u, v, 0.0f);
    return ea_normalize(ea_v3(level.x, up, level.y));
}

#endif
