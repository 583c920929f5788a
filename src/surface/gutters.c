/* Fills the empty texels beside full ones with the cells that lie there, in whichever tile or
 * chart, so that a blend runs smoothly across seams. */
#include "surface/draft.h"

static const float LEAST_FACING = 0.7f;

/* Walks from a cell toward a point, over links that stay on the same smooth surface. */
static uint32_t walk_toward(const ea_surface *surface, uint32_t start, ea_vec3 target)
{
    const ea_links *links = &surface->links[EA_OWN_LINKS];
    uint32_t nearest = start;
    float least_m = ea_distance(surface->positions[start], target);
    for (int step = 0; step < 3; step++) {
        const uint32_t from = nearest;
        for (uint32_t i = links->begin[from]; i < links->begin[from + 1]; i++) {
            const uint32_t next = links->at[i].to;
            const float distance_m = ea_distance(surface->positions[next], target);
            if (distance_m < least_m && surface->kinds[next] == surface->kinds[start] &&
                ea_dot(surface->normals[next], surface->normals[start]) > LEAST_FACING) {
                least_m = distance_m;
                nearest = next;
            }
        }
        if (nearest == from)
            break;
    }
    return nearest;
}

/* Marks texels filled here, so that they are not themselves taken for sources. */
static const uint32_t BORROWED = 0x80000000u;

static void fill_texel(const ea_draft *draft, uint32_t tile_index, int32_t x, int32_t y)
{
    static const int8_t steps[8][2] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                       {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    const ea_surface *surface = draft->surface;
    const ea_tile tile = surface->tiles[tile_index];
    const uint32_t chart = draft->tiles[tile_index / 2].chart;
    const ea_patch *patch = &surface->patches.at[chart];
    const int32_t stride = (int32_t)tile.width + 2;
    uint32_t *texels = surface->texels + tile.first_texel;
    for (int i = 0; i < 8; i++) {
        const int32_t from_x = x - steps[i][0];
        const int32_t from_y = y - steps[i][1];
        if (from_x < 1 || from_y < 1 || from_x > (int32_t)tile.width ||
            from_y > (int32_t)tile.height)
            continue;
        const uint32_t source = texels[from_y * stride + from_x];
        if (source & BORROWED || surface->is_buried[source])
            continue;
        const float du_m = patch->width_m / (float)(surface->charts[chart].tiles_u * tile.width);
        const float dv_m = patch->height_m / (float)(surface->charts[chart].tiles_v * tile.height);
        const ea_vec3 step = ea_madd(ea_scale(patch->u_axis, (float)steps[i][0] * du_m),
                                     patch->v_axis, (float)steps[i][1] * dv_m);
        const ea_vec3 target =
            ea_add(surface->positions[source], ea_flatten(step, surface->normals[source]));
        texels[y * stride + x] = walk_toward(surface, source, target) | BORROWED;
        return;
    }
}

static void fill_tiles(void *data, ea_range range)
{
    const ea_draft *draft = data;
    for (uint32_t index = range.begin; index < range.end; index++) {
        const ea_tile tile = draft->surface->tiles[index];
        uint32_t *texels = draft->surface->texels + tile.first_texel;
        const uint32_t stride = tile.width + 2;
        const uint32_t count = tile.width ? stride * (tile.height + 2) : 0;
        for (uint32_t i = 0; i < count; i++)
            if (texels[i] == EA_NONE)
                fill_texel(draft, index, (int32_t)(i % stride), (int32_t)(i / stride));
        for (uint32_t i = 0; i < count; i++)
            if (texels[i] != EA_NONE)
                texels[i] &= ~BORROWED;
    }
}

bool ea_fill_gutters(ea_draft *draft)
{
    return ea_parallel_for(draft->job, "seams", draft->surface->tile_count, 32, fill_tiles, draft);
}
