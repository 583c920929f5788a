/* The structure of age that is finer than the cells. Nothing here branches, so that the baker's
 * loops over it become vector code. */
#ifndef EA_LAWS_GRAIN_H
#define EA_LAWS_GRAIN_H

#include "laws/look.h"

/* Unless it says otherwise, each value has a spread of about 0.5 around 0. */
EA_STRUCT(ea_grain)
{
    float patches, tone;    /* Unrelated to each other, */
    float runs, other_runs; /* as these are. */
    float chips, tails;     /* 0 to 1, and mostly 0. Each tail hangs from a chip. */
    float scales;           /* Plates with sharp edges. */
    float pits;             /* 0 to 1, and mostly 0. */
    float hue;              /* Warm above 0, and cool below. */
    float lowness;          /* Joints and cracks hold more than the faces between them. */
    float unseen;           /* The spread of what is too fine for the footprint. */
    ea_vec3 pit_slope;
};

EA_LAW ea_noise ea_octave(ea_vec3 point_m, float wavelength_m, float footprint_m)
{
    ea_noise octave = ea_value_noise(ea_scale(point_m, 1.0f / wavelength_m));
    float weight = ea_octave_weight(wavelength_m, footprint_m);
    octave.value *= weight;
    octave.gradient = ea_scale(octave.gradient, weight);
    return octave;
}

/* A place on a slope, as running water has it. */
EA_STRUCT(ea_fall_line)
{
    float across_m, down_m;
};

/* The bearing is rounded to one of eight, since a frame that turned with the normal would smear the
 * pattern. Its jumps lie along the fall line, where they pass for the sides of runs. */
EA_LAW ea_fall_line ea_fall_line_at(ea_vec3 point_m, ea_vec3 normal)
{
    /* Not tan 22.5 degrees, on which the faces of an octagon would flicker. */
    float least = 0.44f * ea_max(fabsf(normal.x), fabsf(normal.z));
    float east = (normal.x > least ? 1.0f : 0.0f) - (normal.x < -least ? 1.0f : 0.0f);
    float south = (normal.z > least ? 1.0f : 0.0f) - (normal.z < -least ? 1.0f : 0.0f);
    float unit = 1.0f - 0.2929f * fabsf(east * south);
    ea_fall_line line;
    line.across_m = unit * (south * point_m.x - east * point_m.z);
    line.down_m = 0.6f * unit * (east * point_m.x + south * point_m.z) - point_m.y;
    return line;
}

/* Noise drawn out down the slope. */
EA_LAW float ea_run_octave(ea_fall_line line, float width_m, float length_m, float footprint_m)
{
    return ea_flat_noise(line.across_m * (1.0f / width_m), line.down_m * (1.0f / length_m)) *
           ea_octave_weight(width_m, footprint_m);
}

EA_STRUCT(ea_drip)
{
    float chip, tail;
};

/* One in each box of a staggered grid: a spot, and a run that narrows and fades below it. Most are
 * faint. */
EA_LAW ea_drip ea_drip_at(ea_fall_line line, float width_m, float length_m, float footprint_m)
{
    float across = line.across_m * (1.0f / width_m);
    float column = ea_floor(across);
    uint32_t key = EA_UINT(EA_INT(column)) * 0x8DA6B343u + 0x1B873593u;
    float down = line.down_m * (1.0f / length_m) + ea_lattice_value(key);
    float row = ea_floor(down);
    uint32_t bits = ea_hash32(key + EA_UINT(EA_INT(row)) * 0xD8163841u);
    float strength = EA_FLOAT(EA_INT(bits & 1023u)) * (1.0f / 1023.0f);
    float shift = EA_FLOAT(EA_INT(bits >> 10 & 1023u)) * (1.0f / 1023.0f);
    float shortness = EA_FLOAT(EA_INT(bits >> 22)) * (1.0f / 1023.0f);

    /* In radii of the spot, from its middle. */
    float per_radius = 9.0f - 5.5f * strength;
    float aside = (across - column - 0.3f - 0.4f * shift) * per_radius;
    float below = ((down - row) * (length_m / width_m) - 0.3f) * per_radius;
    float left = ea_saturate(1.0f - (down - row) * (1.0f + 2.0f * shortness));
    float weight = strength * strength * ea_octave_weight(0.45f * width_m, footprint_m);
    ea_drip drip;
    drip.chip = weight * ea_saturate(1.0f - aside * aside - below * below);
    drip.tail =
        weight * left * ea_saturate(1.0f + below) * ea_saturate(left - aside * aside * 0.9f);
    return drip;
}

/* footprint_m is the width of the pixel or texel. bumped_normal has the material's own relief.
 * scale shrinks the pattern for a small thing, which is seen from closer. */
