/* Puts the atlases of the world's bodies on the device end to end, lists what to draw of each, and
 * keeps the movers' transforms up to date. */
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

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

static int compare_draws(const void *left, const void *right)
{
    const ea_draw *a = left;
    const ea_draw *b = right;
    const uint32_t keys[2][4] = {{a->texture_set, a->body, a->instance, a->first_triangle},
                                 {b->texture_set, b->body, b->instance, b->first_triangle}};
    for (int i = 0; i < 4; i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

static bool list_body_draws(ea_job *job, eaves_renderer *renderer, uint32_t body)
{
    const eaves_scene *scene = ea_body(renderer->world, body)->placement.scene;
    const uint32_t first_word = offsets_of(renderer->world, body).of[CHART_WORDS];
    for (uint32_t index = 0; index < scene->instances.count; index++) {
        const ea_instance *instance = &scene->instances.at[index];
        const ea_mesh *mesh = &scene->meshes.at[instance->mesh];
        for (uint32_t part = 0; instance->role != EAVES_ROLE_MOVABLE &&
                                ea_is_drawn(instance->role) && part < mesh->part_count;
             part++) {
            const uint32_t material = instance->part_materials[part];
            const ea_draw draw = {body,
                                  index,
                                  material,
                                  renderer->texture_sets.of_materials[material],
                                  mesh->parts[part].first_triangle,
                                  mesh->parts[part].triangle_count,
                                  first_word,
                                  scene->materials.at[material].alpha_mode != EAVES_ALPHA_OPAQUE,
                                  !ea_is_simulated(instance->role)};
            if (!EA_PUSH(job, &renderer->heap, renderer->bodies.draws, draw))
                return false;
        }
    }
    return true;
}

static ea_gpu_draw describe_draw(const eaves_renderer *renderer, const ea_draw *draw)
{
    const ea_placement *placement = &ea_body(renderer->world, draw->body)->placement;
    const ea_mover *mover = ea_body_mover(renderer->world, draw->body);
    const ea_placed_instance *placed = &placement->instances[draw->instance];
    const ea_affine to_placed =
        mover ? ea_affine_product(&mover->to_parent, &placed->to_placed) : placed->to_placed;
    const ea_affine for_normals = ea_affine_for_normals(&to_placed);
    const ea_instance *instance = &placement->scene->instances.at[draw->instance];
    ea_gpu_draw own = renderer->mesh_draws[instance->mesh];
    memcpy(own.to_placed, &to_placed, sizeof own.to_placed);
    memcpy(own.to_rest, mover ? &mover->rest_to_placed : &to_placed, sizeof own.to_rest);
    memcpy(own.for_normals, &for_normals, sizeof own.for_normals);
    own.first_chart_word = draw->first_chart_word + placed->first_triangle;
    own.material = draw->material;
    own.texture_set = draw->texture_set;
    own.is_scenery = draw->is_scenery;
    own.stand_in_cell =
        instance->role == EAVES_ROLE_SCENERY ? renderer->stand_ins[draw->material] : EA_NONE;
    if (!ea_is_tinted(&placement->scene->materials.at[draw->material],
                      &placement->scene->meshes.at[instance->mesh]))
        own.colors = EA_NONE;
    return own;
}

static void fill_draws(const void *source, void *bytes)
{
    const eaves_renderer *renderer = source;
    const ea_draw *draws = renderer->bodies.draws.at;
    const uint32_t count = (uint32_t)renderer->bodies.draws.count;
    for (uint32_t index = count, set_end = count; index-- > 0;) {
        if (index + 1 < count && draws[index + 1].texture_set != draws[index].texture_set)
            set_end = index + 1;
        ea_gpu_draw own = describe_draw(renderer, &draws[index]);
        own.texture_set_end = set_end;
        ((ea_gpu_draw *)bytes)[index] = own;
    }
}

static bool lay_out(ea_job *job, eaves_renderer *renderer)
{
    ea_bodies *bodies = &renderer->bodies;
    ea_owner_clear(&bodies->owner);
    bodies->draws.count = 0;
    bodies->cells_diagnostic = NULL;
    for (uint32_t body = 0; body < ea_body_count(renderer->world); body++)
        if (!list_body_draws(job, renderer, body))
            return false;
    qsort(bodies->draws.at, bodies->draws.count, sizeof(ea_draw), compare_draws);
    bodies->draw_buffer = ea_device_buffer(job, &bodies->owner, "instances",
                                           bodies->draws.count * sizeof(ea_gpu_draw));
    return ea_bind_storage(job, renderer, EA_BIND_DRAWS, bodies->draw_buffer) &&
           upload_atlas(job, renderer);
}

bool ea_update_bodies(ea_job *job, eaves_renderer *renderer)
{
    ea_bodies *bodies = &renderer->bodies;
    const ea_movers *movers = &renderer->world->movers;
    const bool is_current = bodies->is_whole && bodies->roster_revision == movers->roster_revision;
    if (is_current && movers->list.count == 0)
        return true;
    bodies->roster_revision = movers->roster_revision;
    bodies->is_whole = (is_current || lay_out(job, renderer)) &&
                       ea_upload(job, &bodies->owner, &bodies->draw_buffer, fill_draws, renderer);
    return bodies->is_whole;
}
