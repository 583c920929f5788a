/* Snow does not know the joints between the stones of a kerb or a wall. So the corners of a rim
 * that lie close together take one shape, and the rim runs on past them. */
#include "render/snow_caps.h"

#include <string.h>

enum { MOST_IN_A_BOX = 64 }; /* So that a dense scan takes no longer a corner. */
static const float WIDEST_SEAM_M = 0.07f, THINNEST_BEVEL_M = 0.0004f;

typedef struct seam_corner {
    uint32_t corner, next; /* In its box; or EA_NONE. */
    ea_cap_corner surveyed;
} seam_corner;

static uint64_t box_key(const ea_capper *cap, ea_vec3 placed, uint32_t octant)
{
    const ea_vec3 at = ea_scale(placed, 0.5f / (WIDEST_SEAM_M * cap->scale));
    const ea_vec3 shift = octant == EA_NONE
                              ? ea_v3(0, 0, 0)
                              : ea_v3((float)(octant & 1) - 0.5f, (float)(octant >> 1 & 1) - 0.5f,
                                      (float)(octant >> 2) - 0.5f);
    const float box[] = {floorf(at.x + shift.x) + 0.0f, floorf(at.y + shift.y) + 0.0f,
                         floorf(at.z + shift.z) + 0.0f};
    return ea_hash_bytes(0, box, sizeof box);
}

/* Not the far side of a rail, nor the ledge below. */
static bool shares_rim(const ea_capper *cap, const ea_cap_corner *own, const ea_cap_corner *other)
{
    return ea_distance(own->placed, other->placed) < WIDEST_SEAM_M * cap->scale &&
           fabsf(own->placed.y - other->placed.y) < 0.4f * WIDEST_SEAM_M * cap->scale &&
           ea_dot(ea_normalize(own->outward), ea_normalize(other->outward)) > -0.3f;
}

/* The corners about one, itself among them. */
typedef struct seam {
    ea_vec3 outward, middle; /* Sums. */
    float count, most_inset_m, sink_m;
    bool is_joined, spans_regions;
    const ea_cap_corner *flattest, *bank;
} seam;

static void add_to_seam(seam *sum, const ea_cap_corner *other)
{
    sum->outward = ea_add(sum->outward, ea_normalize(other->outward));
    sum->middle = ea_add(sum->middle, other->placed);
    sum->count++;
    sum->sink_m = ea_max(sum->sink_m, other->vertex.sink_m);
    sum->is_joined |= other->reach_m < FLT_MAX && other->drop_count < 2;
    sum->most_inset_m = ea_min(sum->most_inset_m, other->vertex.most_inset_m);
    if (!sum->flattest ||
        other->up.y + other->vertex.sky_view > sum->flattest->up.y + sum->flattest->vertex.sky_view)
        sum->flattest = other;
    if (other->vertex.sink_cell != EA_NONE && other->roundness < 1 &&
        (!sum->bank || other->reach_m > sum->bank->reach_m))
        sum->bank = other;
}

static seam seam_about(const ea_capper *cap, const ea_table *boxes, const seam_corner *all,
                       const ea_cap_corner *own)
{
    seam sum = {.most_inset_m = FLT_MAX};
    for (uint32_t octant = 0; octant < 8; octant++) {
        uint32_t i = ea_table_find(boxes, box_key(cap, own->placed, octant), EA_NONE);
        for (int seen = 0; i != EA_NONE && seen < MOST_IN_A_BOX; i = all[i].next, seen++)
            if (shares_rim(cap, own, &all[i].surveyed)) {
                add_to_seam(&sum, &all[i].surveyed);
                sum.spans_regions |=
                    ea_cap_region(cap, all[i].corner) != ea_cap_region(cap, own->region);
            }
    }
    return sum;
}

/* It slides along the rim to the seam's middle, where it meets the others. */
static void close_seam(const ea_capper *cap, const seam *sum, ea_cap_corner *own)
{
    const ea_vec3 outward = ea_normalize(sum->outward);
    const ea_vec3 along = {outward.z, 0, -outward.x};
    const float slide_m = ea_dot(ea_sub(ea_scale(sum->middle, 1 / sum->count), own->placed), along);
    ea_cap_vertex *vertex = &own->vertex;
    vertex->mesh_point = ea_add(vertex->mesh_point, ea_cap_vector_in_mesh(cap, along, slide_m));
    /* Across a chamfer that would sink the rims on either side into their faces, so they mitre. */
    const float lean = slide_m * ea_dot(along, ea_normalize(own->outward));
    const bool is_chamfer = !sum->spans_regions && sum->flattest->up.y > 0.95f;
    const float mitre_m = is_chamfer ? ea_clamp(-2.6f * lean, 0, fabsf(slide_m)) : 0;
    vertex->mesh_point = ea_add(vertex->mesh_point, ea_cap_vector_in_mesh(cap, outward, mitre_m));
    vertex->most_inset_m = sum->most_inset_m;

    const ea_cap_corner *flattest = sum->flattest;
    own->up = flattest->up;
    memcpy(vertex->cells, flattest->vertex.cells, sizeof vertex->cells);
    vertex->weights = flattest->vertex.weights;
    vertex->sky_view = flattest->vertex.sky_view;
    vertex->fill_m = flattest->vertex.fill_m + flattest->placed.y - own->placed.y;
    vertex->sink_m = sum->sink_m;
    /* Where nothing goes on beyond it, this is no seam but a chamfered corner. */
    own->outward = ea_scale(outward, sum->is_joined || sum->spans_regions
                                         ? 2
                                         : 2 * powf(ea_length(sum->outward) / sum->count, 4));
    if (!sum->bank)
        return;
    own->onward = outward;
    own->roundness = sum->bank->roundness;
    own->reach_m = sum->bank->reach_m;
    vertex->sink_m = sum->bank->vertex.sink_m + own->placed.y - sum->bank->placed.y;
    vertex->sink_cell = sum->bank->vertex.sink_cell;
}

/* The slivers of a thin rod face every way, and are no stones. */
static bool can_be_seam(const ea_capper *cap, const ea_cap_corner *own)
{
    return own->roundness > 0 && own->vertex.most_inset_m > THINNEST_BEVEL_M * cap->scale;
}

bool ea_close_cap_seams(ea_capper *cap)
{
    uint32_t count = 0;
    for (size_t i = 0; i < cap->corners.count; i++)
        count += can_be_seam(cap, &cap->corners.at[i]);
    seam_corner *all = EA_NEW(cap->job, &cap->scratch, seam_corner, count);
    ea_table boxes;
    if (!all || !ea_table_create(cap->job, &cap->scratch, count, &boxes))
        return false;
    count = 0;
    for (uint32_t i = 0; i < cap->corners.count; i++) {
        if (!can_be_seam(cap, &cap->corners.at[i]))
            continue;
        const uint32_t first =
            ea_table_intern(&boxes, box_key(cap, cap->corners.at[i].placed, EA_NONE), count);
        all[count] =
            (seam_corner){i, first == count ? EA_NONE : all[first].next, cap->corners.at[i]};
        all[first].next = first == count ? EA_NONE : count;
        count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const seam sum = seam_about(cap, &boxes, all, &all[i].surveyed);
        if (sum.count > 1 && all[i].surveyed.vertex.draped < 0.5f &&
            !ea_is_on_leaf(cap, all[i].corner))
            close_seam(cap, &sum, &cap->corners.at[all[i].corner]);
    }
    return true;
}
