/* Ages a batch of texels. The loops are the shared laws, which the compiler turns to vector code.
 */
#include "bake/shade.h"
#include "base/widest.h"
#include "laws/layers.h"

typedef struct grains {
    float patches[EA_BATCH], tones[EA_BATCH], runs[EA_BATCH], other_runs[EA_BATCH];
    float chips[EA_BATCH], tails[EA_BATCH], scales[EA_BATCH], pits[EA_BATCH];
    float hues[EA_BATCH], lownesses[EA_BATCH], unseens[EA_BATCH];
    ea_vectors pit_slopes;
} grains;

static inline ea_grain grain_at(const grains *all, uint32_t lane)
{
    return (ea_grain){
        all->patches[lane],    all->tones[lane],   all->runs[lane],
        all->other_runs[lane], all->chips[lane],   all->tails[lane],
        all->scales[lane],     all->pits[lane],    all->hues[lane],
        all->lownesses[lane],  all->unseens[lane], ea_vector_at(&all->pit_slopes, lane)};
}

EA_WIDEST static void find_grains(const ea_batch *restrict batch, float scale, grains *restrict all)
{
    for (uint32_t lane = 0; lane < EA_BATCH; lane++) {
        const ea_grain grain = ea_age_grain(
            ea_vector_at(&batch->points, lane), ea_vector_at(&batch->smooth_normals, lane),
            ea_vector_at(&batch->normals, lane), batch->footprints_m[lane], scale);
        all->patches[lane] = grain.patches;
        all->tones[lane] = grain.tone;
        all->runs[lane] = grain.runs;
        all->other_runs[lane] = grain.other_runs;
        all->chips[lane] = grain.chips;
        all->tails[lane] = grain.tails;
        all->scales[lane] = grain.scales;
        all->pits[lane] = grain.pits;
        all->hues[lane] = grain.hue;
        all->lownesses[lane] = grain.lowness;
        all->unseens[lane] = grain.unseen;
        ea_set_vector(&all->pit_slopes, lane, grain.pit_slope);
    }
}

EA_WIDEST static void break_up(ea_layer layer, const grains *restrict all, float *restrict masks)
{
    for (uint32_t lane = 0; lane < EA_BATCH; lane++)
        masks[lane] = ea_break_up(layer, masks[lane], grain_at(all, lane));
}

EA_WIDEST static void apply(ea_layer layer, const grains *restrict all, uint32_t channel,
                            ea_batch *restrict batch)
{
    const float *masks = batch->channels[channel];
    for (uint32_t lane = 0; lane < EA_BATCH; lane++) {
        const ea_look before = {ea_vector_at(&batch->colors, lane),
                                ea_vector_at(&batch->normals, lane),
                                batch->metallics[lane],
                                batch->roughnesses[lane],
                                batch->porosities[lane],
                                batch->hiddens[lane]};
        const ea_look look = ea_apply_layer(before, layer, masks[lane], grain_at(all, lane));
        ea_set_vector(&batch->colors, lane, look.color);
        ea_set_vector(&batch->normals, lane, look.normal);
        batch->metallics[lane] = look.metallic;
        batch->roughnesses[lane] = look.roughness;
        batch->porosities[lane] = look.porosity;
        batch->hiddens[lane] = look.hidden;
    }
}

void ea_age_batch(const ea_bake *bake, ea_batch *batch)
{
    grains all;
    bool has_grains = false;
    /* Lanes past the count hold an earlier batch, which must not decide what is skipped. */
    for (uint32_t i = 0; i < bake->substance_count; i++) {
        const uint32_t channel = EA_FIRST_MASK + bake->substances[i];
        const ea_layer layer = bake->world->age.chemistry->substances[bake->substances[i]].layer;
        uint32_t present = 0;
        for (uint32_t lane = 0; lane < batch->count; lane++)
            present |= batch->channels[channel][lane] > 0;
        if (!present)
            continue;
        if (!has_grains)
            find_grains(batch, ea_grain_scale(bake->world), &all);
        has_grains = true;
        if (!bake->given_manifest)
            break_up(layer, &all, batch->channels[channel]);
        apply(layer, &all, channel, batch);
    }
}
