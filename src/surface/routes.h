/* Where water goes: each cell's receivers, the lakes that it gathers in, and an order in which
 * everything comes after all that feeds it. Rebuilt when a drain is placed. */
#ifndef EA_SURFACE_ROUTES_H
#define EA_SURFACE_ROUTES_H

#include "base/heap.h"
#include "laws/hollow.h"

/* In the order, this marks a lake and not a cell. */
#define EA_LAKE_TURN 0x80000000u

typedef struct ea_receiver {
    uint32_t cell; /* Or EA_OFF_SCENE. */
    float share;
} ea_receiver;

typedef struct ea_routes {
    ea_heap heap;
    uint32_t *receiver_begin; /* A drip or a drain is a cell's only receiver. A pit has none. */
    ea_receiver *receivers;
    float *conveyances; /* The share of a film that leaves in a second, were it 1 mm deep. */
    uint32_t *leaves;   /* The hollow of each cell that a pool can cover, and otherwise EA_NONE. */
    uint32_t *order;
    ea_lake *lakes;
    ea_hollow *hollows;
    ea_rung *rungs;
    uint32_t order_count, lake_count, hollow_count, rung_count;
    double pool_units_per_kg;
} ea_routes;

/* EA_NONE at a pit. */
static inline uint32_t ea_main_receiver(const ea_routes *routes, uint32_t cell)
{
    ea_receiver heaviest = {EA_NONE, 0};
    for (uint32_t i = routes->receiver_begin[cell]; i < routes->receiver_begin[cell + 1]; i++)
        if (routes->receivers[i].share > heaviest.share)
            heaviest = routes->receivers[i];
    return heaviest.cell;
}

struct ea_surface;

/* is_drain may be NULL. On failure there is nothing to free. */
bool ea_find_routes(ea_job *job, const ea_heap *allocator, const struct ea_surface *surface,
                    const bool *is_drain, ea_routes *routes);

#endif
