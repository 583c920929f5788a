/* Builds the mesh that lying snow lifts off the scene: a welded copy of the faces that can hold it,
 * cut fine enough to follow the cells, with a rim down to each edge. Neighbours share vertices and
 * the rim's foot does not move, so it cannot crack. It is in each mesh's own space, so it moves
 * with its object. */
#include "base/table.h"
#include "render/renderer.h"
#include "surface/lookup.h"

#include <string.h>

enum { MOST_TRIANGLES = 1200000, MOST_CUTS = 52, FOOT_RING = 3 };
static const float LEAST_UPNESS = 0.5f;
static const float LEAST_SKY_VIEW = 0.03f;
static const float CELLS_AN_EDGE = 7;
/* These three shrink for a small scene. */
static const float SHORTEST_EDGE_M = 0.16f, NARROWEST_M = 0.012f, STEP_M = 0.02f;

typedef struct corner {
    ea_cap_vertex vertex;
    ea_vec3 placed; /* At rest. */
    float edge_m;   /* How long an edge here may be. */
    float sky_view;
    uint32_t region;                 /* Its parent in a union-find forest. */
    float area_m2, perimeter_m;      /* Of the region, at its root; along its drops. */
    float border_m;                  /* The same, along all its edges. */
    ea_vec3 outward;                 /* Placed, and summed over its open edges. */
    uint32_t written[FOOT_RING + 1]; /* One more than each ring's index. */
} corner;

typedef struct capper {
    ea_job *job;
    ea_heap heap;
    float scale;
    EA_LIST(ea_cap_vertex) vertices;
    EA_LIST(ea_cap_triangle) triangles;

    /* Of one draw at a time. */
    ea_heap scratch;
    const ea_surface *surface;
    const ea_mesh *mesh;
    ea_affine to_rest, for_normals;
    uint32_t draw, instance, first_cell;
    ea_table welds, edges;
    uint32_t *edge_uses;
    size_t cuts_left;
    EA_LIST(corner) corners;
    EA_LIST(ea_cap_triangle) tops;
} capper;

/* up is the triangle's unit normal, toward its front. */
static uint32_t corner_at(capper *cap, uint32_t triangle, ea_vec3 up, ea_vec3 mesh_point)
{
    const ea_vec3 placed = ea_affine_point(&cap->to_rest, mesh_point);
    const float grid_m = 1e-4f * cap->scale;
    const float key[] = {rintf(placed.x / grid_m) + 0.0f, rintf(placed.y / grid_m) + 0.0f,
                         rintf(placed.z / grid_m) + 0.0f};
    const uint32_t index = ea_table_intern(&cap->welds, ea_hash_bytes(0, key, sizeof key),
                                           (uint32_t)cap->corners.count);
    if (index < cap->corners.count)
        return index;
    const uint32_t word = ea_chart_word(cap->surface, cap->instance, triangle);
    const eaves_cell_blend blend = ea_chart_blend(cap->surface, word & ~EA_CHART_FLIPPED,
                                                  mesh_point, ea_face_of(word, up.y < 0));
    corner own = {.vertex = {.mesh_point = mesh_point,
                             .draw = cap->draw,
                             .most_inset_m = FLT_MAX,
                             .upness = fabsf(up.y)},
                  .placed = placed,
                  .region = index};
    for (uint32_t i = 0; i < blend.count; i++) {
        own.vertex.cells[i] = cap->first_cell + blend.cells[i];
        own.vertex.weights |= ea_unit_byte(blend.weights[i]) << 8 * i;
        own.edge_m +=
            blend.weights[i] * CELLS_AN_EDGE * ea_cell_size_m(cap->surface, blend.cells[i]);
        own.sky_view += blend.weights[i] * cap->surface->sky_views[blend.cells[i]];
    }
    own.edge_m = ea_max(own.edge_m, (blend.count ? 1.0f : 3.0f) * SHORTEST_EDGE_M * cap->scale);
    cap->corners.at[cap->corners.count++] = own;
    return index;
}

/* Its length if it is too long. That depends on the edge alone, so both of its triangles agree. */
static float excess_of(const capper *cap, uint32_t one, uint32_t other)
{
    const corner *a = &cap->corners.at[one];
    const corner *b = &cap->corners.at[other];
    const float length_m = ea_distance(a->placed, b->placed);
    return length_m > ea_min(a->edge_m, b->edge_m) + 0.3f * fabsf(a->edge_m - b->edge_m) ? length_m
                                                                                         : 0;
}

