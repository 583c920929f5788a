/* Floods the basins inward from the scene's edge, lowest saddle first (Barnes, Lehman and Mulla
 * 2014). Basins that the flood reaches from under its own level are one lake. */
#include "surface/flood.h"

#include <string.h>

/* A way into a basin. Equal levels are taken in the order found, so flats drain outward. */
typedef struct entry {
    uint64_t rank; /* The level, and then the order. */
    uint32_t side; /* Twice a saddle's index, plus the side that is entered. */
    uint32_t basin;
} entry;

/* The flood leaps about the map and waits on memory, so what it needs of a basin lies together. */
typedef struct rim {
    uint32_t first_side; /* Its sides end where the next basin's begin. */
    float lowest_way_m;  /* Into it, so far: a higher one need not be queued. REACHED once it is. */
} rim;

static const float REACHED = -INFINITY;

typedef struct flood {
    ea_basin_graph *graph;
    rim *rims;
    uint32_t *sides;
    entry *queue; /* A binary heap. */
    uint32_t queue_count, sequence;
} flood;

/* Integers that sort as the floats do. Adding 0 makes the two zeros one. */
static uint64_t rank_of(float level_m, uint32_t sequence)
{
    uint32_t bits;
    memcpy(&bits, &(float){level_m + 0.0f}, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | sequence;
}

static bool precedes(entry a, entry b)
{
    return a.rank < b.rank;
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
    state->rims[basin].lowest_way_m = REACHED;
    for (uint32_t i = state->rims[basin].first_side; i < state->rims[basin + 1].first_side; i++) {
        const uint32_t side = state->sides[i] ^ 1;
        const ea_saddle *saddle = &state->graph->saddles.at[side / 2];
        const uint32_t other = saddle->basins[side % 2];
        if (saddle->crest_m >= state->rims[other].lowest_way_m)
            continue;
        state->rims[other].lowest_way_m = saddle->crest_m;
        push(state, (entry){rank_of(saddle->crest_m, state->sequence++), side, other});
    }
}

static void spread(flood *state)
{
    ea_basin_graph *graph = state->graph;
    while (state->queue_count > 0) {
        const entry way = pop(state);
        const uint32_t side = way.side;
        const uint32_t basin = way.basin;
        if (state->rims[basin].lowest_way_m == REACHED)
            continue;
        const ea_saddle *saddle = &graph->saddles.at[side / 2];
        const ea_basin from = graph->basins.at[saddle->basins[1 - side % 2]];
        if (saddle->crest_m < from.fill_m)
            reach(state, basin, (ea_basin){from.lake, from.fill_m, side, EA_NONE});
        else
            reach(state, basin, (ea_basin){++graph->lake_count, saddle->crest_m, side, EA_NONE});
    }
}

static void list_sides(const flood *state)
{
    const ea_basin_graph *graph = state->graph;
    for (uint32_t side = 0; side < 2 * graph->saddles.count; side++)
        state->rims[graph->saddles.at[side / 2].basins[side % 2]].first_side++;
    uint32_t end = 0;
    for (size_t basin = 0; basin <= graph->basins.count; basin++) {
        end += state->rims[basin].first_side;
        state->rims[basin] = (rim){end, INFINITY};
    }
    for (uint32_t side = 0; side < 2 * graph->saddles.count; side++)
        state->sides[--state->rims[graph->saddles.at[side / 2].basins[side % 2]].first_side] = side;
}

bool ea_flood_basins(ea_job *job, ea_heap *scratch, ea_basin_graph *graph)
{
    const uint32_t basin_count = (uint32_t)graph->basins.count;
    ea_heap heap = ea_heap_like(scratch);
    flood state = {.graph = graph,
                   .rims = EA_NEW(job, &heap, rim, graph->basins.count + 1),
                   .sides = EA_NEW(job, &heap, uint32_t, 2 * graph->saddles.count),
                   .queue = EA_NEW(job, &heap, entry, graph->saddles.count + 1)};
    if (ea_ok(job))
        list_sides(&state);
    for (uint32_t basin = 0; ea_ok(job) && basin < basin_count; basin++) {
        if (state.rims[basin].lowest_way_m == REACHED)
            continue;
        reach(&state, basin,
              (ea_basin){basin ? ++graph->lake_count : 0, basin ? FLT_MAX : -FLT_MAX, EA_NONE,
                         EA_NONE});
        spread(&state);
    }
    ea_heap_clear(&heap);
    return ea_ok(job);
}
