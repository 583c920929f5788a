/* Finds how high the snow can stand at each corner of a cap. */
#include "render/snow_caps.h"

enum { MOST_SWEEPS = 32 };
/* A rim that is steeper than this is a slope that runs on, not an edge: snow thins out to it. */
static const float LEAST_EDGE_UPNESS = 0.68f;
static const float THINNING_SLOPE = 0.7f, DOME_M = 0.05f, HIGHEST_RIM_M = 0.3f,
                   HIGHEST_CORNER_M = 0.035f;

/* From where it ends, snow rises steeply and then levels off, as a dome does. */
static float risen_m(const ea_capper *cap, float from_m, float run_m)
{
    return ea_max(sqrtf(from_m * from_m + DOME_M * cap->scale * run_m),
                  from_m + THINNING_SLOPE * run_m);
}

/* Returns whether any corner came down. */
static bool thin_toward_rims(ea_capper *cap, bool is_backward)
{
    bool has_changed = false;
    for (size_t turn = 0; turn < cap->tops.count; turn++) {
        const uint32_t *v = cap->tops.at[is_backward ? cap->tops.count - 1 - turn : turn].vertices;
        for (uint32_t i = 0; i < 6; i++) {
            ea_cap_corner *own = &cap->corners.at[v[i % 3]];
            const ea_cap_corner *other = &cap->corners.at[v[(i + 1 + i / 3) % 3]];
            if (other->vertex.most_height_m >= own->vertex.most_height_m)
                continue;
            const float most_m =
                risen_m(cap, other->vertex.most_height_m, ea_distance(own->placed, other->placed));
            has_changed |= most_m < own->vertex.most_height_m;
            own->vertex.most_height_m = ea_min(own->vertex.most_height_m, most_m);
        }
    }
    return has_changed;
}

static void spread_limits(ea_capper *cap)
{
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++)
        if (!thin_toward_rims(cap, sweep % 2))
            break;
}

/* Snow falls away from a corner. Two drops that meet square sum to 1.4, and a straight one to 2. */
static void round_corners(ea_capper *cap)
{
    for (uint32_t i = 0; i < cap->corners.count; i++) {
        ea_cap_corner *own = &cap->corners.at[i];
        const float straightness = ea_smoothstep(1.5f, 1.95f, ea_length(own->outward));
        own->vertex.ledge_height_m = own->vertex.most_height_m;
        if (own->roundness == 1 && own->drop_count == 2 && own->vertex.draped < 0.5f)
            own->vertex.most_height_m = ea_min(
                own->vertex.most_height_m,
                ea_mix(HIGHEST_CORNER_M * cap->scale, HIGHEST_RIM_M, straightness * straightness));
    }
    spread_limits(cap);
}

/* A ledge holds about its width, and a post less. What slides into a gutter cannot stand there as a
 * wall. */
static void limit_by_ledges(ea_capper *cap)
{
    for (uint32_t i = 0; i < cap->corners.count; i++) {
        ea_cap_corner *own = &cap->corners.at[i];
        const ea_cap_corner *region = ea_cap_region(cap, i);
        const float side_m = sqrtf(region->area_m2);
        const bool is_island = region->perimeter_m > 3 * side_m; /* With drops all round. */
        const float width_m = 2 * region->area_m2 / (region->border_m + 1e-9f);
        own->vertex.eddy_share = ea_smoothstep(0.15f, 0.35f, own->vertex.sky_view) *
                                 ea_smoothstep(0.7f, 0.4f, width_m / cap->scale);
        /* A leaf's pillow is a dome, however thinly the leaf is cut. */
        if (ea_is_on_leaf(cap, i))
            own->vertex.most_inset_m = 0.5f * width_m;
        const float most_m = own->up.y < (own->is_on_rim ? LEAST_EDGE_UPNESS : EA_LEAST_CAP_UPNESS)
                                 ? 0
                                 : ea_min(width_m, (is_island ? 0.38f : 1.5f) * side_m);
        own->vertex.most_height_m = ea_clamp(
            own->roundness > 0 ? ea_min(most_m, HIGHEST_RIM_M) : most_m, 1e-6f, cap->most_height_m);
    }
    spread_limits(cap);
}

void ea_limit_cap(ea_capper *cap)
{
    limit_by_ledges(cap);
    round_corners(cap);
}
