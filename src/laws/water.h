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

/* Evaporation is kg_per_j times the net radiation, plus what the wind takes. */
EA_STRUCT(ea_drying)
{
    float kg_per_j, wind_kg_m2_s;
};

/* Penman's combination. `resistance` multiplies the psychrometric constant, and wind_function is
 * in mm a day for each kPa of deficit. */
EA_LAW ea_drying ea_combined_drying(float temperature_k, float deficit_pa, float pressure_pa,
                                    float wind_function, float resistance)
{
    float from_offset = temperature_k - EA_FREEZING_K + 237.3f;
    float slope_pa_k =
        4098.0f * ea_saturation_pressure_pa(temperature_k) / (from_offset * from_offset);
    float psychrometric_pa_k = 0.000665f * pressure_pa;
    float whole = slope_pa_k + psychrometric_pa_k * resistance;
    ea_drying drying;
    drying.kg_per_j = slope_pa_k / whole / 2.45e6f;
    drying.wind_kg_m2_s =
        psychrometric_pa_k / whole * wind_function * deficit_pa / (1000.0f * 86400.0f);
    return drying;
}

/* Penman 1956. */
EA_LAW ea_drying ea_open_water_drying(float temperature_k, float deficit_pa, float wind_m_s,
                                      float pressure_pa)
{
    return ea_combined_drying(temperature_k, deficit_pa, pressure_pa, 1.313f + 1.381f * wind_m_s,
                              1.0f);
}

/* FAO-56's reference grass, whose leaves hold water back as pores do. */
EA_LAW ea_drying ea_soaked_drying(float temperature_k, float deficit_pa, float wind_m_s,
                                  float pressure_pa)
{
    return ea_combined_drying(temperature_k, deficit_pa, pressure_pa,
                              900.0f / temperature_k * wind_m_s, 1.0f + 0.34f * wind_m_s);
}

/* The share of a film that runs off in a step, by Manning's law taken at the step's end: with
 * y^3 the film that stays, y^3 + reach y^5 = film. reach is the conveyance times the step. */
EA_LAW float ea_runoff_share(float film_kg_m2, float reach)
{
    /* Dividing a float's bits takes a rough root. Each term alone bounds y from above. */
    float film = ea_clamp(film_kg_m2, 1e-12f, 1e12f);
    float y = ea_min(
        ea_bits_float(ea_float_bits(film) / 3u + 0x2A514067u),
        ea_bits_float(ea_float_bits(film / ea_clamp(reach, 1e-12f, 1e12f)) / 5u + 0x32C82FEFu));
    for (int i = 0; i < 2; i++) {
        float rate = reach * y * y;
        y -= (y * y * y * (1.0f + rate) - film) / (y * y * (3.0f + 5.0f * rate));
    }
    return 1.0f / (1.0f + 1.0f / (reach * y * y));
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
    return ea_saturate(film_kg_m2 / ea_max(retention_kg_m2, 0.01f));
}

/* How soaked a surface looks, 0 to 1. Light sees only the outer fraction of a millimetre. */
EA_LAW float ea_dampness(float film_cover, float absorbed_kg_m2)
{
    return ea_max(film_cover, ea_saturate(absorbed_kg_m2 / 0.25f));
}

#endif
