/* Puts the scene's meshes on the device end to end, and lists what to draw. */
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

typedef enum stream { POSITIONS, INDICES, ATTRIBUTES, STREAM_COUNT } stream;

/* Run with no `words` to measure, and then with each stream's in turn to fill it. */
typedef struct packer {
    size_t counts[STREAM_COUNT];
    uint32_t *words[STREAM_COUNT];
} packer;

static uint32_t append(packer *pack, stream to, const void *values, size_t count)
{
    if (!values)
        return EA_NONE;
    if (pack->words[to])
        memcpy(pack->words[to] + pack->counts[to], values, count * sizeof(uint32_t));
    pack->counts[to] += count;
    return (uint32_t)(pack->counts[to] - count);
}

/* Returns the mesh's part of a draw. */
static ea_gpu_draw pack_mesh(packer *pack, const ea_mesh *mesh)
{
    const size_t count = mesh->vertex_count;
    ea_gpu_draw draw = {0};
    draw.first_vertex = append(pack, POSITIONS, mesh->positions, 3 * count) / 3;
    draw.first_index = append(pack, INDICES, mesh->indices, (size_t)3 * mesh->triangle_count);
    draw.normals = append(pack, ATTRIBUTES, mesh->normals, 3 * count);
    draw.tangents = append(pack, ATTRIBUTES, mesh->tangents, 4 * count);
    draw.uvs[0] = append(pack, ATTRIBUTES, mesh->uvs[0], 2 * count);
    draw.uvs[1] = append(pack, ATTRIBUTES, mesh->uvs[1], 2 * count);
    draw.colors = append(pack, ATTRIBUTES, mesh->colors, 4 * count);
    return draw;
}

typedef struct stream_source {
    const eaves_scene *scene;
    stream wanted;
} stream_source;

static void fill_stream(const void *source, void *bytes)
{
    const stream_source *from = source;
    packer pack = {0};
    pack.words[from->wanted] = bytes;
    for (size_t mesh = 0; mesh < from->scene->meshes.count; mesh++)
        pack_mesh(&pack, &from->scene->meshes.at[mesh]);
}

static bool upload_streams(ea_job *job, eaves_renderer *renderer, ea_gpu_draw *mesh_draws)
{
    static const char *const names[] = {"vertex positions", "triangles", "vertex attributes"};
    static const uint32_t bindings[] = {EA_BIND_POSITIONS, EA_BIND_INDICES, EA_BIND_ATTRIBUTES};
    const eaves_scene *scene = renderer->world->placement.scene;
    packer pack = {0};
    for (size_t mesh = 0; mesh < scene->meshes.count; mesh++)
        mesh_draws[mesh] = pack_mesh(&pack, &scene->meshes.at[mesh]);
    for (stream each = 0; each < STREAM_COUNT; each++) {
        const ea_buffer buffer = ea_device_buffer(job, &renderer->owner, names[each],
                                                  pack.counts[each] * sizeof(uint32_t));
        ea_upload(job, &renderer->owner, &buffer, fill_stream, &(stream_source){scene, each});
        ea_bind_storage(job, renderer, bindings[each], buffer);
    }
    return ea_ok(job);
}

static int compare_draws(const void *left, const void *right)
{
    const ea_draw *a = left;
    const ea_draw *b = right;
    if (a->texture_set != b->texture_set)
        return a->texture_set < b->texture_set ? -1 : 1;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    return (a->first_triangle > b->first_triangle) - (a->first_triangle < b->first_triangle);
}

