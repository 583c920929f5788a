/* Divides the cells into basins, and finds the lowest saddle between each pair that meet. */
#include "base/table.h"
#include "surface/routing.h"

static bool label_cells(ea_routing *routing)
{
    const ea_surface *surface = routing->surface;
    uint32_t *basins = routing->cell_basins;
    memset(basins, 0xFF, surface->cell_count * sizeof *basins);
    for (uint32_t start = 0; start < surface->cell_count; start++) {
        if (surface->is_buried[start])
            continue;
        uint32_t end = start;
        while (end < EA_OFF_SCENE && basins[end] == EA_NONE)
            end = ea_main_receiver(routing->routes, end);
        const uint32_t basin = end == EA_NONE        ? (uint32_t)routing->graph.basins.count
                               : end == EA_OFF_SCENE ? 0
                                                     : basins[end];
        if (end == EA_NONE &&
            !EA_PUSH(routing->job, &routing->scratch, routing->graph.basins, (ea_basin){0}))
            return false;
        for (uint32_t cell = start; cell != end; cell = ea_main_receiver(routing->routes, cell))
            basins[cell] = basin;
    }
    return true;
}

static bool note_saddle(ea_routing *routing, ea_table *table, ea_saddle saddle)
{
    const uint64_t key = (uint64_t)saddle.basins[0] << 32 | saddle.basins[1];
    const uint32_t index = ea_table_intern(table, key, (uint32_t)routing->graph.saddles.count);
    if (index == routing->graph.saddles.count)
        return EA_PUSH(routing->job, &routing->scratch, routing->graph.saddles, saddle);
    if (saddle.crest_m < routing->graph.saddles.at[index].crest_m)
        routing->graph.saddles.at[index] = saddle;
    return true;
}

static bool find_saddles(ea_routing *routing)
{
    const ea_surface *surface = routing->surface;
    const uint32_t *basins = routing->cell_basins;
    size_t crossing_count = 0;
    for (uint32_t cell = 0; cell < surface->cell_count; cell++)
        EA_EACH_LINK (surface, cell, link)
            crossing_count += basins[cell] < basins[link->to];
    ea_table table;
    if (!ea_table_create(routing->job, &routing->scratch, crossing_count, &table))
        return false;
    for (uint32_t cell = 0; cell < surface->cell_count; cell++) {
        EA_EACH_LINK (surface, cell, link) {
            if (basins[cell] < basins[link->to] &&
                !note_saddle(routing, &table,
                             (ea_saddle){{basins[cell], basins[link->to]},
                                         {cell, link->to},
                                         ea_crest_m(surface, cell, link)}))
                return false;
        }
    }
    ea_release(&routing->scratch, table.slots);
    return true;
}

bool ea_find_basins(ea_routing *routing)
{
    ea_job *job = routing->job;
    routing->cell_basins = EA_NEW(job, &routing->scratch, uint32_t, routing->surface->cell_count);
    return ea_ok(job) && EA_PUSH(job, &routing->scratch, routing->graph.basins, (ea_basin){0}) &&
           label_cells(routing) && ea_report(job, "basins", 0.5) && find_saddles(routing);
}
