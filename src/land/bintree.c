/* Splits down to the lattice everywhere and further along the waters, and then moves vertices onto
 * the streams that are too narrow for that. */
#include "land/bintree.h"
#include "base/parallel.h"

static ea_tree_vertex vertex_at(const ea_bintree *tree, uint32_t x, uint32_t z)
{
    return (ea_tree_vertex){.x = x,
                            .z = z,
                            .parents = {EA_NONE, EA_NONE},
                            .ends = {EA_NONE, EA_NONE},
                            .position = {(float)(x * tree->lattice.cell_x_m / EA_STEPS_A_CELL), 0,
                                         (float)(z * tree->lattice.cell_z_m / EA_STEPS_A_CELL)}};
}

static void relink(const ea_bintree *tree, uint32_t triangle, uint32_t old, uint32_t child)
{
    for (int side = 0; side < 3 && triangle != EA_NONE; side++)
        if (tree->triangles.at[triangle].beside[side] == old)
            tree->triangles.at[triangle].beside[side] = child;
}

/* across is the first child of the triangle on the other side, or EA_NONE. */
static void halve(ea_bintree *tree, uint32_t index, uint32_t middle, uint32_t across)
{
    ea_tree_triangle *all = tree->triangles.at;
    const ea_tree_triangle own = all[index];
    const uint32_t first = all[index].children = (uint32_t)tree->triangles.count;
    tree->triangles.count += 2;
    all[first] =
        (ea_tree_triangle){middle,
                           own.apex,
                           own.left,
                           {own.beside[2], across == EA_NONE ? EA_NONE : across + 1, first + 1},
                           0};
    all[first + 1] =
        (ea_tree_triangle){middle, own.right, own.apex, {own.beside[1], first, across}, 0};
    relink(tree, own.beside[2], index, first);
    relink(tree, own.beside[1], index, first + 1);
}

static bool split_pair(ea_bintree *tree, uint32_t index)
{
    if (!EA_RESERVE(tree->job, &tree->heap, tree->triangles, 4) ||
        !EA_RESERVE(tree->job, &tree->heap, tree->vertices, 1))
        return false;
    const ea_tree_triangle own = tree->triangles.at[index];
    const ea_tree_vertex *left = &tree->vertices.at[own.left];
    const ea_tree_vertex *right = &tree->vertices.at[own.right];
    const uint32_t other = own.beside[0];
    const uint32_t middle = (uint32_t)tree->vertices.count++;
    const uint32_t first = (uint32_t)tree->triangles.count;
    ea_tree_vertex *added = &tree->vertices.at[middle];
    *added = vertex_at(tree, (left->x + right->x) / 2, (left->z + right->z) / 2);
    added->parents[0] = own.apex;
    added->parents[1] = other == EA_NONE ? EA_NONE : tree->triangles.at[other].apex;
    added->ends[0] = own.left;
    added->ends[1] = own.right;
    halve(tree, index, middle, other == EA_NONE ? EA_NONE : first + 2);
    if (other != EA_NONE)
        halve(tree, other, middle, first);
    return true;
}

/* A coarser neighbour must be split first, and so on up. */
static bool split(ea_bintree *tree, uint32_t index)
{
    while (tree->triangles.at[index].children == 0) {
        const ea_tree_triangle *all = tree->triangles.at;
        uint32_t first = index;
        while (all[first].beside[0] != EA_NONE && all[all[first].beside[0]].beside[0] != first)
            first = all[first].beside[0];
        if (!split_pair(tree, first))
            return false;
    }
    return true;
}

static bool wants_splitting(const ea_bintree *tree, const ea_tree_triangle *own)
{
    const uint32_t high[2] = {tree->lattice.columns * EA_STEPS_A_CELL,
                              tree->lattice.rows * EA_STEPS_A_CELL};
    const ea_tree_vertex *apex = &tree->vertices.at[own->apex];
    const ea_tree_vertex *left = &tree->vertices.at[own->left];
    const double leg_steps = fabs((double)apex->x - left->x) + fabs((double)apex->z - left->z);
    if (!ea_may_overlap(tree, own, (uint32_t[]){0, 0}, high))
        return false;
    if (leg_steps > EA_STEPS_A_CELL)
        return true;
    if (!tree->terrain->beds || leg_steps <= 2)
        return false;
    const ea_vec3 right = tree->vertices.at[own->right].position;
    const float leg_m = ea_distance(apex->position, left->position);
    const ea_vec3 middle = ea_mix3(ea_mix3(left->position, right, 0.5f), apex->position, 0.2f);
    return leg_m > ea_edge_wanted_m(tree->terrain->beds, middle, 0.75f * leg_m);
}

/* Depth first, which keeps neighbours near each other in memory. */
static bool refine(ea_bintree *tree)
{
    uint32_t stack[64] = {0, 1};
    for (uint32_t count = 2; count > 0;) {
        const uint32_t index = stack[--count];
        if (!wants_splitting(tree, &tree->triangles.at[index]))
            continue;
        if (!split(tree, index))
            return false;
        stack[count++] = tree->triangles.at[index].children;
        stack[count++] = tree->triangles.at[index].children + 1;
    }
    return true;
}

