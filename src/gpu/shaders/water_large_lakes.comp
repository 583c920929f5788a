#version 460
#extension GL_GOOGLE_include_directive : require
/* A lake's hollows are settled one after another, each waiting on memory. So a group copies a
 * large lake's pools into its own, which answers many times sooner, and searches for all of the
 * levels at once afterwards. */
#include "gpu/shaders/water.glsl"

shared ea_pool near_pools[EA_MOST_SHARED_POOLS];
#define EA_POOL(hollow) near_pools[(hollow) % EA_MOST_SHARED_POOLS]

/* A drowned hollow inherits both fields, and so learns which pool it lies under. */
void note_surface(uint hollow)
{
    EA_POOL(hollow).level_m = 0.0;
    EA_POOL(hollow).spare_kg_m2 = -1.0 - float(hollow % EA_MOST_SHARED_POOLS);
}

uint surface_over(uint hollow)
{
    return uint(-1.0 - EA_POOL(hollow).spare_kg_m2);
}

#define EA_FIND_LEVEL(hollow, kg_per_unit) note_surface(hollow)
#include "gpu/shaders/water_lakes.glsl"

#define FOR_OWN_HOLLOWS(lake) \
    for (uint hollow = lake.first_hollow + gl_LocalInvocationID.x; hollow <= lake.root; hollow += EA_WATER_GROUP)

void main()
{
    float drained_kg = 0.0;
    for (uint index = gl_WorkGroupID.x; index < forcing.lake_count; index += gl_NumWorkGroups.x) {
        ea_lake lake = lakes[index];
        if (!is_large(lake))
            continue;
        FOR_OWN_HOLLOWS(lake) {
            EA_POOL(hollow) = pools[hollow];
            /* A prefetch, which GLSL has no word for: the sum is never negative. */
            if (hollows[hollow].capacity + hollows[hollow].rung_count < 0)
                EA_POOL(hollow).gain = 0;
        }
        barrier();
        if (gl_LocalInvocationID.x == 0u)
            drained_kg += settle(index);
        barrier();
        FOR_OWN_HOLLOWS(lake)
            if (EA_POOL(hollow).level_m == 0.0 && surface_over(hollow) == hollow % EA_MOST_SHARED_POOLS)
                ea_find_level(hollow, 1.0 / forcing.pool_units_per_kg);
        barrier();
        FOR_OWN_HOLLOWS(lake) {
            ea_pool own = EA_POOL(hollow);
            bool is_drowned = own.level_m == 0.0 && own.spare_kg_m2 < 0.0;
            ea_pool top = EA_POOL(is_drowned ? surface_over(hollow) : hollow);
            pools[hollow] = ea_pool(own.held, own.gain, top.level_m, top.spare_kg_m2);
        }
        barrier();
    }
    add_to_totals(vec3(0.0, 0.0, drained_kg));
}
