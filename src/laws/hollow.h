/* A lake is a binary tree of hollows, stored with children before parents. Each hollow holds the
 * water of its whole subtree, as an integer, so a pool at rest stays exactly level and still. */
#ifndef EA_LAWS_HOLLOW_H
#define EA_LAWS_HOLLOW_H

#include "laws/prelude.h"

#define EA_NO_POOL_M (-1e30f)

EA_STRUCT(ea_hollow)
{
    int64_t capacity;
    uint32_t parent, children[2];
    uint32_t inlets[2]; /* The leaf of each child that the other child spills into. */
    uint32_t first_rung, rung_count;
    float spill_m;
};

/* One step of a hollow's table from volume to level. */
EA_STRUCT(ea_rung)
{
    float height_m, volume_m3;
    float area_m2; /* Of the water's surface above this height. */
    float bed_m2;  /* In plan, of the cells under it that face up. */
};

EA_STRUCT(ea_lake)
{
    uint32_t first_hollow, root;
    uint32_t outlet; /* A cell, or EA_OFF_SCENE. */
};

EA_STRUCT(ea_pool)
{
    int64_t held;
    int64_t gain; /* Of this step, not yet settled. */
    float level_m;
    float spare_kg_m2; /* What each part of its bed may take without overdrawing it. */
};

#endif