static bool list_draws(ea_job *job, eaves_renderer *renderer)
{
    const eaves_scene *scene = renderer->world->placement.scene;
    for (uint32_t instance = 0; instance < renderer->world->placement.instance_count; instance++) {
        const ea_mesh *mesh = ea_instance_mesh(scene, instance);
        for (uint32_t part = 0; part < mesh->part_count; part++) {
            const uint32_t material = scene->instances.at[instance].part_materials[part];
            const ea_draw draw = {instance,
                                  material,
                                  renderer->texture_sets.of_materials[material],
                                  mesh->parts[part].first_triangle,
                                  mesh->parts[part].triangle_count,
                                  scene->materials.at[material].alpha_mode != EAVES_ALPHA_OPAQUE};
            if (!EA_PUSH(job, &renderer->heap, renderer->draws, draw))
                return false;
        }
    }
    qsort(renderer->draws.at, renderer->draws.count, sizeof(ea_draw), compare_draws);
    return true;
}

/* Each material's most open cell, or EA_NONE. */
static void find_stand_ins(const ea_surface *surface, uint32_t *stand_ins)
{
    memset(stand_ins, 0xFF, surface->placement->scene->materials.count * sizeof *stand_ins);
    for (size_t index = 0; index < surface->patches.count; index++) {
        const ea_chart *chart = &surface->charts[index];
        uint32_t *best = &stand_ins[surface->patches.at[index].material];
        for (uint32_t i = 0; i < 2 * chart->tiles_u * chart->tiles_v; i++) {
            const ea_tile tile = surface->tiles[chart->first_tile + i];
            const uint32_t middle = (tile.height / 2 + 1) * (tile.width + 2) + tile.width / 2 + 1;
            const uint32_t cell = tile.width ? surface->texels[tile.first_texel + middle] : EA_NONE;
            if (cell != EA_NONE &&
                (*best == EA_NONE || surface->sky_views[cell] > surface->sky_views[*best]))
                *best = cell;
        }
    }
}

static void describe_draws(const eaves_renderer *renderer, const ea_gpu_draw *mesh_draws,
                           const uint32_t *stand_ins, ea_gpu_draw *described)
{
    const ea_placement *placement = &renderer->world->placement;
    uint32_t set_end = (uint32_t)renderer->draws.count;
    for (uint32_t index = set_end; index-- > 0;) {
        const ea_draw *draw = &renderer->draws.at[index];
        const ea_instance *instance = &placement->scene->instances.at[draw->instance];
        const ea_placed_instance *placed = &placement->instances[draw->instance];
        if (index + 1 < renderer->draws.count && draw[1].texture_set != draw->texture_set)
            set_end = index + 1;
        ea_gpu_draw *own = &described[index];
        *own = mesh_draws[instance->mesh];
        memcpy(own->to_placed, &placed->to_placed, sizeof own->to_placed);
        memcpy(own->for_normals, &placed->for_normals, sizeof own->for_normals);
        own->first_chart_word = placed->first_triangle;
        own->material = draw->material;
        own->texture_set = draw->texture_set;
        own->texture_set_end = set_end;
        own->is_scenery = instance->is_scenery;
        own->stand_in_cell = stand_ins[draw->material];
    }
}

bool ea_upload_meshes(ea_job *job, eaves_renderer *renderer)
{
    if (!list_draws(job, renderer))
        return false;
    const eaves_scene *scene = renderer->world->placement.scene;
    ea_heap scratch = ea_heap_for(job);
    ea_gpu_draw *mesh_draws = EA_NEW(job, &scratch, ea_gpu_draw, scene->meshes.count);
    ea_gpu_draw *draws = EA_NEW(job, &scratch, ea_gpu_draw, renderer->draws.count);
    uint32_t *stand_ins = EA_NEW(job, &scratch, uint32_t, scene->materials.count);
    if (ea_ok(job) && upload_streams(job, renderer, mesh_draws)) {
        find_stand_ins(&renderer->world->surface, stand_ins);
        describe_draws(renderer, mesh_draws, stand_ins, draws);
        ea_bind_storage(job, renderer, EA_BIND_DRAWS,
                        ea_upload_array(job, &renderer->owner, "instances", draws,
                                        renderer->draws.count * sizeof *draws));
    }
    ea_heap_clear(&scratch);
    return ea_ok(job);
}
