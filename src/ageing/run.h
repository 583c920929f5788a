/* One run of ageing, and the stages that it goes through.
 *
 * Each iteration first traces the tons and records their paths, which tells every cell exactly how
 * much water passed it. The cells then react, and offer what that water washes off. Last, the
 * paths are replayed: each ton takes its share of the offers and leaves some of its load. That
 * keeps mass exact, and makes more tons mean less noise and not more rust. */
#ifndef EA_AGEING_RUN_H
#define EA_AGEING_RUN_H

#include "ageing/rules.h"
#include "base/hash.h"
#include "base/parallel.h"

#include <stdatomic.h>

enum { EA_LOAD_WIDTH = 4, EA_TON_BLOCK = 256, EA_CHUNK_WORDS = 16384, EA_MOST_PATH_CELLS = 2000 };

/* Amounts that threads add up are integers, so that their order cannot matter. This many units
 * stand for all of an iteration's rain, or all of a substance that it moves. */
#define EA_WHOLE_UNITS 0x1p48

/* Where a trickle goes from a cell. */
typedef struct ea_flow_step {
    uint32_t next[3];       /* A cell, EA_OFF_SCENE, or EA_NONE in a pit. */
    uint16_t thresholds[2]; /* Out of 65535, between the three. Both 0 at a drip or a pit. */
    float stopping;         /* The share of a trickle's run that crossing the cell uses up. */
} ea_flow_step;

/* A path is these words and then its cells. */
enum {
    EA_PATH_LENGTH,
    EA_PATH_SETTLING,
    EA_PATH_WATER_LOW,
    EA_PATH_WATER_HIGH,
    EA_PATH_HEADER_WORDS
};

/* A block of tons fills a chain of chunks. */
typedef struct ea_path_chunk {
    uint32_t word_count;
    uint32_t words[EA_CHUNK_WORDS];
} ea_path_chunk;

/* What a cell trades with a passing ton. The paths are replayed for each such group of slots. */
typedef struct ea_counter {
    float offers[EA_LOAD_WIDTH]; /* Units of substance for each unit of water. */
    float keeps[EA_LOAD_WIDTH];  /* The share of a load that stays. */

} ea_counter;

typedef struct ea_run {
    ea_job *job;
    ea_heap scratch;
    const ea_surface *surface;
    const ea_survey *survey;
    ea_rule_book book;
    uint64_t seed;
    ea_age *age;

    uint32_t *crease_ways; /* The next cell along the foot of a wall, or EA_NONE. */
    ea_flow_step *flow;

    uint32_t iteration;
    uint32_t ton_count; /* In this iteration. */
    double start_years, step_years;
    ea_path_chunk *chunks;
    uint32_t chunk_capacity;
    atomic_uint chunk_count;
    /* Each worker sums into a lane of its own, since atomics would wait out every cache miss. A
     * lane holds water while tons are traced, and then a cell's deposits side by side. */
    uint32_t lane_count;
    int64_t *lanes;
    int64_t *passed_water;

    /* The substances that tons can carry have slots. */
    uint32_t slots[EAVES_MOST_SUBSTANCES], carried[EAVES_MOST_SUBSTANCES];
    uint32_t carried_count;
    double kg_per_unit[EAVES_MOST_SUBSTANCES];
    ea_counter *counters;
} ea_run;

static inline ea_counter *ea_counters(const ea_run *run, uint32_t group)
{
    return run->counters + (size_t)group * run->surface->cell_count;
}

/* 0 to 1: how surely water stands on a cell, when its hollow is full. */
static inline float ea_pooling(const ea_surface *surface, uint32_t cell)
{
    const uint32_t leaf = surface->routes.leaves[cell];
    return leaf == EA_NONE
               ? 0
               : ea_saturate((surface->routes.hollows[leaf].spill_m - surface->heights_m[cell]) /
                             0.006f);
}

static inline int64_t *ea_lane(const ea_run *run, uint32_t worker)
{
    return run->lanes + (size_t)worker * run->surface->cell_count * EA_LOAD_WIDTH;
}

/* The sum over the lanes at one index, which is left at 0. */
static inline int64_t ea_drain_lanes(const ea_run *run, size_t index)
{
    int64_t sum = 0;
    for (uint32_t worker = 0; worker < run->lane_count; worker++) {
        sum += ea_lane(run, worker)[index];
        ea_lane(run, worker)[index] = 0;
    }
    return sum;
}

/* ea_parallel_for, with no more workers than there are lanes. */
bool ea_for_in_lanes(ea_run *run, const char *stage, size_t count, uint32_t block_size,
                     ea_range_fn *work, void *data);

bool ea_find_creases(ea_run *run);
bool ea_plan_flow(ea_run *run);
bool ea_trace_tons(ea_run *run);
/* Traces a few of the iteration's tons again, to be drawn. */
bool ea_record_trails(ea_run *run, ea_heap *heap);
bool ea_react(ea_run *run);
bool ea_trade(ea_run *run);

#endif
