/* Water that meets a wall on a ledge is held in the corner, and runs along it to the ledge's ends.
 * That is why streaks hang from the ends of a sill. */
#include "ageing/run.h"

static const float LONGEST_RUN_M = 1.5f;

static bool is_ledge(const ea_surface *surface, uint32_t cell)
{
    return surface->normals[cell].y > 0.96f;
}

/* The wall that rises from a ledge's cell, or EA_NONE. */
static uint32_t wall_at(const ea_surface *surface, uint32_t cell)
{
    if (is_ledge(surface, cell))
        EA_EACH_LINK (surface, cell, link)
            if (fabsf(surface->normals[link->to].y) < 0.3f &&
                surface->positions[link->to].y > surface->positions[cell].y)
                return link->to;
    return EA_NONE;
}

/* The way down over the ledge's end, which lies along the wall and not away from it. */
static uint32_t end_at(const ea_surface *surface, uint32_t cell, uint32_t wall)
{
    EA_EACH_LINK (surface, cell, link) {
        const ea_vec3 normal = surface->normals[link->to];
        if (!is_ledge(surface, link->to) &&
            surface->positions[link->to].y < surface->positions[cell].y &&
            fabsf(ea_dot(normal, surface->normals[wall])) < 0.3f)
            return link->to;
    }
    return EA_NONE;
}

bool ea_find_creases(ea_run *run)
{
    const ea_surface *surface = run->surface;
    typedef struct front {
        uint32_t cell;
        float run_m;
    } front;
    EA_LIST(front) queue = {0};
    run->crease_ways = EA_NEW(run->job, &run->scratch, uint32_t, surface->cell_count);
    for (uint32_t cell = 0; cell < surface->cell_count && ea_ok(run->job); cell++) {
        const uint32_t wall = wall_at(surface, cell);
        run->crease_ways[cell] = wall == EA_NONE ? EA_NONE : end_at(surface, cell, wall);
        if (run->crease_ways[cell] != EA_NONE)
            (void)EA_PUSH(run->job, &run->scratch, queue, (front){cell, 0});
    }
    for (size_t head = 0; head < queue.count && ea_ok(run->job); head++) {
        const front from = queue.at[head];
        EA_EACH_LINK (surface, from.cell, link) {
            const float run_m = from.run_m + link->length_m;
            const float climb_m = surface->positions[from.cell].y - surface->positions[link->to].y;
            if (run->crease_ways[link->to] != EA_NONE || run_m > LONGEST_RUN_M ||
                climb_m > 0.02f * link->length_m || wall_at(surface, link->to) == EA_NONE)
                continue;
            run->crease_ways[link->to] = from.cell;
            (void)EA_PUSH(run->job, &run->scratch, queue, (front){link->to, run_m});
        }
    }
    ea_release(&run->scratch, queue.at);
    return ea_ok(run->job);
}
