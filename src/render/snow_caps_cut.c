/* Welds the faces of a draw that can hold snow, and cuts them fine enough to follow the cells. */
#include "render/snow_caps.h"

enum { MOST_CUTS = 52 };
static const float CELLS_AN_EDGE = 7;
static const float SHORTEST_EDGE_M = 0.16f;
static const float LEAST_DRAPED_UPNESS = 0.05f, FLATTEST_UNDERCUT = 0.8f;

/* A cell counts by the sky that it sees, so that one under a road's paint digs no hollow. */
void ea_feed_cap_corner(const ea_capper *cap, eaves_cell_blend blend, ea_cap_corner *own)
{
    const float *sky_views = cap->surface->sky_views;
    float total = 0;
    for (uint32_t i = 0; i < blend.count; i++) {
        blend.weights[i] *= sky_views[blend.cells[i]] * sky_views[blend.cells[i]] + 1e-6f;
        total += blend.weights[i];
    }
    own->vertex.weights = 0;
    own->vertex.sky_view = 0;
    for (uint32_t i = 0; i < blend.count && total > 0; i++) {
        own->vertex.cells[i] = cap->first_cell + blend.cells[i];
        own->vertex.weights |= ea_unit_byte(blend.weights[i] / total) << 8 * i;
        own->vertex.sky_view += blend.weights[i] / total * sky_views[blend.cells[i]];
    }
}

static uint64_t weld_key(const ea_capper *cap, ea_vec3 placed)
{
    const float grid_m = 1e-4f * cap->scale;
    const float key[] = {rintf(placed.x / grid_m) + 0.0f, rintf(placed.y / grid_m) + 0.0f,
                         rintf(placed.z / grid_m) + 0.0f};
    return ea_hash_bytes(0, key, sizeof key);
}

/* up is the triangle's unit normal, toward its front. */
static uint32_t corner_at(ea_capper *cap, uint32_t triangle, ea_vec3 up, ea_vec3 mesh_point)
{
    const ea_vec3 placed = ea_affine_point(&cap->to_rest, mesh_point);
    const uint32_t index =
        ea_table_intern(&cap->welds, weld_key(cap, placed), (uint32_t)cap->corners.count);
    if (index < cap->corners.count)
        return index;
    const uint32_t word = ea_chart_word(cap->surface, cap->source->instance, triangle);
    const eaves_cell_blend blend = ea_chart_blend(cap->surface, word & ~EA_CHART_FLIPPED,
                                                  mesh_point, ea_face_of(word, up.y < 0));
    ea_cap_corner own = {.vertex = {.mesh_point = mesh_point,
                                    .draw = cap->draw,
                                    .sink_cell = EA_NONE,
                                    .most_inset_m = 1,
                                    .most_height_m = cap->most_height_m},
                         .placed = placed,
                         .region = index,
                         .reach_m = FLT_MAX};
    ea_feed_cap_corner(cap, blend, &own);
    for (uint32_t i = 0; i < blend.count; i++)
        own.edge_m +=
            blend.weights[i] * CELLS_AN_EDGE * ea_cell_size_m(cap->surface, blend.cells[i]);
    own.edge_m = ea_max(own.edge_m, (blend.count ? 1.0f : 3.0f) * SHORTEST_EDGE_M * cap->scale);
    cap->corners.at[cap->corners.count++] = own;
    return index;
}

/* Its length if it is too long. That depends on the edge alone, so both of its triangles agree. */
static float excess_of(const ea_capper *cap, uint32_t one, uint32_t other)
{
    const ea_cap_corner *a = &cap->corners.at[one];
    const ea_cap_corner *b = &cap->corners.at[other];
    const float length_m = ea_distance(a->placed, b->placed);
    return length_m > ea_min(a->edge_m, b->edge_m) + 0.3f * fabsf(a->edge_m - b->edge_m) ? length_m
                                                                                         : 0;
}

static void keep(ea_capper *cap, ea_cap_triangle top, bool is_narrow)
{
    ea_cap_corner *all = cap->corners.at;
    const uint32_t *v = top.vertices;
    const ea_vec3 area_m2 = ea_cap_area_m2(cap, v);
    for (int i = 0; i < 3; i++) {
        all[v[i]].up = ea_madd(all[v[i]].up, area_m2, area_m2.y < 0 ? -1.0f : 1.0f);
        all[v[i]].faces_m2 += ea_length(area_m2);
        all[v[i]].narrow_m2 += is_narrow ? ea_length(area_m2) : 0;
    }
    (void)EA_PUSH(cap->job, &cap->scratch, cap->tops, top);
}

