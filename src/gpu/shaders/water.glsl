/* What the resident step's kernels share. */
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require

#define WATER_BUFFER(slot, declaration) layout(binding = slot, scalar) buffer Block##slot { declaration; }
#define FIXED_BUFFER(slot, declaration) layout(binding = slot, scalar) readonly buffer Block##slot { declaration; }

#include "gpu/shaders/water_layout.h"

layout(local_size_x = EA_WATER_GROUP) in;
layout(binding = EA_WATER_FORCING, scalar) uniform Forcing { ea_gpu_forcing forcing; };
layout(push_constant) uniform Turn { uint written_copy; };

WATER_BUFFER(EA_WATER_RECEIVED, int64_t received[]);
WATER_BUFFER(EA_WATER_SNOW, ea_snowpack snow[]);
WATER_BUFFER(EA_WATER_SNOW_CHANGES, ea_snowpack snow_changes[]);
WATER_BUFFER(EA_WATER_DRIFT, int64_t lifted; int64_t catching);
WATER_BUFFER(EA_WATER_POOLS, ea_pool pools[]);
WATER_BUFFER(EA_WATER_OUTFLOWS, float outflows[]);
WATER_BUFFER(EA_WATER_TOTALS, ea_totals totals[]);
FIXED_BUFFER(EA_WATER_CELLS, ea_water_cell cells[]);
FIXED_BUFFER(EA_WATER_OPENNESS, uint openness_words[]);
FIXED_BUFFER(EA_WATER_SHADE, uint shade_words[]);
FIXED_BUFFER(EA_WATER_PLACES, vec2 places[]);

const uint FULLY_OPEN = 16u;
const uint FACES_AWAY = 255u;

/* Groups are laid out in rows, since a device may allow only 65535 along one axis. */
uint own_index()
{
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * EA_WATER_GROUP + gl_LocalInvocationID.x;
}

float openness_at(ea_gpu_exposure exposure, uint cell)
{
    if (exposure.mark != 0u && (shade_words[cell / 4u] >> 8u * (cell & 3u) & exposure.mark) != 0u)
        return 0.0;
    vec2 sums = vec2(0.0);
    for (uint i = 0u; i < 4u; i++) {
        uint openness = i < exposure.count ? openness_words[exposure.first_words[i] + cell / 4u] >> 8u * (cell & 3u) & 255u : FACES_AWAY;
        sums += openness == FACES_AWAY ? vec2(0.0) : exposure.weights[i] * vec2(openness, FULLY_OPEN);
    }
    return sums.y > 0.0 ? sums.x / sums.y : 0.0;
}

float exposure_at(ea_gpu_exposure exposure, uint cell, vec3 normal)
{
    float caught = exposure.count > 0u ? ea_rain_catch(normal, exposure.velocity_m_s) : 0.0;
    return caught > 0.0 ? caught * openness_at(exposure, cell) : 0.0;
}

/* Of snow or of rain, through a level plane. */
float flux_at(uint index, float height_m, uint is_snow)
{
    float flux = is_snow != 0u ? forcing.snow_kg_m2_s : forcing.rain_kg_m2_s;
    for (uint i = 0u; i < forcing.shower_count; i++)
        if (forcing.showers[i].is_snow == is_snow)
            flux += ea_shower_kg_m2_s(forcing.showers[i], vec3(places[index].x, height_m, places[index].y), forcing.whole_step_s);
    return flux;
}

int64_t to_total_units(float kg)
{
    return int64_t(kg * forcing.total_units_per_kg + 0.5);
}

/* Fallen, evaporated and drained. Every invocation must call it. */
void add_to_totals(vec3 kg)
{
    vec3 sum_kg = subgroupAdd(kg);
    uint slot = own_index() / gl_SubgroupSize % EA_TOTAL_SLOTS;
    if (!subgroupElect())
        return;
    if (sum_kg.x > 0.0)
        atomicAdd(totals[slot].fallen, to_total_units(sum_kg.x));
    if (sum_kg.y > 0.0)
        atomicAdd(totals[slot].evaporated, to_total_units(sum_kg.y));
    if (sum_kg.z > 0.0)
        atomicAdd(totals[slot].drained, to_total_units(sum_kg.z));
}

float density_of(ea_snowpack pack)
{
    return EA_WATER_KG_M3 * float(pack.mass) / max(float(pack.volume), 1.0);
}

float depth_of(ea_snowpack pack)
{
    return ea_from_units(pack.volume) / EA_WATER_KG_M3;
}

ea_snowpack pack_of(float kg_m2, float kg_m3)
{
    return ea_snowpack(ea_to_units(kg_m2), ea_to_units(kg_m2 * EA_WATER_KG_M3 / max(kg_m3, 1.0)));
}
