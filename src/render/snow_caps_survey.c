/* Finds what lies beyond each edge of a cap. */
#include "render/snow_caps.h"

static const float BANK_ROUNDNESS = 0.45f;
static const ea_vec3 UP = {0, 1, 0}, DOWN = {0, -1, 0};

/* A wall, with no roundness and no reach; a drop, with no reach; or a join with other ground. */
typedef struct beyond {
    float roundness, reach_m, sink_m;
    uint32_t cell; /* Of the ground that it joins. */
} beyond;

/* room_m is how far its own face runs back from the edge. */
static beyond look_beyond(const ea_capper *cap, ea_vec3 middle, ea_vec3 outward, float room_m)
{
    static const float probes[] = {1, 2.5f, 5, 10}; /* In steps. */
    const float step_m = EA_CAP_STEP_M * cap->scale;
    const ea_vec3 above = ea_madd(middle, UP, 1.5f * step_m);
    const float back_m = ea_clamp(room_m, 0.5f * step_m, 2 * step_m);
    const float clear_m =
        ea_cap_clear_run_m(cap, ea_madd(above, outward, -back_m), outward, 13 * step_m) - back_m;
    if (clear_m < step_m)
        return (beyond){0};

    beyond join = {0};
    float riser_m = 0;
    ea_cap_ground there;
    for (size_t i = 0; i < sizeof probes / sizeof *probes && probes[i] * step_m <= clear_m &&
                       ea_find_cap_footing(cap, ea_madd(above, outward, probes[i] * step_m),
                                           1.5f * step_m + EA_HIGHEST_BANK_M * cap->scale, &there);
         i++) {
        const float sink_m = ea_max(middle.y - there.level_m, 0);
        if (i > 0 && sink_m - join.sink_m > probes[i] * step_m - join.reach_m)
            break;
        riser_m = i == 0 ? sink_m : riser_m;
        join = (beyond){0, probes[i] * step_m, sink_m, there.nearest_cell};
    }
    if (join.reach_m > 0 && riser_m < 1.2f * step_m)
        return join;
    /* With no tread behind it, as on a gutter's bead, there is no snow to bank with. */
    if (ea_cap_clear_run_m(cap, ea_madd(above, outward, -1.5f * step_m), DOWN, 2 * step_m) ==
        2 * step_m)
        return (beyond){.roundness = 1};
    /* A bank needs room to stand, and a face to lean on: it cannot curtain a gap. */
    const ea_vec3 before_riser = ea_madd(ea_madd(middle, DOWN, 0.7f * riser_m), outward, step_m);
    join.roundness = BANK_ROUNDNESS;
    if (join.reach_m > riser_m &&
        ea_cap_clear_run_m(cap, before_riser, ea_scale(outward, -1), 3 * step_m) < 3 * step_m)
        return join;
    /* Over a mere lip, such as a plate's on a plinth, the upper cap swallows the lower. */
    const bool has_lip =
        ea_find_cap_footing(cap, ea_madd(above, outward, 0.25f * step_m), 3 * step_m, &there);
    return has_lip ? (beyond){.roundness = 1,
                              .reach_m = 0.8f * step_m,
                              .sink_m = ea_max(middle.y - there.level_m, 0)}
                   : (beyond){.roundness = 1};
}

/* The end of a tile overhangs its own foot, so in plan its lower edge looks up the roof. A prop's
 * overhangs are carving, and no eaves. */
static bool is_butt(const ea_capper *cap, const ea_cap_corner *own, ea_vec3 away, ea_vec3 to_lip)
{
    return cap->scale == 1 && own->vertex.draped > 0.5f && ea_dot(away, own->up) < -0.2f &&
           ea_normalize(to_lip).y > 0.5f && ea_length(to_lip) < 2.5f * EA_CAP_STEP_M;
}

/* The side of a gutter goes on up, too low for a wall, and a rim would bulge out through it. */
static bool is_in_trough(const ea_capper *cap, ea_vec3 middle, ea_vec3 outward, ea_vec3 to_lip)
{
    const float step_m = EA_CAP_STEP_M * cap->scale;
    const ea_vec3 from = ea_madd(ea_madd(middle, UP, 0.7f * step_m), outward, -0.5f * step_m);
    return ea_normalize(to_lip).y < -EA_LEAST_BEVEL_SINE &&
           ea_cap_clear_run_m(cap, from, outward, 1.5f * step_m) < 1.5f * step_m;
}

