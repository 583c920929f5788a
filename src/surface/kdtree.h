/* A balanced kd-tree over points that the caller owns. It stores only an order and the axes. */
#ifndef EA_SURFACE_KDTREE_H
#define EA_SURFACE_KDTREE_H

#include "base/geometry.h"
#include "base/heap.h"

typedef struct ea_kdtree {
    const ea_vec3 *points;
    uint32_t count;
    uint32_t *order; /* The middle of each range splits it. */
    uint8_t *axes;
} ea_kdtree;

bool ea_kdtree_build(ea_job *job, ea_heap *heap, const ea_vec3 *points, uint32_t count,
                     ea_kdtree *tree);

/* Visits the points within radius, in a fixed order. visit returns the radius to go on with. */
typedef float ea_point_visitor(void *data, uint32_t point, float distance, float radius);
void ea_kdtree_visit(const ea_kdtree *tree, ea_vec3 centre, float radius, ea_point_visitor *visit,
                     void *data);

/* EA_NONE if the tree is empty. */
uint32_t ea_kdtree_nearest(const ea_kdtree *tree, ea_vec3 centre);

#endif
