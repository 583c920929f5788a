/* Cuts a bintree into a quadtree of square pieces, each half as fine as its four children. Every
 * piece keeps all the vertices on its border, so any two meet without a crack. */
#include "land/bintree.h"

enum { MOST_FINEST_TRIANGLES = 6000, NEVER_LOCKED = 0xFF };
/* The error that a coarse piece may have, over its side. */
static const float ERROR_SHARE = 1 / 220.0f;

typedef struct square {
    uint32_t low[2], high[2];
    uint32_t depth;
    bool is_finest;
} square;

typedef struct cutter {
    ea_bintree *tree;
    float *errors_m;         /* Of leaving out a vertex and all that depend on it. */
    uint8_t *locked_depths;  /* The least at which it or one of those is on a piece's border. */
    uint32_t *leaf_counts;   /* By triangle, of those on the ground. */
    EA_LIST(square) squares; /* One a piece. */
} cutter;

static uint8_t depth_of_line(const ea_bintree *tree, uint32_t steps)
{
    return steps % tree->side == 0 ? NEVER_LOCKED
                                   : (uint8_t)(__builtin_ctz(tree->side) - __builtin_ctz(steps));
}

/* Where ground meets none, nothing may be left out. */
static float own_error_m(const ea_bintree *tree, const ea_tree_vertex *own)
{
    const ea_tree_vertex *all = tree->vertices.at;
    const uint32_t others[4] = {own->ends[0], own->ends[1], own->parents[0], own->parents[1]};
    for (int i = 0; i < 4; i++)
        if (others[i] != EA_NONE && isnan(all[others[i]].position.y) != isnan(own->position.y))
            return INFINITY;
    const ea_vec3 from = all[own->ends[0]].position;
    const ea_vec3 to = all[own->ends[1]].position;
    return isnan(own->position.y)
               ? 0
               : fabsf(own->position.y -
                       ea_mix(from.y, to.y, ea_nearest_share(from, to, own->position)));
}

static void weigh(const cutter *cut)
{
    const ea_bintree *tree = cut->tree;
    for (size_t i = 0; i < tree->vertices.count; i++) {
        const uint8_t across = depth_of_line(tree, tree->vertices.at[i].x);
        const uint8_t down = depth_of_line(tree, tree->vertices.at[i].z);
        cut->locked_depths[i] = across < down ? across : down;
    }
    for (size_t i = tree->vertices.count; i-- > 4;) {
        const ea_tree_vertex *own = &tree->vertices.at[i];
        cut->errors_m[i] = ea_max(cut->errors_m[i], own_error_m(tree, own));
        for (const uint32_t *parent = own->parents; parent < own->parents + 2 && *parent != EA_NONE;
             parent++) {
            cut->errors_m[*parent] = ea_max(cut->errors_m[*parent], cut->errors_m[i]);
            if (cut->locked_depths[i] < cut->locked_depths[*parent])
                cut->locked_depths[*parent] = cut->locked_depths[i];
        }
    }
    for (size_t i = tree->triangles.count; i-- > 0;) {
        const ea_tree_triangle *own = &tree->triangles.at[i];
        cut->leaf_counts[i] =
            own->children ? cut->leaf_counts[own->children] + cut->leaf_counts[own->children + 1]
                          : ea_is_on_ground(tree, own);
    }
}

/* The two triangles that fill a square, or fewer where there is no ground. Returns how many. */
static uint32_t find_halves(const cutter *cut, const square *own, uint32_t halves[2])
{
    uint32_t stack[64][2] = {{0, 0}, {1, 0}};
    uint32_t found = 0;
    for (uint32_t count = 2; count-- > 0;) {
        const uint32_t index = stack[count][0];
        const uint32_t level = stack[count][1];
        const ea_tree_triangle *triangle = &cut->tree->triangles.at[index];
        if (cut->leaf_counts[index] == 0 ||
            !ea_may_overlap(cut->tree, triangle, own->low, own->high))
            continue;
        if (level == 2 * own->depth)
            halves[found++] = index;
        for (uint32_t child = 0; child < 2 && level < 2 * own->depth && triangle->children;
             child++, count++) {
            stack[count][0] = triangle->children + child;
            stack[count][1] = level + 1;
        }
    }
    return found;
}

