/* What covers a terrain, and how that looks: meadow, woods, scree, rock and shingle, by slope,
 * height and nearness to water. */
#ifndef EA_LAWS_GROUND_H
#define EA_LAWS_GROUND_H

#include "laws/look.h"

EA_STRUCT(ea_ground_place)
{
    ea_vec3 point_m, normal;
    float above_water_m, above_trees_m;
    float footprint_m;
};

/* Each from 0 to 1, but the noises. */
EA_STRUCT(ea_ground_cover)
{
    float woods, rock, scree;
    ea_noise broad, middling, patchy;
};

/* Its value fades as it gets too small to see. Its gradient is by wavelengths. */
EA_LAW ea_noise ea_ground_octave(ea_vec3 point_m, float wavelength_m, float footprint_m)
{
    ea_noise octave = ea_value_noise(ea_scale(ea_skew(point_m), 1.0f / wavelength_m));
    float weight = ea_octave_weight(wavelength_m, footprint_m);
    octave.value *= weight;
    octave.gradient = ea_scale(ea_skew(octave.gradient), weight);
    return octave;
}

EA_LAW ea_ground_cover ea_cover_of_ground(ea_ground_place at)
{
    ea_ground_cover cover;
    cover.broad = ea_ground_octave(at.point_m, 310.0f, at.footprint_m);
    cover.middling =
        ea_ground_octave(ea_madd(at.point_m, cover.broad.gradient, 25.0f), 71.0f, at.footprint_m);
    cover.patchy =
        ea_ground_octave(ea_madd(at.point_m, cover.middling.gradient, 6.0f), 17.0f, at.footprint_m);
    float mottle = 0.6f * cover.middling.value + 0.4f * cover.patchy.value;
    float height_m = at.above_trees_m + 90.0f * cover.broad.value + 60.0f * mottle;
    float bareness =
        1.0f - at.normal.y + 0.075f * mottle + 0.2f * ea_smoothstep(-100.0f, 700.0f, height_m);
    /* Steep water scours its banks. */
    bareness += 0.3f * ea_smoothstep(0.975f, 0.9f, at.normal.y) *
                ea_smoothstep(6.0f, 1.0f, at.above_water_m);
    cover.rock = ea_smoothstep(0.29f, 0.38f, bareness);
    cover.scree = ea_smoothstep(0.17f, 0.27f, bareness) * ea_smoothstep(-150.0f, 150.0f, height_m);
    /* Level ground is grazed. */
    cover.woods = ea_smoothstep(-0.12f, 0.08f,
                                0.7f * cover.broad.value + 0.5f * mottle - 0.17f +
                                    0.65f * ea_smoothstep(0.997f, 0.95f, at.normal.y) -
                                    1.5f * ea_smoothstep(-160.0f, 60.0f, height_m)) *
                  (1.0f - cover.rock) * ea_smoothstep(0.7f, 1.3f, at.above_water_m);
    return cover;
}

/* Domes packed at random: the nearest one's height, its slope in x and z, and in y its own number.
 */
EA_LAW ea_noise ea_cobbles(float x, float z)
{
    ea_noise found;
    found.value = 0.0f;
    found.gradient = ea_v3(0.0f, 0.5f, 0.0f);
    for (uint32_t i = 0u; i < 4u; i++) {
        float column = ea_floor(x) + EA_FLOAT(i & 1u);
        float row = ea_floor(z) + EA_FLOAT(i >> 1);
        uint32_t key = ea_hash32(ea_lattice_key(EA_UINT(EA_INT(column)), EA_UINT(EA_INT(row)), 0u));
        float size = 0.42f + 0.3f * EA_FLOAT(key >> 24) / 255.0f;
        float across = (x - column - 0.56f * (EA_FLOAT(key & 255u) / 255.0f - 0.5f)) / size;
        float down = (z - row - 0.56f * (EA_FLOAT(key >> 8 & 255u) / 255.0f - 0.5f)) / size;
        float height = size * (1.0f - across * across - down * down) / 0.72f;
        if (height > found.value) {
            found.value = height;
            found.gradient = ea_v3(-across, EA_FLOAT(key >> 16 & 255u) / 255.0f, -down);
        }
    }
    return found;
}

