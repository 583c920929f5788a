/* Gamma-tons, beside bare Embree rays on the same mesh. All of the ageing call is counted. */
#include "bench.h"

#include <stdio.h>

enum { REPEATS = 3 };

static void time_tons(const torus *shape, uint32_t thread_count, double bare_rays_a_second)
{
    eaves_error error;
    eaves_job_def job = eaves_job_def_default();
    eaves_ageing_def def = eaves_ageing_def_default();
    def.duration_s = 30 * EAVES_SECONDS_PER_YEAR;
    eaves_world_info info = eaves_world_info_default();
    double times_s[REPEATS];
    job.thread_count = thread_count;
    for (int i = 0; i < REPEATS; i++) {
        eaves_world *world = make_torus_world(shape, eaves_job_def_default().thread_count);
        const double start_s = clock_s();
        check(eaves_world_age(world, &def, NULL, &job, &error), &error);
        times_s[i] = clock_s() - start_s;
        check(eaves_world_get_info(world, &info, &error), &error);
        eaves_world_destroy(world);
    }
    const double seconds = median(times_s, REPEATS);
    const double interactions = (double)info.interaction_count;
    printf("  %2u threads: %.2f s, %.2f M tons/s of %.0f cells each, %.1f M interactions/s, %.1f "
           "times the bare rays\n",
           thread_count, seconds, 1e-6 * (double)info.ton_count / seconds,
           interactions / (double)info.ton_count, 1e-6 * interactions / seconds,
           interactions / seconds / bare_rays_a_second);
}

void bench_tons(void)
{
    torus shape = make_torus(400, 125);
    const double rays_a_second = time_bare_embree(&shape).rays_a_second;
    printf("Thirty years on a steel torus of %u triangles, at 2 cm\n", shape.triangle_count);
    printf("  bare Embree, 1 thread: %.2f M rays/s\n", 1e-6 * rays_a_second);
    time_tons(&shape, 1, rays_a_second);
    time_tons(&shape, eaves_job_def_default().thread_count, rays_a_second);
    free_torus(&shape);
}
