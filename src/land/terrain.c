#include "land/terrain.h"
#include "base/def.h"
#include "land/beds.h"

#include <stdarg.h>
#include <stdio.h>

EA_DEFINE_DEF(eaves_terrain_def, .tree_line_m = NAN, .cell_x_m = 1, .cell_z_m = 1)

static bool check_grid(ea_job *job, const eaves_terrain_def *def)
{
    if (!ea_check_range(job, "the number of columns", def->columns, 2, EA_MOST_TERRAIN_SIDE) ||
        !ea_check_range(job, "the number of rows", def->rows, 2, EA_MOST_TERRAIN_SIDE) ||
        !ea_check_range(job, "cell_x_m", def->cell_x_m, 1e-6, 1e6) ||
        !ea_check_range(job, "cell_z_m", def->cell_z_m, 1e-6, 1e6) ||
        (!isnan(def->tree_line_m) &&
         !ea_check_range(job, "tree_line_m", def->tree_line_m, -1e7, 1e7)))
        return false;
    if ((uint64_t)def->columns * def->rows > EA_MOST_TERRAIN_SAMPLES)
        return ea_fail(job, EAVES_ERROR_LIMIT, "the terrain is %u by %u; the limit is %d samples",
                       def->columns, def->rows, EA_MOST_TERRAIN_SAMPLES);
    return def->heights_m || ea_fail(job, EAVES_ERROR_ARGUMENT, "a terrain needs its heights");
}

static bool measure(ea_job *job, eaves_terrain *terrain)
{
    eaves_terrain_def *grid = &terrain->grid;
    terrain->lowest_m = FLT_MAX;
    terrain->highest_m = -FLT_MAX;
    for (uint32_t cell = 0; cell < grid->columns * grid->rows; cell++) {
        const float height_m = grid->heights_m[cell];
        if (fabsf(height_m) > 1e7f)
            return ea_fail(job, EAVES_ERROR_ARGUMENT, "the height in row %u, column %u is %g m",
                           cell / grid->columns + 1, cell % grid->columns + 1, height_m);
        terrain->lowest_m = ea_min(height_m, terrain->lowest_m);
        terrain->highest_m = ea_max(height_m, terrain->highest_m);
    }
    if (isnan(grid->tree_line_m))
        grid->tree_line_m =
            terrain->lowest_m + ea_max(1100, 0.42f * (terrain->highest_m - terrain->lowest_m));
    return terrain->lowest_m <= terrain->highest_m ||
           ea_fail(job, EAVES_ERROR_ARGUMENT, "every cell of the terrain is no-data");
}

eaves_status eaves_terrain_create(const eaves_terrain_def *their_def, const eaves_job_def *job_def,
                                  eaves_terrain **created, eaves_error *error)
{
    ea_job job;
    eaves_terrain_def def;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!created)
        return ea_refuse(&job, "need somewhere to put the terrain");
    *created = NULL;
    if (!EA_READ_DEF(&job, eaves_terrain_def, &def, their_def) || !check_grid(&job, &def))
        return job.status;
    ea_heap heap = ea_heap_for(&job);
    eaves_terrain *terrain = EA_NEW(&job, &heap, eaves_terrain, 1);
    def.heights_m =
        ea_duplicate(&job, &heap, def.heights_m, (size_t)def.columns * def.rows, sizeof(float));
    if (ea_ok(&job)) {
        *terrain = (eaves_terrain){.heap = heap, .grid = def};
        *created = measure(&job, terrain) ? terrain : NULL;
    }
    if (!*created)
        ea_heap_clear(&heap);
    return job.status;
}

void eaves_terrain_destroy(eaves_terrain *terrain)
{
    if (terrain && terrain->beds)
        ea_heap_clear(&terrain->beds->heap);
    if (terrain)
        ea_heap_clear(&terrain->heap);
}

eaves_status eaves_terrain_get(const eaves_terrain *terrain, eaves_terrain_def *def,
                               eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!terrain)
        return ea_refuse(&job, "need a terrain");
    EA_WRITE_DEF(&job, eaves_terrain_def, &terrain->grid, def);
    return job.status;
}

bool eaves_internal_warn_of_terrain(ea_job *job, eaves_terrain *terrain, const char *format, ...)
{
    eaves_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    return EA_PUSH(job, &terrain->heap, terrain->warnings, warning);
}

const char *eaves_terrain_warning(const eaves_terrain *terrain, uint32_t index)
{
    return terrain && index < terrain->warnings.count ? terrain->warnings.at[index].message : NULL;
}

static float sample_m(const eaves_terrain_def *grid, int32_t column, int32_t row)
{
    return (uint32_t)column < grid->columns && (uint32_t)row < grid->rows
               ? grid->heights_m[(size_t)row * grid->columns + (size_t)column]
               : NAN;
}

float ea_grid_height_m(const eaves_terrain_def *grid, double column, double row)
{
    if (!(column >= 0 && row >= 0 && column <= grid->columns - 1 && row <= grid->rows - 1))
        return NAN;
    const int32_t left = (int32_t)column;
    const int32_t top = (int32_t)row;
    float rows_m[4];
    for (int32_t i = 0; i < 4; i++) {
        const float line_m[4] = {
            sample_m(grid, left - 1, top + i - 1), sample_m(grid, left, top + i - 1),
            sample_m(grid, left + 1, top + i - 1), sample_m(grid, left + 2, top + i - 1)};
        rows_m[i] = ea_monotone_cubic(line_m, (float)(column - left));
    }
    return ea_monotone_cubic(rows_m, (float)(row - top));
}
