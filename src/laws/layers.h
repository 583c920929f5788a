/* From a cell's cover to a mask with fine structure, and from masks to PBR. The renderer and the
 * baker both run this, which is why a baked model looks like the aged original. Nothing here
 * branches, so that the baker's loops over it become vector code. */
#ifndef EA_LAWS_LAYERS_H
#define EA_LAWS_LAYERS_H

#include "laws/grain.h"
#include "laws/substance.h"

/* 1 for a crust with a rim, and 0 for a haze. */
EA_LAW float ea_crustiness(ea_layer layer)
{
    return ea_saturate(1.2f - 4.0f * layer.edge_width);
}

/* Both run from 0 to 1. The grain decides where within a cell a substance lies, and not how much.
 */
EA_LAW float ea_break_up(ea_layer layer, float cover, ea_grain grain)
{
    /* A point on a circle picks one blend of the two unrelated patterns. */
    float first = fabsf(4.0f * layer.pattern - 2.0f) - 1.0f;
    float second = (layer.pattern < 0.5f ? 1.0f : -1.0f) * (1.0f - fabsf(first));
    float drawn = layer.streaking * (2.0f - layer.streaking);
    float pattern = (first * ea_mix(grain.patches, grain.runs, drawn) +
                     second * ea_mix(grain.tone, grain.other_runs, drawn)) /
                    sqrtf(first * first + second * second);
    pattern *= 1.0f - 1.6f * grain.unseen * ea_crustiness(layer);
    /* A pale crust, as lichen is, keeps to the light; all else gathers in the joints. */
    float sinking = 1.0f - 0.6f * layer.streaking -
                    2.0f * ea_crustiness(layer) * ea_smoothstep(0.2f, 0.35f, layer.body_color.y);
    pattern = layer.mottling * (pattern + grain.lowness * sinking);
    /* Where there is little of a crust, it is all in a few chips, and in what runs from them. */
    float seeded = ea_crustiness(layer) * ea_min(layer.mottling, 1.0f) * drawn *
                   ea_min(25.0f * cover, 1.0f - cover);
    return ea_saturate(cover + pattern * (1.5f * cover * (1.0f - cover) + 0.12f * cover) +
                       seeded * ea_max(1.7f * grain.chips, 0.6f * layer.staining * grain.tails));
}

/* From thin to heavy, and never of one hue. */
EA_LAW ea_vec3 ea_layer_color(ea_layer layer, float mask, ea_grain grain)
{
    float rough = ea_min(3.5f * layer.relief, 1.0f) * ea_smoothstep(0.3f, 0.6f, mask);
    float depth =
        mask + layer.mottling *
                   ((0.45f + 0.3f * rough) * ea_mix(grain.tone, grain.other_runs, layer.streaking) +
                    0.45f * rough * grain.scales);
    ea_vec3 color = ea_mix3(layer.thin_color, layer.body_color,
                            ea_smoothstep(0.2f, 0.75f - 0.15f * ea_crustiness(layer), depth));
    color = ea_mix3(color, layer.heavy_color, ea_smoothstep(0.7f, 1.25f, depth));
    ea_vec3 body = layer.body_color;
    float saturation = 1.0f - ea_min(body.x, ea_min(body.y, body.z)) /
                                  ea_max(ea_max(body.x, body.y), ea_max(body.z, 1e-6f));
    float warmth = ea_clamp(saturation * ea_min(layer.mottling, 0.45f) *
                                (1.0f - 0.6f * layer.staining) * grain.hue,
                            -0.3f, 0.3f);
    return ea_scale(ea_mul(color, ea_v3(1.0f + 0.7f * warmth, 1.0f, 1.0f - 1.3f * warmth)),
                    1.0f - 0.6f * rough * grain.pits);
}

EA_LAW ea_look ea_apply_layer(ea_look look, ea_layer layer, float mask, ea_grain grain)
{
    /* From afar a rim is many specks to a pixel, and a sharp one would make blots of them. */
    float rim = layer.edge_width + 1.3f * ea_crustiness(layer) * layer.mottling * grain.unseen;
    float crust = ea_smoothstep(ea_max(0.42f - rim, 0.0f),
                                ea_min(0.42f + rim, ea_max(0.42f + layer.edge_width, 1.0f)), mask);
    /* A crust that stains hides what is within its rim, and bleeds into what is round it. */
    float bleeding = ea_crustiness(layer) * layer.staining;
    float staining = layer.staining - bleeding * crust;
    float share = layer.opacity * ea_mix(crust, mask, ea_min(layer.edge_width + 0.08f, 1.0f));
    share =
        ea_mix(share, layer.opacity * ea_max(crust, ea_min(3.2f * mask * mask, 0.6f)), bleeding);
    /* Light crosses a stain twice. */
    share += staining * share * (1.0f - share);
    ea_vec3 color = ea_layer_color(layer, mask, grain);

    /* A stain keeps the pattern of what it soaks: the layer's colours are those on mid grey. */
    float grey = ea_dot(look.color, ea_v3(0.25f, 0.65f, 0.1f));
    ea_vec3 beneath = ea_mix3(look.color, ea_v3(grey, grey, grey), layer.bleaching);
    color =
        ea_mix3(color, ea_mul(color, ea_madd(ea_v3(0.2f, 0.2f, 0.2f), beneath, 2.0f)), staining);

    float hidden = share * (1.0f - 0.4f * staining);
    float roughness =
        layer.roughness < 0.0f ? look.roughness : ea_saturate(layer.roughness + 0.1f * grain.tone);
    look.color = ea_mix3(look.color, color, share);
    look.metallic = ea_mix(look.metallic, look.metallic * layer.metal_kept, share);
    look.roughness = ea_mix(look.roughness, roughness, hidden);
    look.porosity = ea_mix(look.porosity, layer.porosity, hidden);
    look.hidden = ea_mix(look.hidden, 1.0f, share * (1.0f - 0.8f * staining));
    look.normal = ea_madd(look.normal, ea_flatten(grain.pit_slope, look.normal),
                          -layer.relief * share * (1.0f - bleeding * staining));
    return look;
}

#endif
