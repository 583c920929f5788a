/* Packs a sheet's islands into an atlas, as large as they will go. Texels follow the cells'
 * density, so far ground and hidden faces take little room. */
#include "bake/bake.h"

#include <stdlib.h>

typedef struct box {
    float width, height; /* In cells, lying on its longer side. */
    uint32_t island;
} box;

typedef struct rectangle {
    uint32_t x, y, width, height;
} rectangle;

static int compare_heights(const void *left, const void *right)
{
    const box *a = left;
    const box *b = right;
    if (a->height != b->height)
        return a->height > b->height ? -1 : 1;
    return (a->island > b->island) - (a->island < b->island);
}

typedef struct packer {
    ea_bake *bake;
    uint32_t size, padding, count;
    box *boxes;
} packer;

static uint32_t side_of(const packer *atlas, float cells, float texels_a_cell)
{
    return (uint32_t)ea_min(ceilf(cells * texels_a_cell) + (float)(2 * atlas->padding),
                            (float)atlas->size);
}

/* Tallest first. Each box goes in the lowest gap that holds it, and cuts what is left in two. */
static bool pack(const packer *atlas, float texels_a_cell)
{
    const box *boxes = atlas->boxes;
    enum { MOST_GAPS = 256 };
    rectangle gaps[MOST_GAPS] = {{.width = atlas->size, .height = atlas->size}};
    size_t gap_count = 1;
    for (size_t i = 0; i < atlas->count; i++) {
        ea_island *island = &atlas->bake->islands[boxes[i].island];
        island->width = side_of(atlas, boxes[i].width, texels_a_cell);
        island->height = side_of(atlas, boxes[i].height, texels_a_cell);
        rectangle *best = NULL;
        rectangle *smallest = gaps;
        for (rectangle *gap = gaps; gap < gaps + gap_count; gap++) {
            if (gap->width >= island->width && gap->height >= island->height &&
                (!best || gap->height < best->height))
                best = gap;
            if (gap->width * gap->height < smallest->width * smallest->height)
                smallest = gap;
        }
        if (!best)
            return false;
        island->x = best->x;
        island->y = best->y;
        const rectangle beside = {.x = best->x + island->width,
                                  .y = best->y,
                                  .width = best->width - island->width,
                                  .height = island->height};
        best->y += island->height;
        best->height -= island->height;
        if (best->height <= 2 * atlas->padding)
            *best = beside;
        else
            *(gap_count < MOST_GAPS ? &gaps[gap_count++] : smallest) = beside;
    }
    return true;
}

static void map_island(const packer *atlas, ea_island *island)
{
    const ea_patch *patch = island->patch;
    const ea_affine *map = &atlas->bake->world->placement.instances[patch->instance].to_placed;
    const bool is_turned = patch->height_m > patch->width_m;
    const float width = (float)(island->width - 2 * atlas->padding);
    const float height = (float)(island->height - 2 * atlas->padding);
    const ea_vec3 x_axis = is_turned ? ea_scale(patch->v_axis, width / patch->height_m)
                                     : ea_scale(patch->u_axis, width / patch->width_m);
    const ea_vec3 y_axis = is_turned ? ea_scale(patch->u_axis, height / patch->width_m)
                                     : ea_scale(patch->v_axis, -height / patch->height_m);
    const ea_vec3 mesh_origin = ea_sub(map->origin, patch->corner);
    island->x_axis = ea_affine_pull(map, x_axis);
    island->y_axis = ea_affine_pull(map, y_axis);
    island->x_offset = (float)(island->x + atlas->padding) + ea_dot(mesh_origin, x_axis);
    island->y_offset = (float)(island->y + atlas->padding) + ea_dot(mesh_origin, y_axis) +
                       (is_turned ? 0 : height);
}

bool ea_lay_out(ea_bake *bake, uint32_t sheet)
{
    packer atlas = {.bake = bake,
                    .size = bake->sheets.at[sheet].width,
                    .boxes = EA_NEW(bake->job, &bake->heap, box, bake->island_count)};
    if (!atlas.boxes)
        return false;
    double cell_count = 0;
    for (uint32_t i = 0; i < bake->island_count; i++) {
        const ea_island *island = &bake->islands[i];
        const ea_patch *patch = island->patch;
        if (island->sheet != sheet)
            continue;
        const box own = {ea_max(ea_max(patch->width_m, patch->height_m) / island->cell_m, 1e-6f),
                         ea_max(ea_min(patch->width_m, patch->height_m) / island->cell_m, 1e-6f),
                         i};
        atlas.boxes[atlas.count++] = own;
        cell_count += (double)own.width * own.height;
    }
    qsort(atlas.boxes, atlas.count, sizeof(box), compare_heights);
    /* Wide padding keeps mipmaps clean, but must not crowd out the islands themselves. */
    while (atlas.size < bake->def.texture_size && atlas.size < 24 * sqrt(atlas.count))
        atlas.size = (uint32_t)fmin(2.0 * atlas.size, bake->def.texture_size);
    bake->sheets.at[sheet].width = bake->sheets.at[sheet].height = atlas.size;
    const double side_an_island = atlas.size / sqrt(atlas.count);
    atlas.padding = side_an_island > 120  ? 8
                    : side_an_island > 48 ? 4
                    : side_an_island > 12 ? 2
                                          : 1;
    float fitting = 1e-12f;
    float failing = (float)(1.5 * atlas.size / sqrt(cell_count));
    if (!pack(&atlas, fitting))
        return ea_fail(
            bake->job, EAVES_ERROR_LIMIT,
            "the surface has %u islands, too many for a texture of %u; use a larger size",
            atlas.count, atlas.size);
    for (int halving = 0; halving < 9; halving++) {
        const float middle = (fitting + failing) / 2;
        *(pack(&atlas, middle) ? &fitting : &failing) = middle;
    }
    pack(&atlas, fitting);
    for (uint32_t i = 0; i < atlas.count; i++)
        map_island(&atlas, &bake->islands[atlas.boxes[i].island]);
    return ea_report(bake->job, "layout", 1);
}