static void raise_vertices(void *data, ea_range range)
{
    const ea_bintree *tree = data;
    const eaves_terrain_def *grid = &tree->terrain->grid;
    for (ea_tree_vertex *own = tree->vertices.at + range.begin; own < tree->vertices.at + range.end;
         own++) {
        const ea_spot spot = ea_carved_at(
            tree->terrain,
            (double)own->x * (grid->columns - 1) / (tree->lattice.columns * EA_STEPS_A_CELL),
            (double)own->z * (grid->rows - 1) / (tree->lattice.rows * EA_STEPS_A_CELL));
        own->position.y = spot.height_m;
        own->above_water_m = spot.above_water_m;
    }
}

static bool is_on_border(const ea_bintree *tree, const ea_tree_vertex *own)
{
    return own->x % (tree->lattice.columns * EA_STEPS_A_CELL) == 0 ||
           own->z % (tree->lattice.rows * EA_STEPS_A_CELL) == 0;
}

/* The nearer end of each edge that a stream crosses slides along it, by the least that the widest
 * asks. Then the stream runs along edges, with a bank on either side. */
static bool follow_streams(ea_bintree *tree)
{
    ea_tree_vertex *vertices = tree->vertices.at;
    ea_vec3 *moves = EA_NEW(tree->job, &tree->heap, ea_vec3, tree->vertices.count);
    if (!moves)
        return false;
    for (uint32_t index = 0; index < tree->triangles.count; index++) {
        const ea_tree_triangle *own = &tree->triangles.at[index];
        const uint32_t corners[3] = {own->apex, own->left, own->right};
        for (uint32_t side = 0; side < 3 && own->children == 0 && ea_is_on_ground(tree, own);
             side++) {
            const uint32_t ends[2] = {corners[(side + 1) % 3], corners[(side + 2) % 3]};
            float half_width_m = 0;
            const float share =
                own->beside[side] < index
                    ? NAN
                    : ea_stream_crossing(tree->terrain->beds, vertices[ends[0]].position,
                                         vertices[ends[1]].position, &half_width_m);
            if (isnan(share))
                continue;
            const uint32_t moved = ends[share > 0.5f];
            /* Its height holds the size of the stream that asked. */
            ea_vec3 move =
                ea_sub(ea_mix3(vertices[ends[0]].position, vertices[ends[1]].position, share),
                       vertices[moved].position);
            move.y = half_width_m;
            if (!is_on_border(tree, &vertices[moved]) &&
                (move.y > 1.5f * moves[moved].y ||
                 (1.5f * move.y > moves[moved].y &&
                  ea_length(ea_level(move)) < ea_length(ea_level(moves[moved])))))
                moves[moved] = move;
        }
    }
    for (size_t i = 0; i < tree->vertices.count; i++) {
        const ea_vec3 to = ea_add(vertices[i].position, moves[i]);
        const ea_spot spot =
            moves[i].y == 0 ? (ea_spot){NAN, 0} : ea_carved_under(tree->terrain, to.x, to.z);
        if (!isnan(spot.height_m)) {
            vertices[i].position = ea_v3(to.x, spot.height_m, to.z);
            vertices[i].above_water_m = spot.above_water_m;
        }
    }
    ea_release(&tree->heap, moves);
    return true;
}

bool ea_grow_bintree(ea_bintree *tree)
{
    ea_job *job = tree->job;
    tree->lattice = ea_lattice_for(&tree->terrain->grid, tree->terrain->beds != NULL);
    tree->side = EA_STEPS_A_CELL;
    while (tree->side < tree->lattice.columns * EA_STEPS_A_CELL ||
           tree->side < tree->lattice.rows * EA_STEPS_A_CELL)
        tree->side *= 2;
    const size_t expected = (size_t)(tree->lattice.columns + 8) * (tree->lattice.rows + 8);
    if (!EA_RESERVE(job, &tree->heap, tree->vertices, 2 * expected) ||
        !EA_RESERVE(job, &tree->heap, tree->triangles, 8 * expected))
        return false;
    for (uint32_t corner = 0; corner < 4; corner++)
        tree->vertices.at[tree->vertices.count++] =
            vertex_at(tree, corner % 2 * tree->side, corner / 2 * tree->side);
    tree->triangles.at[tree->triangles.count++] =
        (ea_tree_triangle){0, 2, 1, {1, EA_NONE, EA_NONE}, 0};
    tree->triangles.at[tree->triangles.count++] =
        (ea_tree_triangle){3, 1, 2, {0, EA_NONE, EA_NONE}, 0};
    return refine(tree) &&
           ea_parallel_for(job, "terrain", tree->vertices.count, EA_CELL_BLOCK, raise_vertices,
                           tree) &&
           (!tree->terrain->beds || follow_streams(tree));
}
