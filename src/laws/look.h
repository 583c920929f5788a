/* From masks to PBR: how age and water change a surface's look. The renderer and the baker both
 * run this, which is why a baked model looks like the aged original. */
#ifndef EA_LAWS_LOOK_H
#define EA_LAWS_LOOK_H

#include "laws/noise.h"

#define EA_MOST_SUBSTANCES 8u

EA_STRUCT(ea_look)
{
    ea_vec3 color; /* Linear. */
    ea_vec3 normal;
    float metallic, roughness;
    float porosity; /* 0 to 1: how far water darkens it. */
};

/* How one substance shows. */
EA_STRUCT(ea_layer)
{
    ea_vec3 thin_color, body_color, heavy_color;
    float opacity;
    float staining;   /* 1 tints what is beneath; 0 hides it. */
    float metal_kept; /* A tarnish is so thin that the metal still shines. */
    float roughness;
    float porosity;
    float relief;     /* The slope of its pits. */
    float mottling;   /* How far the grain breaks it up. */
    float streaking;  /* 1 breaks up in runs on steep faces; 0 in patches. */
    float edge_width; /* Small is a crust with a rim; 1 a haze. */
};

/* Structure finer than the cells. Each value has a spread of about 0.5 around 0. */
EA_STRUCT(ea_grain)
{
    float patches, runs, specks, tone;
    ea_vec3 pit_slope;
};

/* Fades an octave out before it would alias. */
EA_LAW float ea_octave_weight(float wavelength_m, float footprint_m)
{
    return ea_saturate(wavelength_m / footprint_m - 0.7f);
}

/* footprint_m is the width of the pixel or texel. bumped_normal has the material's own relief. */
EA_LAW ea_grain ea_age_grain(ea_vec3 point_m, ea_vec3 normal, ea_vec3 bumped_normal,
                             float footprint_m)
{
    ea_vec3 skewed = ea_skew(point_m);
    float broad = ea_value_noise(ea_scale(skewed, 1.0f / 0.23f)).value;
    float middle = ea_value_noise(ea_scale(skewed, 1.0f / 0.057f)).value *
                   ea_octave_weight(0.057f, footprint_m);
    ea_noise small = ea_value_noise(ea_scale(skewed, 1.0f / 0.017f));
    ea_noise fine = ea_value_noise(ea_scale(skewed, 1.0f / 0.0053f));
    ea_noise finest = ea_value_noise(ea_scale(skewed, 1.0f / 0.0019f));
    float small_weight = ea_octave_weight(0.017f, footprint_m);
    float fine_weight = ea_octave_weight(0.0053f, footprint_m);
    float finest_weight = ea_octave_weight(0.0019f, footprint_m);
    small.value *= small_weight;
    fine.value *= fine_weight;
    finest.value *= finest_weight;

    /* Runs are noise drawn out along gravity, and pushed about so that they wander. */
    float sway_m = 0.006f * broad + 0.003f * middle + 0.0008f * small.value;
    ea_vec3 drawn = ea_v3(0.8f * point_m.x + 0.6f * point_m.z + sway_m, point_m.y * 0.06f,
                          0.8f * point_m.z - 0.6f * point_m.x - sway_m);
    float runs = 0.6f * ea_value_noise(ea_scale(drawn, 1.0f / 0.037f)).value *
                     ea_octave_weight(0.037f, footprint_m) +
                 0.7f * ea_value_noise(ea_scale(drawn, 1.0f / 0.011f)).value *
                     ea_octave_weight(0.011f, footprint_m) +
                 0.6f * ea_value_noise(ea_scale(drawn, 1.0f / 0.0031f)).value *
                     ea_octave_weight(0.0031f, footprint_m);

    ea_grain grain;
    grain.specks = 0.4f * small.value + 0.65f * fine.value + 0.75f * finest.value;
    grain.patches = 0.45f * (broad + middle + small.value) + 0.55f * grain.specks;
    /* Joints and cracks hold more than the faces between them. */
    grain.patches += ea_min(4.0f * ea_length(ea_sub(bumped_normal, normal)), 1.2f) * 0.8f - 0.1f;
    grain.runs = ea_mix(runs + 0.3f * grain.specks, grain.patches,
                        ea_smoothstep(0.7f, 0.97f, fabsf(normal.y)));
    grain.tone = 0.55f * middle - 0.45f * broad - 0.45f * small.value + 0.3f * fine.value;
    /* The skew is its own inverse. */
    grain.pit_slope = ea_skew(ea_madd(
        ea_madd(ea_scale(small.gradient, 0.4f * small_weight), fine.gradient, 0.7f * fine_weight),
        finest.gradient, 0.8f * finest_weight));
    return grain;
}

