/* Weather for a material: wetness, pools, ripples, snow, flow and the wind. Eaves' own renderer and a
 * host's use the same code. Define EAVES_SET as the number that its descriptor set is bound at.
 * A host may rely only on names that begin with eaves_ or EAVES_. Structs may gain fields, so it
 * starts each from a function, and never from a constructor. */
#extension GL_EXT_scalar_block_layout : require

#include "laws/relief.h"
#include "laws/standing.h"
#include "render/shaders/surface_cells.glsl"
#include "render/shaders/surface_flow.glsl"
#include "render/shaders/surface_motion.glsl"
#include "render/shaders/surface_sway.glsl"

/* The one wind, with its gust; and how far it has carried the air, wrapped at 1024 m. */
vec3 eaves_wind_m_s()
{
    return ea_weather.wind_m_s;
}

vec3 eaves_air_travel_m()
{
    return ea_weather.air_travel_m;
}

/* Points are measured from here in the world, so that floats stay exact. */
vec3 eaves_origin_m()
{
    return ea_weather.origin_m;
}

struct eaves_place {
    vec3 point_m;      /* From eaves_origin_m(). */
    vec3 rest_point_m; /* The same before any move, so that patterns stay on their object. */
    vec3 normal;       /* Without a normal map. */
    vec3 snow_slope;   /* The surface's, turned into the world. */
    float footprint_m; /* The pixel's width there. */
    bool is_dry;
};

/* The one mask that every effect of water and snow follows. Each runs from 0 to 1. */
struct eaves_mask {
    float dampness, film, pool, snow;
    vec2 ripple_slope;
};

/* A material before and after eaves_weather: color (linear), normal, metallic and roughness. */
#define eaves_look ea_look

eaves_look eaves_begin_look(eaves_surface surface, vec3 color, vec3 normal, float metallic, float roughness)
{
    return ea_look(color, normal, metallic, roughness, surface.porosity, 0.0);
}

/* Of an object that has not moved. For one that has, then set rest_point_m and turn snow_slope. */
eaves_place eaves_begin_place(eaves_surface surface, vec3 point_m, vec3 normal, float footprint_m)
{
    return eaves_place(point_m, point_m, normal, surface.snow_slope, footprint_m, false);
}

/* turn is the object's rotation since it was at rest. */
eaves_mask eaves_weather(inout ea_look look, eaves_surface surface, eaves_place at, mat3 turn)
{
    eaves_mask mask = eaves_mask(0.0, 0.0, 0.0, 0.0, vec2(0.0));
    float lowness = ea_lowness(look.normal, at.normal);
    if (EA_IS_SHOWN(EA_SHOWS_WATER) && !at.is_dry && surface.dampness > 0.0) {
        ea_wet wet = ea_spread_wet(ea_wet(surface.dampness, surface.film_cover), at.normal, at.rest_point_m, at.footprint_m);
        vec4 rivulets = vec4(0.0);
        if (surface.flow_kg_m_s > 1.3e-4)
            rivulets = ea_rivulets(at.rest_point_m, at.normal, surface.flow_kg_m_s, at.footprint_m) * (1.0 - 0.8 * ea_mattness(look));
        mask.dampness = max(wet.dampness, rivulets.w);
        mask.film = max(wet.film_cover, rivulets.w);
        look = ea_apply_water(look, ea_wet(mask.dampness, mask.film), at.normal, at.rest_point_m, at.footprint_m);
        look.roughness = mix(look.roughness, 0.07, rivulets.w);
        look.normal = normalize(mix(look.normal, at.normal, 0.7 * rivulets.w) - ea_flatten(rivulets.xyz, at.normal));
        if (at.footprint_m < 0.4 * EA_BEAD_SPACING_M && look.porosity < 0.25) {
            float wetness = mask.dampness * (1.0 - 4.0 * look.porosity) * (1.0 - rivulets.w);
            look = ea_apply_beads(look, ea_beads(at.rest_point_m, at.normal, wetness, at.footprint_m), at.normal);
        }

        float depth_m = surface.pool_level_m - at.point_m.y;
        if (depth_m > -surface.relief_m - EA_SHORE_RISE_M) {
            float sag = ea_sag(at.point_m, ea_weather.relief_seed);
            depth_m += surface.relief_m * ea_sunk_share(sag);
            /* Level ground that is brim full lies at the pool's own height, and is no shore. */
            float nearness = ea_smoothstep(-EA_SHORE_RISE_M, 0.001, depth_m) * max(ea_smoothstep(-0.15, 0.3, sag), ea_smoothstep(0.005, 0.015, length(at.normal.xz)));
            look = ea_apply_shore(look, mask.film * ea_smoothstep(0.98, 0.995, at.normal.y) * surface.pool_share * nearness, at.normal);
        }
        if (depth_m > 0.0) {
            mask.pool = ea_pool_cover(depth_m, lowness, at.point_m, at.footprint_m);
            look = ea_apply_pool(look, depth_m, mask.pool);
        }
        if (EA_IS_SHOWN(EA_SHOWS_RIPPLES) && mask.pool * surface.rain_kg_m2_s > 0.0) {
            mask.ripple_slope = mask.pool * eaves_ripple_slope(at.point_m, surface.rain_kg_m2_s, at.footprint_m);
            look.normal = normalize(look.normal - vec3(mask.ripple_slope.x, 0.0, mask.ripple_slope.y));
            /* Rings too small to see still roughen the water. */
            look.roughness += mask.pool * ea_saturate(sqrt(100.0 * surface.rain_kg_m2_s)) * (0.1 - 0.08 * ea_octave_weight(0.03, at.footprint_m));
        }
    }
    if (EA_IS_SHOWN(EA_SHOWS_SNOW) && surface.snow_m + surface.ice_m > 0.0) {
        look.hidden = 0.0;
        /* Drifts are shaped at rest, so their slopes are too. */
        look.normal = look.normal * turn;
        look = ea_apply_snow(look, surface.snow_m, at.snow_slope * turn, surface.ice_m, lowness, at.normal * turn, at.rest_point_m, at.footprint_m);
        look.normal = turn * look.normal;
        mask.snow = look.hidden;
        mask.pool *= 1.0 - mask.snow;
    }
    return mask;
}

/* For what has not turned. */
eaves_mask eaves_weather(inout ea_look look, eaves_surface surface, eaves_place at)
{
    return eaves_weather(look, surface, at, mat3(1.0));
}
