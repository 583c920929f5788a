#version 460
#extension GL_GOOGLE_include_directive : require
/* One sub-step of each cell: it gathers what its feeders let go in the last, takes the rain, and
 * lets go its own share. The laws are the CPU's. */
#include "gpu/shaders/water.glsl"

WATER_BUFFER(EA_WATER_STORES, ea_stores stores[]);
FIXED_BUFFER(EA_WATER_FEEDER_BEGIN, uint feeder_begin[]);
FIXED_BUFFER(EA_WATER_FEEDERS, ea_feeder feeders[]);
FIXED_BUFFER(EA_WATER_KINDS, ea_soaking kinds[]);
WATER_BUFFER(EA_WATER_PICTURED, uvec4 pictured[]);

float gather_kg(uint index)
{
    uint read_copy = (1u - written_copy) * forcing.outflow_count;
    float sum_kg = 0.0;
    for (uint i = feeder_begin[index], end = feeder_begin[index + 1u]; i < end; i++)
        sum_kg += outflows[read_copy + feeders[i].outflow] * feeders[i].share;
    return sum_kg;
}

/* Returns what melts. */
int64_t step_snow(uint index, ea_water_cell cell, float sun_w_m2, float rain_kg_m2_s, float pool_depth_m, inout ea_snowpack pack)
{
    ea_snowpack blown = ea_snowpack(0, 0);
    if (pack.mass > 0 && forcing.wind.count > 0u && catching > 0)
        blown = pack_of(float(lifted) / float(catching) * ea_snow_catching(openness_at(forcing.wind, index), cell.sky_view, cell.normal.y), EA_BLOWN_KG_M3);
    pack.mass = max(pack.mass + snow_changes[index].mass + blown.mass, int64_t(0));
    pack.volume = max(pack.volume + snow_changes[index].volume + blown.volume, pack.mass);
    snow_changes[index] = ea_snowpack(0, 0);
    if (pack.mass == 0) {
        pack.volume = 0;
        return 0;
    }
    bool is_thawing = forcing.air.temperature_k >= EA_FREEZING_K;
    float melt_kg_m2 = forcing.air.step_s * ea_melt_kg_m2_s(forcing.air.temperature_k, sun_w_m2, rain_kg_m2_s);
    int64_t melted = is_thawing && pool_depth_m > depth_of(pack) ? pack.mass : ea_at_most(pack.mass, melt_kg_m2);
    float settling = ea_snow_settling(density_of(pack), is_thawing, forcing.relaxed);
    int64_t lost = int64_t(float(pack.volume) * min(settling + float(melted) / float(pack.mass), 1.0));
    pack.mass -= melted;
    pack.volume = pack.mass == 0 ? int64_t(0) : max(pack.volume - lost, pack.mass);
    return melted;
}

/* Returns what the cell gave; less than 0 if it took. */
float trade_with_pool(ea_water_cell cell, bool is_covered, float surplus_kg)
{
    float least_kg = is_covered ? -pools[cell.leaf].spare_kg_m2 * cell.area_m2 * max(cell.normal.y, 0.0) : 0.0;
    int64_t given = int64_t(min(max(surplus_kg, least_kg) * forcing.pool_units_per_kg, 1e18));
    if (given != 0)
        atomicAdd(pools[cell.leaf].gain, given);
    return float(given) / forcing.pool_units_per_kg;
}

vec3 step_cell(uint index)
{
    ea_water_cell cell = cells[index];
    ea_soaking kind = kinds[cell.kind_and_flags & 255u];
    ea_stores own = stores[index];
    float rain_kg_m2_s = flux_at(index, cell.height_m, 0u) * exposure_at(forcing.rain, index, cell.normal);
    float caught_kg_m2 = rain_kg_m2_s * forcing.air.step_s;
    float sun_w_m2 = ea_sun_on_w_m2(forcing.air, exposure_at(forcing.sun, index, cell.normal), cell.sky_view);
    float pool_level_m = cell.leaf == EA_NONE ? EA_NO_POOL_M : pools[cell.leaf].level_m;
    float pool_depth_m = max(pool_level_m - cell.height_m, 0.0);
    uint impacts = 0u;
    if (caught_kg_m2 > 0.0) {
        int64_t sum = received[index] + ea_to_units(caught_kg_m2);
        received[index] = sum;
        impacts = uint(uint64_t(sum >> 16) * uint64_t(ea_impacts_per_kg_m2(cell.area_m2)) >> 24) + ea_impact_phase(index);
    }
    own.film += ea_to_units(caught_kg_m2) + ea_to_units(gather_kg(index) / cell.area_m2);
    ea_snowpack pack = ea_snowpack(0, 0);
    if (forcing.has_snow != 0u) {
        pack = snow[index];
        own.film += step_snow(index, cell, sun_w_m2, rain_kg_m2_s, pool_depth_m, pack);
    }

    ea_thirst thirst = ea_thirst_of(forcing.air, kind, sun_w_m2, cell.sky_view, ea_from_units(own.absorbed), ea_from_units(pack.mass), depth_of(pack));
    float surplus_kg_m2 = ea_from_units(own.film - ea_need(thirst, kind, cell.normal.y));
    float leaving_kg = 0.0;
    if (pool_depth_m > 0.0 || (cell.leaf != EA_NONE && (cell.kind_and_flags & EA_CELL_IS_PIT) != 0u)) {
        float given_kg_m2 = trade_with_pool(cell, pool_depth_m > 0.0, surplus_kg_m2 * cell.area_m2) / cell.area_m2;
        own.film += given_kg_m2 < 0.0 ? ea_to_units(-given_kg_m2) : -ea_at_most(own.film, given_kg_m2);
    } else if (surplus_kg_m2 > 0.0) {
        int64_t leaving = ea_at_most(own.film, surplus_kg_m2 * ea_runoff_share(surplus_kg_m2, cell.conveyance * forcing.air.step_s));
        own.film -= leaving;
        leaving_kg = ea_from_units(leaving) * cell.area_m2;
    }
    bool leaves_scene = (cell.kind_and_flags & EA_CELL_LEAVES_SCENE) != 0u;
    outflows[written_copy * forcing.outflow_count + index] = leaves_scene ? 0.0 : leaving_kg;

    ea_slaked after = ea_slake(thirst, kind.seepage_per_s * forcing.air.step_s, own.film, own.absorbed);
    stores[index] = ea_stores(after.film, after.absorbed);
    if (forcing.has_snow != 0u)
        snow[index] = ea_snowpack(pack.mass + after.frozen, pack.volume + ea_ice_volume(after.frozen));
    ea_cell_state state = ea_state_from(ea_cell_facts(
        ea_from_units(after.film), ea_from_units(after.absorbed), ea_from_units(pack.mass), depth_of(pack), pool_level_m,
        pool_depth_m, ea_retention_kg_m2(kind, cell.normal.y), cell.conveyance, cell.area_m2, rain_kg_m2_s, impacts));
    pictured[index] = uvec4(state.water, state.depths, state.impacts, floatBitsToUint(state.pool_level_m));
    return vec3(caught_kg_m2, ea_from_units(after.evaporated), ea_from_units(after.seeped)) * cell.area_m2 +
           vec3(0.0, 0.0, leaves_scene ? leaving_kg : 0.0);
}

void main()
{
    uint index = own_index();
    vec3 flows_kg = vec3(0.0);
    if (index < forcing.cell_count)
        flows_kg = step_cell(index);
    add_to_totals(flows_kg);
}
