#version 460
#extension GL_GOOGLE_include_directive : require
/* Settles each lake's pools, an invocation a lake. */
#include "gpu/shaders/water.glsl"

FIXED_BUFFER(EA_WATER_LAKES, ea_lake lakes[]);
FIXED_BUFFER(EA_WATER_HOLLOWS, ea_hollow hollows[]);
FIXED_BUFFER(EA_WATER_RUNGS, ea_rung rungs[]);

/* After the arrays, which it uses by name. */
#include "laws/pools.h"

void main()
{
    uint index = own_index();
    float drained_kg = 0.0;
    if (index < forcing.lake_count) {
        ea_lake lake = lakes[index];
        float overflow_kg = float(ea_settle_lake(lake, 1.0 / forcing.pool_units_per_kg)) / forcing.pool_units_per_kg;
        drained_kg = lake.outlet == EA_OFF_SCENE ? overflow_kg : 0.0;
        outflows[written_copy * forcing.outflow_count + forcing.cell_count + index] = overflow_kg - drained_kg;
    }
    add_to_totals(vec3(0.0, 0.0, drained_kg));
}
