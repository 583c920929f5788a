/* Gives each cell the cells that its water runs to. Level ground drains toward its nearest way
 * down, and a level sheet's edge lets water cling round to its underside. */
#include "surface/routing.h"

typedef struct drainer {
    const ea_routing *routing;
    uint32_t *steps_to_outlet; /* Across level ground; 0 where a cell drains by itself. */
} drainer;

static bool is_level(const ea_surface *surface, uint32_t cell, const ea_link *link)
{
    const float height_m = surface->heights_m[cell];
    return surface->heights_m[link->to] == height_m &&
           ea_crest_m(surface, cell, link) == height_m && surface->normals[cell].y > -0.5f &&
           surface->normals[link->to].y > -0.5f;
}

static bool clings_round(const ea_surface *surface, uint32_t cell, const ea_link *link)
{
    return surface->normals[cell].y > 0.999f && surface->normals[link->to].y < -0.5f &&
           ea_crest_m(surface, cell, link) <= surface->heights_m[cell];
}

/* Where all of a cell's water goes at once, or EA_NONE. */
static uint32_t fall_from(const ea_routing *routing, uint32_t cell)
{
    return routing->is_drain && routing->is_drain[cell] ? EA_OFF_SCENE
                                                        : routing->surface->drips[cell];
}

static bool has_pull(const ea_surface *surface, uint32_t cell)
{
    EA_EACH_LINK (surface, cell, link)
        if (ea_pull_of(surface, cell, link) > 0)
            return true;
    return false;
}

static void find_outlets(void *data, ea_range range)
{
    const drainer *drain = data;
    const ea_surface *surface = drain->routing->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        bool drains = fall_from(drain->routing, cell) != EA_NONE || has_pull(surface, cell);
        EA_EACH_LINK (surface, cell, link)
            drains = drains || clings_round(surface, cell, link);
        drain->steps_to_outlet[cell] = drains ? 0 : EA_NONE;
    }
}

static uint32_t spread_from(const drainer *drain, uint32_t *queue, uint32_t head, uint32_t count)
{
    const ea_surface *surface = drain->routing->surface;
    uint32_t *steps = drain->steps_to_outlet;
    for (; head < count; head++) {
        const uint32_t cell = queue[head];
        EA_EACH_LINK (surface, cell, link) {
            if (steps[link->to] == EA_NONE && is_level(surface, cell, link)) {
                steps[link->to] = steps[cell] + 1;
                queue[count++] = link->to;
            }
        }
    }
    return count;
}

static void resolve_flats(const drainer *drain, uint32_t *queue)
{
    const uint32_t cell_count = drain->routing->surface->cell_count;
    uint32_t *steps = drain->steps_to_outlet;
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < cell_count; cell++)
        if (steps[cell] == 0)
            queue[count++] = cell;
    count = spread_from(drain, queue, 0, count);
    /* A level floor with no way down, such as a tank's, drains to one pit and not to thousands. */
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        if (steps[cell] != EA_NONE)
            continue;
        steps[cell] = 0;
        queue[count] = cell;
        count = spread_from(drain, queue, count, count + 1);
    }
}

static float weight_of(const drainer *drain, uint32_t cell, bool runs_downhill, const ea_link *link)
{
    const ea_surface *surface = drain->routing->surface;
    const uint32_t *steps = drain->steps_to_outlet;
    if (runs_downhill)
        return ea_pull_of(surface, cell, link);
    if (steps[cell] == 0)
        return clings_round(surface, cell, link) ? link->width_m : 0;
    return steps[link->to] < steps[cell] && is_level(surface, cell, link) ? link->width_m : 0;
}

/* own may be NULL, to count. The weights are not yet shares. */
static uint32_t list_one(const drainer *drain, uint32_t cell, ea_receiver *own)
{
    const ea_surface *surface = drain->routing->surface;
    if (fall_from(drain->routing, cell) != EA_NONE) {
        if (own)
            own[0] = (ea_receiver){fall_from(drain->routing, cell), 1};
        return 1;
    }
    const bool runs_downhill = has_pull(surface, cell);
    uint32_t count = 0;
    EA_EACH_LINK (surface, cell, link) {
        const float weight = weight_of(drain, cell, runs_downhill, link);
        if (weight > 0 && own)
            own[count] = (ea_receiver){link->to, weight};
        count += weight > 0;
    }
    return count;
}

/* Counts until there is room to write. */
static void list_receivers(void *data, ea_range range)
{
    const drainer *drain = data;
    ea_routes *routes = drain->routing->routes;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        if (routes->receivers)
            list_one(drain, cell, routes->receivers + routes->receiver_begin[cell]);
        else
            routes->receiver_begin[cell + 1] = list_one(drain, cell, NULL);
    }
}

bool ea_list_receivers(ea_routing *routing)
{
    ea_job *job = routing->job;
    ea_routes *routes = routing->routes;
    const uint32_t count = routing->surface->cell_count;
    drainer drain = {routing, EA_NEW(job, &routing->scratch, uint32_t, count)};
    uint32_t *queue = EA_NEW(job, &routing->scratch, uint32_t, count);
    routes->receiver_begin = EA_NEW(job, &routes->heap, uint32_t, count + 1);
    if (!ea_ok(job) ||
        !ea_parallel_for(job, "drainage", count, EA_CELL_BLOCK, find_outlets, &drain))
        return false;
    resolve_flats(&drain, queue);
    ea_release(&routing->scratch, queue);

    ea_parallel_for(job, NULL, count, EA_CELL_BLOCK, list_receivers, &drain);
    for (uint32_t cell = 0; cell < count; cell++)
        routes->receiver_begin[cell + 1] += routes->receiver_begin[cell];
    routes->receivers = EA_NEW(job, &routes->heap, ea_receiver, routes->receiver_begin[count]);
    if (ea_ok(job))
        ea_parallel_for(job, NULL, count, EA_CELL_BLOCK, list_receivers, &drain);
    ea_release(&routing->scratch, drain.steps_to_outlet);
    return ea_ok(job);
}
