#version 460
#extension GL_GOOGLE_include_directive : require
/* A lake's hollows are settled one after another, each waiting on memory. So a group copies a
 * large lake's pools into its own, which answers many times sooner. */
#include "gpu/shaders/water.glsl"

shared ea_pool near_pools[EA_MOST_SHARED_POOLS];
#define EA_POOL(hollow) near_pools[(hollow) % EA_MOST_SHARED_POOLS]
#include "gpu/shaders/water_lakes.glsl"

void main()
{
    float drained_kg = 0.0;
    for (uint index = gl_WorkGroupID.x; index < forcing.lake_count; index += gl_NumWorkGroups.x) {
        ea_lake lake = lakes[index];
        if (!is_large(lake))
            continue;
        for (uint hollow = lake.first_hollow + gl_LocalInvocationID.x; hollow <= lake.root; hollow += EA_WATER_GROUP)
            EA_POOL(hollow) = pools[hollow];
        barrier();
        if (gl_LocalInvocationID.x == 0u)
            drained_kg += settle(index);
        barrier();
        for (uint hollow = lake.first_hollow + gl_LocalInvocationID.x; hollow <= lake.root; hollow += EA_WATER_GROUP)
            pools[hollow] = EA_POOL(hollow);
        barrier();
    }
    add_to_totals(vec3(0.0, 0.0, drained_kg));
}