static bool add_square(cutter *cut, square added, uint32_t coarser)
{
    uint32_t halves[2];
    uint32_t leaf_count = 0;
    for (uint32_t i = find_halves(cut, &added, halves); i-- > 0;)
        leaf_count += cut->leaf_counts[halves[i]];
    added.is_finest =
        leaf_count <= MOST_FINEST_TRIANGLES || added.high[0] - added.low[0] == EA_STEPS_A_CELL;
    ea_bintree *tree = cut->tree;
    return leaf_count == 0 ||
           (EA_PUSH(tree->job, &tree->heap, cut->squares, added) &&
            EA_PUSH(tree->job, &tree->heap, tree->pieces, (ea_mesh_piece){.coarser = coarser}));
}

static bool divide(cutter *cut)
{
    const uint32_t side = cut->tree->side;
    add_square(cut, (square){.high = {side, side}}, EA_NONE);
    for (uint32_t index = 0; index < cut->squares.count && ea_ok(cut->tree->job); index++) {
        const square own = cut->squares.at[index];
        const uint32_t half = (own.high[0] - own.low[0]) / 2;
        for (uint32_t corner = 0; corner < 4 && !own.is_finest; corner++) {
            const uint32_t x = own.low[0] + corner % 2 * half;
            const uint32_t z = own.low[1] + corner / 2 * half;
            add_square(cut, (square){{x, z}, {x + half, z + half}, own.depth + 1, false}, index);
        }
    }
    return ea_ok(cut->tree->job);
}

static bool fill_piece(const cutter *cut, const square *own, ea_mesh_piece *piece)
{
    ea_bintree *tree = cut->tree;
    const float side_m =
        (float)((own->high[0] - own->low[0]) *
                fmax(tree->lattice.cell_x_m, tree->lattice.cell_z_m) / EA_STEPS_A_CELL);
    uint32_t stack[64];
    piece->first_triangle = (uint32_t)(tree->indices.count / 3);
    for (uint32_t count = find_halves(cut, own, stack); count > 0;) {
        const uint32_t index = stack[--count];
        const ea_tree_triangle *triangle = &tree->triangles.at[index];
        if (cut->leaf_counts[index] == 0)
            continue;
        if (triangle->children) {
            const uint32_t middle = tree->triangles.at[triangle->children].apex;
            if (own->is_finest || cut->errors_m[middle] > ERROR_SHARE * side_m ||
                cut->locked_depths[middle] <= own->depth) {
                stack[count++] = triangle->children;
                stack[count++] = triangle->children + 1;
                continue;
            }
        }
        if (!EA_RESERVE(tree->job, &tree->heap, tree->indices, 3))
            return false;
        tree->indices.at[tree->indices.count++] = triangle->apex;
        tree->indices.at[tree->indices.count++] = triangle->left;
        tree->indices.at[tree->indices.count++] = triangle->right;
        piece->triangle_count++;
    }
    piece->error_m = own->is_finest ? 0 : ERROR_SHARE * side_m;
    return true;
}

bool ea_cut_bintree(ea_bintree *tree)
{
    ea_job *job = tree->job;
    cutter cut = {.tree = tree,
                  .errors_m = EA_NEW(job, &tree->heap, float, tree->vertices.count),
                  .locked_depths = EA_NEW(job, &tree->heap, uint8_t, tree->vertices.count),
                  .leaf_counts = EA_NEW(job, &tree->heap, uint32_t, tree->triangles.count)};
    if (!ea_ok(job))
        return false;
    weigh(&cut);
    if (!divide(&cut))
        return false;
    for (int is_finest = 1; is_finest >= 0; is_finest--) {
        for (size_t i = 0; i < cut.squares.count; i++)
            if (cut.squares.at[i].is_finest == is_finest &&
                !fill_piece(&cut, &cut.squares.at[i], &tree->pieces.at[i]))
                return false;
        tree->finest_count = is_finest ? (uint32_t)(tree->indices.count / 3) : tree->finest_count;
    }
    return tree->finest_count > 0 ||
           ea_fail(job, EAVES_ERROR_ARGUMENT,
                   "the terrain has no three neighbouring samples with data");
}
