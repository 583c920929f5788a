/* A surface's look, and how water changes it. */
#ifndef EA_LAWS_LOOK_H
#define EA_LAWS_LOOK_H

#include "laws/noise.h"

EA_STRUCT(ea_look)
{
    ea_vec3 color; /* Linear. */
    ea_vec3 normal;
    float metallic, roughness;
    float porosity; /* 0 to 1: how far water darkens it. */
    float hidden;   /* 0 to 1: how much of what was there first no longer shows. */
};

/* Fades an octave out before it would alias. */
EA_LAW float ea_octave_weight(float wavelength_m, float footprint_m)
{
    return ea_saturate(wavelength_m / footprint_m - 0.7f);
}

/* Light trapped under a film is absorbed again (Angstrom 1925; Lekner and Dorf 1988). */
EA_LAW float ea_wet_albedo(float dry)
{
    const float entering = 1.0f - 0.0665f;
    const float trapped = 0.475f;
    return entering * (1.0f - trapped) * dry / (1.0f - trapped * dry);
}

/* As the artist's dial comes down, gloss goes before the darkness does. */
EA_LAW float ea_dialled_dampness(float dial)
{
    return dial * (2.0f - dial);
}

EA_LAW float ea_dialled_cover(float dial)
{
    return ea_smoothstep(0.2f, 1.0f, dial);
}

EA_STRUCT(ea_wet)
{
    float dampness, film_cover;
};

/* How far running water has strayed from its fall line. */
EA_LAW ea_vec3 ea_meander_m(ea_vec3 point_m)
{
    float stray_m = 0.024f * ea_flat_noise(7.0f * (point_m.x - 0.7f * point_m.z), 8.5f * point_m.y);
    return ea_v3(stray_m, 0.0f, -0.7f * stray_m);
}

/* 1 for cloth, rubber and the like, whose nap stands up through a thin film. Roughness alone does
 * not tell them from masonry or metal, since 1 is many files' default. */
EA_LAW float ea_mattness(ea_look dry)
{
    return ea_smoothstep(0.88f, 1.0f, dry.roughness) * ea_smoothstep(0.08f, 0.14f, dry.porosity) *
           ea_smoothstep(0.3f, 0.2f, dry.porosity);
}

/* From the cells' means to a point's own. */
EA_LAW ea_wet ea_spread_wet(ea_wet wet, ea_vec3 smooth_normal, ea_vec3 point_m, float footprint_m)
{
    /* On a wall, water gathers in runs, so that a half-wet place is streaked and not half dark. */
    float steepness = 1.0f - ea_smoothstep(0.3f, 0.8f, fabsf(smooth_normal.y));
    if (steepness == 0.0f)
        return wet;
    ea_vec3 drawn = ea_v3(0.8f * point_m.x + 0.6f * point_m.z, 0.16f * point_m.y,
                          0.8f * point_m.z - 0.6f * point_m.x);
    drawn = ea_add(drawn, ea_meander_m(point_m));
    float runs = steepness * (0.7f * ea_value_noise(ea_scale(drawn, 1.0f / 0.19f)).value *
                                  ea_octave_weight(0.19f, footprint_m) +
                              0.6f * ea_value_noise(ea_scale(drawn, 1.0f / 0.043f)).value *
                                  ea_octave_weight(0.043f, footprint_m));
    wet.dampness = ea_saturate(wet.dampness + runs * wet.dampness * (2.3f - 2.0f * wet.dampness));
    wet.film_cover =
        ea_saturate(wet.film_cover + runs * wet.film_cover * (2.5f - 2.0f * wet.film_cover));
    return wet;
}

/* Porous things darken while damp; all things gain gloss under a film, which dries first.
 * smooth_normal is the surface's without its fine relief, which the film fills. */
EA_LAW ea_look ea_apply_water(ea_look look, ea_wet wet, ea_vec3 smooth_normal, ea_vec3 point_m,
                              float footprint_m)
{
    /* Water in the pores also lets light deeper in, which darkens it further. */
    ea_vec3 wet_color = ea_scale(ea_v3(ea_wet_albedo(look.color.x), ea_wet_albedo(look.color.y),
                                       ea_wet_albedo(look.color.z)),
                                 0.85f);
    look.color =
        ea_mix3(look.color, wet_color, wet.dampness * look.porosity * (1.0f - look.metallic));

    /* Gravity thins the film on a slope, and no surface is even enough to hold it uniformly. */
    ea_vec3 skewed = ea_skew(point_m);
    float unevenness = 0.5f * ea_value_noise(ea_scale(skewed, 1.0f / 3.7f)).value *
                           ea_octave_weight(1.0f, footprint_m) +
                       0.55f * ea_value_noise(ea_scale(skewed, 1.0f / 0.9f)).value *
                           ea_octave_weight(0.3f, footprint_m) +
                       0.3f * ea_value_noise(ea_scale(skewed, 1.0f / 0.21f)).value *
                           ea_octave_weight(0.1f, footprint_m);
    float fullness =
        ea_smoothstep(0.3f, 1.0f, smooth_normal.y) * ea_smoothstep(-0.7f, 0.9f, unevenness);
    float film_roughness =
        ea_min(look.roughness, 0.7f) * ea_mix(0.36f + 0.5f * ea_mattness(look), 0.16f, fullness);
    look.roughness =
        ea_mix(look.roughness * (1.0f - 0.2f * wet.dampness), film_roughness, wet.film_cover);
    look.normal = ea_normalize(
        ea_mix3(look.normal, smooth_normal, wet.film_cover * ea_mix(0.15f, 0.55f, fullness)));
    return look;
}

#endif