static void cut_and_keep(capper *cap, ea_vec3 up, ea_cap_triangle whole)
{
    ea_cap_triangle stack[MOST_CUTS] = {whole};
    const corner *all = cap->corners.at;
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
        } else if (all[from].sky_view + all[to].sky_view + all[apex].sky_view > LEAST_SKY_VIEW &&
                   from != to && to != apex && apex != from) {
            (void)EA_PUSH(cap->job, &cap->scratch, cap->tops, top);
        }
    }
}

static bool cut_tops(capper *cap, const ea_draw *draw)
{
    const uint32_t *first_cells = cap->surface->first_cells + cap->instance;
    cap->cuts_left = (size_t)(first_cells[1] - first_cells[0]) / 3 + 64;
    const size_t most = (size_t)3 * draw->triangle_count + cap->cuts_left;
    if (!EA_RESERVE(cap->job, &cap->scratch, cap->corners, most) ||
        !ea_table_create(cap->job, &cap->scratch, most, &cap->welds))
        return false;
    for (uint32_t triangle = draw->first_triangle;
         triangle < draw->first_triangle + draw->triangle_count; triangle++) {
        const ea_triangle own = ea_mesh_triangle(cap->mesh, triangle);
        const ea_vec3 up =
            ea_normalize(ea_affine_vector(&cap->for_normals, ea_triangle_area_vector(&own)));

        const uint32_t word = ea_chart_word(cap->surface, cap->instance, triangle);
        if (fabsf(up.y) < LEAST_UPNESS || word == EA_NONE ||
            (cap->surface->patches.at[word & ~EA_CHART_FLIPPED].is_solid &&
             ea_face_of(word, up.y < 0) == 1))
            continue;
        ea_cap_triangle whole = {.source = triangle};
        for (int i = 0; i < 3; i++)
            whole.vertices[i] = corner_at(cap, triangle, up, own.corners[i]);
        cut_and_keep(cap, up, whole);
    }
    return ea_ok(cap->job);
}

static corner *region_of(const capper *cap, uint32_t index)
{
    corner *all = cap->corners.at;
    while (all[index].region != index)
        index = all[index].region = all[all[index].region].region;
    return &all[index];
}

static uint32_t *uses_of(capper *cap, size_t top, uint32_t edge)
{
    const uint64_t a = cap->tops.at[top].vertices[edge];
    const uint64_t b = cap->tops.at[top].vertices[(edge + 1) % 3];
    return &cap->edge_uses[ea_table_intern(&cap->edges, a < b ? a << 32 | b : b << 32 | a,
                                           (uint32_t)(3 * top + edge))];
}

/* Snow rounds off at a drop, and not against a wall or where other ground goes on. */
static bool is_a_drop(const capper *cap, ea_vec3 middle, ea_vec3 outward)
{
    const float step_m = STEP_M * cap->scale;
    const ea_vec3 above = ea_madd(middle, ea_v3(0, 1, 0), 1.5f * step_m);
    ea_hit hit;
    return !eaves_internal_ray_hit(cap->surface->rays, ea_madd(above, outward, -0.5f * step_m),
                                   outward, 1.5f * step_m, &hit) &&
           !eaves_internal_ray_hit(cap->surface->rays, ea_madd(above, outward, step_m),
                                   ea_v3(0, -1, 0), 2.7f * step_m, &hit);
}

