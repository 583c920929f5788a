#version 460
#extension GL_GOOGLE_include_directive : require
/* Adds a sub-step's share of the water and snow that moving objects have let fall. */
#include "gpu/shaders/water.glsl"

WATER_BUFFER(EA_WATER_STORES, ea_stores stores[]);
FIXED_BUFFER(EA_WATER_ARRIVALS, ea_gpu_arrival arrivals[]);

void main()
{
    if (own_index() >= forcing.arrival_count)
        return;
    ea_gpu_arrival arrival = arrivals[own_index()];
    float kg_m2 = arrival.kg / cells[arrival.cell].area_m2;
    if (arrival.snow_kg_m3 == 0.0) {
        atomicAdd(stores[arrival.cell].film, ea_to_units(kg_m2));
        return;
    }
        if (arrival.kg == 0.0) {
        snow[arrival.cell].volume = ea_packed_volume(snow[arrival.cell].mass, snow[arrival.cell].volume, arrival.snow_kg_m3);
        return;
    }
    ea_snowpack pack = pack_of(kg_m2, arrival.snow_kg_m3);
    atomicAdd(snow_changes[arrival.cell].mass, pack.mass);
    atomicAdd(snow_changes[arrival.cell].volume, pack.volume);
}