EA_LAW ea_grain ea_age_grain(ea_vec3 point_m, ea_vec3 normal, ea_vec3 bumped_normal,
                             float footprint_m, float scale)
{
    point_m = ea_scale(point_m, 1.0f / scale);
    footprint_m /= scale;
    ea_vec3 skewed = ea_skew(point_m);
    ea_noise broad = ea_value_noise(ea_scale(skewed, 1.0f / 0.23f));
    /* Each octave is pushed about by a larger, which turns round blots into ragged ones. */
    ea_noise middle = ea_octave(ea_madd(skewed, broad.gradient, 0.012f), 0.057f, footprint_m);
    ea_noise small = ea_octave(ea_madd(skewed, middle.gradient, 0.004f), 0.017f, footprint_m);
    ea_noise fine = ea_octave(ea_madd(skewed, small.gradient, 0.001f), 0.0053f, footprint_m);
    ea_noise finest = ea_octave(skewed, 0.0019f, footprint_m);

    /* Runs wander. They come in sheaves, between which a wall is nearly even. */
    ea_fall_line line = ea_fall_line_at(point_m, normal);
    line.across_m += 0.03f * broad.value + 0.007f * middle.value + 0.002f * small.value;
    line.down_m += 0.006f * small.value + 0.002f * fine.value;
    float sheaf =
        ea_value_noise(ea_skew(ea_mul(point_m, ea_v3(1.0f / 0.27f, 1.0f / 0.95f, 1.0f / 0.27f))))
            .value;
    float wide = ea_run_octave(line, 0.052f, 0.45f, footprint_m);
    ea_drip large = ea_drip_at(line, 0.13f, 0.9f, footprint_m);
    /* The finer ones go their own way, so that they fork from the broader and join them again. */
    line.across_m += 0.003f * middle.gradient.x - 0.04f * broad.value + 0.02f * wide;
    float narrow = ea_run_octave(line, 0.015f, 0.13f, footprint_m);
    float thread = ea_run_octave(line, 0.0042f, 0.045f, footprint_m);
    ea_drip little = ea_drip_at(line, 0.037f, 0.27f, footprint_m);

    ea_grain grain;
    float running = 1.0f - ea_smoothstep(0.9f, 0.985f, fabsf(normal.y));
    float gathered = ea_smoothstep(-0.25f, 0.55f, sheaf);
    float specks = 0.4f * small.value + 0.65f * fine.value + 0.75f * finest.value;
    /* As steep as can be drawn without steps. */
    float steepness = ea_clamp(0.012f / footprint_m, 1.0f, 12.0f);
    grain.chips = running * ea_max(large.chip, gathered * little.chip) *
                  ea_saturate(0.55f + 1.3f * (specks + 0.5f * small.value));
    grain.tails = running * ea_max(large.tail, gathered * little.tail) *
                  (1.0f + 0.5f * narrow + 0.3f * thread);
    /* With nothing finer to break it up, the broadest octave would be blots, so it turns to runs.
     */
    float afar = ea_smoothstep(0.008f, 0.05f, footprint_m);
    float broadest = ea_mix(
        broad.value,
        0.25f * broad.value + 0.7f * running * ea_run_octave(line, 0.17f, 2.1f, footprint_m), afar);
    grain.patches = 0.45f * (broadest + small.value) + 0.3f * middle.value + 0.55f * specks;
    grain.tone = 0.45f * (middle.value - broadest) - 0.3f * small.value + 0.3f * fine.value;
    /* A run has sharp sides, where its water dried. */
    float wetted = 0.8f * wide + narrow + 0.45f * thread + 0.2f * specks;
    float sided = ea_clamp(0.7f * steepness * wetted, -0.5f, 0.5f);
    /* On the level it stood instead, and left wide marks with the same sharp sides. */
    float stood = broadest + 0.35f * middle.value + 0.25f * small.value + 0.15f * specks;
    float marked = ea_clamp(2.5f * steepness * stood, -0.5f, 0.5f);
    grain.runs = ea_mix(0.3f * marked + 0.15f * broadest + 0.25f * small.value + 0.6f * specks,
                        0.3f * (sheaf + specks) + grain.tails - 0.04f +
                            ea_mix(0.07f, 0.55f, gathered * gathered) * (0.7f * wetted + sided),
                        running);
    grain.other_runs =
        ea_mix(0.12f * middle.value - 0.22f * marked - 0.15f * small.value + 0.45f * fine.value,
               ea_mix(0.15f, 1.0f, gathered) * (0.55f * wide - 0.45f * narrow - 0.3f * thread) +
                   0.3f * (sheaf + specks),
               running);
    grain.scales =
        0.6f * ea_clamp((middle.value - 0.7f * small.value + 0.3f * specks) * 2.0f * steepness,
                        -0.5f, 0.5f) +
        0.5f * ea_clamp((small.value + 0.7f * fine.value) * steepness, -0.5f, 0.5f);
    grain.pits = ea_smoothstep(0.25f, 0.75f, -specks);
    grain.hue = ea_mix(middle.value, wide, running) * 0.6f - 0.7f * sheaf + 0.4f * broad.value;
    grain.lowness = ea_min(4.0f * ea_length(ea_sub(bumped_normal, normal)), 1.2f) * 0.8f - 0.1f;
    grain.unseen = 0.3f * afar;
    /* The skew is its own inverse. */
    grain.pit_slope = ea_skew(ea_madd(ea_madd(ea_scale(small.gradient, 0.4f), fine.gradient, 0.7f),
                                      finest.gradient, 0.8f));
    return grain;
}

#endif
