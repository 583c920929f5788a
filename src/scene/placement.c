#include "scene/placement.h"

static const double LEAST_EXTENT_M = 1e-4;
static const double MOST_EXTENT_M = 1e6;

/* Scenery has no cells, and a forest of it has more triangles than are worth numbering. */
static uint32_t numbered_triangles(const eaves_scene *scene, uint32_t instance)
{
    return scene->instances.at[instance].role == EAVES_ROLE_SCENERY
               ? 0
               : ea_instance_mesh(scene, instance)->triangle_count;
}

static bool meets_weather(const eaves_scene *scene, uint32_t instance)
{
    const eaves_role role = scene->instances.at[instance].role;
    return ea_is_simulated(role) || role == EAVES_ROLE_MOVABLE;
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
    ea_box bounds = count ? ea_empty_box() : ea_mapped_box(&placed->to_placed, mesh->bounds);
    const bool is_simulated = ea_is_simulated(placement->scene->instances.at[index].role);
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        const float area_m2 = ea_length(ea_placed_area_vector(placement, index, triangle));
        const ea_triangle shape = ea_placed_triangle(placement, index, triangle);
        for (int corner = 0; corner < 3 && area_m2 > 0; corner++)
            ea_box_include(&bounds, shape.corners[corner]);
        placement->area_m2 += is_simulated ? area_m2 : 0;
    }
    for (int end = 0; end < 2 && bounds.min.x <= bounds.max.x; end++) {
        const ea_vec3 point = end ? bounds.max : bounds.min;
        ea_box_include(&placement->bounds, point);
        if (count)
            ea_box_include(&placement->near_bounds, point);
        if (meets_weather(placement->scene, index))
            ea_box_include(&placement->solid_bounds, point);
        farthest_m = ea_max(farthest_m, ea_largest(point));
    }
    placement->has_ground |= mesh->is_ground;
    placed->precision_m = 8 * FLT_EPSILON * farthest_m;
}

/* A stray triangle without area, however far off, must not cost the rest its precision. */
static void include_instance(const eaves_scene *scene, uint32_t instance, double low_m[3],
                             double high_m[3])
{
    const ea_mesh *mesh = ea_instance_mesh(scene, instance);
    for (uint32_t triangle = 0; triangle < numbered_triangles(scene, instance); triangle++) {
        const ea_triangle local = ea_mesh_triangle(mesh, triangle);
        double corners[3][3];
        ea_triangle edges;
        for (int corner = 0; corner < 3; corner++) {
            double *point = corners[corner];
            ea_matrix_apply(&scene->instances.at[instance].node.to_world, local.corners[corner],
                            point);
            edges.corners[corner] =
                ea_v3((float)(point[0] - corners[0][0]), (float)(point[1] - corners[0][1]),
                      (float)(point[2] - corners[0][2]));
        }
        if (ea_length(ea_triangle_area_vector(&edges)) == 0)
            continue;
        for (int i = 0; i < 9; i++) {
            const double value = corners[i / 3][i % 3];
            low_m[i % 3] = value < low_m[i % 3] ? value : low_m[i % 3];
            high_m[i % 3] = value > high_m[i % 3] ? value : high_m[i % 3];
        }
    }
}

bool ea_place_scene(ea_job *job, ea_heap *heap, const eaves_scene *scene, ea_placement *placement)
{
    double triangle_count = 0;
    for (uint32_t instance = 0; instance < scene->instances.count; instance++)
        triangle_count += numbered_triangles(scene, instance);
    if (triangle_count > EA_MOST_PLACED_TRIANGLES)
        return ea_fail(job, EAVES_ERROR_LIMIT, "the scene places %.0f triangles; the limit is %d",
                       triangle_count, EA_MOST_PLACED_TRIANGLES);
    const uint32_t count = (uint32_t)scene->instances.count;
    double low_m[3] = {DBL_MAX, DBL_MAX, DBL_MAX};
    double high_m[3] = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    double origin_m[3];
    for (uint32_t instance = 0; instance < count; instance++)
        if (meets_weather(scene, instance))
            include_instance(scene, instance, low_m, high_m);
    for (int axis = 0; axis < 3; axis++)
        origin_m[axis] = (low_m[axis] + high_m[axis]) / 2;
    for (uint32_t instance = 0; instance < count; instance++)
        if (!meets_weather(scene, instance))
            include_instance(scene, instance, low_m, high_m);
    if (low_m[0] > high_m[0])
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "the scene has no triangles with any area");

    *placement = (ea_placement){.scene = scene,
                                .solid_bounds = ea_empty_box(),
                                .near_bounds = ea_empty_box(),
                                .bounds = ea_empty_box(),
                                .instance_count = count};
    double extent_m = 0;
    for (int axis = 0; axis < 3; axis++) {
        placement->origin_m[axis] = origin_m[axis];
        extent_m = fmax(extent_m, high_m[axis] - low_m[axis]);
    }
    if (!(extent_m >= LEAST_EXTENT_M && extent_m <= MOST_EXTENT_M))
        return ea_fail(
            job, EAVES_ERROR_LIMIT,
            "the scene is %g m across; --scale or --height must bring it between %g and %g m",
            extent_m, LEAST_EXTENT_M, MOST_EXTENT_M);
    placement->instances = EA_NEW(job, heap, ea_placed_instance, count);
    for (uint32_t instance = 0; placement->instances && instance < count; instance++)
        place_instance(placement, instance);
    return ea_ok(job);
}
