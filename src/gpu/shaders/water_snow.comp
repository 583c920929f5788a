#version 460
#extension GL_GOOGLE_include_directive : require
/* Snow that passes between cells: what falls and slides, slumps, or is lifted by the wind. It only
 * reads the snow and sums the changes as integers, so the order of invocations cannot matter. */
#include "gpu/shaders/water.glsl"

FIXED_BUFFER(EA_WATER_SNOW_WAYS, ea_snow_way ways[]);
FIXED_BUFFER(EA_WATER_SNOW_LINKS, ea_snow_link links[]);

void change(uint cell, ea_snowpack by, int sign)
{
    atomicAdd(snow_changes[cell].mass, sign * by.mass);
    atomicAdd(snow_changes[cell].volume, sign * by.volume);
}

/* Returns what fell, and what slid out of the scene. */
vec2 receive(uint index, ea_water_cell cell)
{
    float caught_kg_m2 = flux_at(index, cell.height_m, 1u) * forcing.air.step_s * exposure_at(forcing.snow, index, cell.normal);
    if (caught_kg_m2 == 0.0)
        return vec2(0.0);
    float fresh_kg_m3 = ea_fresh_snow_kg_m3(forcing.air.temperature_k);
    float kept_kg_m2 = caught_kg_m2 * ea_snow_grip(cell.normal.y);
    float slid_kg = (caught_kg_m2 - kept_kg_m2) * cell.area_m2;
    uint landing = ways[index].landing;
    received[index] += ea_to_units(caught_kg_m2);
    change(index, pack_of(kept_kg_m2, fresh_kg_m3), 1);
    if (slid_kg > 0.0 && landing != EA_OFF_SCENE)
        change(landing, pack_of(slid_kg / cells[landing].area_m2, EA_SLID_PACKING * fresh_kg_m3), 1);
    return vec2(caught_kg_m2 * cell.area_m2, landing == EA_OFF_SCENE ? slid_kg : 0.0);
}

void slump(uint index, float area_m2, ea_snowpack pack)
{
    uint end = ways[index + 1u].first_link;
    float kg_m3 = density_of(pack);
    /* A cell gives up at most half, since the wind may take some too. */
    float share = 0.5 / float(max(end - ways[index].first_link, 1u));
    for (uint i = ways[index].first_link; i < end && kg_m3 <= EA_DENSEST_LOOSE_KG_M3; i++) {
        uint other = links[i].to;
        float excess_m = depth_of(pack) - depth_of(snow[other]) - links[i].bearable_m;
        if (excess_m <= 0.0)
            continue;
        float other_m2 = cells[other].area_m2;
        float taken_kg_m2 = share * kg_m3 * excess_m * other_m2 / (area_m2 + other_m2);
        change(index, pack_of(taken_kg_m2, kg_m3), -1);
        change(other, pack_of(taken_kg_m2 * area_m2 / other_m2, kg_m3), 1);
    }
}

void main()
{
    uint index = own_index();
    vec2 fallen_kg = vec2(0.0);
    vec2 drifting = vec2(0.0);
    if (index < forcing.cell_count) {
        ea_water_cell cell = cells[index];
        ea_snowpack pack = snow[index];
        fallen_kg = receive(index, cell);
        if (pack.mass > 0)
            slump(index, cell.area_m2, pack);
        if (pack.mass > 0 && forcing.wind.count > 0u) {
            float openness = openness_at(forcing.wind, index);
            float lifted_kg_m2 = ea_snow_lifted_kg_m2(forcing.wind_m_s, openness, forcing.air.step_s, ea_from_units(pack.mass), density_of(pack));
            change(index, pack_of(lifted_kg_m2, density_of(pack)), -1);
            drifting = cell.area_m2 * vec2(lifted_kg_m2, ea_snow_catching(openness, cell.sky_view, cell.normal.y));
        }
    }
    drifting = subgroupAdd(drifting);
    if (subgroupElect() && drifting.y > 0.0) {
        atomicAdd(lifted, to_total_units(drifting.x));
        atomicAdd(catching, to_total_units(drifting.y));
    }
    add_to_totals(vec3(fallen_kg.x, 0.0, fallen_kg.y));
}
