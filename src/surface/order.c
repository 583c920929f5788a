/* Finishes the receivers, and sorts cells and lakes so that each comes after all that feeds it.
 * One sweep in that order carries water the whole way down, however long the step. */
#include "surface/routing.h"

/* Water on level ground still moves, down the slope of its own surface. */
static const float LEAST_SLOPE = 0.002f;

static uint32_t lake_of(const ea_routing *routing, uint32_t cell)
{
    return cell == EA_OFF_SCENE ? 0 : routing->graph.basins.at[routing->cell_basins[cell]].lake;
}

/* A side stream into a lake that overflows back this way would make a loop, so none is allowed. */
static void keep_outward_receivers(const ea_routing *routing)
{
    ea_routes *routes = routing->routes;
    uint32_t kept = 0;
    for (uint32_t cell = 0, begin = 0; cell < routing->surface->cell_count; cell++) {
        const uint32_t end = routes->receiver_begin[cell + 1];
        float total = 0;
        for (; begin < end; begin++) {
            if (lake_of(routing, routes->receivers[begin].cell) > lake_of(routing, cell))
                continue;
            total += routes->receivers[begin].share;
            routes->receivers[kept++] = routes->receivers[begin];
        }
        routes->receiver_begin[cell + 1] = kept;
        for (uint32_t i = routes->receiver_begin[cell]; i < kept; i++)
            routes->receivers[i].share /= total;
    }
}

/* Manning's speed over the distance that one hop makes down the slope. */
static float conveyance_of(const ea_surface *surface, const ea_routes *routes, uint32_t cell)
{
    const ea_vec3 downhill = ea_flatten(ea_v3(0, -1, 0), surface->normals[cell]);
    float slope = surface->normals[cell].y < 0 ? 1 : ea_length(downhill);
    const bool is_level = slope < LEAST_SLOPE;
    float hop_m = 0;
    for (uint32_t i = routes->receiver_begin[cell]; i < routes->receiver_begin[cell + 1]; i++) {
        const ea_receiver to = routes->receivers[i];
        if (to.cell == EA_OFF_SCENE || surface->drips[cell] != EA_NONE)
            break;
        const ea_vec3 along = ea_sub(surface->positions[to.cell], surface->positions[cell]);
        const float length_m = ea_min(ea_length(along), 3 * ea_cell_size_m(surface, cell));
        hop_m += to.share * (is_level ? length_m
                                      : ea_clamp(ea_dot(along, ea_normalize(downhill)),
                                                 0.2f * length_m, length_m));
        slope = ea_max(slope, is_level ? (surface->heights_m[cell] - surface->heights_m[to.cell]) /
                                             (ea_length(along) + 1e-9f)
                                       : 0);
    }
    const float one_mm_to_the_two_thirds = 0.01f;
    return sqrtf(ea_clamp(slope, LEAST_SLOPE, 1)) * one_mm_to_the_two_thirds /
           (ea_cell_kind(surface, cell)->manning_n *
            ea_max(hop_m > 0 ? hop_m : ea_cell_size_m(surface, cell), 1e-7f));
}

static void set_conveyances(void *data, ea_range range)
{
    const ea_routing *routing = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++)
        routing->routes->conveyances[cell] = conveyance_of(routing->surface, routing->routes, cell);
}

/* Lakes are numbered after the cells here. */
typedef struct sorter {
    const ea_routing *routing;
    uint32_t *waiting; /* For how many that feed it; EA_NONE once it is placed. */
    uint32_t scanned;
} sorter;

static void count_feeder(sorter *sort, uint32_t fed)
{
    sort->waiting[fed]++;
}

static void place(sorter *sort, uint32_t node)
{
    ea_routes *routes = sort->routing->routes;
    sort->waiting[node] = EA_NONE;
    routes->order[routes->order_count++] = node;
}

/* What lies ahead of the scan is left for it, which keeps the order close to that of memory. */
static void release(sorter *sort, uint32_t fed)
{
    if (--sort->waiting[fed] == 0 && fed <= sort->scanned)
        place(sort, fed);
}

static void for_each_fed(sorter *sort, uint32_t node, void (*visit)(sorter *, uint32_t))
{
    const ea_routes *routes = sort->routing->routes;
    const uint32_t cell_count = sort->routing->surface->cell_count;
    if (node >= cell_count) {
        if (routes->lakes[node - cell_count].outlet != EA_OFF_SCENE)
            visit(sort, routes->lakes[node - cell_count].outlet);
        return;
    }
    for (uint32_t i = routes->receiver_begin[node]; i < routes->receiver_begin[node + 1]; i++)
        if (routes->receivers[i].cell != EA_OFF_SCENE)
            visit(sort, routes->receivers[i].cell);
    if (routes->leaves[node] != EA_NONE)
        visit(sort, cell_count + lake_of(sort->routing, node) - 1);
}

bool ea_order_cells(ea_routing *routing)
{
    ea_job *job = routing->job;
    ea_routes *routes = routing->routes;
    const uint32_t cell_count = routing->surface->cell_count;
    const uint32_t node_count = cell_count + routes->lake_count;
    sorter sort = {routing, EA_NEW(job, &routing->scratch, uint32_t, node_count), 0};
    routes->order = EA_NEW(job, &routes->heap, uint32_t, node_count);
    routes->conveyances = EA_NEW(job, &routes->heap, float, cell_count);
    if (!ea_ok(job))
        return false;
    keep_outward_receivers(routing);
    for (uint32_t node = 0; node < node_count; node++)
        for_each_fed(&sort, node, count_feeder);
    for (uint32_t done = 0; sort.scanned < node_count; sort.scanned++) {
        if (sort.waiting[sort.scanned] == 0)
            place(&sort, sort.scanned);
        for (; done < routes->order_count; done++)
            for_each_fed(&sort, routes->order[done], release);
    }
    if (routes->order_count != node_count)
        return ea_fail(job, EAVES_ERROR_LIMIT,
                       "water would run in a circle on this surface; try another cell size");
    for (uint32_t *turn = routes->order; turn < routes->order + node_count; turn++)
        *turn = *turn < cell_count ? *turn : (*turn - cell_count) | EA_LAKE_TURN;
    return ea_parallel_for(job, "drainage", cell_count, EA_CELL_BLOCK, set_conveyances, routing);
}
