/* Settles one lake's pools. */
FIXED_BUFFER(EA_WATER_LAKES, ea_lake lakes[]);
FIXED_BUFFER(EA_WATER_HOLLOWS, ea_hollow hollows[]);
FIXED_BUFFER(EA_WATER_RUNGS, ea_rung rungs[]);

/* After the arrays, which it uses by name. */
#include "laws/pools.h"

/* Whether it is worth copying into a group's own memory, and fits there. */
bool is_large(ea_lake lake)
{
    return lake.root - lake.first_hollow >= 24u && lake.root - lake.first_hollow < EA_MOST_SHARED_POOLS;
}

/* Returns what leaves the scene. */
float settle(uint index)
{
    ea_lake lake = lakes[index];
    float overflow_kg = float(ea_settle_lake(lake, 1.0 / forcing.pool_units_per_kg)) / forcing.pool_units_per_kg;
    float drained_kg = lake.outlet == EA_OFF_SCENE ? overflow_kg : 0.0;
    outflows[written_copy * forcing.outflow_count + forcing.cell_count + index] = overflow_kg - drained_kg;
    return drained_kg;
}
