/* The physics of rain, soaking and drying. docs/models.md gives the sources. */
#ifndef EA_LAWS_WATER_H
#define EA_LAWS_WATER_H

#include "laws/prelude.h"

#define EA_FREEZING_K 273.15f
#define EA_WATER_KG_M3 1000.0f
#define EA_MM_H_PER_KG_M2_S 3600.0f

/* One drop in still air (Atlas et al. 1973). Valid from 0.5 mm. */
EA_LAW float ea_drop_speed_m_s(float diameter_mm)
{
    return 9.65f - 10.3f * expf(-0.6f * diameter_mm);
}

/* The speed at which the rain's mass comes down. It makes slanted rain meet ISO 15927-3. */
EA_LAW float ea_rain_speed_m_s(float rain_kg_m2_s)
{
    return 4.5f * powf(ea_max(rain_kg_m2_s * EA_MM_H_PER_KG_M2_S, 0.01f), 1.0f / 9.0f);
}

/* The slope of Marshall and Palmer's spectrum of drop sizes. */
EA_LAW float ea_drop_spectrum_per_mm(float rain_kg_m2_s)
{
    return 4.1f * powf(ea_max(rain_kg_m2_s * EA_MM_H_PER_KG_M2_S, 0.01f), -0.21f);
}

/* Rain per true area of an unsheltered face, as a share of that through a level plane. */
EA_LAW float ea_rain_catch(ea_vec3 normal, ea_vec3 rain_velocity_m_s)
{
    return ea_max(ea_dot(normal, rain_velocity_m_s) / rain_velocity_m_s.y, 0.0f);
}

/* Rain from the Marshall-Palmer spectrum; fog from Kunkel 1984. */
EA_LAW float ea_extinction_per_m(float rain_kg_m2_s, float fog_kg_m3)
{
    return 0.365e-3f * powf(rain_kg_m2_s * EA_MM_H_PER_KG_M2_S, 0.63f) +
           144.7e-3f * powf(fog_kg_m3 * 1000.0f, 0.88f);
}

/* Magnus form, with the constants of Alduchov and Eskridge 1996. */
EA_LAW float ea_saturation_pressure_pa(float temperature_k)
{
    float celsius = temperature_k - EA_FREEZING_K;
    return 610.94f * expf(17.625f * celsius / (celsius + 243.04f));
}

/* Neutral bulk transfer from a wet surface at the air's temperature, with a roughness length of
 * 1 mm. Calm air still convects, hence the floor on the wind. */
EA_LAW float ea_evaporation_kg_m2_s(float temperature_k, float relative_humidity, float wind_m_s)
{
    float conductance_m_s = 0.16f * ea_max(wind_m_s, 0.5f) / (9.2103f * 9.9035f);
    float deficit_pa = ea_saturation_pressure_pa(temperature_k) * (1.0f - relative_humidity);
    return conductance_m_s * 0.622f * deficit_pa / (287.05f * temperature_k);
}

/* The most that capillarity can draw in during a step: m = A sqrt(t), continued from what is
 * already there. Written as a quotient so that a short step is not lost in a full store. */
EA_LAW float ea_uptake_kg_m2(float absorbed_kg_m2, float sorptivity, float step_s)
{
    float gain = sorptivity * sorptivity * step_s;
    return gain / ea_max(sqrtf(absorbed_kg_m2 * absorbed_kg_m2 + gain) + absorbed_kg_m2, 1e-20f);
}

/* How much of a surface a film covers, 0 to 1. */
EA_LAW float ea_film_cover(float film_kg_m2, float retention_kg_m2)
{
    return ea_saturate(film_kg_m2 / ea_max(retention_kg_m2, 1e-6f));
}

/* How soaked a surface looks, 0 to 1. Light sees only the outer fraction of a millimetre. */
EA_LAW float ea_dampness(float film_cover, float absorbed_kg_m2)
{
    return ea_max(film_cover, ea_saturate(absorbed_kg_m2 / 0.25f));
}

#endif
