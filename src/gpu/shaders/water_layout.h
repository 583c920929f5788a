/* The structs and bindings that the resident step's C and GLSL share, in the scalar layout. */
#ifndef EA_GPU_WATER_LAYOUT_H
#define EA_GPU_WATER_LAYOUT_H

#include "laws/balance.h"
#include "laws/cell_state.h"
#include "laws/hollow.h"
#include "laws/shower.h"

/* The state, which is read back. */
#define EA_WATER_STORES 0
#define EA_WATER_RECEIVED 1
#define EA_WATER_SNOW 2
#define EA_WATER_POOLS 3
#define EA_WATER_OUTFLOWS 4
#define EA_WATER_TOTALS 5
#define EA_WATER_STATE_COUNT 6
/* The surface, and scratch. */
#define EA_WATER_CELLS 6
#define EA_WATER_FEEDER_BEGIN 7
#define EA_WATER_FEEDERS 8
#define EA_WATER_KINDS 9
#define EA_WATER_LAKES 10
#define EA_WATER_HOLLOWS 11
#define EA_WATER_RUNGS 12
#define EA_WATER_SNOW_WAYS 13
#define EA_WATER_SNOW_LINKS 14
#define EA_WATER_SNOW_CHANGES 15
#define EA_WATER_DRIFT 16
#define EA_WATER_OPENNESS 17
#define EA_WATER_SHADE 18
#define EA_WATER_ARRIVALS 19
#define EA_WATER_PLACES 20 /* Each cell's x and z, which only showers need. */
#define EA_WATER_PICTURED 21
#define EA_WATER_FORCING 22
#define EA_WATER_BINDING_COUNT 23

#define EA_WATER_GROUP 128u
/* 24 KB. Vulkan promises only 16, but every desktop driver has 32. */
#define EA_MOST_SHARED_POOLS 1024u
/* The ledger's sums are spread over this many, so that their atomics seldom meet. */
#define EA_TOTAL_SLOTS 1024u

/* Above a cell's kind, in the same word. */
#define EA_CELL_IS_PIT 0x100u
#define EA_CELL_LEAVES_SCENE 0x200u

EA_STRUCT(ea_water_cell)
{
    ea_vec3 normal;
    float area_m2, sky_view, conveyance, height_m;
    uint32_t leaf, kind_and_flags;
};

EA_STRUCT(ea_stores)
{
    int64_t film, absorbed;
};

EA_STRUCT(ea_snowpack)
{
    int64_t mass, volume;
};

EA_STRUCT(ea_totals)
{
    int64_t fallen, evaporated, drained;
};

/* Outflows are kilograms on their way, for each cell, then each lake, then each source. There are
 * two copies: a sub-step reads the one that the last wrote. */
EA_STRUCT(ea_feeder)
{
    uint32_t outflow;
    float share;
};

/* There is one more of these than there are cells. */
EA_STRUCT(ea_snow_way)
{
    uint32_t landing, first_link;
};

EA_STRUCT(ea_snow_link)
{
    uint32_t to;
    float bearable_m; /* The most by which snow here can be deeper than there. */
};

EA_STRUCT(ea_gpu_arrival)
{
    uint32_t cell;
    float snow_kg_m3;
    float kg; /* In each sub-step. With none, the cell's snow is packed. */
};

EA_STRUCT(ea_gpu_exposure)
{
    ea_vec3 velocity_m_s;
    uint32_t count;
    uint32_t first_words[4];
    float weights[4];
    uint32_t mark; /* In the shade; 0 while nothing moves. */
};

EA_STRUCT(ea_gpu_forcing)
{
    ea_air air; /* Of one sub-step. */
    ea_gpu_exposure rain, snow, sun, wind;
    float rain_kg_m2_s, snow_kg_m2_s, wind_m_s, relaxed;
    float pool_units_per_kg, total_units_per_kg;
    uint32_t cell_count, lake_count, outflow_count, arrival_count, has_snow;
    uint32_t shower_count;
    float whole_step_s;
    ea_shower showers[EA_MOST_SHOWERS];
};

#endif
