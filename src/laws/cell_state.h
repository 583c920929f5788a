/* A cell's committed state as pictures need it. Both back ends write it, and every effect reads it.
 */
#ifndef EA_LAWS_CELL_STATE_H
#define EA_LAWS_CELL_STATE_H

#include "laws/noise.h"
#include "laws/water.h"

#define EA_DEEPEST_SNOW_M 16.0f
#define EA_DEEPEST_ICE_M 0.25f
#define EA_DEEPEST_FILM_M 0.016f

/* What lands on a cell is cut into impacts of about this mass, each of which stands for many drops.
 * Impact k lands when the cell's count, which starts at its own phase, reaches k. */
#define EA_IMPACT_KG 6e-5f
#define EA_IMPACT_UNITS 65536.0f

EA_STRUCT(ea_cell_state)
{
    uint32_t water; /* Bytes: film cover, dampness, and the rates of its rain and its flow. */
    uint32_t
        depths; /* Roots, over their deepest: of snow in a half, and of ice and film in bytes. */
    uint32_t impacts; /* The count, in EA_IMPACT_UNITS. It wraps. */
    float pool_level_m;
};

EA_LAW uint32_t ea_unit_byte(float unit)
{
    return EA_UINT(ea_saturate(unit) * 255.0f + 0.5f);
}

/* Eight steps a doubling, from 6e-8 to 200; 0 is none. A float's bits are nearly its logarithm. */
EA_LAW uint32_t ea_rate_byte(float rate)
{
    return (ea_float_bits(ea_clamp(rate, 5.9604645e-8f, 200.0f)) + 0x80000u - 0x33800000u) >> 20;
}

EA_LAW float ea_byte_rate(uint32_t byte)
{
    return byte == 0u ? 0.0f : ea_bits_float((byte << 20) + 0x33800000u);
}

/* The part of a pack that looks like ice, judged by its density. */
EA_LAW float ea_icy_depth_m(float kg_m2, float depth_m)
{
    return depth_m > 0.0f ? depth_m * ea_smoothstep(450.0f, 800.0f, kg_m2 / depth_m) : 0.0f;
}

/* Manning's law, for the film beyond what clings. In kg/s for each metre of width. */
EA_LAW float ea_flow_kg_m_s(float running_kg_m2, float conveyance, float area_m2)
{
    return running_kg_m2 > 0.0f ? conveyance * powf(running_kg_m2, 5.0f / 3.0f) * sqrtf(area_m2)
                                : 0.0f;
}

EA_STRUCT(ea_cell_facts)
{
    float film_kg_m2, absorbed_kg_m2, snow_kg_m2, snow_depth_m;
    float pool_level_m, pool_depth_m;
    float retention_kg_m2, conveyance, area_m2;
    float rain_kg_m2_s;
    uint32_t impacts;
};

EA_LAW ea_cell_state ea_state_from(ea_cell_facts facts)
{
    float cover = ea_film_cover(facts.film_kg_m2 + EA_WATER_KG_M3 * facts.pool_depth_m,
                                facts.retention_kg_m2);
    float ice_m = ea_icy_depth_m(facts.snow_kg_m2, facts.snow_depth_m);
    float flow =
        ea_flow_kg_m_s(facts.film_kg_m2 - facts.retention_kg_m2, facts.conveyance, facts.area_m2);
    ea_cell_state state;
    state.water = ea_unit_byte(cover) |
                  ea_unit_byte(ea_dampness(cover, facts.absorbed_kg_m2)) << 8 |
                  ea_rate_byte(facts.rain_kg_m2_s) << 16 | ea_rate_byte(flow) << 24;
    state.depths =
        EA_UINT(sqrtf(ea_saturate((facts.snow_depth_m - ice_m) / EA_DEEPEST_SNOW_M)) * 65535.0f) |
        ea_unit_byte(sqrtf(ice_m / EA_DEEPEST_ICE_M)) << 16 |
        ea_unit_byte(sqrtf(facts.film_kg_m2 / (EA_WATER_KG_M3 * EA_DEEPEST_FILM_M))) << 24;
    state.impacts = facts.impacts;
    state.pool_level_m = facts.pool_level_m;
    return state;
}

/* In EA_IMPACT_UNITS, and whole, so that counts are exact however much has fallen. */
EA_LAW float ea_impacts_per_kg_m2(float area_m2)
{
    float units = ea_clamp(area_m2 * (EA_IMPACT_UNITS / EA_IMPACT_KG), 1.0f, 1e18f);
    return units < 8388608.0f ? ea_floor(units) : units;
}

EA_LAW uint32_t ea_impact_phase(uint32_t cell)
{
    return ea_hash32(cell ^ 0x51ED270Bu) >> 16;
}

/* From the middle of its cell, for a size of 1. Only the low half of its number counts. */
EA_LAW ea_vec3 ea_impact_offset(uint32_t cell, uint32_t number, ea_vec3 normal)
{
    uint32_t key = ea_hash32(ea_hash32(cell) + (number & 0xFFFFu));
    ea_vec3 across = ea_tangent(normal);
    return ea_madd(ea_scale(across, EA_FLOAT(key & 0xFFFFu) / 65536.0f - 0.5f),
                   ea_cross(normal, across), EA_FLOAT(key >> 16) / 65536.0f - 0.5f);
}

#endif
