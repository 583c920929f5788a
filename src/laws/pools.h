/* Pools that fill, spill, merge and part (Barnes, Callaghan and Wickert 2021). */
#ifndef EA_LAWS_POOLS_H
#define EA_LAWS_POOLS_H

#include "laws/hollow.h"

/* A shader declares the three arrays itself. */
#ifdef VULKAN
#define EA_POOL_ARRAYS
#define EA_PASS_POOL_ARRAYS
#else
#define EA_POOL_ARRAYS , const ea_hollow *hollows, const ea_rung *rungs, ea_pool *pools
#define EA_PASS_POOL_ARRAYS , hollows, rungs, pools
#endif

/* A shader may keep the pools somewhere nearer. */
#ifndef EA_POOL
#define EA_POOL(hollow) pools[hollow]
#endif

/* Sets the level of a hollow whose own water is one pool. */
EA_LAW void ea_find_level(uint32_t hollow, float kg_per_unit EA_POOL_ARRAYS)
{
    float held_kg = EA_FLOAT(EA_POOL(hollow).held) * kg_per_unit;
    uint32_t low = hollows[hollow].first_rung;
    uint32_t end = low + hollows[hollow].rung_count;
    for (uint32_t high = end; high - low > 1u;) {
        uint32_t middle = (low + high) / 2u;
        if (rungs[middle].volume_m3 * 1000.0f <= held_kg)
            low = middle;
        else
            high = middle;
    }
    float top_m = low + 1u < end ? rungs[low + 1u].height_m : hollows[hollow].spill_m;
    float level_m =
        rungs[low].height_m + (held_kg / 1000.0f - rungs[low].volume_m3) / rungs[low].area_m2;
    EA_POOL(hollow).level_m = held_kg > 0.0f ? ea_min(level_m, top_m) : EA_NO_POOL_M;
    EA_POOL(hollow).spare_kg_m2 = 0.9999f * held_kg / ea_max(rungs[low].bed_m2, 1e-20f);
}

/* A shader may put that off, if it leaves some level in place of EA_NO_POOL_M. */
#ifndef EA_FIND_LEVEL
#define EA_FIND_LEVEL(hollow, kg_per_unit) ea_find_level(hollow, kg_per_unit EA_PASS_POOL_ARRAYS)
#endif

/* Shares a hollow's water between its children, the fuller spilling into the other. */
EA_LAW void ea_share_out(uint32_t hollow, float kg_per_unit EA_POOL_ARRAYS)
{
    uint32_t one = hollows[hollow].children[0];
    uint32_t other = hollows[hollow].children[1];
    int64_t held = EA_POOL(hollow).held;
    if (one == EA_NONE || held > hollows[one].capacity + hollows[other].capacity) {
        EA_FIND_LEVEL(hollow, kg_per_unit);
        return;
    }
    EA_POOL(hollow).level_m = EA_NO_POOL_M;
    int64_t least = held > hollows[other].capacity ? held - hollows[other].capacity : EA_INT64(0);
    int64_t most = held < hollows[one].capacity ? held : hollows[one].capacity;
    int64_t kept = EA_POOL(one).held < least  ? least
                   : EA_POOL(one).held > most ? most
                                              : EA_POOL(one).held;
    for (uint32_t side = 0u; side < 2u; side++) {
        uint32_t child = hollows[hollow].children[side];
        int64_t wanted = side == 0u ? kept : held - kept;
        int64_t spilt = wanted - EA_POOL(child).held;
        for (uint32_t at = hollows[hollow].inlets[side]; spilt > 0 && at != child;
             at = hollows[at].parent)
            EA_POOL(at).held += spilt;
        EA_POOL(child).held = wanted;
    }
}

/* Takes in the leaves' gains, sets every level, and returns what leaves by the outlet. */
EA_LAW int64_t ea_settle_lake(ea_lake lake, float kg_per_unit EA_POOL_ARRAYS)
{
    for (uint32_t hollow = lake.first_hollow; hollow <= lake.root; hollow++) {
        EA_POOL(hollow).held += EA_POOL(hollow).gain;
        if (hollow != lake.root)
            EA_POOL(hollows[hollow].parent).gain += EA_POOL(hollow).gain;
        EA_POOL(hollow).gain = EA_INT64(0);
    }
    int64_t overflow = EA_POOL(lake.root).held - hollows[lake.root].capacity;
    overflow = overflow > 0 ? overflow : EA_INT64(0);
    EA_POOL(lake.root).held -= overflow;

    for (uint32_t hollow = lake.root + 1u; hollow-- > lake.first_hollow;) {
        uint32_t parent = hollows[hollow].parent;
        if (parent != EA_NONE && EA_POOL(parent).level_m != EA_NO_POOL_M) {
            EA_POOL(hollow).held = hollows[hollow].capacity;
            EA_POOL(hollow).level_m = EA_POOL(parent).level_m;
            EA_POOL(hollow).spare_kg_m2 = EA_POOL(parent).spare_kg_m2;
        } else {
            ea_share_out(hollow, kg_per_unit EA_PASS_POOL_ARRAYS);
        }
    }
    return overflow;
}

#endif
