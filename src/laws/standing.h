/* How standing water, ice and snow change a surface's look. */
#ifndef EA_LAWS_STANDING_H
#define EA_LAWS_STANDING_H

#include "laws/look.h"

/* Joints and cracks lie lower than the faces between them, and fill first. 0 to 1. */
EA_LAW float ea_lowness(ea_vec3 bumped_normal, ea_vec3 smooth_normal)
{
    return ea_saturate(4.0f * ea_length(ea_sub(bumped_normal, smooth_normal)));
}

/* depth_m is the pool's level less the point's own height, so its rim is finer than any cell. */
EA_LAW float ea_pool_cover(float depth_m, float lowness, ea_vec3 point_m, float footprint_m)
{
    ea_vec3 skewed = ea_skew(point_m);
    float ragged = ea_octave_weight(0.14f, footprint_m) *
                       ea_value_noise(ea_scale(skewed, 1.0f / 0.14f)).value +
                   1.2f * ea_octave_weight(0.035f, footprint_m) *
                       ea_value_noise(ea_scale(skewed, 1.0f / 0.035f)).value;
    return ea_smoothstep(0.0f, 0.0026f, depth_m * (1.0f + 2.0f * lowness) * expf(0.9f * ragged));
}

#define EA_SHORE_RISE_M 0.006f

/* Toward a pool the film deepens, and drowns more and more of the grain. nearness is 0 to 1. */
EA_LAW ea_look ea_apply_shore(ea_look look, float nearness, ea_vec3 smooth_normal)
{
    look.color = ea_scale(look.color, 1.0f - 0.3f * nearness * look.porosity);
    look.roughness *= 1.0f - 0.6f * nearness;
    look.normal = ea_normalize(ea_mix3(look.normal, smooth_normal, 0.7f * nearness));
    return look;
}

EA_LAW ea_look ea_apply_pool(ea_look look, float depth_m, float cover)
{
    depth_m = ea_max(depth_m, 0.0f);
    ea_vec3 clearness = ea_v3(expf(-5.0f * depth_m), expf(-3.6f * depth_m), expf(-4.0f * depth_m));
    ea_vec3 bed = ea_mul(ea_scale(look.color, 0.8f), clearness);
    /* The rim is sodden before it is drowned. */
    look.color = ea_mix3(look.color, ea_madd(bed, ea_v3(0.02f, 0.028f, 0.024f), 1.0f - clearness.y),
                         ea_saturate(4.0f * cover));
    look.metallic *= 1.0f - cover;
    look.roughness = ea_mix(look.roughness, 0.02f, cover * cover);
    look.normal = ea_normalize(ea_mix3(look.normal, ea_v3(0.0f, 1.0f, 0.0f), cover));
    return look;
}

EA_LAW float ea_snow_swell_m(float depth_m)
{
    return ea_min(0.22f * depth_m, 0.05f);
}

/* The one height field, from which lying snow takes both its shape and its normals. It is the
 * cells' depth, made a little uneven. The gradient is of that unevenness alone. */
EA_LAW ea_noise ea_snow_height(float depth_m, ea_vec3 point_m)
{
    const float wavelength_m = 0.7f;
    ea_noise drifts = ea_value_noise(ea_scale(ea_skew(point_m), 1.0f / wavelength_m));
    float swell_m = ea_snow_swell_m(depth_m);
    drifts.value = depth_m + swell_m * drifts.value;
    drifts.gradient = ea_scale(ea_skew(drifts.gradient), swell_m / wavelength_m);
    return drifts;
}

