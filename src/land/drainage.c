/* Each cell takes its steepest way down, and flats drain to their nearest edge. Only the basins go
 * through the flood, which is why this is quicker than flooding the cells. Then the way from each
 * basin's exit to its pit is turned round (Cordonnier, Bovy and Braun 2019). */
#include "land/drainage.h"
#include "base/parallel.h"

#include <string.h>

enum { ROWS_A_BLOCK = 16, GATHERED = 0xFF };

static void descend_rows(void *data, ea_range range)
{
    const ea_drainage *drainage = data;
    const eaves_terrain_def *grid = drainage->grid;
    const float *heights_m = grid->heights_m;
    const float across = (float)(1 / grid->cell_x_m);
    const float down = (float)(1 / grid->cell_z_m);
    const float aslant = (float)(1 / hypot(grid->cell_x_m, grid->cell_z_m));
    const float per_m[4] = {across, aslant, down, aslant};
    const ptrdiff_t line = grid->columns;
    const ptrdiff_t steps[8] = {1, line + 1, line, line - 1, -1, -line - 1, -line, 1 - line};
    for (uint32_t row = range.begin; row < range.end; row++) {
        const float *own_m = heights_m + row * line;
        uint8_t *ways = drainage->ways + row * line;
        const ptrdiff_t inner_end = row == 0 || row + 1 == grid->rows ? 1 : line - 1;
#pragma omp simd
        for (ptrdiff_t column = 1; column < inner_end; column++) {
            float steepest = 0;
            float sum = 0;
            int way = EA_WAY_PIT;
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++) {
                const float slope = (own_m[column] - own_m[column + steps[i]]) * per_m[i % 4];
                way = slope > steepest ? i : way;
                steepest = ea_max(slope, steepest);
                sum += slope;
            }
            ways[column] = (uint8_t)(isnan(own_m[column]) ? EA_WAY_NO_DATA
                                     : isnan(sum)         ? EA_WAY_OFF
                                                          : way);
        }
        for (ptrdiff_t column = 0; column < line; column = column ? column + 1 : inner_end)
            ways[column] = isnan(own_m[column]) ? EA_WAY_NO_DATA : EA_WAY_OFF;
    }
}

/* Marks a cell that is known to drain, or to be its flat's one pit, while flats are drained. */
enum { SETTLED_PIT = 0x80 };

/* Leads the level neighbours of the queue's cells to them, breadth first and straight ways first.
 */
static void spread_over_flats(const ea_drainage *drainage, uint32_t *queue, uint32_t count)
{
    static const uint8_t order[8] = {0, 2, 4, 6, 1, 3, 5, 7};
    const float *heights_m = drainage->grid->heights_m;
    for (uint32_t head = 0; head < count; head++) {
        for (uint32_t i = 0; i < 8; i++) {
            const uint32_t other = queue[head] + drainage->steps[order[i]];
            if (drainage->ways[other] == EA_WAY_PIT && heights_m[other] == heights_m[queue[head]]) {
                drainage->ways[other] = order[i] ^ 4;
                queue[count++] = other;
            }
        }
    }
}

static uint32_t next_pit(const ea_drainage *drainage, uint32_t from)
{
    const uint8_t *found = memchr(drainage->ways + from, EA_WAY_PIT, drainage->cell_count - from);
    return found ? (uint32_t)(found - drainage->ways) : EA_NONE;
}

/* The basins' labels serve as the queue. A pit is never on the edge, so it has all its neighbours.
 */
