/* Finds what lies beyond each edge of a cap. */
#include "render/snow_caps.h"

#include <string.h>

/* Ground within the first is level; snow can bank up a step as high as the second. */
static const float STEP_M = 0.02f, HIGHEST_BANK_M = 0.2f;
static const float BANK_ROUNDNESS = 0.45f, LEAST_BEVEL_SINE = 0.4f;
static const ea_vec3 UP = {0, 1, 0}, DOWN = {0, -1, 0};

/* Probes start from corners and edges, so they would often land exactly on another edge, and the
 * processor's rounding would choose between its faces. */
static ea_vec3 off_the_edges(const ea_capper *cap, ea_vec3 point)
{
    return ea_madd(point, ea_v3(0.0173f, 0.0041f, 0.0107f), STEP_M * cap->scale);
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

/* Whether it can also hold snow. */
static bool find_ground(const ea_capper *cap, ea_vec3 above, float reach_m, ea_cap_ground *found)
{
    return ea_find_cap_ground(cap, above, reach_m, found) && found->up.y >= EA_LEAST_CAP_UPNESS;
}

static float clear_run_m(const ea_capper *cap, ea_vec3 from, ea_vec3 direction, float reach_m)
{
    ea_hit hit;
    from = off_the_edges(cap, from);
    return eaves_internal_ray_hit(cap->surface->rays, from, direction, reach_m, &hit) ? hit.distance
                                                                                      : reach_m;
}

/* A wall, with no roundness and no reach; a drop, with no reach; or a join with other ground. */
typedef struct beyond {
    float roundness, reach_m, sink_m;
    uint32_t cell; /* Of the ground that it joins. */
} beyond;

/* room_m is how far its own face runs back from the edge. */
static beyond look_beyond(const ea_capper *cap, ea_vec3 middle, ea_vec3 outward, float room_m)
{
    static const float probes[] = {1, 2.5f, 5, 10}; /* In steps. */
    const float step_m = STEP_M * cap->scale;
    const ea_vec3 above = ea_madd(middle, UP, 1.5f * step_m);
    const float back_m = ea_clamp(room_m, 0.5f * step_m, 2 * step_m);
    const float clear_m =
        clear_run_m(cap, ea_madd(above, outward, -back_m), outward, 13 * step_m) - back_m;
    if (clear_m < step_m)
        return (beyond){0};

    beyond join = {0};
    float riser_m = 0;
    ea_cap_ground there;
    for (size_t i = 0; i < sizeof probes / sizeof *probes && probes[i] * step_m <= clear_m &&
                       find_ground(cap, ea_madd(above, outward, probes[i] * step_m),
                                   1.5f * step_m + HIGHEST_BANK_M * cap->scale, &there);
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
    if (clear_run_m(cap, ea_madd(above, outward, -1.5f * step_m), DOWN, 2 * step_m) == 2 * step_m)
        return (beyond){.roundness = 1};
    /* A bank needs room to stand, and a face to lean on: it cannot curtain a gap. */
    const ea_vec3 before_riser = ea_madd(ea_madd(middle, DOWN, 0.7f * riser_m), outward, step_m);
    join.roundness = BANK_ROUNDNESS;
    if (join.reach_m > riser_m &&
        clear_run_m(cap, before_riser, ea_scale(outward, -1), 3 * step_m) < 3 * step_m)
        return join;
    /* Over a mere lip, such as a plate's on a plinth, the upper cap swallows the lower. */
    const bool has_lip =
        find_ground(cap, ea_madd(above, outward, 0.25f * step_m), 3 * step_m, &there);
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
           ea_normalize(to_lip).y > 0.5f && ea_length(to_lip) < 2.5f * STEP_M;
}

/* The side of a gutter goes on up, too low for a wall, and a rim would bulge out through it. */
static bool is_in_trough(const ea_capper *cap, ea_vec3 middle, ea_vec3 outward, ea_vec3 to_lip)
{
    const float step_m = STEP_M * cap->scale;
    const ea_vec3 from = ea_madd(ea_madd(middle, UP, 0.7f * step_m), outward, -0.5f * step_m);
    return ea_normalize(to_lip).y < -LEAST_BEVEL_SINE &&
           clear_run_m(cap, from, outward, 1.5f * step_m) < 1.5f * step_m;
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
    const beyond there = is_eave || ea_is_on_leaf(cap, corners[0]) ? (beyond){.roundness = 1}
                         : is_in_trough(cap, middle, outward, to_lip)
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

/* Behind a bevel, which may be round and high, or meet another at a corner. It is of the same draw,
 * or of a thin plate on that. */
static bool find_top_behind(const ea_capper *cap, const ea_cap_corner *own, ea_cap_ground *found)
{
    const float step_m = STEP_M * cap->scale;
    const ea_vec3 back = ea_scale(ea_normalize(own->downhill), -2 * step_m);
    const ea_vec3 above = ea_add(ea_madd(own->placed, UP, 3 * step_m), back);
    static const float asides[] = {0, 1, -1};
    for (size_t i = 0; i < EA_COUNT(asides); i++)
        if (find_ground(cap, ea_madd(above, ea_cross(back, UP), asides[i]), 3.1f * step_m, found) &&
            found->up.y > 0.97f && (found->is_own || found->level_m - own->placed.y < 2 * step_m))
            return true;
    return false;
}

/* Snow bridges what is finer than a step. So a corner under paint takes the snow of the paint, and
 * one at a joint or on a bevel takes the snow, slope and level of the face behind it. */
static void bridge_corner(const ea_capper *cap, ea_cap_corner *own)
{
    const float step_m = STEP_M * cap->scale;
    const bool is_joined = own->reach_m < FLT_MAX;
    const bool is_tilted = ea_length(own->downhill) > LEAST_BEVEL_SINE;
    const ea_vec3 away = is_joined ? own->onward : is_tilted ? own->downhill : ea_v3(0, 0, 0);
    const ea_vec3 above =
        ea_madd(ea_madd(own->placed, UP, 1.5f * step_m), ea_normalize(away), -2 * step_m);
    ea_cap_ground there;
    const bool is_found =
        (is_tilted && own->narrow_m2 > 0 && find_top_behind(cap, own, &there)) ||
        find_ground(cap, above, (is_joined || is_tilted ? 1.6f : 1.48f) * step_m, &there);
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
    const float reach_m = HIGHEST_BANK_M * cap->scale;
    return own->vertex.weights == 0 ||
           (own->vertex.sky_view < 3 * EA_LEAST_CAP_SKY_VIEW && own->vertex.draped < 0.5f &&
            clear_run_m(cap, ea_madd(own->placed, UP, 0.1f * STEP_M * cap->scale), UP, reach_m) <
                reach_m);
}

/* As under a car, whose floor is a shelter and does not stand on the road. */
static bool has_way_out(const ea_capper *cap, const ea_cap_corner *own, ea_vec3 to)
{
    const float gap_m = 4 * STEP_M * cap->scale;
    const ea_vec3 from = ea_madd(own->placed, UP, 0.02f * gap_m);
    const ea_vec3 way = ea_sub(to, own->placed);
    return own->vertex.weights != 0 && clear_run_m(cap, from, UP, gap_m) == gap_m &&
           clear_run_m(cap, ea_madd(from, UP, 0.5f * gap_m), ea_normalize(way), ea_length(way)) ==
               ea_length(way);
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
    for (uint32_t i = 0; i < cap->corners.count; i++)
        if (cap->corners.at[i].up.y > 0 && cap->corners.at[i].vertex.draped < 0.5f &&
            !ea_is_on_leaf(cap, i))
            bridge_corner(cap, &cap->corners.at[i]);
    return fill_buried_corners(cap) && ea_close_cap_seams(cap);
}
