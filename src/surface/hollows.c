/* Builds each lake's tree of hollows by raising its water through its saddles, and gives each
 * hollow a table from volume to level. Volumes use plan area, less that of overhangs. */
#include "surface/routing.h"

#include <stdlib.h>

/* Something that rising water meets. At one height, saddles come before cells. */
typedef struct event {
    uint32_t group; /* Its lake at first, and a cell's hollow once that is known. */
    float height_m;
    uint32_t is_cell, index;
} event;

typedef struct builder {
    ea_routing *routing;
    EA_LIST(event) events;
    uint32_t *tops; /* Each hollow's highest ancestor so far, by way of shortcuts. */
    uint32_t *basins_by_lake, *next_basins;
    float *bottoms_m;
} builder;

static int compare_events(const void *left, const void *right)
{
    const event *a = left;
    const event *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->height_m != b->height_m)
        return a->height_m < b->height_m ? -1 : 1;
    if (a->is_cell != b->is_cell)
        return a->is_cell ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

static bool list_events(builder *build)
{
    ea_routing *routing = build->routing;
    const ea_surface *surface = routing->surface;
    const uint32_t *receiver_begin = routing->routes->receiver_begin;
    for (uint32_t cell = 0; cell < surface->cell_count && ea_ok(routing->job); cell++) {
        routing->routes->leaves[cell] = EA_NONE;
        if (surface->is_buried[cell])
            continue;
        const ea_basin *basin = &routing->graph.basins.at[routing->cell_basins[cell]];
        if (surface->heights_m[cell] < basin->fill_m ||
            receiver_begin[cell] == receiver_begin[cell + 1])
            (void)EA_PUSH(routing->job, &routing->scratch, build->events,
                          (event){basin->lake, surface->heights_m[cell], true, cell});
    }
    for (uint32_t index = 0; index < routing->graph.saddles.count && ea_ok(routing->job); index++) {
        const ea_saddle *saddle = &routing->graph.saddles.at[index];
        const uint32_t lake = routing->graph.basins.at[saddle->basins[0]].lake;
        if (lake == routing->graph.basins.at[saddle->basins[1]].lake)
            (void)EA_PUSH(routing->job, &routing->scratch, build->events,
                          (event){lake, saddle->crest_m, false, index});
    }
    if (ea_ok(routing->job) && build->events.count > 0)
        qsort(build->events.at, build->events.count, sizeof(event), compare_events);
    return ea_ok(routing->job);
}

static uint32_t new_hollow(const builder *build, float bottom_m, float spill_m)
{
    ea_routes *routes = build->routing->routes;
    const uint32_t hollow = routes->hollow_count++;
    routes->hollows[hollow] =
        (ea_hollow){.parent = EA_NONE, .children = {EA_NONE, EA_NONE}, .spill_m = spill_m};
    build->tops[hollow] = hollow;
    build->bottoms_m[hollow] = ea_min(bottom_m, spill_m);
    return hollow;
}

static uint32_t top_of(const builder *build, uint32_t hollow)
{
    while (build->tops[hollow] != hollow)
        hollow = build->tops[hollow] = build->tops[build->tops[hollow]];
    return hollow;
}

static void merge_at(const builder *build, const ea_saddle *saddle)
{
    const ea_basin *basins = build->routing->graph.basins.at;
    const uint32_t leaves[2] = {basins[saddle->basins[0]].leaf, basins[saddle->basins[1]].leaf};
    const uint32_t tops[2] = {top_of(build, leaves[0]), top_of(build, leaves[1])};
    if (tops[0] == tops[1])
        return;
    ea_hollow *hollows = build->routing->routes->hollows;
    const uint32_t parent = new_hollow(build, saddle->crest_m, basins[saddle->basins[0]].fill_m);
    for (int side = 0; side < 2; side++) {
        hollows[parent].children[side] = tops[side];
        hollows[parent].inlets[side] = leaves[side];
        hollows[tops[side]].parent = build->tops[tops[side]] = parent;
        hollows[tops[side]].spill_m = build->bottoms_m[parent];
    }
}

/* Leaves only the cells' events, each grouped under its hollow. */
static void grow_trees(builder *build)
{
    ea_routing *routing = build->routing;
    ea_routes *routes = routing->routes;
    const event *next = build->events.at;
    const event *end = next + build->events.count;
    build->events.count = 0;
    for (uint32_t lake = 1; lake <= routes->lake_count; lake++) {
        routes->lakes[lake - 1].first_hollow = routes->hollow_count;
        for (uint32_t basin = build->basins_by_lake[lake]; basin; basin = build->next_basins[basin])
            routing->graph.basins.at[basin].leaf =
                new_hollow(build, FLT_MAX, routing->graph.basins.at[basin].fill_m);
        for (; next < end && next->group == lake; next++) {
            if (!next->is_cell) {
                merge_at(build, &routing->graph.saddles.at[next->index]);
                continue;
            }
            const uint32_t leaf = routing->graph.basins.at[routing->cell_basins[next->index]].leaf;
            const uint32_t hollow = top_of(build, leaf);
            routes->leaves[next->index] = leaf;
            build->bottoms_m[hollow] = ea_min(build->bottoms_m[hollow], next->height_m);
            build->events.at[build->events.count++] =
                (event){hollow, next->height_m, true, next->index};
        }
        routes->lakes[lake - 1].root = routes->hollow_count - 1;
    }
}

