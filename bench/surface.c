/* Building the surface, beside building the bare ray tree of the same mesh. */
#include "bench.h"

#include <stdio.h>

enum { REPEATS = 3 };

static void time_surface(const torus *shape, uint32_t thread_count)
{
    eaves_error error;
    eaves_world_info info = eaves_world_info_default();
    double seconds[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        const double start_s = clock_s();
        eaves_world *world = make_torus_world(shape, thread_count);
        seconds[i] = clock_s() - start_s;
        check(eaves_world_get_info(world, &info, &error), &error);
        eaves_world_destroy(world);
    }
    printf("  %2u threads: %.2f s for %u cells\n", thread_count, median(seconds, REPEATS),
           info.cell_count);
}

void bench_surface(void)
{
    const uint32_t sizes[][2] = {{400, 125}, {1250, 400}};
    for (int size = 0; size < 2; size++) {
        torus shape = make_torus(sizes[size][0], sizes[size][1]);
        printf("Surface of a torus of %u triangles, at 2 cm\n", shape.triangle_count);
        printf("  Embree's tree alone, 1 thread: %.2f s\n", time_bare_embree(&shape).build_s);
        time_surface(&shape, 1);
        time_surface(&shape, eaves_job_def_default().thread_count);
        free_torus(&shape);
    }
}
