/* What a material needs to find its weather. A host's shaders get these bindings too. */
#ifndef EA_RENDER_SURFACE_LAYOUT_H
#define EA_RENDER_SURFACE_LAYOUT_H

#include "laws/atlas.h"
#include "laws/cell_state.h"

#define EA_BIND_WEATHER 0
#define EA_BIND_CHART_WORDS 1
#define EA_BIND_CHARTS 2
#define EA_BIND_TILES 3
#define EA_BIND_TEXELS 4
#define EA_BIND_CELLS 5
#define EA_BIND_STATES 6
#define EA_BIND_MOVER_STATES 7
#define EA_SURFACE_BINDING_COUNT 8

/* As eaves_effect has them. */
#define EA_SHOWS_WATER 8u
#define EA_SHOWS_RIPPLES 16u
#define EA_SHOWS_SNOW 32u
#define EA_SHOWS_FLOW 128u
#define EA_SHOWS_SWAY 256u

#define EA_DEEPEST_RELIEF_M 0.25f
/* The clock wraps after this. Ripples, drips and spray repeat with it. */
#define EA_CLOCK_PERIOD_S 256.0f

/* What of a cell the weather does not change. */
EA_STRUCT(ea_gpu_cell)
{
    uint32_t
        traits; /* Bytes: the roots of the sky's and the bounce view, porosity, the dial's share. */
    uint32_t relief; /* A half, over EA_DEEPEST_RELIEF_M; then a byte for the diagnostic. */
};

/* What moves a plant, at one time. */
EA_STRUCT(ea_breeze)
{
    ea_vec3 wind_m_s, travel_m;
    float clock_s;
};

EA_STRUCT(ea_gpu_weather)
{
    ea_vec3 origin_m;               /* Of placed space, in the world. */
    ea_vec3 wind_m_s, air_travel_m; /* The travel wraps at 1024 m. */
    float clock_s, dial;
    uint32_t shown_effects, fixed_cell_count, relief_seed;
};

#endif