/* depth_slope is the gradient of snow_m. */
EA_LAW ea_look ea_apply_snow(ea_look look, float snow_m, ea_vec3 depth_slope, float ice_m,
                             float lowness, ea_vec3 smooth_normal, ea_vec3 point_m,
                             float footprint_m)
{
    float glaze = ea_smoothstep(0.0f, 0.0008f, ice_m);
    look.color = ea_mix3(look.color, ea_v3(0.3f, 0.35f, 0.38f), ea_saturate(ice_m / 0.02f) * 0.6f);
    look.roughness = ea_mix(look.roughness, 0.14f, glaze);
    look.normal = ea_normalize(ea_mix3(look.normal, smooth_normal, 0.7f * glaze));

    ea_vec3 skewed = ea_skew(point_m);
    ea_noise height = ea_snow_height(snow_m, point_m);
    ea_noise dunes = ea_value_noise(ea_scale(skewed, 1.0f / 0.26f));
    ea_noise lumps = ea_value_noise(ea_scale(skewed, 1.0f / 0.07f));
    ea_noise grains = ea_value_noise(ea_scale(skewed, 1.0f / 0.011f));
    float dune_weight = ea_octave_weight(0.26f, footprint_m) * ea_saturate(snow_m / 0.05f);
    float lump_weight = ea_octave_weight(0.07f, footprint_m);
    float grain_weight = ea_octave_weight(0.011f, footprint_m);
    /* Thin snow lies in patches, of every size that can be seen. */
    float speck_weight = ea_octave_weight(0.002f, footprint_m);
    float patchiness = 0.9f * ea_octave_weight(0.26f, footprint_m) * dunes.value +
                       0.7f * lump_weight * lumps.value + 0.55f * grain_weight * grains.value;
    float crumb_weight = ea_octave_weight(0.003f, footprint_m);
    ea_noise crumbs = grains;
    if (crumb_weight > 0.0f)
        crumbs = ea_value_noise(ea_scale(skewed, 1.0f / 0.003f));
    patchiness += 0.9f * speck_weight * crumbs.value;
    /* Only an edge shows these, and from close by they would look like flaking paint. */
    float flake_weight = 1.5f * ea_smoothstep(0.005f, 0.011f, footprint_m) *
                         ea_octave_weight(0.027f, 0.6f * footprint_m) *
                         ea_saturate(2.0f - 100.0f * snow_m);
    if (flake_weight > 0.0f)
        patchiness += flake_weight * ea_value_noise(ea_scale(skewed, 1.0f / 0.027f)).value;
    float local_m = height.value * (1.0f + 1.8f * lowness) * expf(patchiness);
    /* Seen closely, a dusting is separate grains and no veil. */
    float layers = ea_max(local_m, 0.0f) / 0.005f;
    float cover =
        1.0f - expf(-layers * ea_mix(1.0f, ea_min(0.45f + 0.55f * layers, 3.0f), lump_weight));
    cover =
        ea_mix(cover, ea_smoothstep(0.36f, 0.56f, cover), ea_max(grain_weight, 0.3f * lump_weight));
    /* From further off, the loose grains beyond its edge are a powder. */
    float powder =
        0.42f * (1.0f - expf(-4.0f * layers)) * lump_weight * (1.0f - 0.5f * grain_weight);
    cover += (1.0f - cover) * powder;
    ea_vec3 fine = ea_skew(ea_madd(ea_madd(ea_scale(lumps.gradient, 0.065f * lump_weight),
                                           dunes.gradient, 0.085f * dune_weight),
                                   grains.gradient, 0.08f * grain_weight));
    fine = ea_madd(fine, ea_skew(crumbs.gradient), 0.12f * crumb_weight);
    ea_vec3 slope = ea_add(ea_add(depth_slope, height.gradient), fine);
    ea_vec3 snow_normal = ea_sub(smooth_normal, ea_flatten(slope, smooth_normal));
    /* Light that leaves a trough has bounced more often, and ice takes the red from it. */
    float trough =
        ea_saturate(0.3f - 0.35f * (height.value - snow_m) / (ea_snow_swell_m(snow_m) + 1e-6f) -
                    0.1f * dune_weight * dunes.value - 0.15f * lump_weight * lumps.value -
                    crumb_weight * (0.25f * crumbs.value + 0.2f * grains.value));
    look.color = ea_mix3(
        look.color, ea_mix3(ea_v3(0.9f, 0.91f, 0.92f), ea_v3(0.69f, 0.76f, 0.86f), trough), cover);
    look.hidden = ea_mix(look.hidden, 1.0f, cover);
    look.metallic *= 1.0f - cover;
    /* A few crystals lie flat, and glint. */
    look.roughness =
        ea_mix(look.roughness,
               0.7f - 0.55f * grain_weight * ea_smoothstep(0.62f, 0.7f, grains.value), cover);
    look.normal = ea_normalize(ea_mix3(look.normal, ea_normalize(snow_normal),
                                       cover * ea_saturate(0.5f + snow_m / 0.03f)));
    return look;
}

#endif
