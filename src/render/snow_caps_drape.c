/* Snow lies over fine relief, such as tiles or carved hair, like a blanket. So a corner of narrow
 * faces takes its slope, level and depth from the plane that fits the ground about it. */
#include "base/parallel.h"
#include "render/snow_caps.h"

#include <string.h>

enum { PROBE_COUNT = 16, FIT_COUNT = 3, SMOOTHING_COUNT = 6, CORNERS_A_BLOCK = 256 };
/* In radii of the blanket: how far probes reach up and down, and what is too far off to be relief.
 */
static const float PROBE_REACH = 2, STRAY_HEIGHT = 0.3f;

typedef struct probe {
    ea_vec3 offset; /* From the corner, in radii. */
    float weight;
    ea_cap_ground ground;
} probe;

/* Over the corner, in radii. */
typedef struct plane {
    float level, slope_x, slope_z;
} plane;

static uint32_t probe_about(const ea_capper *cap, ea_vec3 centre, probe found[PROBE_COUNT])
{
    const float radius_m = EA_BLANKET_RADIUS_M * cap->scale;
    uint32_t count = 0;
    for (uint32_t i = 0; i < PROBE_COUNT; i++) {
        const float outward = sqrtf(((float)i + 0.5f) / PROBE_COUNT);
        const float turn_rad = EA_GOLDEN_ANGLE_RAD * (float)i;
        probe *own = &found[count];
        own->offset = ea_v3(outward * cosf(turn_rad), PROBE_REACH, outward * sinf(turn_rad));
        if (!ea_find_cap_ground(cap, ea_madd(centre, own->offset, radius_m),
                                2 * PROBE_REACH * radius_m, &own->ground))
            continue;
        own->offset.y = (own->ground.level_m - centre.y) / radius_m;
        own->weight = 1.2f - outward * outward;
        count++;
    }
    return count;
}

/* A rail has too little about it to hold up a blanket, and a lattice has gaps on every side. At the
 * edge of solid ground, the fewer probes land, the further to one side they lie. */
static float solidness_of(const probe *probes, uint32_t count)
{
    const float share = (float)count / PROBE_COUNT;
    ea_vec3 mean = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++)
        mean = ea_madd(mean, probes[i].offset, 1 / (float)count);
    return ea_smoothstep(0.15f, 0.4f, share) *
           ea_smoothstep(0.68f, 0.85f, share + 1.1f * hypotf(mean.x, mean.z));
}

static float height_over(plane fitted, ea_vec3 at)
{
    return at.y - fitted.level - fitted.slope_x * at.x - fitted.slope_z * at.z;
}

/* A blanket lies only on ground that keeps near one plane: not over a step, or from rail to rail.
 */
static float evenness_of(const probe *probes, uint32_t count, plane fitted)
{
    float miss = 0;
    float relief = 0;
    for (uint32_t i = 0; i < count; i++) {
        miss += fabsf(height_over(fitted, probes[i].offset)) / (float)count;
        relief += probes[i].ground.is_relief ? 1 / (float)count : 0;
    }
    /* Among wide faces a narrow one is only a bevel or a ledge. */
    return ea_smoothstep(0.45f, 0.3f, miss) * ea_smoothstep(0.45f, 0.7f, relief);
}

/* The edge of one level face is no relief, however thin its triangles. */
static bool is_edge_of_a_top(const probe *probes, uint32_t count)
{
    float top = -FLT_MAX;
    for (uint32_t i = 0; i < count; i++)
        top = ea_max(top, probes[i].offset.y);
    uint32_t level_count = 0;
    for (uint32_t i = 0; i < count; i++)
        level_count += probes[i].ground.up.y > 0.9995f && probes[i].offset.y > top - 0.01f;
    return 4 * count <= 3 * PROBE_COUNT && level_count >= 2 && 3 * level_count >= count;
}

