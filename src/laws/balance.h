/* One cell's water balance over one step, shared by both back ends. */
#ifndef EA_LAWS_BALANCE_H
#define EA_LAWS_BALANCE_H

#include "laws/snow.h"

/* Stores are integers per unit of area, so that one frame's drizzle is not lost in a deep store
 * and a cell of a millimetre is as exact as one of 100 m. They hold 8 km of water. */
#define EA_UNITS_PER_KG_M2 1099511627776.0f

/* What a kind does with water. */
EA_STRUCT(ea_soaking)
{
    float retention_kg_m2; /* The film that clings to a level face. */
    float sorptivity;      /* Capillary uptake, kg m^-2 s^-1/2. */
    float capacity_kg_m2;  /* Of the layer that takes part in weather. */
    float seepage_per_s;   /* The share of that layer's water that goes deeper, out of the scene. */
};

/* The air and sun of a step. */
EA_STRUCT(ea_air)
{
    float step_s, temperature_k;
    float direct_w_m2, diffuse_w_m2, sky_loss_w_m2;
    ea_drying open_water, soaked;
};

/* The most that each way out of the film could take in a step. */
EA_STRUCT(ea_thirst)
{
    float soaking_kg_m2, freezing_kg_m2, drying_kg_m2;
    float deep_drying_kg_m2; /* From what has soaked in, once the film has gone. */
};

/* A wall keeps a thinner film than a floor does. */
EA_LAW float ea_retention_kg_m2(ea_soaking kind, float normal_y)
{
    return kind.retention_kg_m2 * (0.5f + 0.5f * ea_max(normal_y, 0.0f));
}

/* sun_exposure is the direct sun on the face, as a share of that on a level plane. */
EA_LAW float ea_sun_on_w_m2(ea_air air, float sun_exposure, float sky_view)
{
    return air.direct_w_m2 * sun_exposure + air.diffuse_w_m2 * sky_view;
}

EA_LAW ea_thirst ea_thirst_of(ea_air air, ea_soaking kind, float sun_w_m2, float sky_view,
                              float absorbed_kg_m2, float snow_kg_m2, float snow_depth_m)
{
    float net_w_m2 = ea_max(0.92f * sun_w_m2 - air.sky_loss_w_m2 * sky_view, 0.0f);
    float airing = 0.3f + 0.7f * sky_view;
    float bare_s = air.step_s * ea_saturate(1.0f - snow_depth_m / 0.01f);
    ea_thirst thirst;
    thirst.soaking_kg_m2 = ea_clamp(kind.capacity_kg_m2 - absorbed_kg_m2, 0.0f,
                                    ea_uptake_kg_m2(absorbed_kg_m2, kind.sorptivity, air.step_s));
    thirst.drying_kg_m2 =
        bare_s * (air.open_water.kg_per_j * net_w_m2 + air.open_water.wind_kg_m2_s * airing);
    thirst.deep_drying_kg_m2 =
        bare_s * (air.soaked.kg_per_j * net_w_m2 + air.soaked.wind_kg_m2_s * airing);
    thirst.freezing_kg_m2 = 0.0f;
    if (air.temperature_k < EA_FREEZING_K)
        thirst.freezing_kg_m2 =
            air.step_s * ea_freezing_kg_m2_s(air.temperature_k, sun_w_m2, snow_depth_m,
                                             snow_kg_m2 / ea_max(snow_depth_m, 1e-12f));
    return thirst;
}

/* Not negative. The cap is far above any step's rain, and shows in the residual if it is met. */
EA_LAW int64_t ea_to_units(float kg_m2)
{
    return EA_INT64(ea_min(kg_m2, 4e6f) * EA_UNITS_PER_KG_M2 + 0.5f);
}

EA_LAW float ea_from_units(int64_t units)
{
    return EA_FLOAT(units) * (1.0f / EA_UNITS_PER_KG_M2);
}

EA_LAW int64_t ea_at_most(int64_t store, float wanted_kg_m2)
{
    int64_t wanted = ea_to_units(wanted_kg_m2);
    return wanted < store ? wanted : store;
}

/* What a cell keeps for itself before any runs off. */
EA_LAW int64_t ea_need(ea_thirst thirst, ea_soaking kind, float normal_y)
{
    return ea_to_units(ea_retention_kg_m2(kind, normal_y) + thirst.soaking_kg_m2 +
                       thirst.freezing_kg_m2 + thirst.drying_kg_m2);
}

EA_LAW int64_t ea_ice_volume(int64_t frozen)
{
    return ea_to_units(ea_from_units(frozen) * EA_WATER_KG_M3 / EA_ICE_KG_M3);
}

EA_LAW int64_t ea_packed_volume(int64_t mass, int64_t volume, float kg_m3)
{
    return ea_at_most(volume, ea_from_units(mass) * EA_WATER_KG_M3 / kg_m3);
}

/* A cell's film and absorbed water, and what left them in a step. */
EA_STRUCT(ea_slaked)
{
    int64_t film, absorbed;
    int64_t frozen, evaporated, seeped;
};

/* seeping is the kind's rate times the step. */
EA_LAW ea_slaked ea_slake(ea_thirst thirst, float seeping, int64_t film, int64_t absorbed)
{
    ea_slaked after;
    int64_t soaked = ea_at_most(film, thirst.soaking_kg_m2);
    after.frozen = ea_at_most(film - soaked, thirst.freezing_kg_m2);
    after.evaporated = ea_at_most(film - soaked - after.frozen, thirst.drying_kg_m2);
    after.film = film - soaked - after.frozen - after.evaporated;

    float dry_share =
        ea_saturate(1.0f - ea_from_units(after.evaporated) / ea_max(thirst.drying_kg_m2, 1e-20f));
    int64_t dried =
        ea_at_most(absorbed + soaked, after.film > 0 ? 0.0f : dry_share * thirst.deep_drying_kg_m2);
    after.absorbed = absorbed + soaked - dried;
    after.evaporated += dried;
    after.seeped =
        ea_at_most(after.absorbed, ea_from_units(after.absorbed) * seeping / (1.0f + seeping));
    after.absorbed -= after.seeped;
    return after;
}

#endif