static void survey_top(capper *cap, size_t top)
{
    const uint32_t *v = cap->tops.at[top].vertices;
    corner *all = cap->corners.at;
    const ea_triangle placed = {{all[v[0]].placed, all[v[1]].placed, all[v[2]].placed}};
    const float area_m2 = ea_length(ea_triangle_area_vector(&placed));
    region_of(cap, v[0])->area_m2 += area_m2;
    for (uint32_t edge = 0; edge < 3; edge++) {
        const ea_vec3 from = placed.corners[edge];
        const ea_vec3 along = ea_sub(placed.corners[(edge + 1) % 3], from);
        ea_vec3 outward = ea_normalize(ea_v3(along.z, 0, -along.x));
        outward = ea_scale(
            outward,
            ea_dot(outward, ea_sub(placed.corners[(edge + 2) % 3], from)) > 0 ? -1.0f : 1.0f);
        if (*uses_of(cap, top, edge) > 1)
            continue;
        region_of(cap, v[0])->border_m += ea_length(along);
        if (!is_a_drop(cap, ea_madd(from, along, 0.5f), outward))
            continue;
        region_of(cap, v[0])->perimeter_m += ea_length(along);
        for (uint32_t end = 0; end < 2; end++) {
            corner *own = &all[v[(edge + end) % 3]];
            own->outward = ea_add(own->outward, outward);
            own->vertex.most_inset_m =
                ea_min(own->vertex.most_inset_m, 0.8f * area_m2 / (ea_length(along) + 1e-9f));
        }
    }
}

/* A corner that is buried in a wall takes a neighbour's snow, or the edge there would be toothed.
 */
static void fill_buried_corners(capper *cap, const uint32_t corners[3])
{
    for (uint32_t i = 0; i < 6; i++) {
        ea_cap_vertex *own = &cap->corners.at[corners[i % 3]].vertex;
        const corner *other = &cap->corners.at[corners[(i + 1 + i / 3) % 3]];
        if (own->weights == 0 && other->sky_view > 0) {
            memcpy(own->cells, other->vertex.cells, sizeof own->cells);
            own->weights = other->vertex.weights;
        }
    }
}

static bool survey_tops(capper *cap)
{
    cap->edge_uses = EA_NEW(cap->job, &cap->scratch, uint32_t, 3 * cap->tops.count);
    if (!cap->edge_uses ||
        !ea_table_create(cap->job, &cap->scratch, 3 * cap->tops.count, &cap->edges))
        return false;
    for (size_t top = 0; top < cap->tops.count; top++) {
        for (uint32_t edge = 0; edge < 3; edge++) {
            ++*uses_of(cap, top, edge);
            region_of(cap, cap->tops.at[top].vertices[edge])->region =
                region_of(cap, cap->tops.at[top].vertices[0])->region;
        }
    }
    for (size_t top = 0; top < cap->tops.count; top++) {
        fill_buried_corners(cap, cap->tops.at[top].vertices);
        survey_top(cap, top);
    }
    return true;
}

static float width_m(const corner *region)
{
    return 2 * region->area_m2 / (region->perimeter_m + 1e-3f * sqrtf(region->area_m2) + 1e-12f);
}

/* Where the ground goes on, the rim is one upright wall, so its middle rings are its foot. */
static uint32_t written_vertex(capper *cap, uint32_t index, uint32_t ring)
{
    corner *own = &cap->corners.at[index];
    const bool is_open = ea_length(own->outward) > 0.3f;
    ring = is_open || ring == 0 ? ring : FOOT_RING;
    if (own->written[ring])
        return own->written[ring] - 1;
    const ea_vec3 outward = is_open ? ea_normalize(own->outward) : ea_v3(0, 0, 0);
    ea_cap_vertex vertex = own->vertex;
    vertex.outward = ea_affine_pull(&cap->for_normals, outward);
    vertex.outward =
        ea_scale(vertex.outward,
                 1 / ea_max(ea_length(ea_affine_vector(&cap->to_rest, vertex.outward)), 1e-20f));
    vertex.ring = ring;
    /* About twice its width. What slides into a gutter cannot stand there as a wall. */
    const corner *region = region_of(cap, index);
    vertex.most_height_m = 4.4f * region->area_m2 / (region->border_m + 1e-9f);
    vertex.most_inset_m = ea_min(vertex.most_inset_m, 1);
    (void)EA_PUSH(cap->job, &cap->heap, cap->vertices, vertex);
    return (own->written[ring] = (uint32_t)cap->vertices.count) - 1;
}

static void write_triangle(capper *cap, uint32_t a, uint32_t b, uint32_t c, uint32_t source)
{
    if (a != b && b != c && c != a)
        (void)EA_PUSH(cap->job, &cap->heap, cap->triangles, (ea_cap_triangle){{a, b, c}, source});
}

