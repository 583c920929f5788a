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
EA_LAW ea_look ea_apply_pool(ea_look look, float depth_m, float lowness, ea_vec3 point_m)
{
    if (depth_m <= 0.0f)
        return look;
    float ragged_m = 0.0004f * ea_value_noise(ea_scale(ea_skew(point_m), 1.0f / 0.05f)).value;
    float cover =
        ea_smoothstep(0.0f, 0.0011f, depth_m * (1.0f + 2.0f * lowness) + ea_min(ragged_m, depth_m));
    ea_vec3 clearness = ea_v3(expf(-5.0f * depth_m), expf(-3.6f * depth_m), expf(-4.0f * depth_m));
    ea_vec3 bed = ea_mul(ea_scale(look.color, 0.8f), clearness);
    look.color =
        ea_mix3(look.color, ea_madd(bed, ea_v3(0.02f, 0.028f, 0.024f), 1.0f - clearness.y), cover);
    look.metallic *= 1.0f - cover;
    look.roughness = ea_mix(look.roughness, 0.02f, cover);
    look.normal = ea_normalize(ea_mix3(look.normal, ea_v3(0.0f, 1.0f, 0.0f), cover));
    return look;
}

EA_LAW ea_look ea_apply_snow(ea_look look, float snow_m, float ice_m, float lowness,
                             ea_vec3 smooth_normal, ea_vec3 point_m, float footprint_m)
{
    float glaze = ea_smoothstep(0.0f, 0.0008f, ice_m);
    look.color = ea_mix3(look.color, ea_v3(0.3f, 0.35f, 0.38f), ea_saturate(ice_m / 0.02f) * 0.6f);
    look.roughness = ea_mix(look.roughness, 0.14f, glaze);
    look.normal = ea_normalize(ea_mix3(look.normal, smooth_normal, 0.7f * glaze));

    ea_vec3 skewed = ea_skew(point_m);
    ea_noise drifts = ea_value_noise(ea_scale(skewed, 1.0f / 0.6f));
    ea_noise lumps = ea_value_noise(ea_scale(skewed, 1.0f / 0.07f));
    ea_noise grains = ea_value_noise(ea_scale(skewed, 1.0f / 0.011f));
    float lump_weight = ea_octave_weight(0.07f, footprint_m);
    float grain_weight = ea_octave_weight(0.011f, footprint_m);
    float local_m =
        snow_m * (1.0f + 1.2f * lowness + 0.3f * drifts.value + 0.45f * lump_weight * lumps.value +
                  0.6f * grain_weight * grains.value);
    float cover = 1.0f - expf(-ea_max(local_m, 0.0f) / 0.005f);
    ea_vec3 slope = ea_skew(ea_madd(ea_madd(ea_scale(drifts.gradient, ea_min(2.0f * snow_m, 0.16f)),
                                            lumps.gradient, 0.09f * lump_weight),
                                    grains.gradient, 0.12f * grain_weight));
    ea_vec3 snow_normal = ea_sub(ea_madd(smooth_normal, ea_v3(0.0f, 1.0f, 0.0f), 0.3f),
                                 ea_flatten(slope, smooth_normal));
    look.color = ea_mix3(look.color, ea_v3(0.84f, 0.87f, 0.9f), cover);
    look.hidden = ea_mix(look.hidden, 1.0f, cover);
    look.metallic *= 1.0f - cover;
    look.roughness = ea_mix(look.roughness, 0.62f, cover);
    look.normal = ea_normalize(ea_mix3(look.normal, ea_normalize(snow_normal),
                                       cover * ea_saturate(0.4f + snow_m / 0.04f)));
    return look;
}

#endif
