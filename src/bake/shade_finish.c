/* Lays water and snow over an aged batch, and turns each look into what its sheet stores. */
#include "bake/shade.h"
#include "laws/relief.h"
#include "laws/standing.h"

#include <stdatomic.h>

static ea_look add_water(const ea_bake *bake, ea_look look, uint32_t lane, ea_batch *batch)
{
    const eaves_world *world = bake->world;
    const ea_surface *surface = &world->surface;
    const ea_water *water = &world->water;
    const ea_texel *texel = &batch->texels[lane];
    const ea_vec3 point = ea_vector_at(&batch->points, lane);
    const ea_vec3 smooth_normal = ea_vector_at(&batch->smooth_normals, lane);
    ea_wet wetness = {0, 0};
    float level_m = EA_NO_POOL_M;
    float relief_m = 0;
    float frozen_m = 0;
    float ice_m = 0;
    for (uint32_t i = 0; i < texel->cells.count; i++) {
        const uint32_t cell = texel->cells.cells[i];
        const float weight = texel->cells.weights[i];
        const ea_wetness own = ea_cell_wetness(water, surface, cell);
        const float dialled = bake->dialled_wetness * ea_dial_share(world, cell);
        if (!texel->material->is_dry) {
            wetness.dampness += weight * ea_max(own.dampness, ea_dialled_dampness(dialled));
            wetness.film_cover += weight * ea_max(own.film_cover, ea_dialled_cover(dialled));
            level_m = ea_max(level_m, ea_pool_level_m(water, surface, cell));
        }
        relief_m += weight * ea_cell_relief_m(surface, cell);
        frozen_m += weight * ea_snow_depth_m(water, cell);
        ice_m += weight * ea_ice_depth_m(water, cell);
    }
    batch->channels[EA_FIRST_MASK + EA_WETNESS_MASK][lane] = wetness.dampness;
    batch->channels[EA_FIRST_MASK + EA_SNOW_MASK][lane] =
        1 - ea_decayed(ea_max(frozen_m - ice_m, 0) / 0.005f);
    const float footprint_m = batch->footprints_m[lane];
    if (wetness.dampness > 0)
        look = ea_apply_water(look, ea_spread_wet(wetness, smooth_normal, point, footprint_m),
                              smooth_normal, point, footprint_m);
    if (level_m != EA_NO_POOL_M) {
        const float depth_m =
            level_m - point.y + relief_m * ea_hollowness(point, surface->relief_seed);
        look = ea_apply_pool(look, depth_m,
                             ea_pool_cover(depth_m, texel->lowness, point, footprint_m));
    }
    return frozen_m > 0 ? ea_apply_snow(look, frozen_m - ice_m, ea_v3(0, 0, 0), ice_m,
                                        texel->lowness, smooth_normal, point, footprint_m)
                        : look;
}

/* The clearest film that, blended over the original, gives the look. Returns its alpha. */
static float lift_off(ea_look *look, ea_finish original)
{
    const ea_vec3 change = ea_sub(look->color, original.color);
    float alpha = ea_max(look->hidden, ea_max(fabsf(look->metallic - original.metallic),
                                              1.2f * fabsf(look->roughness - original.roughness)));
    for (uint32_t channel = 0; channel < 3; channel++) {
        const float before = ea_component(original.color, channel);
        const float own = ea_component(change, channel);
        alpha =
            ea_max(alpha, own < 0 ? -own / ea_max(before, 1e-3f) : own / ea_max(1 - before, 1e-3f));
    }
    alpha = ea_min(alpha, 1);
    const float gain = 1 / ea_max(alpha, 1e-3f);
    look->color = ea_madd(original.color, change, gain);
    look->metallic = ea_mix(original.metallic, look->metallic, gain);
    look->roughness =
        ea_max(ea_mix(original.roughness, look->roughness, gain), ea_min(look->roughness, 0.15f));
    return alpha;
}

void ea_finish_batch(const ea_bake *bake, const ea_canvas *canvas, ea_batch *batch)
{
    if (bake->rehearsal)
        ea_shade_weather(bake, batch);
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const ea_texel *texel = &batch->texels[lane];
        ea_look look = {ea_vector_at(&batch->colors, lane),
                        ea_normalize(ea_vector_at(&batch->normals, lane)),
                        batch->metallics[lane],
                        batch->roughnesses[lane],
                        batch->porosities[lane],
                        batch->hiddens[lane]};
        if (bake->has_water)
            look = add_water(bake, look, lane, batch);
        float alpha = texel->alpha;
        if (canvas->sheet->mode == EAVES_BAKE_OVERLAY) {
            alpha *= lift_off(&look, texel->original);
            if (alpha > 2 / 255.0f && !atomic_load(&texel->island->shows))
                atomic_store(&texel->island->shows, true);
        } else if (texel->material->alpha_mode == EAVES_ALPHA_BLEND && alpha > EA_CLEAR_ALPHA) {
            alpha = ea_mix(alpha, 1, look.hidden);
        }
        const float values[EA_FIRST_MASK] = {
            look.color.x / ea_max(texel->tint.rgb.x, 0.02f),
            look.color.y / ea_max(texel->tint.rgb.y, 0.02f),
            look.color.z / ea_max(texel->tint.rgb.z, 0.02f),
            alpha / ea_max(texel->tint.alpha, 0.02f),
            look.roughness,
            look.metallic,
            texel->occlusion,
            ea_dot(look.normal, texel->right),
            ea_dot(look.normal, texel->up),
            ea_dot(look.normal, ea_vector_at(&batch->smooth_normals, lane))};
        for (int channel = 0; channel < EA_FIRST_MASK; channel++)
            batch->channels[channel][lane] = values[channel];
    }
}
