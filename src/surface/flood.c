/* Floods the basins inward from the scene's edge, lowest saddle first (Barnes, Lehman and Mulla
 * 2014). Basins that the flood reaches from under its own level are one lake. */
#include "surface/flood.h"

/* A way into a basin. Equal levels are taken in the order found, so flats drain outward. */
typedef struct entry {
    float level_m;
    uint32_t sequence;
    uint32_t side; /* Twice a saddle's index, plus the side that is entered. */
} entry;

typedef struct flood {
    ea_basin_graph *graph;
    uint32_t *first_sides, *next_sides; /* Lists by basin. */
    entry *queue;                       /* A binary heap. */
    uint32_t queue_count, sequence;
    bool *is_reached;
    float *lowest_ways_m; /* Into each basin, so far. A higher one need not be queued. */
} flood;

static bool precedes(entry a, entry b)
{
    return a.level_m != b.level_m ? a.level_m < b.level_m : a.sequence < b.sequence;
}

static void push(flood *state, entry added)
{
    uint32_t slot = state->queue_count++;
    for (; slot > 0 && precedes(added, state->queue[(slot - 1) / 2]); slot = (slot - 1) / 2)
        state->queue[slot] = state->queue[(slot - 1) / 2];
    state->queue[slot] = added;
}

static entry pop(flood *state)
{
    const entry first = state->queue[0];
    const entry last = state->queue[--state->queue_count];
    uint32_t slot = 0;
    for (uint32_t child = 1; child < state->queue_count; child = 2 * slot + 1) {
        child += child + 1 < state->queue_count &&
                 precedes(state->queue[child + 1], state->queue[child]);
        if (!precedes(state->queue[child], last))
            break;
        state->queue[slot] = state->queue[child];
        slot = child;
    }
    state->queue[slot] = last;
    return first;
}

static void reach(flood *state, uint32_t basin, ea_basin filled)
{
    state->graph->basins.at[basin] = filled;
    state->is_reached[basin] = true;
    for (uint32_t own = state->first_sides[basin]; own != EA_NONE; own = state->next_sides[own]) {
        const ea_saddle *saddle = &state->graph->saddles.at[own / 2];
        const uint32_t other = saddle->basins[1 - own % 2];
        if (state->is_reached[other] || saddle->crest_m >= state->lowest_ways_m[other])
            continue;
        state->lowest_ways_m[other] = saddle->crest_m;
        push(state, (entry){saddle->crest_m, state->sequence++, own ^ 1});
    }
}

static void spread(flood *state)
{
    ea_basin_graph *graph = state->graph;
    while (state->queue_count > 0) {
        const uint32_t side = pop(state).side;
        const ea_saddle *saddle = &graph->saddles.at[side / 2];
        const uint32_t basin = saddle->basins[side % 2];
        if (state->is_reached[basin])
            continue;
        const ea_basin from = graph->basins.at[saddle->basins[1 - side % 2]];
        if (saddle->crest_m < from.fill_m)
            reach(state, basin, (ea_basin){from.lake, from.fill_m, side, EA_NONE});
        else
            reach(state, basin, (ea_basin){++graph->lake_count, saddle->crest_m, side, EA_NONE});
    }
}

bool ea_flood_basins(ea_job *job, ea_heap *scratch, ea_basin_graph *graph)
{
    const uint32_t basin_count = (uint32_t)graph->basins.count;
    const size_t side_count = 2 * graph->saddles.count;
    ea_heap heap = ea_heap_like(scratch);
    flood state = {.graph = graph,
                   .first_sides = EA_NEW(job, &heap, uint32_t, basin_count),
                   .next_sides = EA_NEW(job, &heap, uint32_t, side_count),
                   .queue = EA_NEW(job, &heap, entry, graph->saddles.count + 1),
                   .is_reached = EA_NEW(job, &heap, bool, basin_count),
                   .lowest_ways_m = EA_NEW(job, &heap, float, basin_count)};
    for (uint32_t basin = 0; ea_ok(job) && basin < basin_count; basin++) {
        state.first_sides[basin] = EA_NONE;
        state.lowest_ways_m[basin] = INFINITY;
    }
    for (uint32_t side = 0; ea_ok(job) && side < side_count; side++) {
        uint32_t *first = &state.first_sides[graph->saddles.at[side / 2].basins[side % 2]];
        state.next_sides[side] = *first;
        *first = side;
    }
    for (uint32_t basin = 0; ea_ok(job) && basin < basin_count; basin++) {
        if (state.is_reached[basin])
            continue;
        reach(&state, basin,
              (ea_basin){basin ? ++graph->lake_count : 0, basin ? FLT_MAX : -FLT_MAX, EA_NONE,
                         EA_NONE});
        spread(&state);
    }
    ea_heap_clear(&heap);
    return ea_ok(job);
}
