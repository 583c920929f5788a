/* Lakes and flow routing on one core, beside a plain priority flood that finds only the levels. */
#include "../tests/support/grids.h"
#include "bench.h"

#include <stdio.h>
#include <time.h>

enum { SIDE = 4096, CELL_COUNT = SIDE * SIDE, RUNS = 3 };

/* Other work on the machine does not count. */
static double processor_s(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void time_grid(const char *name, const float *heights_m)
{
    eaves_error error;
    meter used = {0};
    eaves_job_def job = metered_job(&used);
    job.thread_count = 1;
    eaves_terrain_def grid = eaves_terrain_def_default();
    grid.columns = grid.rows = SIDE;
    grid.cell_x_m = grid.cell_z_m = 30;
    grid.heights_m = heights_m;
    eaves_terrain *terrain;
    check(eaves_terrain_create(&grid, &job, &terrain, &error), &error);
    eaves_rivers_def found = eaves_rivers_def_default();
    double ours_s[RUNS];
    double plain_s[RUNS];
    for (int run = 0; run < RUNS; run++) {
        eaves_rivers *rivers;
        const double start_s = processor_s();
        check(eaves_rivers_find(terrain, NULL, &job, &rivers, &error), &error);
        ours_s[run] = processor_s() - start_s;
        float *levels_m = flood_plainly(&grid);
        __asm__ volatile("" : : "r"(levels_m) : "memory");
        plain_s[run] = processor_s() - start_s - ours_s[run];
        free(levels_m);
        check(eaves_rivers_get(rivers, &found, &error), &error);
        eaves_rivers_destroy(rivers);
    }
    printf("  %-14s %8u %8u %10.1f %12.1f %11.1f\n", name, found.lake_count, found.reach_count,
           CELL_COUNT / 1e6 / median(ours_s, RUNS), CELL_COUNT / 1e6 / median(plain_s, RUNS),
           (double)used.peak_bytes / CELL_COUNT);
    eaves_terrain_destroy(terrain);
}

void bench_rivers(void)
{
    float *heights_m = calloc(CELL_COUNT, sizeof *heights_m);
    if (!heights_m)
        abort();
    printf("Lakes and reaches of %d by %d cells, on one thread, by processor time\n", SIDE, SIDE);
    printf("  %-14s %8s %8s %10s %12s %11s\n", "grid", "lakes", "reaches", "M cells/s",
           "plain flood", "bytes/cell");
    for (uint32_t cell = 0; cell < CELL_COUNT; cell++)
        heights_m[cell] = 4000 * fractal_noise(1, cell % SIDE, cell / SIDE, 512);
    time_grid("fractal", heights_m);
    for (uint32_t cell = 0; cell < CELL_COUNT; cell++)
        heights_m[cell] = roundf(heights_m[cell] * 255 / 4000) * 4000 / 255;
    time_grid("8-bit terraces", heights_m);
    for (uint32_t cell = 0; cell < CELL_COUNT; cell++)
        heights_m[cell] = 4000 * lattice_noise(1, cell % SIDE, cell / SIDE);
    time_grid("white noise", heights_m);
    free(heights_m);
}
