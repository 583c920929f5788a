/* Puts the atlases of the world's bodies on the device, end to end. */
#include "gpu/resident.h"
#include "render/renderer.h"

typedef enum atlas_part { CHART_WORDS, CHARTS, TILES, TEXELS, CELLS, PART_COUNT } atlas_part;

typedef struct offsets {
    uint32_t of[PART_COUNT];
} offsets;

/* Where a body's arrays begin; one past the last body, their lengths. */
static offsets offsets_of(const eaves_world *world, size_t body)
{
    offsets sums = {{0}};
    for (size_t earlier = 0; earlier < body; earlier++) {
        const ea_surface *surface = &ea_body(world, earlier)->surface;
        sums.of[CHART_WORDS] += surface->placement->triangle_count;
        sums.of[CHARTS] += (uint32_t)surface->patches.count;
        sums.of[TILES] += surface->tile_count;
        sums.of[TEXELS] += surface->texel_count;
        sums.of[CELLS] += surface->cell_count;
    }
    return sums;
}

static void fill_body(const ea_surface *surface, atlas_part part, offsets first, void *bytes)
{
    uint32_t *words = (uint32_t *)bytes + first.of[part];
    for (uint32_t i = 0; part == CHART_WORDS && i < surface->placement->triangle_count; i++) {
        const uint32_t word = surface->triangle_charts[i];
        words[i] = word == EA_NONE ? EA_NONE : word + first.of[CHARTS];
    }
    for (uint32_t i = 0; part == CHARTS && i < surface->patches.count; i++) {
        ea_chart chart = surface->charts[i];
        chart.first_tile += first.of[TILES];
        ((ea_chart *)bytes)[first.of[CHARTS] + i] = chart;
    }
    for (uint32_t i = 0; part == TILES && i < surface->tile_count; i++) {
        ea_tile tile = surface->tiles[i];
        tile.first_texel += first.of[TEXELS];
        ((ea_tile *)bytes)[first.of[TILES] + i] = tile;
    }
    for (uint32_t i = 0; part == TEXELS && i < surface->texel_count; i++) {
        const uint32_t cell = surface->texels[i];
        words[i] = cell == EA_NONE || surface->is_buried[cell] ? EA_NONE : cell + first.of[CELLS];
    }
}

typedef struct part_source {
    const eaves_world *world;
    atlas_part part;
} part_source;

static void fill_part(const void *source, void *bytes)
{
    const part_source *from = source;
    for (size_t body = 0; body < ea_body_count(from->world); body++)
        fill_body(&ea_body(from->world, body)->surface, from->part, offsets_of(from->world, body),
                  bytes);
}

static bool upload_atlas(ea_job *job, eaves_renderer *renderer)
{
    static const struct {
        const char *name;
        uint32_t binding;
        size_t item_bytes;
    } parts[PART_COUNT] = {{"placed triangles", EA_BIND_CHART_WORDS, sizeof(uint32_t)},
                           {"charts", EA_BIND_CHARTS, sizeof(ea_chart)},
                           {"tiles", EA_BIND_TILES, sizeof(ea_tile)},
                           {"atlas's texels", EA_BIND_TEXELS, sizeof(uint32_t)},
                           {"cells", EA_BIND_CELLS, sizeof(ea_gpu_cell)}};
    ea_bodies *bodies = &renderer->bodies;
    const offsets counts = offsets_of(renderer->world, ea_body_count(renderer->world));
    for (atlas_part part = 0; part < PART_COUNT; part++) {
        const ea_buffer buffer = ea_device_buffer(job, &bodies->owner, parts[part].name,
                                                  counts.of[part] * parts[part].item_bytes);
        if (part == CELLS)
            bodies->cells = buffer;
        else
            ea_upload(job, &bodies->owner, &buffer, fill_part,
                      &(part_source){renderer->world, part});
        ea_bind_storage(job, renderer, parts[part].binding, buffer);
    }
    bodies->covers =
        ea_device_buffer(job, &bodies->owner, "cells' ages",
                         counts.of[CELLS] * sizeof(uint32_t) * ea_cover_words(renderer->world));
    return ea_bind_storage(job, renderer, EA_BIND_COVERS, bodies->covers);
}

uint32_t ea_first_chart_word(const eaves_world *world, size_t body)
{
    return offsets_of(world, body).of[CHART_WORDS];
}

uint32_t ea_first_cell(const eaves_world *world, size_t body)
{
    return offsets_of(world, body).of[CELLS];
}

/* A resident world's states are read where its step writes them. */
static bool bind_states(ea_job *job, eaves_renderer *renderer)
{
    ea_bodies *bodies = &renderer->bodies;
    const eaves_world *world = renderer->world;
    const uint32_t mover_cell_count =
        ea_first_cell(world, ea_body_count(world)) - world->surface.cell_count;
    const eaves_resident *resident = ea_resident_of(renderer);
    bodies->states = resident ? resident->buffers[EA_WATER_PICTURED]
                              : ea_device_buffer(job, &bodies->owner, "cells' states",
                                                 world->surface.cell_count * sizeof(ea_cell_state));
    bodies->mover_states = ea_device_buffer(job, &bodies->owner, "cells' states",
                                            mover_cell_count * sizeof(ea_cell_state));
    bodies->state_revisions = EA_NEW(job, &bodies->owner.heap, uint64_t, ea_body_count(world));
    bodies->described = ea_allocate(job, &bodies->owner.heap,
                                    resident || mover_cell_count > world->surface.cell_count
                                        ? mover_cell_count
                                        : world->surface.cell_count,
                                    sizeof(ea_cell_state));
    return ea_bind_storage(job, renderer, EA_BIND_STATES, bodies->states) &&
           ea_bind_storage(job, renderer, EA_BIND_MOVER_STATES, bodies->mover_states);
}

bool ea_lay_out_bodies(ea_job *job, eaves_renderer *renderer)
{
    static const uint32_t later[] = {EA_BIND_SITES, EA_BIND_SITE_BLOCKS, EA_BIND_CAP_VERTICES,
                                     EA_BIND_CAP_POINTS, EA_BIND_CAP_TRIANGLES};
    ea_owner_clear(&renderer->bodies.owner);
    renderer->bodies = (ea_bodies){.owner = renderer->bodies.owner};
    for (size_t i = 0; i < EA_COUNT(later); i++)
        ea_bind_storage(job, renderer, later[i], renderer->nothing);
    return ea_upload_draws(job, renderer) && upload_atlas(job, renderer) &&
           bind_states(job, renderer);
}
