/* A world holds the owners of each kind of state. The rooms above it only read. */
#ifndef EA_WORLD_WORLD_H
#define EA_WORLD_WORLD_H

#include "ageing/ageing.h"
#include "water/water.h"

struct eaves_world {
    ea_heap heap;
    uint64_t seed;
    ea_placement placement;
    ea_rays rays;
    ea_surface surface;
    ea_shelter_cache shelter;
    ea_weather weather;
    ea_water water;
    ea_age age;

    ea_ticks step;
    ea_ticks now;
    ea_ticks committed; /* The time that the water's state stands for; at most a step ago. */
    ea_weather_totals committed_totals;
};

#endif