/* cover runs from 0 to 1. The grain decides where within a cell it lies, and not how much. */
EA_LAW ea_look ea_apply_layer(ea_look look, ea_layer layer, float cover, ea_grain grain)
{
    float pattern = layer.mottling * ea_mix(grain.patches, grain.runs, layer.streaking);
    float local = cover + pattern * (1.5f * cover * (1.0f - cover) + 0.12f * cover);
    float crust = ea_smoothstep(0.42f - layer.edge_width, 0.42f + layer.edge_width, local);
    float share = layer.opacity *
                  ea_mix(crust, ea_saturate(local), ea_min(layer.edge_width * 2.0f + 0.15f, 1.0f)) *
                  ea_saturate(cover * 20.0f);

    float depth = local + layer.mottling * (0.45f * grain.tone + 0.2f * grain.specks);
    ea_vec3 color = ea_mix3(layer.thin_color, layer.body_color, ea_smoothstep(0.2f, 0.75f, depth));
    color = ea_mix3(color, layer.heavy_color, ea_smoothstep(0.75f, 1.3f, depth));
    color = ea_scale(color, 1.0f + 0.22f * layer.mottling * grain.specks);
    /* A stain keeps the pattern of what it soaks: the layer's colours are those on mid grey. */
    ea_vec3 beneath = ea_madd(ea_v3(0.2f, 0.2f, 0.2f), look.color, 2.0f);
    color = ea_mix3(color, ea_mul(color, beneath), layer.staining);

    float hidden = share * (1.0f - 0.4f * layer.staining);
    look.color = ea_mix3(look.color, color, share);
    look.metallic = ea_mix(look.metallic, look.metallic * layer.metal_kept, share);
    look.roughness =
        ea_mix(look.roughness, ea_saturate(layer.roughness + 0.1f * grain.tone), hidden);
    look.porosity = ea_mix(look.porosity, layer.porosity, hidden);
    look.normal = ea_normalize(
        ea_madd(look.normal, ea_flatten(grain.pit_slope, look.normal), -layer.relief * share));
    return look;
}

/* Light trapped under a film is absorbed again (Angstrom 1925; Lekner and Dorf 1988). */
EA_LAW float ea_wet_albedo(float dry)
{
    const float entering = 1.0f - 0.0665f;
    const float trapped = 0.475f;
    return entering * (1.0f - trapped) * dry / (1.0f - trapped * dry);
}

/* Porous things darken while damp; all things gain gloss under a film, which dries first.
 * smooth_normal is the surface's without its fine relief, which the film fills. */
EA_LAW ea_look ea_apply_water(ea_look look, float dampness, float film_cover, ea_vec3 smooth_normal,
                              ea_vec3 point_m, float footprint_m)
{
    /* On a wall, water gathers in runs, so that a half-wet place is streaked and not half dark. */
    ea_vec3 drawn = ea_v3(0.8f * point_m.x + 0.6f * point_m.z, 0.07f * point_m.y,
                          0.8f * point_m.z - 0.6f * point_m.x);
    float runs = (0.7f * ea_value_noise(ea_scale(drawn, 1.0f / 0.19f)).value *
                      ea_octave_weight(0.19f, footprint_m) +
                  0.6f * ea_value_noise(ea_scale(drawn, 1.0f / 0.043f)).value *
                      ea_octave_weight(0.043f, footprint_m)) *
                 (1.0f - ea_smoothstep(0.3f, 0.8f, fabsf(smooth_normal.y)));
    dampness = ea_saturate(dampness + runs * dampness * (2.3f - 2.0f * dampness));
    film_cover = ea_saturate(film_cover + runs * film_cover * (2.5f - 2.0f * film_cover));

    /* Water in the pores also lets light deeper in, which darkens it further. */
    ea_vec3 wet_color = ea_scale(ea_v3(ea_wet_albedo(look.color.x), ea_wet_albedo(look.color.y),
                                       ea_wet_albedo(look.color.z)),
                                 0.85f);
    look.color = ea_mix3(look.color, wet_color, dampness * look.porosity * (1.0f - look.metallic));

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
    float film_roughness = ea_min(look.roughness, 0.7f) * ea_mix(0.36f, 0.16f, fullness);
    look.roughness = ea_mix(look.roughness * (1.0f - 0.2f * dampness), film_roughness, film_cover);
    look.normal = ea_normalize(
        ea_mix3(look.normal, smooth_normal, film_cover * ea_mix(0.15f, 0.55f, fullness)));
    return look;
}

#endif
