#include "scene/placement.h"

static const double MOST_PLACED_TRIANGLES = 500e6;
static const double LEAST_EXTENT_M = 1e-4;
static const double MOST_EXTENT_M = 1e6;

/* Scenery has no cells, and a forest of it has more triangles than are worth numbering. */
static uint32_t numbered_triangles(const eaves_scene *scene, uint32_t instance)
{
    return scene->instances.at[instance].role == EAVES_ROLE_SCENERY
               ? 0
               : ea_instance_mesh(scene, instance)->triangle_count;
}

static void place_instance(ea_placement *placement, uint32_t index)
{
    const ea_matrix *to_world = &placement->scene->instances.at[index].node.to_world;
    const ea_mesh *mesh = ea_instance_mesh(placement->scene, index);
    ea_placed_instance *placed = &placement->instances[index];
    placed->to_placed = ea_place_matrix(placement, to_world);
    placed->for_normals = ea_affine_for_normals(&placed->to_placed);
    placed->first_triangle = placement->triangle_count;
    const uint32_t count = numbered_triangles(placement->scene, index);
    placement->triangle_count += count;

    float farthest_m = ea_largest(placed->to_placed.origin);
    for (uint32_t corner = 0; corner < (count ? 3 * count : 8); corner++) {
        const ea_vec3 point =
            ea_affine_point(&placed->to_placed, count ? mesh->positions[mesh->indices[corner]]
                                                      : ea_box_corner(mesh->bounds, corner));
        ea_box_include(&placement->bounds, point);
        if (count)
            ea_box_include(&placement->solid_bounds, point);
        farthest_m = ea_max(farthest_m, ea_largest(point));
    }
    placement->has_ground |= mesh->is_ground;
    placed->precision_m = 8 * FLT_EPSILON * farthest_m;
    if (ea_is_simulated(placement->scene->instances.at[index].role))
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
            placement->area_m2 += ea_length(ea_placed_area_vector(placement, index, triangle));
}

bool ea_place_scene(ea_job *job, ea_heap *heap, const eaves_scene *scene, ea_placement *placement)
{
    double triangle_count = 0;
    for (uint32_t instance = 0; instance < scene->instances.count; instance++)
        triangle_count += numbered_triangles(scene, instance);
    if (triangle_count > MOST_PLACED_TRIANGLES)
        return ea_fail(job, EAVES_ERROR_LIMIT, "the scene places %.0f triangles; the limit is %.0f",
                       triangle_count, MOST_PLACED_TRIANGLES);
    eaves_scene_info info = eaves_scene_info_default();
    if (!ea_adopt(job, eaves_scene_get_info(scene, &info, job->error)))
        return false;
    if (info.area_m2 <= 0)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "the scene has no triangles with any area");

    *placement = (ea_placement){.scene = scene,
                                .bounds = ea_empty_box(),
                                .solid_bounds = ea_empty_box(),
                                .instance_count = info.instance_count};
    double extent_m = 0;
    for (int axis = 0; axis < 3; axis++) {
        placement->origin_m[axis] = (info.bounds_min_m[axis] + info.bounds_max_m[axis]) / 2;
        extent_m = fmax(extent_m, info.bounds_max_m[axis] - info.bounds_min_m[axis]);
    }
    if (!(extent_m >= LEAST_EXTENT_M && extent_m <= MOST_EXTENT_M))
        return ea_fail(job, EAVES_ERROR_LIMIT,
                       "the scene is %g m across; scale it to between %g and %g m", extent_m,
                       LEAST_EXTENT_M, MOST_EXTENT_M);
    placement->instances = EA_NEW(job, heap, ea_placed_instance, info.instance_count);
    for (uint32_t instance = 0; placement->instances && instance < info.instance_count; instance++)
        place_instance(placement, instance);
    return ea_ok(job);
}
