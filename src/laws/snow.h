/* Snow: how it falls, lies, settles and melts. docs/models.md gives the sources. */
#ifndef EA_LAWS_SNOW_H
#define EA_LAWS_SNOW_H

#include "laws/water.h"

#define EA_ICE_KG_M3 917.0f
#define EA_BLOWN_KG_M3 150.0f
#define EA_DENSEST_LOOSE_KG_M3 500.0f
#define EA_TRACK_KG_M3 540.0f
#define EA_SLID_PACKING 2.0f
#define EA_SETTLING_TIME_S 720000.0f
#define EA_FUSION_J_KG 334000.0f
#define EA_FLAKE_SPEED_M_S 1.0f
/* A flake is so slow that it feels the slack air close to a surface, and not the full wind. */
#define EA_FLAKE_WIND_SHARE 0.35f

/* The share of precipitation that is snow (Jennings et al. 2018), with its last hundredths cut. */
EA_LAW float ea_snow_share(float temperature_k, float relative_humidity)
{
    float odds = expf(ea_min(
        -10.04f + 1.41f * (temperature_k - EA_FREEZING_K) + 9.0f * relative_humidity, 30.0f));
    float share = 1.0f / (1.0f + odds);
    return share < 0.01f ? 0.0f : share > 0.99f ? 1.0f : share;
}

/* Hedstrom and Pomeroy 1998. */
EA_LAW float ea_fresh_snow_kg_m3(float temperature_k)
{
    return ea_min(67.92f + 51.25f * expf(ea_min(temperature_k - EA_FREEZING_K, 1.0f) / 2.59f),
                  120.0f);
}

/* Stallabrass 1985. */
EA_LAW float ea_snow_extinction_per_m(float snow_kg_m2_s)
{
    return 10.36e-3f * powf(1000.0f * snow_kg_m2_s / EA_FLAKE_SPEED_M_S, 0.7776f);
}

/* The share that stays on a face: all to 30 degrees and none from 60, after EN 1991-1-3. */
EA_LAW float ea_snow_grip(float normal_y)
{
    return normal_y > 0.866f ? 1.0f
           : normal_y < 0.5f ? 0.0f
                             : ea_saturate(2.0f - acosf(normal_y) * (6.0f / EA_PI));
}

/* The share of its depth that snow loses in a step. `relaxed` is 1 - exp(-step / 200 h). */
EA_LAW float ea_snow_settling(float density_kg_m3, bool is_thawing, float relaxed)
{
    float gain_kg_m3 = ea_max((is_thawing ? 500.0f : 300.0f) - density_kg_m3, 0.0f) * relaxed;
    return gain_kg_m3 / (density_kg_m3 + gain_kg_m3);
}

/* By warm air, at 3 mm a degree-day; by the sun that snow absorbs, unless the air is cold enough to
 * carry that off; and by the heat in rain. */
EA_LAW float ea_melt_kg_m2_s(float temperature_k, float sun_w_m2, float rain_kg_m2_s)
{
    float celsius = temperature_k - EA_FREEZING_K;
    float warmth = ea_max(celsius, 0.0f);
    float heat_w_m2 = ea_max(0.25f * sun_w_m2 + 25.0f * ea_min(celsius, 0.0f), 0.0f) +
                      4186.0f * rain_kg_m2_s * warmth;
    return 3.0f / 86400.0f * warmth + heat_w_m2 / EA_FUSION_J_KG;
}

/* Standing water loses heat to cold air, through whatever snow and ice lie on it. */
EA_LAW float ea_freezing_kg_m2_s(float temperature_k, float sun_w_m2, float cover_depth_m,
                                 float cover_kg_m3)
{
    float conductivity =
        2.22f * (cover_kg_m3 / EA_ICE_KG_M3) * (cover_kg_m3 / EA_ICE_KG_M3) + 0.03f;
    float loss_w_m2 =
        (EA_FREEZING_K - temperature_k) / (1.0f / 25.0f + cover_depth_m / conductivity);
    return ea_max(loss_w_m2 - 0.25f * sun_w_m2, 0.0f) / EA_FUSION_J_KG;
}

/* The share of loose snow that the wind lifts from open ground in a second. */
EA_LAW float ea_snow_lift_per_s(float wind_m_s, float density_kg_m3)
{
    return 2.5e-4f * ea_max(wind_m_s - 5.0f, 0.0f) * ea_saturate((250.0f - density_kg_m3) / 150.0f);
}

/* The wind lifts loose snow where it blows freely, but never half of it in one step. */
EA_LAW float ea_snow_lifted_kg_m2(float wind_m_s, float openness, float step_s, float snow_kg_m2,
                                  float density_kg_m3)
{
    float lifting = openness * step_s * ea_snow_lift_per_s(wind_m_s, density_kg_m3);
    return ea_min(snow_kg_m2, 5.0f) * lifting / (1.0f + 2.1f * lifting);
}

/* A cell's weight in the sharing out of lifted snow: most where the wind does not reach. */
EA_LAW float ea_snow_catching(float openness, float sky_view, float normal_y)
{
    return 1e-4f + sky_view * ea_snow_grip(normal_y) * (1.4f - openness);
}

#endif
