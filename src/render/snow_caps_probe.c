/* The rays by which a cap feels what lies about it. */
#include "render/snow_caps.h"

static const ea_vec3 DOWN = {0, -1, 0};

/* Probes start from corners and edges, so they would often land exactly on another edge, and the
 * processor's rounding would choose between its faces. */
static ea_vec3 off_the_edges(const ea_capper *cap, ea_vec3 point)
{
    return ea_madd(point, ea_v3(0.0173f, 0.0041f, 0.0107f), EA_CAP_STEP_M * cap->scale);
}

bool ea_find_cap_ground(const ea_capper *cap, ea_vec3 above, float reach_m, ea_cap_ground *found)
{
    ea_hit hit;
    above = off_the_edges(cap, above);
    if (!eaves_internal_ray_hit(cap->surface->rays, above, DOWN, reach_m, &hit))
        return false;
    const ea_triangle face =
        ea_placed_triangle(cap->surface->placement, hit.point.instance, hit.point.triangle);
    *found = (ea_cap_ground){ea_blend_at(cap->surface, &hit.point),
                             0,
                             ea_normalize(hit.normal),
                             above.y - hit.distance,
                             ea_is_relief(cap, &face),
                             hit.point.instance == cap->source->instance &&
                                 hit.point.triangle - cap->source->first_triangle <
                                     cap->source->triangle_count};
    float heaviest = -1;
    for (uint32_t i = 0; i < found->blend.count; i++) {
        const uint32_t cell = found->blend.cells[i];
        if (cap->surface->sky_views[cell] > EA_LEAST_CAP_SKY_VIEW &&
            found->blend.weights[i] > heaviest) {
            heaviest = found->blend.weights[i];
            found->nearest_cell = cell;
        }
    }
    return heaviest >= 0;
}

bool ea_find_cap_footing(const ea_capper *cap, ea_vec3 above, float reach_m, ea_cap_ground *found)
{
    return ea_find_cap_ground(cap, above, reach_m, found) && found->up.y >= EA_LEAST_CAP_UPNESS;
}

float ea_cap_clear_run_m(const ea_capper *cap, ea_vec3 from, ea_vec3 direction, float reach_m)
{
    ea_hit hit;
    from = off_the_edges(cap, from);
    return eaves_internal_ray_hit(cap->surface->rays, from, direction, reach_m, &hit) ? hit.distance
                                                                                      : reach_m;
}
