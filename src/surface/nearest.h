/* Finds the surface that a point in space means. */
#ifndef EA_SURFACE_NEAREST_H
#define EA_SURFACE_NEAREST_H

#include "surface/surface.h"

typedef struct ea_nearest {
    /* On the side that faces the point; on a tie the open side, then the upper. */
    uint32_t cell; /* EA_NONE if the scene has no open surface. */
    ea_vec3 point;
    /* The point is well inside a solid, and `inside` is the nearest of that, which has no cells. */
    bool is_shut_in;
    ea_surface_point inside;
} ea_nearest;

ea_nearest ea_find_nearest(const ea_surface *surface, ea_vec3 target);

/* The nearest cell that faces about this way, for a mesh that only approximates the surface. */
EA_SHARED uint32_t eaves_internal_cell_facing(const ea_surface *surface, ea_vec3 point,
                                              ea_vec3 normal);

/* A cell is on the same side if it faces about the same way, and no wall or roof is between. */
static inline bool ea_is_same_side(const ea_surface *surface, uint32_t centre, uint32_t cell)
{
    return !surface->is_buried[cell] &&
           ea_dot(surface->normals[cell], surface->normals[centre]) >= 0.3f &&
           ea_are_in_sight(surface, centre, cell, 0.02f);
}

#endif