EA_LAW ea_look ea_look_of_ground(ea_ground_place at)
{
    ea_ground_cover cover = ea_cover_of_ground(at);
    ea_noise clumps =
        ea_ground_octave(ea_madd(at.point_m, cover.patchy.gradient, 1.2f), 3.7f, at.footprint_m);
    ea_noise tufts = ea_ground_octave(at.point_m, 0.63f, at.footprint_m);
    ea_noise blades = ea_ground_octave(at.point_m, 0.09f, at.footprint_m);
    float fine = 0.45f * clumps.value + 0.4f * tufts.value + 0.4f * blades.value;

    float dryness = ea_saturate(0.36f + 0.22f * cover.broad.value + 0.3f * cover.middling.value -
                                0.25f * cover.patchy.value + 0.4f * fine +
                                0.4f * ea_smoothstep(-350.0f, 150.0f, at.above_trees_m));
    ea_vec3 color =
        ea_scale(ea_mix3(ea_v3(0.034f, 0.06f, 0.018f), ea_v3(0.15f, 0.125f, 0.055f), dryness),
                 1.0f + 0.7f * fine);
    color = ea_mix3(color, ea_scale(ea_v3(0.026f, 0.042f, 0.014f), 1.0f + fine),
                    0.8f * ea_smoothstep(0.3f, 0.55f,
                                         0.55f * cover.patchy.value + 0.55f * clumps.value +
                                             0.35f * tufts.value));
    /* Heath and last year's bracken take the dry swells. */
    color = ea_mix3(color, ea_scale(ea_v3(0.06f, 0.05f, 0.025f), 1.0f + 1.1f * fine),
                    0.8f * ea_smoothstep(0.25f, 0.5f,
                                         0.5f * cover.middling.value - 0.55f * cover.patchy.value +
                                             0.35f * clumps.value + 0.25f * tufts.value));
    ea_vec3 slope = ea_madd(ea_madd(ea_scale(clumps.gradient, 0.11f), tufts.gradient, 0.15f),
                            blades.gradient, 0.22f);
    slope = ea_madd(ea_madd(slope, cover.patchy.gradient, 0.04f), cover.middling.gradient, 0.03f);

    /* One set of domes serves for pebbles by the water, stones on scree, and crowns from afar. */
    float shingle = ea_smoothstep(0.32f, 0.2f,
                                  at.above_water_m + 0.3f * cover.patchy.value +
                                      0.2f * cover.middling.value + 0.3f * fine);
    float dome_m = cover.woods > 0.0f && at.footprint_m > 0.4f                       ? 10.0f
                   : clumps.value + tufts.value > 0.35f                              ? 0.27f
                   : clumps.value - 0.7f * tufts.value + 0.3f * blades.value < 0.05f ? 0.055f
                                                                                     : 0.12f;
    ea_noise domes =
        ea_cobbles((0.8f * at.point_m.x + 0.6f * at.point_m.z) / dome_m + 0.9f * tufts.value,
                   (0.8f * at.point_m.z - 0.6f * at.point_m.x) / dome_m + 0.2f * blades.value);
    float dome_weight = ea_octave_weight(dome_m, at.footprint_m) *
                        (dome_m > 1.0f ? ea_smoothstep(0.4f, 0.8f, at.footprint_m) : 1.0f);
    ea_vec3 dome_slope = ea_scale(ea_v3(0.8f * domes.gradient.x - 0.6f * domes.gradient.z, 0.0f,
                                        0.8f * domes.gradient.z + 0.6f * domes.gradient.x),
                                  dome_weight);
    float dome_shade = ea_mix(
        1.0f, (0.25f + 1.5f * sqrtf(domes.value)) * (0.45f + 0.6f * domes.gradient.y), dome_weight);
    float crowns = dome_m > 1.0f ? cover.woods : 0.0f;
    color =
        ea_mix3(color,
                ea_scale(ea_v3(0.021f, 0.037f, 0.012f), (1.0f + 0.3f * cover.middling.value +
                                                         0.6f * cover.patchy.value + 0.6f * fine) *
                                                            ea_mix(1.0f, dome_shade, crowns)),
                cover.woods);
    slope = ea_madd(slope, dome_slope, 0.6f * crowns);

    float stony = ea_max(shingle, ea_smoothstep(0.35f, 0.65f, cover.scree + 0.4f * fine) *
                                      (1.0f - cover.woods));
    ea_vec3 stones =
        ea_mix3(ea_v3(0.14f, 0.138f, 0.13f), ea_v3(0.16f, 0.13f, 0.09f),
                ea_saturate(0.4f + 0.5f * clumps.value + dome_weight * (domes.gradient.y - 0.5f)));
    color = ea_mix3(
        color, ea_scale(stones, dome_shade * (1.0f + 0.25f * fine + 0.15f * cover.middling.value)),
        stony);
    slope = ea_mix3(slope, ea_madd(ea_scale(slope, 0.5f), dome_slope, 0.8f), stony);

    /* Folding a noise at zero gives it the sharp ridges of broken rock. */
    float rock = ea_smoothstep(0.3f, 0.7f, cover.rock + 0.35f * fine);
    float ledges =
        ea_ground_octave(ea_v3(0.12f * at.point_m.x,
                               at.point_m.y + 0.35f * at.point_m.z + 14.0f * cover.middling.value +
                                   40.0f * cover.broad.value,
                               0.12f * at.point_m.z),
                         7.0f, at.footprint_m)
            .value;
    ea_vec3 crags =
        ea_madd(ea_scale(cover.middling.gradient, cover.middling.value > 0.0f ? -0.22f : 0.22f),
                cover.patchy.gradient, cover.patchy.value > 0.0f ? -0.24f : 0.24f);
    crags = ea_madd(ea_madd(crags, clumps.gradient, clumps.value > 0.0f ? -0.22f : 0.22f),
                    tufts.gradient, 0.16f);
    ea_vec3 stone = ea_mix3(
        ea_v3(0.11f, 0.115f, 0.112f), ea_v3(0.24f, 0.22f, 0.175f),
        ea_saturate(0.5f + 0.3f * ledges + 0.3f * cover.middling.value + 0.4f * cover.broad.value));
    /* Joints are dark, and what faces up gathers dust and moss. */
    float joints =
        ea_smoothstep(0.0f, 0.45f, fabsf(cover.patchy.value + 0.6f * ledges + 0.3f) + 0.1f) *
        ea_smoothstep(-0.3f, 0.35f, fabsf(cover.middling.value - 0.3f));
    /* Water stains a face along its fall. */
    float stains = ea_ground_octave(ea_v3(at.point_m.x, 0.1f * at.point_m.y, at.point_m.z), 9.0f,
                                    at.footprint_m)
                       .value;
    float shelf = ea_normalize(ea_sub(at.normal, ea_flatten(crags, at.normal))).y;
    stone = ea_scale(stone, (0.68f + 0.3f * joints + 0.4f * fine + 0.3f * stains) *
                                (0.55f + 0.75f * shelf));
    rock *= 1.0f - ea_smoothstep(0.72f, 0.88f, shelf) *
                       ea_smoothstep(300.0f, 0.0f, at.above_trees_m) *
                       ea_smoothstep(0.3f, 1.0f, at.above_water_m);
    color = ea_mix3(color, stone, rock);
    slope = ea_mix3(slope, crags, rock);

    /* Far above the trees, snow outlasts the summer wherever it can lie. */
    float firn = ea_smoothstep(0.0f, 0.06f,
                               ea_min((at.above_trees_m - 900.0f) / 2500.0f, 0.2f) +
                                   0.05f * cover.broad.value + 0.6f * (shelf - 0.86f)) *
                 ea_smoothstep(500.0f, 800.0f, at.above_trees_m);
    /* Lower down, it lasts in hollows. */
    firn = ea_max(
        firn,
        ea_smoothstep(0.0f, 0.04f,
                      0.9f * (0.5f * (shelf + at.normal.y) - 0.8f) - 0.2f * cover.middling.value -
                          0.12f * cover.broad.value + 0.03f * fine +
                          0.45f * (ea_smoothstep(0.0f, 420.0f, at.above_trees_m) - 0.6f)) *
            ea_smoothstep(120.0f, 200.0f, at.above_trees_m));
    color = ea_mix3(color, ea_v3(0.62f, 0.65f, 0.7f), firn);
    slope = ea_scale(slope, 1.0f - 0.75f * firn);

    float wet = ea_smoothstep(0.2f, 0.04f, at.above_water_m + 0.08f * fine);
    ea_look look;
    look.color = ea_mix3(color, ea_mul(color, ea_v3(0.5f, 0.47f, 0.38f)), wet);
    look.normal = ea_normalize(ea_sub(at.normal, ea_flatten(slope, at.normal)));
    look.metallic = 0.0f;
    look.roughness =
        ea_mix(1.0f - 0.1f * ea_max(rock, stony), 0.56f, at.above_water_m > -0.05f ? wet : 0.0f);
    look.porosity = 1.0f;
    look.hidden = 0.0f;
    return look;
}

#endif
