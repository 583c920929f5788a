/* Lists the stretches of river and shore that shape a terrain, and shares out its triangles. */
#include "land/beds.h"

#include <stdlib.h>

static const double MOST_CELLS = 1.1e6, ENOUGH_CELLS = 2e5, FINEST_SHARE = 1 / 8.0;
/* Edges along all the waters. Each costs about 30 triangles. */
static const float MOST_EDGES = 26000;
static const float USUAL_LAKE_DEPTH_M = 2;
static const double ORIGIN_M[3] = {0, 0, 0};

ea_lattice ea_lattice_for(const eaves_terrain_def *grid, bool is_carved)
{
    const double columns = grid->columns - 1;
    const double rows = grid->rows - 1;
    double stride = 1;
    while (ceil(columns / stride) * ceil(rows / stride) > MOST_CELLS)
        stride *= 2;
    while (is_carved && stride > FINEST_SHARE &&
           4 * columns * rows / stride / stride < ENOUGH_CELLS)
        stride /= 2;
    return (ea_lattice){(uint32_t)ceil(columns / stride), (uint32_t)ceil(rows / stride),
                        grid->cell_x_m * (columns / ceil(columns / stride)),
                        grid->cell_z_m * (rows / ceil(rows / stride))};
}

float ea_coarsest_cell_m(const eaves_terrain_def *grid)
{
    const ea_lattice lattice = ea_lattice_for(grid, false);
    return (float)fmax(lattice.cell_x_m, lattice.cell_z_m);
}

static bool list_rivers(ea_job *job, const eaves_terrain *terrain, const eaves_rivers *rivers,
                        ea_beds *beds)
{
    ea_heap scratch = ea_heap_for(job);
    ea_courses courses;
    ea_lay_courses(job, &scratch, rivers, ORIGIN_M, ea_least_stream_m(&terrain->grid), &courses);
    for (uint32_t reach = 0; reach < rivers->all.reach_count && ea_ok(job); reach++) {
        for (uint32_t i = 1; i < courses.of_reaches[reach].count && ea_ok(job); i++) {
            const ea_station *to = &courses.stations.at[courses.of_reaches[reach].first + i];
            (void)EA_PUSH(job, &beds->heap, beds->stretches,
                          (ea_stretch){.ends = {to[-1].point, to->point},
                                       .half_widths_m = {to[-1].half_width_m, to->half_width_m},
                                       .depths_m = {to[-1].depth_m, to->depth_m},
                                       .edge_m = 0.4f * to->half_width_m,
                                       .lake = EA_NONE});
        }
    }
    ea_heap_clear(&scratch);
    return ea_ok(job);
}

static int compare_floats(const void *left, const void *right)
{
    return (*(const float *)left > *(const float *)right) -
           (*(const float *)left < *(const float *)right);
}

/* Marks the squares that a lake covers, a row at a time. Returns the share that is under its level.
 */
static float flood_squares(const eaves_terrain *terrain, const eaves_lake *lake, uint32_t index,
                           float *crossings_m, const ea_beds *beds)
{
    ea_box bounds = ea_empty_box();
    for (uint32_t i = 0; i < lake->outline_count; i++)
        ea_box_include(&bounds, ea_shore_point(lake, i, ORIGIN_M));
    float under = 0;
    float total = 0;
    for (uint32_t row = ea_square_along(bounds.min.z, beds, beds->rows);
         row <= ea_square_along(bounds.max.z, beds, beds->rows); row++) {
        const float z_m = ((float)row + 0.5f) * beds->square_m;
        uint32_t count = 0;
        for (uint32_t i = 0; i < lake->outline_count; i++) {
            const ea_vec3 from = ea_shore_point(lake, i, ORIGIN_M);
            const ea_vec3 to = ea_shore_point(lake, i + 1, ORIGIN_M);
            if ((from.z > z_m) != (to.z > z_m))
                crossings_m[count++] = ea_mix(from.x, to.x, (z_m - from.z) / (to.z - from.z));
        }
        qsort(crossings_m, count, sizeof *crossings_m, compare_floats);
        for (const float *span_m = crossings_m; span_m + 1 < crossings_m + count; span_m += 2) {
            for (uint32_t column = ea_square_along(span_m[0], beds, beds->columns);
                 column <= ea_square_along(span_m[1], beds, beds->columns); column++) {
                const float x_m = ((float)column + 0.5f) * beds->square_m;
                if (x_m < span_m[0] || x_m > span_m[1])
                    continue;
                beds->square_lakes[row * beds->columns + column] = index + 1;
                under += (float)(ea_grid_height_m(&terrain->grid, x_m / terrain->grid.cell_x_m,
                                                  z_m / terrain->grid.cell_z_m) < lake->level_m);
                total++;
            }
        }
    }
    return total > 0 ? under / total : 0;
}

static bool list_lake(ea_job *job, const eaves_terrain *terrain, const eaves_lake *lake,
                      uint32_t index, ea_beds *beds)
{
    float *crossings_m = EA_NEW(job, &beds->heap, float, lake->outline_count);
    if (!crossings_m || !EA_RESERVE(job, &beds->heap, beds->stretches, lake->outline_count))
        return false;
    const float depth_m = lake->volume_m3 > 0 && lake->area_m2 > 0
                              ? (float)(lake->volume_m3 / lake->area_m2)
                              : USUAL_LAKE_DEPTH_M;
    const bool has_hollow = flood_squares(terrain, lake, index, crossings_m, beds) > 0.5f;
    beds->lakes[index] = (ea_lake_bed){(float)lake->level_m, has_hollow ? 0 : 1.5f * depth_m};
    ea_release(&beds->heap, crossings_m);
    const bool is_backward = ea_outline_hand(lake) < 0;
    for (uint32_t i = 0; i < lake->outline_count; i++) {
        const ea_vec3 from = ea_shore_point(lake, i + is_backward, ORIGIN_M);
        const ea_vec3 to = ea_shore_point(lake, i + !is_backward, ORIGIN_M);
        if (ea_plan_distance(from, to) > 0)
            beds->stretches.at[beds->stretches.count++] =
                (ea_stretch){.ends = {from, to},
                             .edge_m = 0.25f * ea_shore_margin_m(&terrain->grid),
                             .lake = index};
    }
    return true;
}

