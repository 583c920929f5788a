/* The slight hollows that every paved surface has, whatever its mesh says. */
#ifndef EA_LAWS_RELIEF_H
#define EA_LAWS_RELIEF_H

#include "laws/noise.h"

/* Highest in the middle of a hollow, and falling on past its edge. */
EA_LAW float ea_sag(ea_vec3 point_m, uint32_t seed)
{
    ea_vec3 plan = ea_skew(ea_v3(point_m.x, EA_FLOAT(seed & 1023u) * 1.37f, point_m.z));
    return 0.8f * ea_value_noise(ea_scale(plan, 1.0f / 1.25f)).value +
           0.3f * ea_value_noise(ea_scale(plan, 1.0f / 0.43f)).value;
}

/* 0 to 1: the share of a kind's relief by which a point is sunk. About a quarter of a plane is
 * sunk at all, so puddles stay apart and the rest drains. */
EA_LAW float ea_sunk_share(float sag)
{
    return ea_smoothstep(0.17f, 0.7f, sag);
}

EA_LAW float ea_hollowness(ea_vec3 point_m, uint32_t seed)
{
    return ea_sunk_share(ea_sag(point_m, seed));
}

#endif