/* By least squares. A slight pull toward `last` settles probes that lie in a line. */
static plane fit_plane(const probe *probes, uint32_t count, plane last, float stray)
{
    float weights[PROBE_COUNT];
    float total = 1e-9f;
    ea_vec3 mean = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const ea_vec3 at = probes[i].offset;
        const float miss = height_over(last, at) / stray;
        weights[i] = probes[i].weight / (1 + miss * miss);
        total += weights[i];
        mean = ea_madd(mean, at, weights[i]);
    }
    mean = ea_scale(mean, 1 / total);

    const float pull = 0.002f * total;
    ea_vec3 by_x = {pull, pull * last.slope_x, 0};
    ea_vec3 by_z = {0, pull * last.slope_z, pull};
    for (uint32_t i = 0; i < count; i++) {
        const ea_vec3 at = ea_sub(probes[i].offset, mean);
        by_x = ea_madd(by_x, at, weights[i] * at.x);
        by_z = ea_madd(by_z, at, weights[i] * at.z);
    }
    const float determinant = by_x.x * by_z.z - by_x.z * by_z.x;
    const float slope_x = (by_x.y * by_z.z - by_z.y * by_x.z) / determinant;
    const float slope_z = (by_z.y * by_x.x - by_x.y * by_z.x) / determinant;
    return (plane){mean.y - slope_x * mean.x - slope_z * mean.z, slope_x, slope_z};
}

/* From each quarter, the cell that lies most as the blanket does, and so holds what it would. */
static eaves_cell_blend cells_like(const probe *probes, uint32_t count, ea_vec3 up)
{
    const probe *best[4] = {0};
    for (const probe *own = probes; own < probes + count; own++) {
        const probe **rival = &best[(own->offset.x > 0) + 2 * (own->offset.z > 0)];
        if (!*rival || ea_dot(own->ground.up, up) > ea_dot((*rival)->ground.up, up) + 0.02f)
            *rival = own;
    }
    eaves_cell_blend blend = {0};
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        if (!best[quarter])
            continue;
        blend.cells[blend.count] = best[quarter]->ground.nearest_cell;
        blend.weights[blend.count++] = best[quarter]->weight;
    }
    return blend;
}

/* What hangs well under the relief, as a pipe does under its gutter, is no part of it. */
static bool is_roofed(const ea_capper *cap, ea_vec3 placed, plane fitted)
{
    const float radius_m = EA_BLANKET_RADIUS_M * cap->scale;
    ea_cap_ground roof;
    return fitted.level > 0.7f &&
           ea_find_cap_ground(cap, ea_madd(placed, ea_v3(0, PROBE_REACH, 0), radius_m),
                              (PROBE_REACH - 0.7f) * radius_m, &roof);
}

static void drape_corner(const ea_capper *cap, ea_cap_corner *own)
{
    const float narrowness = ea_smoothstep(0.3f, 0.7f, own->narrow_m2 / (own->faces_m2 + FLT_MIN));
    probe probes[PROBE_COUNT];
    const uint32_t count = narrowness > 0 && !(cap->source->traits & EA_IS_LEAFY)
                               ? probe_about(cap, own->placed, probes)
                               : 0;
    float draped = narrowness * solidness_of(probes, count);
    if (draped == 0 || is_edge_of_a_top(probes, count))
        return;
    plane fitted = {0, 0, 0};
    for (int fit = 0; fit < FIT_COUNT; fit++)
        fitted = fit_plane(probes, count, fitted, fit == 0 ? PROBE_REACH : STRAY_HEIGHT);
    draped *= is_roofed(cap, own->placed, fitted) ? 0 : evenness_of(probes, count, fitted);
    const ea_vec3 up = ea_normalize(ea_v3(-fitted.slope_x, 1, -fitted.slope_z));
    own->vertex.draped = draped;
    own->vertex.fill_m = draped * fitted.level * EA_BLANKET_RADIUS_M * cap->scale;
    own->up = ea_normalize(ea_mix3(own->up, up, draped));
    if (draped > 0.5f)
        ea_feed_cap_corner(cap, cells_like(probes, count, up), own);
}

