/* Floods the basins inward from the scene's edge, lowest saddle first (Barnes, Lehman and Mulla
 * 2014). Basins that the flood reaches from under its own level are one lake. */
#include "surface/routing.h"

/* A way into a basin. Equal levels are taken in the order found, so flats drain outward. */
typedef struct entry {
    float level_m;
    uint32_t sequence, saddle, side;
} entry;

typedef struct flood {
    ea_routing *routing;
    uint32_t *first_sides, *next_sides; /* Lists by basin, of twice a saddle's index plus a side. */
    entry *queue;                       /* A binary heap. */
    uint32_t queue_count, sequence;
    bool *is_reached;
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

static void reach(flood *state, uint32_t basin, uint32_t lake, float fill_m)
{
    ea_routing *routing = state->routing;
    routing->basins.at[basin] = (ea_basin){lake, fill_m, EA_NONE};
    state->is_reached[basin] = true;
    for (uint32_t own = state->first_sides[basin]; own != EA_NONE; own = state->next_sides[own]) {
        const ea_saddle *saddle = &routing->saddles.at[own / 2];
        if (!state->is_reached[saddle->basins[1 - own % 2]])
            push(state, (entry){saddle->crest_m, state->sequence++, own / 2, 1 - own % 2});
    }
}

static uint32_t new_lake(const flood *state, uint32_t outlet)
{
    ea_routes *routes = state->routing->routes;
    routes->lakes[routes->lake_count++].outlet = outlet;
    return routes->lake_count;
}

static void spread(flood *state)
{
    const ea_routing *routing = state->routing;
    while (state->queue_count > 0) {
        const entry next = pop(state);
        const ea_saddle *saddle = &routing->saddles.at[next.saddle];
        const ea_basin from = routing->basins.at[saddle->basins[1 - next.side]];
        const uint32_t basin = saddle->basins[next.side];
        if (state->is_reached[basin])
            continue;
        if (saddle->crest_m < from.fill_m)
            reach(state, basin, from.lake, from.fill_m);
        else
            reach(state, basin, new_lake(state, saddle->cells[1 - next.side]), saddle->crest_m);
    }
}

/* A lake with no way out is full at its highest cell, and what more comes has left the scene. */
static bool cap_sealed_lakes(const ea_routing *routing, ea_heap *scratch)
{
    const ea_surface *surface = routing->surface;
    float *tops_m = EA_NEW(routing->job, scratch, float, routing->routes->lake_count + 1);
    for (uint32_t lake = 0; tops_m && lake <= routing->routes->lake_count; lake++)
        tops_m[lake] = -FLT_MAX;
    for (uint32_t cell = 0; tops_m && cell < surface->cell_count; cell++) {
        if (surface->is_buried[cell])
            continue;
        float *top_m = &tops_m[routing->basins.at[routing->cell_basins[cell]].lake];
        *top_m = ea_max(*top_m, surface->heights_m[cell]);
    }
    for (size_t basin = 0; tops_m && basin < routing->basins.count; basin++)
        if (routing->basins.at[basin].fill_m == FLT_MAX)
            routing->basins.at[basin].fill_m = tops_m[routing->basins.at[basin].lake];
    return tops_m != NULL;
}

bool ea_find_lakes(ea_routing *routing)
{
    ea_job *job = routing->job;
    const uint32_t basin_count = (uint32_t)routing->basins.count;
    const size_t side_count = 2 * routing->saddles.count;
    flood state = {.routing = routing,
                   .first_sides = EA_NEW(job, &routing->scratch, uint32_t, basin_count),
                   .next_sides = EA_NEW(job, &routing->scratch, uint32_t, side_count),
                   .queue = EA_NEW(job, &routing->scratch, entry, routing->saddles.count + 1),
                   .is_reached = EA_NEW(job, &routing->scratch, bool, basin_count)};
    routing->routes->lakes = EA_NEW(job, &routing->routes->heap, ea_lake, basin_count);
    if (!ea_ok(job))
        return false;
    for (uint32_t basin = 0; basin < basin_count; basin++)
        state.first_sides[basin] = EA_NONE;
    for (uint32_t side = 0; side < side_count; side++) {
        uint32_t *first = &state.first_sides[routing->saddles.at[side / 2].basins[side % 2]];
        state.next_sides[side] = *first;
        *first = side;
    }
    for (uint32_t basin = 0; basin < basin_count; basin++) {
        if (state.is_reached[basin])
            continue;
        reach(&state, basin, basin ? new_lake(&state, EA_OFF_SCENE) : 0,
              basin ? FLT_MAX : -FLT_MAX);
        spread(&state);
    }
    return cap_sealed_lakes(routing, &routing->scratch);
}