/* At the hollow's brim. Sums are kept in double, and only each rung is rounded. */
typedef struct filling {
    double volume_m3, net_m2, bed_m2;
} filling;

static double open_area_m2(const filling *full)
{
    return fmax(full->net_m2, 0.02 * full->bed_m2 + 1e-12);
}

static const event *tabulate(const builder *build, uint32_t index, const event *next,
                             filling *fillings)
{
    const ea_surface *surface = build->routing->surface;
    ea_routes *routes = build->routing->routes;
    const event *end = build->events.at + build->events.count;
    ea_hollow *hollow = &routes->hollows[index];
    filling full = {0, 0, 0};
    for (int side = 0; side < 2 && hollow->children[side] != EA_NONE; side++) {
        const filling *child = &fillings[hollow->children[side]];
        full = (filling){full.volume_m3 + child->volume_m3, full.net_m2 + child->net_m2,
                         full.bed_m2 + child->bed_m2};
        hollow->capacity += routes->hollows[hollow->children[side]].capacity;
    }
    const double below_m3 = full.volume_m3;
    hollow->first_rung = routes->rung_count;
    for (float height_m = build->bottoms_m[index];;) {
        for (; next < end && next->group == index && next->height_m <= height_m; next++) {
            const double plan_m2 =
                (double)surface->areas_m2[next->index] * surface->normals[next->index].y;
            full.net_m2 += plan_m2;
            full.bed_m2 += fmax(plan_m2, 0);
        }
        routes->rungs[routes->rung_count++] = (ea_rung){
            height_m, (float)full.volume_m3, (float)open_area_m2(&full), (float)full.bed_m2};
        const bool is_last = next == end || next->group != index;
        const float above_m = is_last ? hollow->spill_m : next->height_m;
        full.volume_m3 +=
            open_area_m2(&full) * ea_max(ea_min(above_m, hollow->spill_m) - height_m, 0);
        height_m = above_m;
        if (is_last)
            break;
    }
    hollow->rung_count = routes->rung_count - hollow->first_rung;
    hollow->capacity += (int64_t)((full.volume_m3 - below_m3) * 1000 * routes->pool_units_per_kg);
    fillings[index] = full;
    return next;
}

bool ea_build_hollows(ea_routing *routing)
{
    ea_job *job = routing->job;
    ea_routes *routes = routing->routes;
    const size_t most_hollows = 2 * routing->graph.basins.count;
    builder build = {
        .routing = routing,
        .tops = EA_NEW(job, &routing->scratch, uint32_t, most_hollows),
        .basins_by_lake = EA_NEW(job, &routing->scratch, uint32_t, routes->lake_count + 1),
        .next_basins = EA_NEW(job, &routing->scratch, uint32_t, routing->graph.basins.count),
        .bottoms_m = EA_NEW(job, &routing->scratch, float, most_hollows)};
    filling *fillings = EA_NEW(job, &routing->scratch, filling, most_hollows);
    routes->hollows = EA_NEW(job, &routes->heap, ea_hollow, most_hollows);
    routes->leaves = EA_NEW(job, &routes->heap, uint32_t, routing->surface->cell_count);
    if (!ea_ok(job) || !list_events(&build))
        return false;
    for (uint32_t basin = 1; basin < routing->graph.basins.count; basin++) {
        uint32_t *first = &build.basins_by_lake[routing->graph.basins.at[basin].lake];
        build.next_basins[basin] = *first;
        *first = basin;
    }
    if (build.events.count > 0) {
        grow_trees(&build);
        qsort(build.events.at, build.events.count, sizeof(event), compare_events);
    }

    /* Room for all that the scene could enclose, or for ten metres of water on it. */
    const double area_m2 = routing->surface->placement->area_m2;
    const double depth_m = fmax(ea_box_size(routing->surface->placement->solid_bounds).y, 10);
    routes->pool_units_per_kg = exp2(floor(log2(0x1p61 / (1000 * area_m2 * depth_m))));
    routes->rungs = EA_NEW(job, &routes->heap, ea_rung, build.events.count + routes->hollow_count);
    const event *next = build.events.at;
    for (uint32_t hollow = 0; hollow < routes->hollow_count && routes->rungs; hollow++)
        next = tabulate(&build, hollow, next, fillings);
    return ea_ok(job) && ea_report(job, "hollows", 1);
}
