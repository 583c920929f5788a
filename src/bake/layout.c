/* Packs the patches into the atlas, as large as they will go. Texels follow the cells' density,
 * so far ground and hidden faces take little room. */
#include "bake/bake.h"

#include <stdlib.h>

typedef struct box {
    float width, height; /* In cells, lying on its longer side. */
    uint32_t patch;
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
    return (a->patch > b->patch) - (a->patch < b->patch);
}

static uint32_t more_open_face(const ea_surface *surface, const ea_chart *chart)
{
    double light[2] = {0, 0};
    for (uint32_t index = 0; index < 2 * chart->tiles_u * chart->tiles_v; index++) {
        const ea_tile tile = surface->tiles[chart->first_tile + index];
        const uint32_t count = tile.width ? (tile.width + 2) * (tile.height + 2) : 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t cell = surface->texels[tile.first_texel + i];
            light[index % 2] += cell == EA_NONE ? 0 : (double)surface->sky_views[cell] / count;
        }
    }
    return light[1] > 1.2 * light[0];
}

static uint32_t side_of(const ea_bake *bake, float cells, float texels_a_cell)
{
    return (uint32_t)ea_min(ceilf(cells * texels_a_cell) + (float)(2 * bake->padding),
                            (float)bake->size);
}

/* Tallest first. Each box goes in the lowest gap that holds it, and cuts what is left in two. */
static bool pack(const ea_bake *bake, const box *boxes, float texels_a_cell)
{
    enum { MOST_GAPS = 256 };
    rectangle gaps[MOST_GAPS] = {{.width = bake->size, .height = bake->size}};
    size_t gap_count = 1;
    for (size_t i = 0; i < bake->world->surface.patches.count; i++) {
        ea_island *island = &bake->islands[boxes[i].patch];
        island->width = side_of(bake, boxes[i].width, texels_a_cell);
        island->height = side_of(bake, boxes[i].height, texels_a_cell);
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
        if (best->height <= 2 * bake->padding)
            *best = beside;
        else
            *(gap_count < MOST_GAPS ? &gaps[gap_count++] : smallest) = beside;
    }
    return true;
}

static void map_island(const ea_bake *bake, uint32_t index)
{
    const ea_patch *patch = &bake->world->surface.patches.at[index];
    const ea_chart *chart = &bake->world->surface.charts[index];
    ea_island *island = &bake->islands[index];
    const bool is_turned = patch->height_m > patch->width_m;
    const float width = (float)(island->width - 2 * bake->padding);
    const float height = (float)(island->height - 2 * bake->padding);
    const float left = (float)(island->x + bake->padding);
    const float top = (float)(island->y + bake->padding);
    const float u_scale = (is_turned ? height : width) / (float)chart->tiles_u;
    const float v_scale = (is_turned ? width : height) / (float)chart->tiles_v;
    island->texel_m = ea_max(patch->width_m, patch->height_m) / width;
    if (is_turned) {
        island->x_axis = ea_scale(chart->v_axis, v_scale);
        island->x_offset = left + chart->v_offset * v_scale;
        island->y_axis = ea_scale(chart->u_axis, u_scale);
        island->y_offset = top + chart->u_offset * u_scale;
    } else {
        island->x_axis = ea_scale(chart->u_axis, u_scale);
        island->x_offset = left + chart->u_offset * u_scale;
        island->y_axis = ea_scale(chart->v_axis, -v_scale);
        island->y_offset = top + height - chart->v_offset * v_scale;
    }
}

bool ea_lay_out(ea_bake *bake)
{
    const ea_surface *surface = &bake->world->surface;
    const uint32_t count = (uint32_t)surface->patches.count;
    box *boxes = EA_NEW(bake->job, &bake->heap, box, count);
    bake->islands = EA_NEW(bake->job, &bake->heap, ea_island, count);
    if (!ea_ok(bake->job))
        return false;
    double cell_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ea_patch *patch = &surface->patches.at[i];
        bake->islands[i].face = more_open_face(surface, &surface->charts[i]);
        const float cell_m = patch->cell_sizes_m[bake->islands[i].face];
        boxes[i] = (box){ea_max(ea_max(patch->width_m, patch->height_m) / cell_m, 1e-6f),
                         ea_max(ea_min(patch->width_m, patch->height_m) / cell_m, 1e-6f), i};
        cell_count += (double)boxes[i].width * boxes[i].height;
    }
    qsort(boxes, count, sizeof *boxes, compare_heights);

    /* Wide padding keeps mipmaps clean, but must not crowd out the islands themselves. */
    const double side_an_island = bake->size / sqrt(count);
    bake->padding = side_an_island > 48 ? 4 : side_an_island > 12 ? 2 : 1;
    float fitting = 1e-12f;
    float failing = (float)(1.5 * bake->size / sqrt(cell_count));
    if (!pack(bake, boxes, fitting))
        return ea_fail(
            bake->job, EAVES_ERROR_LIMIT,
            "the surface has %u islands, too many for a texture of %u; use a larger size", count,
            bake->size);
    for (int halving = 0; halving < 9; halving++) {
        const float middle = (fitting + failing) / 2;
        *(pack(bake, boxes, middle) ? &fitting : &failing) = middle;
    }
    pack(bake, boxes, fitting);
    for (uint32_t i = 0; i < count; i++)
        map_island(bake, i);
    return ea_report(bake->job, "layout", 1);
}
