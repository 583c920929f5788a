/* A rainy day on the CPU, beside a plain copy of the same bytes; and memory. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Half of the bytes are read, and half written. */
static double time_copies_s(size_t moved_bytes, int count)
{
    char *from = calloc(moved_bytes, 1);
    if (!from)
        abort();
    memset(from, 1, moved_bytes);
    const double start_s = clock_s();
    for (int i = 0; i < count; i++) {
        memcpy(from + moved_bytes / 2, from, moved_bytes / 2);
        __asm__ volatile("" : : "r"(from) : "memory");
    }
    const double seconds = clock_s() - start_s;
    free(from);
    return seconds;
}

static double time_reload_s(const eaves_scene *scene, const eaves_world *world)
{
    eaves_error error;
    size_t size;
    check(eaves_world_save_surface(world, NULL, 0, &size, &error), &error);
    void *bytes = malloc(size);
    check(eaves_world_save_surface(world, bytes, size, &size, &error), &error);
    eaves_world_def def = eaves_world_def_default();
    def.saved_surface = bytes;
    def.saved_surface_size = size;
    const double start_s = clock_s();
    eaves_world *loaded = make_rainy_world(scene, 1, NULL, &def);
    const double seconds = clock_s() - start_s;
    eaves_world_destroy(loaded);
    free(bytes);
    return seconds;
}

void bench_water(void)
{
    printf("A day of rain in steps of 10 minutes, on %u threads\n",
           eaves_job_def_default().thread_count);
    printf("  %9s %8s %8s %8s %9s %11s %11s\n", "cells", "build, s", "load, s", "day, s", "copy, s",
           "bytes/cell", "at its peak");
    for (int power = 5; power <= 7; power++) {
        eaves_error error;
        meter used = {0};
        const eaves_job_def job = metered_job(&used);
        eaves_world_def def = eaves_world_def_default();
        eaves_scene *scene = make_estate(pow(10, power));
        const double start_s = clock_s();
        eaves_world *world = make_rainy_world(scene, 600, &job, &def);
        const double built_s = clock_s();
        check(eaves_world_advance(world, 86400, &job, &error), &error);
        const double day_s = clock_s() - built_s;
        const double count = cell_count_of(world);
        const double load_s = power < 7 ? time_reload_s(scene, world) : NAN;
        printf("  %9.0f %8.2f %8.2f %8.2f %9.2f %11.0f %11.0f\n", count, built_s - start_s, load_s,
               day_s, time_copies_s((size_t)count * STEP_BYTES, 144), (double)used.bytes / count,
               (double)used.peak_bytes / count);
        eaves_world_destroy(world);
        eaves_scene_destroy(scene);
    }
}
