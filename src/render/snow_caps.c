/* Builds the mesh that lying snow lifts off the scene: a welded copy of the faces that can hold it,
 * with a rim down to each edge. Neighbours share vertices, and where other ground goes on the rim
 * runs in under that ground's snow, so it cannot crack. It is in each mesh's own space, so it moves
 * with its object. */
#include "render/snow_caps.h"

#include <string.h>

enum { MOST_TRIANGLES = 1200000, MOST_PLANT_TRIANGLES = 10000 };
static const float NARROWEST_M = 0.012f;

static float width_m(const ea_cap_corner *region)
{
    return 2 * region->area_m2 / (region->perimeter_m + 1e-3f * sqrtf(region->area_m2) + 1e-12f);
}

/* Against a wall the rim is upright, so its middle rings are its foot. */
static uint32_t written_vertex(ea_capper *cap, uint32_t index, uint32_t ring)
{
    ea_cap_corner *own = &cap->corners.at[index];
    const bool is_round = ea_length(own->outward) > 0.3f;
    const bool is_joined = ea_length(own->onward) > 0.3f;
    ring = is_round || is_joined || ring == 0 ? ring : EA_FOOT_RING;
    if (own->written[ring])
        return own->written[ring] - 1;
    ea_cap_vertex vertex = own->vertex;
    vertex.ring = ring;
    vertex.mesh_point =
        ea_add(vertex.mesh_point, ea_cap_vector_in_mesh(cap, own->to_lip, ea_length(own->to_lip)));
    for (uint32_t i = 0; i < EA_CAP_NEIGHBOURS; i++)
        vertex.neighbours[i] = i == 0 && ring > 0 ? own->written[0] - 1 : EA_NONE;
    vertex.upness = ea_max(own->up.y, EA_LEAST_CAP_UPNESS);
    vertex.normal = ea_normalize(ea_affine_pull(&cap->to_rest, own->up));
    if (is_round)
        vertex.outward = ea_cap_vector_in_mesh(cap, own->outward, own->roundness);
    if (is_joined)
        vertex.onward = ea_cap_vector_in_mesh(
            cap, own->onward,
            ea_min(own->reach_m, 0.5f * sqrtf(ea_cap_region(cap, index)->area_m2)));
    (void)EA_PUSH(cap->job, &cap->heap, cap->vertices, vertex);
    return (own->written[ring] = (uint32_t)cap->vertices.count) - 1;
}

static void write_triangle(ea_capper *cap, uint32_t a, uint32_t b, uint32_t c, uint32_t source)
{
    if (a != b && b != c && c != a)
        (void)EA_PUSH(cap->job, &cap->heap, cap->triangles, (ea_cap_triangle){{a, b, c}, source});
}

/* Any beyond the first few are left out. */
static void add_neighbour(ea_cap_vertex *vertex, uint32_t other)
{
    uint32_t slot = 0;
    while (slot < EA_CAP_NEIGHBOURS && vertex->neighbours[slot] != EA_NONE &&
           vertex->neighbours[slot] != other)
        slot++;
    if (slot < EA_CAP_NEIGHBOURS)
        vertex->neighbours[slot] = other;
}

static void write_top(ea_capper *cap, size_t index)
{
    const ea_cap_triangle top = cap->tops.at[index];
    uint32_t lifted[3];
    for (uint32_t i = 0; i < 3; i++)
        lifted[i] = written_vertex(cap, top.vertices[i], 0);
    for (uint32_t i = 0; i < 6 && ea_ok(cap->job); i++)
        add_neighbour(&cap->vertices.at[lifted[i % 3]], lifted[(i + 1 + i / 3) % 3]);
    write_triangle(cap, lifted[0], lifted[1], lifted[2], top.source);
    for (uint32_t edge = 0; edge < 3; edge++) {
        uint32_t upper[2] = {lifted[edge], lifted[(edge + 1) % 3]};
        for (uint32_t ring = 1; ring <= EA_FOOT_RING && *ea_cap_edge_uses(cap, index, edge) == 1;
             ring++) {
            const uint32_t from = written_vertex(cap, top.vertices[edge], ring);
            const uint32_t to = written_vertex(cap, top.vertices[(edge + 1) % 3], ring);
            write_triangle(cap, upper[0], from, to, top.source);
            write_triangle(cap, upper[0], to, upper[1], top.source);
            upper[0] = from;
            upper[1] = to;
        }
    }
}

static void cap_draw(ea_capper *cap, const eaves_renderer *renderer, uint32_t index)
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
    cap->source = draw;
    cap->first_cell = ea_first_cell(world, draw->body);
    if (ea_cut_cap(cap) && ea_drape_cap(cap) && ea_survey_cap(cap) && ea_bridge_cap(cap) &&
        ea_close_cap_seams(cap)) {
        ea_limit_cap(cap);
        for (size_t top = 0; top < cap->tops.count && ea_ok(cap->job); top++)
            if (width_m(ea_cap_region(cap, cap->tops.at[top].vertices[0])) >
                NARROWEST_M * cap->scale)
                write_top(cap, top);
    }
    ea_heap_clear(&cap->scratch);
    memset(&cap->corners, 0, sizeof cap->corners);
    memset(&cap->tops, 0, sizeof cap->tops);
}

static bool is_plant(const ea_draw *draw)
{
    return draw->sways || draw->traits & EA_IS_LEAFY;
}

/* A shrub's leaves each hold a pillow. A tree's would use up all the room. */
static bool takes_cap(const ea_draw *draw)
{
    return draw->kind == EA_DRAWS_SOLIDS && !draw->is_scenery && !(draw->traits & EA_IS_GROUND) &&
           (!is_plant(draw) || draw->triangle_count <= MOST_PLANT_TRIANGLES);
}

static void cap_draws(ea_capper *cap, const eaves_renderer *renderer, bool are_plants)
{
    const uint32_t count = renderer->bodies.first_film;
    for (uint32_t i = 0; i < count && cap->triangles.count < MOST_TRIANGLES &&
                         ea_report(cap->job, "snow", 0.5 * (are_plants + (double)i / count));
         i++) {
        const ea_draw *draw = &renderer->bodies.draws.at[i];
        if (takes_cap(draw) && is_plant(draw) == are_plants)
            cap_draw(cap, renderer, i);
    }
}

bool ea_upload_snow_caps(ea_job *job, eaves_renderer *renderer)
{
    ea_bodies *bodies = &renderer->bodies;
    const float scale = ea_grain_scale(renderer->world);
    const float size_m = ea_length(ea_box_size(renderer->world->surface.detail_bounds));
    /* A prop is shown coated, not buried; a place gets all that has fallen. */
    ea_capper cap = {.job = job,
                     .heap = ea_heap_for(job),
                     .scratch = ea_heap_for(job),
                     .scale = scale * scale,
                     .most_height_m = 0.014f * size_m * (1 + 5 * size_m) + 1e-6f};
    /* What there is no room for keeps its snow without the thickness, so plants come last. */
    cap_draws(&cap, renderer, false);
    cap_draws(&cap, renderer, true);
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
