#include "surface/topology.h"
#include "base/table.h"

/* Files split vertices for their normals and UVs; only the position says which are one. */
static bool weld(ea_job *job, ea_heap *scratch, const ea_mesh *mesh, uint32_t *corners)
{
    ea_table table;
    uint32_t *welded = EA_NEW(job, scratch, uint32_t, mesh->vertex_count);
    if (!welded || !ea_table_create(job, scratch, mesh->vertex_count, &table))
        return false;
    ea_box bounds = ea_empty_box();
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        ea_box_include(&bounds, mesh->positions[vertex]);
    const double steps_per_unit = (1 << 20) / fmax(ea_largest(ea_box_size(bounds)), 1e-30);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const ea_vec3 offset = ea_sub(mesh->positions[vertex], bounds.min);
        uint64_t key = 0;
        for (uint32_t axis = 0; axis < 3; axis++)
            key = key << 21 | (uint64_t)(ea_component(offset, axis) * steps_per_unit + 0.37);
        welded[vertex] = ea_table_intern(&table, key, vertex);
    }
    for (uint32_t corner = 0; corner < mesh->triangle_count * 3; corner++)
        corners[corner] = welded[mesh->indices[corner]];
    ea_release(scratch, table.slots);
    return true;
}

/* An edge has the index of the corner that it starts from. */
static uint32_t edge_end(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static bool is_collapsed(const uint32_t *corners, size_t triangle)
{
    const uint32_t *own = corners + triangle * 3;
    return own[0] == own[1] || own[1] == own[2] || own[2] == own[0];
}

static bool pair_edges(ea_job *job, ea_heap *scratch, uint32_t edge_count, const uint32_t *corners,
                       uint32_t *twins)
{
    const uint32_t crowded = EA_NONE - 1;
    ea_table table;
    if (!ea_table_create(job, scratch, edge_count, &table))
        return false;
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        twins[edge] = EA_NONE;
        if (is_collapsed(corners, edge / 3))
            continue;
        const uint64_t from = corners[edge];
        const uint64_t to = corners[edge_end(edge)];
        const uint32_t first =
            ea_table_intern(&table, from < to ? from << 32 | to : to << 32 | from, edge);
        if (first != edge && twins[first] == EA_NONE) {
            twins[first] = edge;
            twins[edge] = first;
        } else if (first != edge && twins[first] != crowded) {
            twins[twins[first]] = EA_NONE;
            twins[first] = crowded;
        }
    }
    for (uint32_t edge = 0; edge < edge_count; edge++)
        if (twins[edge] == crowded)
            twins[edge] = EA_NONE;
    return true;
}

typedef struct flood {
    const ea_mesh *mesh;
    ea_topology *topology;
    uint32_t *corners, *twins, *queue;
} flood;

/* Returns how many triangles of the queue it filled. */
static uint32_t gather_piece(const flood *state, uint32_t seed, bool *is_closed)
{
    ea_topology *topology = state->topology;
    const uint32_t piece = (uint32_t)topology->pieces.count;
    uint32_t count = 0;
    state->queue[count++] = seed;
    topology->triangle_pieces[seed] = piece;
    *is_closed = true;
    for (uint32_t head = 0; head < count; head++) {
        const uint32_t triangle = state->queue[head];
        for (uint32_t edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
            const uint32_t twin = state->twins[edge];
            topology->neighbours[edge] = EA_NONE;
            if (twin == EA_NONE) {
                *is_closed = false;
                continue;
            }
            const bool is_flipped =
                topology->is_flipped[triangle] != (state->corners[edge] == state->corners[twin]);
            if (topology->triangle_pieces[twin / 3] == EA_NONE) {
                topology->triangle_pieces[twin / 3] = piece;
                topology->is_flipped[twin / 3] = is_flipped;
                state->queue[count++] = twin / 3;
            }
            if (topology->is_flipped[twin / 3] == is_flipped)
                topology->neighbours[edge] = twin / 3;
            else
                *is_closed = false;
        }
    }
    return count;
}

/* A closed piece faces out of its volume. One wound wholly inward may be a room, so it keeps
 * cells on both sides. An open one follows most of its winding. */
static ea_piece orient_piece(const flood *state, uint32_t count, bool is_closed)
{
    bool *is_flipped = state->topology->is_flipped;
    const ea_vec3 apex = ea_mesh_triangle(state->mesh, state->queue[0]).corners[0];
    ea_piece piece = {ea_empty_box(), false};
    double volume = 0;
    double area = 0;
    double flipped_area = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ea_triangle triangle = ea_mesh_triangle(state->mesh, state->queue[i]);
        const ea_vec3 area_vector = ea_triangle_area_vector(&triangle);
        const double cone = ea_dot(area_vector, ea_sub(triangle.corners[0], apex)) / 3;
        volume += is_flipped[state->queue[i]] ? -cone : cone;
        area += ea_length(area_vector);
        flipped_area += is_flipped[state->queue[i]] ? ea_length(area_vector) : 0;
        for (int corner = 0; corner < 3; corner++)
            ea_box_include(&piece.bounds, triangle.corners[corner]);
    }
    const bool has_volume = is_closed && fabs(volume) > 1e-7 * area * sqrt(area);
    piece.is_solid = has_volume && (volume > 0 || flipped_area > 0);
    if (has_volume ? volume < 0 : flipped_area > area / 2)
        for (uint32_t i = 0; i < count; i++)
            is_flipped[state->queue[i]] = !is_flipped[state->queue[i]];
    return piece;
}

bool ea_find_topology(ea_job *job, ea_heap *heap, const ea_mesh *mesh, ea_topology *topology)
{
    const uint32_t triangle_count = mesh->triangle_count;
    const uint32_t edge_count = triangle_count * 3;
    *topology = (ea_topology){.neighbours = EA_NEW(job, heap, uint32_t, edge_count),
                              .is_flipped = EA_NEW(job, heap, bool, triangle_count),
                              .triangle_pieces = EA_NEW(job, heap, uint32_t, triangle_count)};
    ea_heap scratch = ea_heap_like(heap);
    const flood state = {mesh, topology, EA_NEW(job, &scratch, uint32_t, edge_count),
                         EA_NEW(job, &scratch, uint32_t, edge_count),
                         EA_NEW(job, &scratch, uint32_t, triangle_count)};
    if (ea_ok(job) && weld(job, &scratch, mesh, state.corners) &&
        pair_edges(job, &scratch, edge_count, state.corners, state.twins))
        memset(topology->triangle_pieces, 0xFF, triangle_count * sizeof(uint32_t));
    for (uint32_t seed = 0; seed < triangle_count && ea_ok(job); seed++) {
        if (topology->triangle_pieces[seed] != EA_NONE)
            continue;
        bool is_closed;
        const uint32_t count = gather_piece(&state, seed, &is_closed);
        (void)EA_PUSH(job, heap, topology->pieces, orient_piece(&state, count, is_closed));
    }
    ea_heap_clear(&scratch);
    return ea_ok(job);
}