static float edge_count(const ea_beds *beds, float finest_m)
{
    float count = 0;
    for (const ea_stretch *own = beds->stretches.at;
         own < beds->stretches.at + beds->stretches.count; own++) {
        const float edge_m = ea_max(own->edge_m, finest_m);
        count += ea_plan_distance(own->ends[0], own->ends[1]) / edge_m *
                 (own->half_widths_m[0] > edge_m ? 2.0f : 1.0f);
    }
    return count;
}

static void share_edges(const ea_beds *beds, float cell_m)
{
    float finest_m = cell_m / 40;
    while (finest_m < cell_m && edge_count(beds, finest_m) > MOST_EDGES)
        finest_m *= 1.2f;
    for (ea_stretch *own = beds->stretches.at; own < beds->stretches.at + beds->stretches.count;
         own++) {
        own->edge_m = ea_max(own->edge_m, finest_m);
        own->range_m = own->lake != EA_NONE
                           ? 2 * cell_m
                           : own->edge_m + ea_max(1.2f * cell_m, 2.5f * own->half_widths_m[0]);
    }
}

/* Counts, until there is a list to fill. */
static void file_stretches(const ea_beds *beds)
{
    for (uint32_t index = (uint32_t)beds->stretches.count; index-- > 0;) {
        const ea_stretch *own = &beds->stretches.at[index];
        const float reach_m = own->range_m + ea_max(own->half_widths_m[0], own->half_widths_m[1]);
        const ea_vec3 *ends = own->ends;
        const uint32_t first = ea_square_at(beds, ea_v3(ea_min(ends[0].x, ends[1].x) - reach_m, 0,
                                                        ea_min(ends[0].z, ends[1].z) - reach_m));
        const uint32_t last = ea_square_at(beds, ea_v3(ea_max(ends[0].x, ends[1].x) + reach_m, 0,
                                                       ea_max(ends[0].z, ends[1].z) + reach_m));
        for (uint32_t row = first / beds->columns; row <= last / beds->columns; row++) {
            for (uint32_t column = first % beds->columns; column <= last % beds->columns;
                 column++) {
                const ea_vec3 middle =
                    ea_scale(ea_v3((float)column + 0.5f, 0, (float)row + 0.5f), beds->square_m);
                uint32_t *end = &beds->first_listed[row * beds->columns + column];
                if (ea_plan_distance(middle, ea_mix3(ends[0], ends[1],
                                                     ea_nearest_share(ends[0], ends[1], middle))) >
                    reach_m + 0.71f * beds->square_m)
                    continue;
                if (beds->listed)
                    beds->listed[--*end] = index;
                else
                    ++*end;
            }
        }
    }
}

static bool make_beds(ea_job *job, const eaves_terrain *terrain, const eaves_rivers *rivers,
                      ea_beds *beds)
{
    const eaves_terrain_def *grid = &terrain->grid;
    const float cell_m = ea_coarsest_cell_m(grid);
    beds->square_m = 2 * cell_m;
    beds->columns = (uint32_t)((grid->columns - 1) * grid->cell_x_m / beds->square_m) + 1;
    beds->rows = (uint32_t)((grid->rows - 1) * grid->cell_z_m / beds->square_m) + 1;
    const uint32_t square_count = beds->columns * beds->rows;
    beds->first_listed = EA_NEW(job, &beds->heap, uint32_t, square_count + 1);
    beds->square_lakes = EA_NEW(job, &beds->heap, uint32_t, square_count);
    beds->lakes = EA_NEW(job, &beds->heap, ea_lake_bed, rivers->all.lake_count);
    if (!ea_ok(job) || !list_rivers(job, terrain, rivers, beds))
        return false;
    for (uint32_t i = 0; i < rivers->all.lake_count; i++)
        if (!list_lake(job, terrain, &rivers->all.lakes[i], i, beds))
            return false;
    share_edges(beds, cell_m);
    file_stretches(beds);
    uint64_t total = 0;
    for (uint32_t square = 0; square <= square_count; square++) {
        total += beds->first_listed[square];
        beds->first_listed[square] = (uint32_t)total;
    }
    if (total > INT32_MAX)
        return ea_fail(job, EAVES_ERROR_LIMIT, "the rivers are too wide for this terrain's cells");
    beds->listed = EA_NEW(job, &beds->heap, uint32_t, total);
    if (beds->listed)
        file_stretches(beds);
    return ea_ok(job) && ea_report(job, "beds", 1);
}

eaves_status eaves_terrain_carve(eaves_terrain *terrain, const eaves_rivers *rivers,
                                 const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!terrain || !rivers)
        return ea_refuse(&job, "need a terrain and rivers");
    ea_beds beds = {.heap = ea_heap_like(&terrain->heap)};
    ea_beds *kept =
        make_beds(&job, terrain, rivers, &beds) ? EA_NEW(&job, &beds.heap, ea_beds, 1) : NULL;
    if (!kept) {
        ea_heap_clear(&beds.heap);
        return job.status;
    }
    if (terrain->beds)
        ea_heap_clear(&terrain->beds->heap);
    *kept = beds;
    terrain->beds = kept;
    return EAVES_OK;
}
