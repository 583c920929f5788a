/* What moving objects cost, beside the same steps without them. */
#include "bench.h"

#include <stdio.h>

enum { FRAMES = 120, TRUCKS = 4 };

/* A box of 5 by 2 by 2 m. */
static eaves_mesh_id add_truck_mesh(eaves_scene *scene)
{
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                       2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    vec corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = v3(i & 1 ? 2.5f : -2.5f, i & 2 ? 2.5f : 0.5f, i & 4 ? 1.0f : -1.0f);
    eaves_mesh_def def = eaves_mesh_def_default();
    def.vertex_count = 8;
    def.triangle_count = 12;
    def.positions_m = &corners[0].x;
    def.indices = indices;
    eaves_error error;
    eaves_mesh_id mesh;
    check(eaves_scene_add_mesh(scene, &def, &mesh, &error), &error);
    return mesh;
}

static void place(double x_m, double z_m, double roll_rad, double transform[16])
{
    const double made[16] = {cos(roll_rad),
                             sin(roll_rad),
                             0,
                             0,
                             -sin(roll_rad),
                             cos(roll_rad),
                             0,
                             0,
                             0,
                             0,
                             1,
                             0,
                             x_m,
                             0,
                             z_m,
                             1};
    for (int i = 0; i < 16; i++)
        transform[i] = made[i];
}

static double time_frames_ms(eaves_world *world, const eaves_instance_id *trucks, int count)
{
    eaves_error error;
    double transform[16];
    const double start_s = clock_s();
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < count; i++) {
            place(frame / 30.0, 3.0 * i, 0, transform);
            check(eaves_world_move_instance(world, trucks[i], transform, &error), &error);
        }
        check(eaves_world_advance(world, 1 / 60.0, NULL, &error), &error);
    }
    return 1e3 * (clock_s() - start_s) / FRAMES;
}

void bench_movers(void)
{
    eaves_error error;
    eaves_scene *scene = make_estate(1e5);
    const eaves_mesh_id mesh = add_truck_mesh(scene);
    eaves_world_def def = eaves_world_def_default();
    eaves_world *world = make_rainy_world(scene, 1 / 60.0, NULL, &def);
    const uint32_t fixed_count = cell_count_of(world);
    time_frames_ms(world, NULL, 0);
    const double alone_ms = time_frames_ms(world, NULL, 0);

    eaves_instance_id trucks[TRUCKS];
    double transform[16];
    double start_s = clock_s();
    for (int i = 0; i < TRUCKS; i++) {
        place(0, 3.0 * i, 0, transform);
        check(eaves_world_add_instance(world, mesh, transform, NULL, &trucks[i], &error), &error);
    }
    const double adding_ms = 1e3 * (clock_s() - start_s) / TRUCKS;
    time_frames_ms(world, trucks, TRUCKS);
    const double driving_ms = time_frames_ms(world, trucks, TRUCKS);
    start_s = clock_s();
    for (int i = 0; i < TRUCKS; i++) {
        place(FRAMES / 30.0, 3.0 * i, 0.1, transform);
        check(eaves_world_move_instance(world, trucks[i], transform, &error), &error);
    }
    check(eaves_world_advance(world, 1 / 60.0, NULL, &error), &error);
    check(eaves_world_flush(world, NULL, &error), &error);
    printf("Trucks of %u cells in rain, on %u fixed cells, in ms\n  add one %.1f; tilt and step "
           "one %.1f; "
           "a frame of 1/60 s with none %.2f, with %d driving %.2f\n",
           (cell_count_of(world) - fixed_count) / TRUCKS, fixed_count, adding_ms,
           1e3 * (clock_s() - start_s) / TRUCKS, alone_ms, TRUCKS, driving_ms);
    eaves_world_destroy(world);
    eaves_scene_destroy(scene);
}
