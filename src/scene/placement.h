/* Where each instance stands, in floats measured from an origin kept in double.
 * All positions inside a world are in this placed space. */
#ifndef EA_SCENE_PLACEMENT_H
#define EA_SCENE_PLACEMENT_H

#include "scene/scene.h"

typedef struct ea_placed_instance {
    ea_affine to_placed;
    ea_affine for_normals;
    uint32_t first_triangle; /* Among all placed triangles, but those of scenery. */
    float precision_m;       /* How far a ray must start from it to be clear of rounding. */
} ea_placed_instance;

typedef struct ea_placement {
    const eaves_scene *scene;
    /* These two are of what meets the weather, so that no simulated result depends on the rest. */
    double origin_m[3];
    ea_box solid_bounds;
    ea_box near_bounds; /* Of all but scenery. */
    ea_box bounds;      /* Of everything. */
    double area_m2;     /* Of the simulated instances. */
    uint32_t instance_count, triangle_count;
    bool has_ground; /* A terrain. */
    ea_placed_instance *instances;
} ea_placement;

/* A point on one side of a placed triangle. */
typedef struct ea_surface_point {
    uint32_t instance, triangle;
    ea_barycentric at;
    bool is_back;
} ea_surface_point;

bool ea_place_scene(ea_job *job, ea_heap *heap, const eaves_scene *scene, ea_placement *placement);

static inline ea_triangle ea_placed_triangle(const ea_placement *placement, uint32_t instance,
                                             uint32_t triangle)
{
    ea_triangle placed = ea_mesh_triangle(ea_instance_mesh(placement->scene, instance), triangle);
    for (int corner = 0; corner < 3; corner++)
        placed.corners[corner] =
            ea_affine_point(&placement->instances[instance].to_placed, placed.corners[corner]);
    return placed;
}

/* As long as the triangle's area, and toward its front even under a mirror. */
static inline ea_vec3 ea_placed_area_vector(const ea_placement *placement, uint32_t instance,
                                            uint32_t triangle)
{
    const ea_affine *map = &placement->instances[instance].to_placed;
    const ea_triangle local =
        ea_mesh_triangle(ea_instance_mesh(placement->scene, instance), triangle);
    const ea_triangle edges = {{{0, 0, 0},
                                ea_affine_vector(map, ea_sub(local.corners[1], local.corners[0])),
                                ea_affine_vector(map, ea_sub(local.corners[2], local.corners[0]))}};
    return ea_scale(ea_triangle_area_vector(&edges), ea_affine_handedness(map));
}

static inline ea_vec3 ea_to_placed(const ea_placement *placement, const double world_m[3])
{
    const double *origin = placement->origin_m;
    return ea_v3((float)(world_m[0] - origin[0]), (float)(world_m[1] - origin[1]),
                 (float)(world_m[2] - origin[2]));
}

static inline ea_affine ea_place_matrix(const ea_placement *placement, const ea_matrix *to_world)
{
    const double *m = to_world->at;
    return (ea_affine){{(float)m[0], (float)m[1], (float)m[2]},
                       {(float)m[4], (float)m[5], (float)m[6]},
                       {(float)m[8], (float)m[9], (float)m[10]},
                       ea_to_placed(placement, m + 12)};
}

static inline void ea_to_world(const ea_placement *placement, ea_vec3 placed, double world_m[3])
{
    for (uint32_t axis = 0; axis < 3; axis++)
        world_m[axis] = placement->origin_m[axis] + ea_component(placed, axis);
}

#endif
