/* Puts the scene's meshes on the device end to end, and surveys what never changes. */
#include "render/renderer.h"
#include "scene/textures.h"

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
    draw.first_index = append(pack, INDICES, mesh->indices,
                              (size_t)3 * (mesh->triangle_count + mesh->coarse_triangle_count));
    draw.normals = append(pack, ATTRIBUTES, mesh->normals, 3 * count);
    draw.tangents = append(pack, ATTRIBUTES, mesh->tangents, 4 * count);
    draw.uvs[0] = append(pack, ATTRIBUTES, mesh->uvs[0], 2 * count);
    draw.uvs[1] = append(pack, ATTRIBUTES, mesh->uvs[1], 2 * count);
    draw.colors = append(pack, ATTRIBUTES, mesh->flows ? mesh->flows : mesh->colors, 4 * count);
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
    for (size_t mesh = 0; mesh < scene->meshes.count; mesh++) {
        mesh_draws[mesh] = pack_mesh(&pack, &scene->meshes.at[mesh]);
        ea_check_device_limit(
            job, renderer->device, "vertices in one mesh", scene->meshes.at[mesh].vertex_count,
            renderer->device->properties.limits.maxDrawIndexedIndexValue + UINT64_C(1));
    }
    for (stream each = 0; each < STREAM_COUNT; each++) {
        const ea_buffer buffer = ea_device_buffer(job, &renderer->owner, names[each],
                                                  pack.counts[each] * sizeof(uint32_t));
        ea_upload(job, &renderer->owner, &buffer, fill_stream, &(stream_source){scene, each});
        ea_bind_storage(job, renderer, bindings[each], buffer);
        renderer->indices = each == INDICES ? buffer : renderer->indices;
    }
    return ea_ok(job);
}

/* In the mean, which bounced light takes on, empty ground counts for no more than the detail does.
 * The ground's is by area alone. */
static void find_albedos(const ea_surface *surface, eaves_renderer *renderer)
{
    const eaves_scene *scene = surface->placement->scene;
    ea_vec3 mean = {0, 0, 0};
    float total = 0;
    float total_m2 = 1e-9f;
    for (size_t index = 0; index < surface->patches.count; index++) {
        const ea_patch *patch = &surface->patches.at[index];
        const uint32_t *members = surface->members + patch->first_member;
        const ea_finish finish =
            eaves_internal_sample_material(scene, &scene->materials.at[patch->material],
                                           ea_instance_mesh(scene, patch->instance), members[0],
                                           (ea_barycentric){0.31f, 0.27f}, true)
                .finish;
        const float weight =
            ea_min(patch->area_m2 / (patch->cell_sizes_m[0] * patch->cell_sizes_m[0]), 3000) +
            1e-6f;
        total += weight;
        mean = ea_mix3(mean, finish.color, weight / total);
        total_m2 += patch->area_m2;
        renderer->ground_albedo =
            ea_mix3(renderer->ground_albedo, finish.color, patch->area_m2 / total_m2);
    }
    renderer->mean_albedo = ea_mix3(mean, ea_v3(0.2f, 0.19f, 0.17f), 0.5f);
}

/* Of open cells, a level and porous one stands best for the ground at large. */
static float likeness_to_ground(const ea_surface *surface, uint32_t cell)
{
    return cell == EA_NONE ? -1
                           : surface->sky_views[cell] + 0.5f * surface->normals[cell].y +
                                 0.2f * ea_cell_kind(surface, cell)->porosity;
}

static void find_stand_ins(const ea_surface *surface, eaves_renderer *renderer)
{
    uint32_t *stand_ins = renderer->stand_ins;
    renderer->open_ground_cell = EA_NONE;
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
            if (likeness_to_ground(surface, cell) >
                likeness_to_ground(surface, renderer->open_ground_cell))
                renderer->open_ground_cell = cell;
        }
    }
}

bool ea_upload_meshes(ea_job *job, eaves_renderer *renderer)
{
    const ea_surface *surface = &renderer->world->surface;
    const eaves_scene *scene = surface->placement->scene;
    renderer->mesh_draws = EA_NEW(job, &renderer->heap, ea_gpu_draw, scene->meshes.count);
    renderer->stand_ins = EA_NEW(job, &renderer->heap, uint32_t, scene->materials.count);
    if (!ea_ok(job))
        return false;
    find_albedos(surface, renderer);
    find_stand_ins(surface, renderer);
    return upload_streams(job, renderer, renderer->mesh_draws);
}
