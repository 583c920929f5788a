/* Gives a corner that is under paint, on a bevel or buried the snow of what lies beside it. */
#include "render/snow_caps.h"

#include <string.h>

static const ea_vec3 UP = {0, 1, 0};

/* Behind a bevel, which may be round and high, or meet another at a corner. It is of the same draw,
 * or of a thin plate on that. */
static bool find_top_behind(const ea_capper *cap, const ea_cap_corner *own, ea_cap_ground *found)
{
    const float step_m = EA_CAP_STEP_M * cap->scale;
    const ea_vec3 back = ea_scale(ea_normalize(own->downhill), -2 * step_m);
    const ea_vec3 above = ea_add(ea_madd(own->placed, UP, 3 * step_m), back);
    static const float asides[] = {0, 1, -1};
    for (size_t i = 0; i < EA_COUNT(asides); i++)
        if (ea_find_cap_footing(cap, ea_madd(above, ea_cross(back, UP), asides[i]), 3.1f * step_m,
                                found) &&
            found->up.y > 0.97f && (found->is_own || found->level_m - own->placed.y < 2 * step_m))
            return true;
    return false;
}

/* Snow bridges what is finer than a step. So a corner under paint takes the snow of the paint, and
 * one at a joint or on a bevel takes the snow, slope and level of the face behind it. */
static void bridge_corner(const ea_capper *cap, ea_cap_corner *own)
{
    const float step_m = EA_CAP_STEP_M * cap->scale;
    const bool is_joined = own->reach_m < FLT_MAX;
    const bool is_tilted = ea_length(own->downhill) > EA_LEAST_BEVEL_SINE;
    const ea_vec3 away = is_joined ? own->onward : is_tilted ? own->downhill : ea_v3(0, 0, 0);
    const ea_vec3 above =
        ea_madd(ea_madd(own->placed, UP, 1.5f * step_m), ea_normalize(away), -2 * step_m);
    ea_cap_ground there;
    const bool is_found =
        (is_tilted && own->narrow_m2 > 0 && find_top_behind(cap, own, &there)) ||
        ea_find_cap_footing(cap, above, (is_joined || is_tilted ? 1.6f : 1.48f) * step_m, &there);
    if (!is_found || there.up.y < own->up.y - 0.02f)
        return;
    ea_feed_cap_corner(cap, there.blend, own);
    if (there.up.y > own->up.y + 0.05f)
        own->vertex.fill_m = ea_max(there.level_m - own->placed.y, 0);
    own->up = there.up;
}

/* In a wall, or under what stands on its face. */
static bool is_buried(const ea_capper *cap, const ea_cap_corner *own)
{
    const float reach_m = EA_HIGHEST_BANK_M * cap->scale;
    return own->vertex.weights == 0 ||
           (own->vertex.sky_view < 3 * EA_LEAST_CAP_SKY_VIEW && own->vertex.draped < 0.5f &&
            ea_cap_clear_run_m(cap, ea_madd(own->placed, UP, 0.1f * EA_CAP_STEP_M * cap->scale), UP,
                               reach_m) < reach_m);
}

/* As under a car, whose floor is a shelter and does not stand on the road. */
static bool has_way_out(const ea_capper *cap, const ea_cap_corner *own, ea_vec3 to)
{
    const float gap_m = 4 * EA_CAP_STEP_M * cap->scale;
    const ea_vec3 from = ea_madd(own->placed, UP, 0.02f * gap_m);
    const ea_vec3 way = ea_sub(to, own->placed);
    return own->vertex.weights != 0 && ea_cap_clear_run_m(cap, from, UP, gap_m) == gap_m &&
           ea_cap_clear_run_m(cap, ea_madd(from, UP, 0.5f * gap_m), ea_normalize(way),
                              ea_length(way)) == ea_length(way);
}

/* A buried corner takes its most open neighbour's snow, or the edge would be toothed or sunk. */
static bool fill_buried_corners(ea_capper *cap)
{
    float *best_views = EA_NEW(cap->job, &cap->scratch, float, cap->corners.count);
    if (!best_views)
        return false;
    ea_cap_corner *all = cap->corners.at;
    for (uint32_t i = 0; i < cap->corners.count; i++)
        best_views[i] = all[i].faces_m2 > 0 && !ea_is_on_leaf(cap, i) && is_buried(cap, &all[i])
                            ? all[i].vertex.sky_view
                            : FLT_MAX;
    for (size_t i = 0; i < 6 * cap->tops.count; i++) {
        const uint32_t *v = cap->tops.at[i / 6].vertices;
        const uint32_t own = v[i % 3];
        const ea_cap_corner *beside = &all[v[(i + 1 + i % 6 / 3) % 3]];
        const ea_cap_vertex *other = &beside->vertex;
        if (other->sky_view > best_views[own] && !has_way_out(cap, &all[own], beside->placed)) {
            best_views[own] = other->sky_view;
            memcpy(all[own].vertex.cells, other->cells, sizeof other->cells);
            all[own].vertex.weights = other->weights;
        }
    }
    return true;
}

bool ea_bridge_cap(ea_capper *cap)
{
    for (uint32_t i = 0; i < cap->corners.count; i++)
        if (cap->corners.at[i].up.y > 0 && cap->corners.at[i].vertex.draped < 0.5f &&
            !ea_is_on_leaf(cap, i))
            bridge_corner(cap, &cap->corners.at[i]);
    return fill_buried_corners(cap);
}