static void drape_corners(void *data, ea_range range)
{
    const ea_capper *cap = data;
    for (uint32_t i = range.begin; i < range.end; i++) {
        cap->corners.at[i].up = ea_normalize(cap->corners.at[i].up);
        drape_corner(cap, &cap->corners.at[i]);
    }
}

/* What a corner's draped neighbours say of it, summed. */
typedef struct hearsay {
    ea_vec3 up;
    float fill_m, sky_view, weight, count;
} hearsay;

static void hear(const ea_cap_corner *own, const ea_cap_corner *other, hearsay *sum)
{
    const ea_vec3 up = ea_add(own->up, other->up);
    const float weight = other->vertex.draped;
    const float above_m = ea_dot(ea_sub(other->placed, own->placed), up) / ea_max(up.y, 0.5f);
    sum->up = ea_madd(sum->up, other->up, weight);
    sum->fill_m += weight * (other->vertex.fill_m + above_m);
    sum->sky_view += weight * other->vertex.sky_view;
    sum->weight += weight;
    sum->count++;
}

/* Few probes beat against a pattern such as tiles, and neighbours even that out. */
static void smooth_blanket(ea_capper *cap, hearsay *sums)
{
    ea_cap_corner *all = cap->corners.at;
    memset(sums, 0, cap->corners.count * sizeof *sums);
    for (size_t top = 0; top < cap->tops.count; top++) {
        const uint32_t *v = cap->tops.at[top].vertices;
        for (uint32_t i = 0; i < 6; i++)
            hear(&all[v[i % 3]], &all[v[(i + 1 + i / 3) % 3]], &sums[v[i % 3]]);
    }
    for (size_t i = 0; i < cap->corners.count; i++) {
        ea_cap_vertex *own = &all[i].vertex;
        /* A blanket closes over a lone corner that its probes failed. */
        if (sums[i].weight > 0.7f * sums[i].count)
            own->draped = ea_max(own->draped, sums[i].weight / sums[i].count);
        const float share = own->draped / (sums[i].weight + 2);
        const float kept = 1 - share * sums[i].weight;
        all[i].up = ea_normalize(ea_madd(ea_scale(all[i].up, kept), sums[i].up, share));
        own->fill_m = kept * own->fill_m + share * sums[i].fill_m;
        own->sky_view = kept * own->sky_view + share * sums[i].sky_view;
    }
}

/* A steep face is kept only where a blanket that can hold snow passes over it. */
static bool is_covered(const ea_capper *cap, size_t top)
{
    const ea_cap_corner *all = cap->corners.at;
    const uint32_t *v = cap->tops.at[top].vertices;
    int draped_count = 0;
    for (int i = 0; i < 3; i++)
        draped_count += all[v[i]].vertex.draped > 0.5f && all[v[i]].up.y >= EA_LEAST_CAP_UPNESS;
    if (top >= cap->first_undercut)
        return draped_count == 3 && v[0] != v[1] && v[1] != v[2] && v[2] != v[0];
    const float upness = fabsf(ea_normalize(ea_cap_area_m2(cap, v)).y);
    /* A sheer one that hangs from the blanket would be a spike. */
    return upness >= EA_LEAST_CAP_UPNESS || draped_count > (upness < 0.3f ? 2 : 0);
}

bool ea_drape_cap(ea_capper *cap)
{
    hearsay *sums = EA_NEW(cap->job, &cap->scratch, hearsay, cap->corners.count);
    if (!sums)
        return false;
    (void)ea_parallel_for(cap->job, NULL, cap->corners.count, CORNERS_A_BLOCK, drape_corners, cap);
    for (int round = 0; round < SMOOTHING_COUNT; round++)
        smooth_blanket(cap, sums);
    size_t kept = 0;
    for (size_t top = 0; top < cap->tops.count; top++)
        if (is_covered(cap, top))
            cap->tops.at[kept++] = cap->tops.at[top];
    cap->tops.count = kept;
    return true;
}