static void drain_flats(const ea_drainage *drainage)
{
    const float *heights_m = drainage->grid->heights_m;
    uint32_t *queue = drainage->cell_basins;
    uint32_t count = 0;
    for (uint32_t cell = next_pit(drainage, 0); cell != EA_NONE;
         cell = next_pit(drainage, cell + 1)) {
        for (uint32_t way = 0; way < 8; way++) {
            const uint32_t other = cell + drainage->steps[way];
            if (heights_m[other] == heights_m[cell] && drainage->ways[other] <= EA_WAY_OFF) {
                /* The way waits in the top bits, or later cells would drain to this one. */
                queue[count++] = way << 29 | cell;
                break;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t way = (uint8_t)(queue[i] >> 29);
        queue[i] &= EA_MOST_TERRAIN_SAMPLES - 1;
        drainage->ways[queue[i]] = way;
    }
    spread_over_flats(drainage, queue, count);
    for (uint32_t cell = next_pit(drainage, 0); cell != EA_NONE;
         cell = next_pit(drainage, cell + 1)) {
        drainage->ways[cell] = SETTLED_PIT;
        queue[0] = cell;
        spread_over_flats(drainage, queue, 1);
    }
}

static bool label_basins(ea_drainage *drainage)
{
    uint32_t *basins = drainage->cell_basins;
    uint32_t count = 1;
    for (uint32_t cell = 0; cell < drainage->cell_count; cell++) {
        const uint8_t way = drainage->ways[cell];
        basins[cell] = way < 8 ? EA_NONE : way == SETTLED_PIT ? count++ : 0;
    }
    for (uint32_t start = 0; start < drainage->cell_count; start++) {
        uint32_t end = start;
        while (basins[end] == EA_NONE)
            end += drainage->steps[drainage->ways[end]];
        for (uint32_t cell = start; cell != end; cell += drainage->steps[drainage->ways[cell]])
            basins[cell] = basins[end];
    }
    drainage->graph.basins.at = EA_NEW(drainage->job, &drainage->heap, ea_basin, count);
    drainage->graph.basins.count = count;
    return ea_ok(drainage->job);
}

/* Each saddle is listed under the later of its basins, with the last used first. */
typedef struct saddle_lists {
    uint32_t *firsts;
    EA_LIST(uint32_t) nexts;
} saddle_lists;

static bool note_saddle(ea_drainage *drainage, saddle_lists *lists, uint32_t one, uint32_t other)
{
    const uint32_t *basins = drainage->cell_basins;
    const float *heights_m = drainage->grid->heights_m;
    const uint32_t low = basins[one] < basins[other] ? one : other;
    const uint32_t high = one + other - low;
    const ea_saddle found = {
        {basins[low], basins[high]}, {low, high}, ea_max(heights_m[one], heights_m[other])};
    ea_saddle *saddles = drainage->graph.saddles.at;
    uint32_t *first = &lists->firsts[found.basins[1]];
    uint32_t *link = first;
    while (*link != EA_NONE && saddles[*link].basins[0] != found.basins[0])
        link = &lists->nexts.at[*link];
    const uint32_t index = *link;
    if (index == EA_NONE) {
        const uint32_t next = *first;
        *first = (uint32_t)lists->nexts.count;
        return EA_PUSH(drainage->job, &drainage->heap, lists->nexts, next) &&
               EA_PUSH(drainage->job, &drainage->heap, drainage->graph.saddles, found);
    }
    *link = lists->nexts.at[index];
    lists->nexts.at[index] = *first;
    *first = index;
    if (found.crest_m < saddles[index].crest_m)
        saddles[index] = found;
    return true;
}

/* Cells on the edge and beside no data are all of basin 0, so no pair across either is looked at.
 */
static bool find_saddles(ea_drainage *drainage)
{
    const uint32_t *basins = drainage->cell_basins;
    const uint32_t line = drainage->grid->columns;
    saddle_lists lists = {
        .firsts = EA_NEW(drainage->job, &drainage->heap, uint32_t, drainage->graph.basins.count)};
    /* A planar graph has three links a node, and diagonal neighbours add some. */
    const size_t likely_count = 4 * drainage->graph.basins.count;
    if (!lists.firsts || !EA_RESERVE(drainage->job, &drainage->heap, lists.nexts, likely_count) ||
        !EA_RESERVE(drainage->job, &drainage->heap, drainage->graph.saddles, likely_count))
        return false;
    memset(lists.firsts, 0xFF, drainage->graph.basins.count * sizeof *lists.firsts);
    for (uint32_t cell = 0; cell + line + 1 < drainage->cell_count; cell++) {
        const uint32_t own = basins[cell];
        if (((own ^ basins[cell + 1]) | (own ^ basins[cell + line - 1]) |
             (own ^ basins[cell + line]) | (own ^ basins[cell + line + 1])) == 0)
            continue;
        for (uint32_t way = 0; way < 4; way++)
            if (basins[cell + drainage->steps[way]] != own &&
                !note_saddle(drainage, &lists, cell, cell + drainage->steps[way]))
                return false;
    }
    ea_release(&drainage->heap, lists.firsts);
    ea_release(&drainage->heap, lists.nexts.at);
    return true;
}

static void lead_out(const ea_drainage *drainage, uint32_t exit)
{
    const ea_saddle *saddle = &drainage->graph.saddles.at[exit / 2];
    uint32_t cell = saddle->cells[exit % 2];
    uint8_t way = 0;
    while (cell + drainage->steps[way] != saddle->cells[1 - exit % 2])
        way++;
    for (;;) {
        const uint8_t down = drainage->ways[cell];
        drainage->ways[cell] = way;
        if (down == SETTLED_PIT)
            return;
        cell += drainage->steps[down];
        way = down ^ 4;
    }
}

bool ea_route_grid(ea_drainage *drainage)
{
    ea_job *job = drainage->job;
    const uint32_t line = drainage->grid->columns;
    const uint32_t steps[8] = {1, line + 1, line, line - 1, -1u, -line - 1, -line, 1 - line};
    memcpy(drainage->steps, steps, sizeof steps);
    drainage->cell_count = line * drainage->grid->rows;
    drainage->ways = EA_NEW(job, &drainage->heap, uint8_t, drainage->cell_count);
    drainage->cell_basins = EA_NEW(job, &drainage->heap, uint32_t, drainage->cell_count);
    if (!ea_ok(job) ||
        !ea_parallel_for(job, "slopes", drainage->grid->rows, ROWS_A_BLOCK, descend_rows, drainage))
        return false;
    drain_flats(drainage);
    if (!label_basins(drainage) || !ea_report(job, "basins", 0.4) || !find_saddles(drainage) ||
        !ea_report(job, "basins", 0.7) || !ea_flood_basins(job, &drainage->heap, &drainage->graph))
        return false;
    for (size_t basin = 1; basin < drainage->graph.basins.count; basin++)
        lead_out(drainage, drainage->graph.basins.at[basin].exit);
    ea_release(&drainage->heap, drainage->graph.saddles.at);
    return ea_report(job, "basins", 1);
}

static bool add_springs(ea_drainage *drainage, const eaves_runoff_def *runoff)
{
    const eaves_terrain_def *grid = drainage->grid;
    for (uint32_t i = 0; i < runoff->spring_count; i++) {
        const eaves_spring *spring = &runoff->springs[i];
        const double column = round(spring->x_m / grid->cell_x_m);
        const double row = round(spring->z_m / grid->cell_z_m);
        if (!ea_check_range(drainage->job, "a spring's discharge_m3_s", spring->discharge_m3_s, 0,
                            1e7))
            return false;
        if (isnan(ea_grid_height_m(grid, column, row)))
            return ea_fail(drainage->job, EAVES_ERROR_ARGUMENT,
                           "the spring at %g, %g is off the terrain", spring->x_m, spring->z_m);
        drainage->discharges_m3_s[(size_t)(row * grid->columns + column)] += spring->discharge_m3_s;
        drainage->inflow_m3_s += spring->discharge_m3_s;
    }
    return true;
}

/* A cell passes its water on once all that feed it have. */
bool ea_gather_runoff(ea_drainage *drainage, const eaves_runoff_def *runoff)
{
    const double own_m3_s =
        runoff->runoff_m_s * drainage->grid->cell_x_m * drainage->grid->cell_z_m;
    uint8_t *waiting = EA_NEW(drainage->job, &drainage->heap, uint8_t, drainage->cell_count);
    double *discharges_m3_s = EA_NEW(drainage->job, &drainage->heap, double, drainage->cell_count);
    drainage->discharges_m3_s = discharges_m3_s;
    if (!ea_ok(drainage->job) || !add_springs(drainage, runoff))
        return false;
    uint32_t fed_count = 0;
    for (uint32_t cell = 0; cell < drainage->cell_count; cell++) {
        fed_count += drainage->ways[cell] != EA_WAY_NO_DATA;
        if (drainage->ways[cell] < 8)
            waiting[ea_next_cell(drainage, cell)]++;
    }
    drainage->inflow_m3_s += fed_count * own_m3_s;
    for (uint32_t start = 0; start < drainage->cell_count; start++) {
        for (uint32_t cell = start; waiting[cell] == 0 && drainage->ways[cell] != EA_WAY_NO_DATA;) {
            const uint32_t next = ea_next_cell(drainage, cell);
            waiting[cell] = GATHERED;
            discharges_m3_s[cell] += own_m3_s;
            if (next == EA_NONE) {
                drainage->outflow_m3_s += discharges_m3_s[cell];
                break;
            }
            discharges_m3_s[next] += discharges_m3_s[cell];
            waiting[next]--;
            cell = next;
        }
    }
    ea_release(&drainage->heap, waiting);
    return ea_report(drainage->job, "runoff", 1);
}
