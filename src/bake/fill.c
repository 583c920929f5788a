/* Gives the atlas's unpainted texels the colours round them, so that mipmaps draw in no black. */
#include "bake/bake.h"

#include <string.h>

enum { MOST_LEVELS = 16, CHANNELS = 4 };

typedef struct level {
    size_t size;
    uint8_t *rgba;
    bool *is_known;
} level;

static void average_down(const level *fine, const level *coarse)
{
    for (size_t texel = 0; texel < coarse->size * coarse->size; texel++) {
        unsigned sums[CHANNELS] = {0};
        unsigned count = 0;
        for (size_t corner = 0; corner < 4; corner++) {
            const size_t x = texel % coarse->size * 2 + corner % 2;
            const size_t y = texel / coarse->size * 2 + corner / 2;
            if (x >= fine->size || y >= fine->size || !fine->is_known[y * fine->size + x])
                continue;
            for (size_t channel = 0; channel < CHANNELS; channel++)
                sums[channel] += fine->rgba[(y * fine->size + x) * CHANNELS + channel];
            count++;
        }
        coarse->is_known[texel] = count > 0;
        for (size_t channel = 0; count && channel < CHANNELS; channel++)
            coarse->rgba[texel * CHANNELS + channel] =
                (uint8_t)((sums[channel] + count / 2) / count);
    }
}

static void fill_up(const level *fine, const level *coarse)
{
    for (size_t y = 0; y < fine->size; y++)
        for (size_t x = 0; x < fine->size; x++)
            if (!fine->is_known[y * fine->size + x])
                memcpy(fine->rgba + (y * fine->size + x) * CHANNELS,
                       coarse->rgba + (y / 2 * coarse->size + x / 2) * CHANNELS, CHANNELS);
}

bool ea_fill_unpainted(ea_bake *bake)
{
    level levels[MOST_LEVELS] = {{bake->size, NULL, bake->is_painted}};
    size_t count = 1;
    for (; levels[count - 1].size > 1; count++) {
        const size_t size = (levels[count - 1].size + 1) / 2;
        levels[count] = (level){size, ea_allocate(bake->job, &bake->heap, size * size, CHANNELS),
                                EA_NEW(bake->job, &bake->heap, bool, size *size)};
    }
    for (int map = 0; map < EA_BAKED_MAPS && ea_ok(bake->job); map++) {
        levels[0].rgba = bake->maps[map].rgba;
        for (size_t i = 1; i < count; i++)
            average_down(&levels[i - 1], &levels[i]);
        for (size_t i = count - 1; i > 0; i--)
            fill_up(&levels[i - 1], &levels[i]);
        ea_report(bake->job, "padding", (map + 1.0) / EA_BAKED_MAPS);
    }
    return ea_ok(bake->job);
}
