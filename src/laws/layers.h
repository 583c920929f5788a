/* From a cell's cover to a mask with fine structure, and from masks to PBR. The renderer and the
 * baker both run this, which is why a baked model looks like the aged original. Nothing here
 * branches, so that the baker's loops over it become vector code. */
#ifndef EA_LAWS_LAYERS_H
#define EA_LAWS_LAYERS_H

#include "laws/look.h"

#define EA_MOST_LAYERS 24u

/* How one substance shows. eaves_substance_def describes the fields. */
EA_STRUCT(ea_layer)
{
    ea_vec3 thin_color, body_color, heavy_color;
    float opacity, staining, bleaching, metal_kept, roughness, porosity, relief;
    float mottling, streaking, edge_width, pattern;
};

/* Structure finer than the cells. Each value has a spread of about 0.5 around 0. */
EA_STRUCT(ea_grain)
{
    float patches, tone;    /* Unrelated to each other, */
    float runs, other_runs; /* as these are. */
    float specks;
    float lowness; /* Joints and cracks hold more than the faces between them. */
    ea_vec3 pit_slope;
};

/* Of a painted guide, from 0 to 1. Both greys that are next to the middle change nothing. */
EA_LAW float ea_guide_factor(float painted)
{
    float doubled = 2.0f * painted;
    return fabsf(doubled - 1.0f) < 0.01f ? 1.0f : doubled * doubled;
}

EA_LAW ea_noise ea_octave(ea_vec3 point_m, float wavelength_m, float footprint_m)
{
    ea_noise octave = ea_value_noise(ea_scale(point_m, 1.0f / wavelength_m));
    float weight = ea_octave_weight(wavelength_m, footprint_m);
    octave.value *= weight;
    octave.gradient = ea_scale(octave.gradient, weight);
    return octave;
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

    /* Runs are noise drawn out along gravity, and pushed about so that they wander. They come in
     * sheaves, and between those a wall is only clouded. */
    float sway_m = 0.008f * broad.value + 0.004f * middle.value + 0.0012f * small.value;
    ea_vec3 drawn = ea_v3(0.8f * point_m.x + 0.6f * point_m.z + sway_m, point_m.y * 0.085f,
                          0.8f * point_m.z - 0.6f * point_m.x - sway_m);
    float sheaf =
        ea_value_noise(ea_mul(drawn, ea_v3(1.0f / 0.16f, 1.0f / 0.07f, 1.0f / 0.16f))).value;
    float wide = ea_octave(drawn, 0.037f, footprint_m).value;
    float narrow = ea_octave(drawn, 0.011f, footprint_m).value;
    float thread = ea_octave(drawn, 0.0031f, footprint_m).value;

    ea_grain grain;
    float running = (1.0f - ea_smoothstep(0.7f, 0.97f, fabsf(normal.y))) *
                    ea_mix(0.3f, 1.0f, ea_smoothstep(-0.45f, 0.45f, sheaf));
    grain.specks = 0.4f * small.value + 0.65f * fine.value + 0.75f * finest.value;
    grain.patches = 0.45f * (broad.value + middle.value + small.value) + 0.55f * grain.specks;
    grain.tone = 0.55f * middle.value - 0.45f * (broad.value + small.value) + 0.3f * fine.value;
    grain.runs = ea_mix(grain.patches,
                        0.45f * (sheaf + thread + grain.specks) + 0.6f * (wide + narrow), running);
    grain.other_runs = ea_mix(
        grain.tone, 0.8f * wide - 0.5f * narrow + 0.35f * (sheaf - thread) + 0.4f * grain.specks,
        running);
    grain.lowness = ea_min(4.0f * ea_length(ea_sub(bumped_normal, normal)), 1.2f) * 0.8f - 0.1f;
    /* The skew is its own inverse. */
    grain.pit_slope = ea_skew(ea_madd(ea_madd(ea_scale(small.gradient, 0.4f), fine.gradient, 0.7f),
                                      finest.gradient, 0.8f));
    return grain;
}

/* Both run from 0 to 1. The grain decides where within a cell a substance lies, and not how much.
 */
EA_LAW float ea_break_up(ea_layer layer, float cover, ea_grain grain)
{
    /* A point on a circle picks one blend of the two unrelated patterns. */
    float first = fabsf(4.0f * layer.pattern - 2.0f) - 1.0f;
    float second = (layer.pattern < 0.5f ? 1.0f : -1.0f) * (1.0f - fabsf(first));
    float pattern = (first * ea_mix(grain.patches, grain.runs, layer.streaking) +
                     second * ea_mix(grain.tone, grain.other_runs, layer.streaking)) /
                    sqrtf(first * first + second * second);
    pattern = layer.mottling * (pattern + grain.lowness * (1.0f - 0.6f * layer.streaking));
    return ea_saturate(cover + pattern * (1.5f * cover * (1.0f - cover) + 0.12f * cover));
}

EA_LAW ea_look ea_apply_layer(ea_look look, ea_layer layer, float mask, ea_grain grain)
{
    float crust =
        ea_smoothstep(ea_max(0.42f - layer.edge_width, 0.0f), 0.42f + layer.edge_width, mask);
    float share = layer.opacity * ea_mix(crust, mask, ea_min(layer.edge_width + 0.08f, 1.0f));
    /* Light crosses a stain twice. */
    share += layer.staining * share * (1.0f - share);
    float depth = mask + layer.mottling * (0.45f * grain.tone + 0.2f * grain.specks);
    ea_vec3 color = ea_mix3(layer.thin_color, layer.body_color, ea_smoothstep(0.2f, 0.75f, depth));
    color = ea_mix3(color, layer.heavy_color, ea_smoothstep(0.75f, 1.3f, depth));
    color = ea_scale(color, ea_max(1.0f + 0.22f * layer.mottling * grain.specks, 0.0f));

    /* A stain keeps the pattern of what it soaks: the layer's colours are those on mid grey. */
    float grey = ea_dot(look.color, ea_v3(0.25f, 0.65f, 0.1f));
    ea_vec3 beneath = ea_mix3(look.color, ea_v3(grey, grey, grey), layer.bleaching);
    color = ea_mix3(color, ea_mul(color, ea_madd(ea_v3(0.2f, 0.2f, 0.2f), beneath, 2.0f)),
                    layer.staining);

    float hidden = share * (1.0f - 0.4f * layer.staining);
    float roughness =
        layer.roughness < 0.0f ? look.roughness : ea_saturate(layer.roughness + 0.1f * grain.tone);
    look.color = ea_mix3(look.color, color, share);
    look.metallic = ea_mix(look.metallic, look.metallic * layer.metal_kept, share);
    look.roughness = ea_mix(look.roughness, roughness, hidden);
    look.porosity = ea_mix(look.porosity, layer.porosity, hidden);
    look.hidden = ea_mix(look.hidden, 1.0f, share * (1.0f - 0.8f * layer.staining));
    look.normal =
        ea_madd(look.normal, ea_flatten(grain.pit_slope, look.normal), -layer.relief * share);
    return look;
}

#endif