static void write_top(capper *cap, size_t index)
{
    const ea_cap_triangle top = cap->tops.at[index];
    uint32_t lifted[3];
    for (uint32_t i = 0; i < 3; i++)
        lifted[i] = written_vertex(cap, top.vertices[i], 0);
    write_triangle(cap, lifted[0], lifted[1], lifted[2], top.source);
    for (uint32_t edge = 0; edge < 3; edge++) {
        uint32_t upper[2] = {lifted[edge], lifted[(edge + 1) % 3]};
        for (uint32_t ring = 1; ring <= FOOT_RING && *uses_of(cap, index, edge) == 1; ring++) {
            const uint32_t from = written_vertex(cap, top.vertices[edge], ring);
            const uint32_t to = written_vertex(cap, top.vertices[(edge + 1) % 3], ring);
            write_triangle(cap, upper[0], from, to, top.source);
            write_triangle(cap, upper[0], to, upper[1], top.source);
            upper[0] = from;
            upper[1] = to;
        }
    }
}

static void cap_draw(capper *cap, const eaves_renderer *renderer, uint32_t index)
{
    const eaves_world *world = renderer->world;
    const ea_draw *draw = &renderer->bodies.draws.at[index];
    const ea_mover *mover = ea_body_mover(world, draw->body);
    cap->surface = ea_rest_surface(world, draw->body);
    cap->mesh = ea_instance_mesh(cap->surface->placement->scene, draw->instance);
    cap->to_rest =
        mover ? mover->rest_to_placed : world->placement.instances[draw->instance].to_placed;
    cap->for_normals = ea_affine_for_normals(&cap->to_rest);
    cap->draw = index;
    cap->instance = draw->instance;
    cap->first_cell = ea_first_cell(world, draw->body);
    if (cut_tops(cap, draw) && survey_tops(cap))
        for (size_t top = 0; top < cap->tops.count && ea_ok(cap->job); top++)
            if (width_m(region_of(cap, cap->tops.at[top].vertices[0])) > NARROWEST_M * cap->scale)
                write_top(cap, top);
    ea_heap_clear(&cap->scratch);
    memset(&cap->corners, 0, sizeof cap->corners);
    memset(&cap->tops, 0, sizeof cap->tops);
}

bool ea_upload_snow_caps(ea_job *job, eaves_renderer *renderer)
{
    const eaves_scene *scene = renderer->world->placement.scene;
    ea_bodies *bodies = &renderer->bodies;
    const float scale = ea_grain_scale(renderer->world);
    capper cap = {
        .job = job, .heap = ea_heap_for(job), .scratch = ea_heap_for(job), .scale = scale * scale};
    /* What there is no room for keeps its snow without the thickness. */
    for (uint32_t i = 0; i < bodies->first_film && cap.triangles.count < MOST_TRIANGLES &&
                         ea_report(job, "snow", i / (double)bodies->first_film);
         i++) {
        const ea_draw *draw = &bodies->draws.at[i];
        if (draw->kind == EA_DRAWS_SOLIDS && !draw->is_scenery && !draw->sways &&
            !(draw->traits & EA_IS_GROUND) &&
            strcmp(scene->kinds.at[scene->materials.at[draw->material].kind].name, "foliage") != 0)
            cap_draw(&cap, renderer, i);
    }
    if (cap.triangles.count > 0 && ea_ok(job)) {
        ea_bind_storage(job, renderer, EA_BIND_CAP_VERTICES,
                        ea_upload_array(job, &bodies->owner, "snow's vertices", cap.vertices.at,
                                        cap.vertices.count * sizeof(ea_cap_vertex)));
        ea_bind_storage(job, renderer, EA_BIND_CAP_TRIANGLES,
                        ea_upload_array(job, &bodies->owner, "snow's triangles", cap.triangles.at,
                                        cap.triangles.count * sizeof(ea_cap_triangle)));
        ea_bind_storage(job, renderer, EA_BIND_CAP_POINTS,
                        ea_device_buffer(job, &bodies->owner, "snow's vertices",
                                         cap.vertices.count * sizeof(ea_cap_point)));
    }
    bodies->cap_vertex_count = ea_ok(job) ? (uint32_t)cap.vertices.count : 0;
    bodies->cap_triangle_count = ea_ok(job) ? (uint32_t)cap.triangles.count : 0;
    ea_heap_clear(&cap.heap);
    return ea_ok(job);
}
