/* A shower that stays over one place. */
#ifndef EA_LAWS_SHOWER_H
#define EA_LAWS_SHOWER_H

#include "laws/snow.h"

#define EA_MOST_SHOWERS 8u

EA_STRUCT(ea_shower)
{
    ea_vec3 cloud;          /* The middle of its base. */
    float radius_m, edge_m; /* It is at half strength at the radius, and fades over the edge. */
    float starts_s, ends_s; /* At the cloud, from the start of the step. */
    float kg_m2_s, fall_m_s;
    uint32_t is_snow;
};

/* Through a level plane at the point, as a mean over the step. */
EA_LAW float ea_shower_kg_m2_s(ea_shower shower, ea_vec3 point, float step_s)
{
    ea_vec3 offset = ea_sub(shower.cloud, point);
    float delay_s = offset.y / shower.fall_m_s;
    float falling_s =
        ea_min(shower.ends_s + delay_s, step_s) - ea_max(shower.starts_s + delay_s, 0.0f);
    float inside_m = shower.radius_m - sqrtf(offset.x * offset.x + offset.z * offset.z);
    return offset.y < 0.0f ? 0.0f
                           : shower.kg_m2_s * ea_max(falling_s, 0.0f) / step_s *
                                 ea_smoothstep(-0.5f, 0.5f, inside_m / shower.edge_m);
}

#endif