static void cut_and_keep(ea_capper *cap, ea_vec3 up, bool is_narrow, ea_cap_triangle whole)
{
    ea_cap_triangle stack[MOST_CUTS] = {whole};
    const ea_cap_corner *all = cap->corners.at;
    for (uint32_t count = 1; count > 0 && ea_ok(cap->job);) {
        const ea_cap_triangle top = stack[--count];
        const uint32_t *v = top.vertices;
        const ea_vec3 excesses = {excess_of(cap, v[0], v[1]), excess_of(cap, v[1], v[2]),
                                  excess_of(cap, v[2], v[0])};
        const uint32_t from = v[ea_largest_axis(excesses)];
        const uint32_t to = v[(ea_largest_axis(excesses) + 1) % 3];
        const uint32_t apex = v[(ea_largest_axis(excesses) + 2) % 3];
        if (ea_largest(excesses) > 0 && count + 2 <= MOST_CUTS && cap->cuts_left > 0) {
            const uint32_t middle = corner_at(
                cap, top.source, up,
                ea_scale(ea_add(all[from].vertex.mesh_point, all[to].vertex.mesh_point), 0.5f));
            cap->cuts_left--;
            stack[count++] = (ea_cap_triangle){{from, middle, apex}, top.source};
            stack[count++] = (ea_cap_triangle){{middle, to, apex}, top.source};
        } else if (all[from].vertex.sky_view + all[to].vertex.sky_view + all[apex].vertex.sky_view >
                       EA_LEAST_CAP_SKY_VIEW &&
                   from != to && to != apex && apex != from) {
            keep(cap, top, is_narrow);
        }
    }
}

/* Faces that hold snow come first. Undercuts in relief only join their corners, or each would be a
 * hole with straight sides. */
typedef enum turn { HOLDERS, UNDERCUTS } turn;

static void cut_face(ea_capper *cap, uint32_t triangle, turn now)
{
    const uint32_t word = ea_chart_word(cap->surface, cap->source->instance, triangle);
    const ea_patch *patch =
        word == EA_NONE ? NULL : &cap->surface->patches.at[word & ~EA_CHART_FLIPPED];
    /* A copy lies under its original's cap. */
    if (!patch || patch->original != EA_NONE)
        return;
    const ea_triangle own = ea_mesh_triangle(cap->mesh, triangle);
    const ea_vec3 up =
        ea_normalize(ea_affine_vector(&cap->for_normals, ea_triangle_area_vector(&own)));
    ea_triangle placed;
    for (int i = 0; i < 3; i++)
        placed.corners[i] = ea_affine_point(&cap->to_rest, own.corners[i]);
    const bool is_narrow = ea_is_relief(cap, &placed);
    const bool holds = fabsf(up.y) >= (is_narrow ? LEAST_DRAPED_UPNESS : EA_LEAST_CAP_UPNESS) &&
                       !(patch->is_solid && ea_face_of(word, up.y < 0) == 1);
    if (now == HOLDERS ? !holds : holds || !is_narrow || fabsf(up.y) > FLATTEST_UNDERCUT)
        return;

    ea_cap_triangle whole = {.source = triangle};
    for (int i = 0; i < 3; i++) {
        whole.vertices[i] =
            now == UNDERCUTS ? ea_table_find(&cap->welds, weld_key(cap, placed.corners[i]), EA_NONE)
                             : corner_at(cap, triangle, up, own.corners[i]);
        if (whole.vertices[i] == EA_NONE)
            return;
    }
    if (now == UNDERCUTS)
        (void)EA_PUSH(cap->job, &cap->scratch, cap->tops, whole);
    else
        cut_and_keep(cap, up, is_narrow, whole);
}

bool ea_cut_cap(ea_capper *cap)
{
    const ea_draw *draw = cap->source;
    const uint32_t *first_cells = cap->surface->first_cells + draw->instance;
    cap->cuts_left = (size_t)(first_cells[1] - first_cells[0]) / 3 + 64;
    const size_t most = (size_t)3 * draw->triangle_count + cap->cuts_left;
    if (!EA_RESERVE(cap->job, &cap->scratch, cap->corners, most) ||
        !ea_table_create(cap->job, &cap->scratch, most, &cap->welds))
        return false;
    for (uint32_t i = 0; i < draw->triangle_count; i++)
        cut_face(cap, draw->first_triangle + i, HOLDERS);
    cap->first_undercut = cap->tops.count;
    for (uint32_t i = 0; i < draw->triangle_count; i++)
        cut_face(cap, draw->first_triangle + i, UNDERCUTS);
    return ea_ok(cap->job);
}
