/* Puts each cell's place on the device, for splashes and drips, in blocks that can be culled. */
#include "base/parallel.h"
#include "render/renderer.h"

/* How far what leaves the scene is seen to fall. */
static const float OFF_SCENE_FALL_M = 4;

static float fall_m(const ea_surface *surface, uint32_t cell, bool is_mover)
{
    const uint32_t below = surface->drips[cell];
    if (below == EA_NONE || surface->is_buried[cell])
        return 0;
    const float landing_m = below != EA_OFF_SCENE ? surface->positions[below].y
                            : is_mover            ? surface->detail_bounds.min.y
                                                  : surface->positions[cell].y - OFF_SCENE_FALL_M;
    const float height_m = surface->positions[cell].y - landing_m;
    return height_m > 0.03f ? height_m : 0;
}

static void fill_sites(const void *source, void *bytes)
{
    const eaves_world *world = source;
    ea_site *site = bytes;
    for (size_t body = 0; body < ea_body_count(world); body++) {
        const ea_surface *surface = ea_rest_surface(world, body);
        for (uint32_t cell = 0; cell < surface->cell_count; cell++) {
            const ea_vec3 folded = ea_fold(surface->normals[cell]);
            *site++ = (ea_site){surface->positions[cell],
                                (uint32_t)(127.5f + 127 * folded.x) |
                                    (uint32_t)(127.5f + 127 * folded.y) << 8 |
                                    ea_rate_byte(ea_cell_size_m(surface, cell)) << 16 |
                                    ea_rate_byte(fall_m(surface, cell, body > 0)) << 24};
        }
    }
}

static void fill_blocks(const void *source, void *bytes)
{
    const eaves_world *world = source;
    ea_site_block *block = bytes;
    for (size_t body = 0; body < ea_body_count(world); body++) {
        const ea_surface *surface = ea_rest_surface(world, body);
        for (uint32_t first = 0; first < surface->cell_count; first += EA_SITES_A_BLOCK) {
            ea_box box = ea_empty_box();
            float largest_m2 = 0;
            for (uint32_t cell = first;
                 cell < first + EA_SITES_A_BLOCK && cell < surface->cell_count; cell++) {
                ea_box_include(&box, surface->positions[cell]);
                ea_box_include(&box, ea_madd(surface->positions[cell], ea_v3(0, -1, 0),
                                             fall_m(surface, cell, body > 0)));
                largest_m2 = ea_max(largest_m2, surface->areas_m2[cell]);
            }
            *block++ = (ea_site_block){ea_box_centre(box),
                                       ea_length(ea_box_size(box)) / 2 + sqrtf(largest_m2) + 0.2f};
        }
    }
}

bool ea_upload_sites(ea_job *job, eaves_renderer *renderer)
{
    const eaves_world *world = renderer->world;
    ea_owner *owner = &renderer->bodies.owner;
    const size_t cell_count = ea_first_cell(world, ea_body_count(world));
    const ea_buffer sites =
        ea_device_buffer(job, owner, "cells' places", cell_count * sizeof(ea_site));
    const ea_buffer blocks = ea_device_buffer(
        job, owner, "cells' places",
        (cell_count / EA_SITES_A_BLOCK + ea_body_count(world)) * sizeof(ea_site_block));
    return ea_upload(job, owner, &sites, fill_sites, world) &&
           ea_upload(job, owner, &blocks, fill_blocks, world) &&
           ea_bind_storage(job, renderer, EA_BIND_SITES, sites) &&
           ea_bind_storage(job, renderer, EA_BIND_SITE_BLOCKS, blocks);
}