static void survey_edge(ea_capper *cap, const uint32_t corners[3], uint32_t edge, float area_m2)
{
    ea_cap_corner *all = cap->corners.at;
    const ea_vec3 from = all[corners[edge]].placed;
    const ea_vec3 along = ea_sub(all[corners[(edge + 1) % 3]].placed, from);
    const ea_vec3 across = ea_normalize(ea_v3(along.z, 0, -along.x));
    const ea_vec3 middle = ea_madd(from, along, 0.5f);
    const ea_vec3 inward = ea_sub(all[corners[(edge + 2) % 3]].placed, middle);
    const ea_vec3 away = ea_scale(across, ea_dot(across, inward) > 0 ? -1.0f : 1.0f);
    const ea_vec3 to_lip = ea_flatten(inward, ea_normalize(along));
    const bool is_eave = is_butt(cap, &all[corners[edge]], away, to_lip);
    const ea_vec3 outward = ea_scale(away, is_eave ? -1.0f : 1.0f);
    const float room_m = 0.8f * area_m2 / (ea_length(along) + 1e-9f);
    beyond there = {.roundness = 1};
    if (!is_eave && !ea_is_on_leaf(cap, corners[0]))
        there = is_in_trough(cap, middle, outward, to_lip)
                    ? (beyond){0}
                    : look_beyond(cap, middle, outward, room_m);
    ea_cap_corner *region = ea_cap_region(cap, corners[0]);
    region->border_m += there.reach_m == 0 || there.roundness > 0 ? ea_length(along) : 0;
    region->perimeter_m += there.roundness == 1 ? ea_length(along) : 0;
    for (uint32_t end = 0; end < 2; end++) {
        ea_cap_corner *own = &all[corners[(edge + end) % 3]];
        own->is_on_rim = true;
        own->to_lip = is_eave ? to_lip : own->to_lip;
        own->drop_count += there.roundness == 1;
        own->outward = ea_madd(own->outward, outward, there.roundness);
        own->roundness = ea_max(own->roundness, there.roundness);
        if (there.roundness > 0)
            own->vertex.most_inset_m = ea_min(own->vertex.most_inset_m, room_m);
        if (there.reach_m > 0) {
            own->onward = ea_add(own->onward, outward);
            own->vertex.sink_cell = there.roundness == BANK_ROUNDNESS ? cap->first_cell + there.cell
                                                                      : own->vertex.sink_cell;
            own->reach_m = ea_min(own->reach_m, there.reach_m);
        }
        own->vertex.sink_m = ea_max(own->vertex.sink_m, there.sink_m);
    }
}

static void survey_top(ea_capper *cap, size_t top)
{
    const uint32_t *v = cap->tops.at[top].vertices;
    ea_cap_corner *all = cap->corners.at;
    const ea_vec3 area_m2 = ea_cap_area_m2(cap, v);
    const ea_vec3 up_m2 = ea_scale(area_m2, area_m2.y < 0 ? -1.0f : 1.0f);
    const ea_vec3 downhill = ea_flatten(ea_normalize(up_m2), UP);
    for (uint32_t i = 0; i < 3; i++) {
        if (ea_length(downhill) > ea_length(all[v[i]].downhill))
            all[v[i]].downhill = downhill;
        if (*ea_cap_edge_uses(cap, top, i) == 1)
            survey_edge(cap, v, i, ea_length(area_m2));
    }
}

bool ea_survey_cap(ea_capper *cap)
{
    cap->edge_uses = EA_NEW(cap->job, &cap->scratch, uint32_t, 3 * cap->tops.count);
    if (!cap->edge_uses ||
        !ea_table_create(cap->job, &cap->scratch, 3 * cap->tops.count, &cap->edges))
        return false;
    for (size_t top = 0; top < cap->tops.count; top++) {
        for (uint32_t edge = 0; edge < 3; edge++) {
            ++*ea_cap_edge_uses(cap, top, edge);
            ea_cap_region(cap, cap->tops.at[top].vertices[edge])->region =
                ea_cap_region(cap, cap->tops.at[top].vertices[0])->region;
        }
    }
    for (size_t top = 0; top < cap->tops.count; top++) {
        const uint32_t *v = cap->tops.at[top].vertices;
        ea_cap_region(cap, v[0])->area_m2 += ea_length(ea_cap_area_m2(cap, v));
    }
    for (size_t top = 0; top < cap->tops.count; top++)
        survey_top(cap, top);
    return true;
}
