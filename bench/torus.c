#include "bench.h"

#include <stdlib.h>

static vec torus_point(float round, float through)
{
    const float tube_m = 0.8f + 0.06f * sinf(17 * round) * sinf(7 * through) +
                         0.04f * sinf(41 * round + 3 * through);
    const float reach_m = 2 + tube_m * cosf(through);
    return v3(reach_m * cosf(round), reach_m * sinf(round), tube_m * sinf(through));
}

torus make_torus(uint32_t rings, uint32_t sides)
{
    torus shape = {.vertex_count = rings * sides, .triangle_count = 2 * rings * sides};
    shape.positions = calloc(shape.vertex_count + 1, sizeof(vec));
    shape.indices = calloc(shape.triangle_count, 3 * sizeof(uint32_t));
    if (!shape.positions || !shape.indices)
        abort();
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        const uint32_t ring = vertex / sides;
        const uint32_t side = vertex % sides;
        const uint32_t beside = ring * sides + (side + 1) % sides;
        const uint32_t quad[4] = {vertex, (vertex + sides) % shape.vertex_count,
                                  (beside + sides) % shape.vertex_count, beside};
        shape.positions[vertex] = torus_point(TURN_RAD * (float)ring / (float)rings,
                                              TURN_RAD * (float)side / (float)sides);
        for (uint32_t i = 0; i < 6; i++)
            shape.indices[6 * vertex + i] = quad[(i < 3 ? i : i - 1) % 4];
    }

    eaves_error error;
    eaves_mesh_def mesh = eaves_mesh_def_default();
    mesh.name = "steel";
    mesh.vertex_count = shape.vertex_count;
    mesh.triangle_count = shape.triangle_count;
    mesh.positions_m = (const float *)shape.positions;
    mesh.indices = shape.indices;
    eaves_instance_def instance = eaves_instance_def_default();
    check(eaves_scene_create(NULL, &shape.scene, &error), &error);
    check(eaves_scene_add_mesh(shape.scene, &mesh, &instance.mesh, &error), &error);
    check(eaves_scene_add_instance(shape.scene, &instance, NULL, &error), &error);
    return shape;
}

void free_torus(torus *shape)
{
    eaves_scene_destroy(shape->scene);
    free(shape->positions);
    free(shape->indices);
}

eaves_world *make_torus_world(const torus *shape, uint32_t thread_count)
{
    eaves_error error;
    eaves_job_def job = eaves_job_def_default();
    job.thread_count = thread_count;
    eaves_world_def def = eaves_world_def_default();
    def.has_even_cells = true;
    def.cell_size_m = 0.02f;
    eaves_world *world;
    check(eaves_world_create(shape->scene, &def, &job, &world, &error), &error);
    return world;
}
