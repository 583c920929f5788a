/* A terrain's mesh as a tree of right triangles, each split across its longest side together with
 * its neighbour there. Any cut through it that keeps each vertex's parents has no cracks. */
#ifndef EA_LAND_BINTREE_H
#define EA_LAND_BINTREE_H

#include "land/beds.h"
#include "scene/scene.h"

/* Lattice cells are this many steps across. */
enum { EA_STEPS_A_CELL = 64 };

typedef struct ea_tree_vertex {
    uint32_t x, z;       /* In steps. */
    uint32_t parents[2]; /* The apexes of the triangles that it split, or EA_NONE. */
    uint32_t ends[2];    /* Of the side that it split. */
    ea_vec3 position;    /* With a height of NAN where there is no ground. */
    float above_water_m;
} ea_tree_vertex;

/* Counter-clockwise from above. */
typedef struct ea_tree_triangle {
    uint32_t apex, left, right;
    uint32_t beside[3]; /* Across from each of those, among the leaves. */
    uint32_t children;  /* The first of two, which has the left corner; 0 for a leaf. */
} ea_tree_triangle;

/* Triangles 0 and 1 are the roots. A vertex comes after its parents. */
typedef struct ea_bintree {
    ea_job *job;
    ea_heap heap;
    const eaves_terrain *terrain;
    ea_lattice lattice;
    uint32_t side; /* Of the square that it covers, in steps. */
    EA_LIST(ea_tree_vertex) vertices;
    EA_LIST(ea_tree_triangle) triangles;

    /* Its cuts: all of the finest pieces' triangles, and then the coarser. */
    EA_LIST(ea_mesh_piece) pieces;
    EA_LIST(uint32_t) indices;
    uint32_t finest_count;
} ea_bintree;

bool ea_grow_bintree(ea_bintree *tree);
bool ea_cut_bintree(ea_bintree *tree);

static inline bool ea_is_on_ground(const ea_bintree *tree, const ea_tree_triangle *own)
{
    const ea_tree_vertex *all = tree->vertices.at;
    return !isnan(all[own->apex].position.y + all[own->left].position.y +
                  all[own->right].position.y);
}

/* Whether a triangle's bounds share any area with a rectangle, given in steps. */
static inline bool ea_may_overlap(const ea_bintree *tree, const ea_tree_triangle *own,
                                  const uint32_t low[2], const uint32_t high[2])
{
    const ea_tree_vertex *a = &tree->vertices.at[own->apex];
    const ea_tree_vertex *b = &tree->vertices.at[own->left];
    const ea_tree_vertex *c = &tree->vertices.at[own->right];
    return (a->x > low[0] || b->x > low[0] || c->x > low[0]) &&
           (a->x < high[0] || b->x < high[0] || c->x < high[0]) &&
           (a->z > low[1] || b->z > low[1] || c->z > low[1]) &&
           (a->z < high[1] || b->z < high[1] || c->z < high[1]);
}

#endif
