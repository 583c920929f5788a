/* Hashes what a surface is built from, and nothing else: a saved one still serves when a film, the
 * woods round a camera or a texture that only pictures show has changed. */
#include "base/hash.h"
#include "scene/cutouts.h"
#include "world/world.h"

/* Each image and mesh is read once, however many use it. A hash of 0 is not yet known. */
typedef struct hasher {
    const eaves_scene *scene;
    uint64_t *images, *meshes;
} hasher;

static uint64_t with_floats(uint64_t hash, const float *values, size_t count)
{
    return ea_hash_bytes(ea_hash64(hash, values != NULL), values,
                         values ? count * sizeof *values : 0);
}

static uint64_t with_texture(const hasher *known, uint64_t hash, uint32_t index)
{
    if (index == EA_NONE)
        return ea_hash64(hash, EA_NONE);
    const ea_texture *texture = &known->scene->textures.at[index];
    const ea_image *image = &known->scene->images.at[texture->image];
    uint64_t *pixels = &known->images[texture->image];
    if (!*pixels)
        *pixels =
            ea_hash_bytes(image->width, image->rgba, (size_t)4 * image->width * image->height);
    const uint32_t words[] = {texture->uv_set, texture->wrap_u, texture->wrap_v,
                              texture->is_nearest};
    return with_floats(ea_hash_bytes(ea_hash64(hash, *pixels), words, sizeof words),
                       texture->uv_transform, EA_COUNT(texture->uv_transform));
}

/* As ea_kind_at and ea_is_cut_out read it. */
static uint64_t with_material(const hasher *known, uint64_t hash, uint32_t index)
{
    const ea_material *material = &known->scene->materials.at[index];
    const uint32_t *textures = material->textures;
    const bool is_cut = ea_may_cut_out(known->scene, material);
    const bool has_metal_map =
        material->kind_origin != EA_KIND_GIVEN && textures[EA_MAP_METALLIC_ROUGHNESS] != EA_NONE;
    const uint32_t words[] = {index, material->kind, material->is_decal, is_cut};
    hash = ea_hash_bytes(hash, words, sizeof words);
    if (material->id_map)
        hash = with_texture(known, ea_hash_bytes(hash, material->id_map, sizeof *material->id_map),
                            material->id_map->texture);
    if (is_cut)
        hash = with_floats(ea_hash64(hash, material->alpha_mode),
                           (float[]){material->alpha, material->alpha_cutoff}, 2);
    if (has_metal_map)
        hash = with_texture(known,
                            ea_hash_bytes(ea_hash64(hash, material->kind_origin), &material->finish,
                                          sizeof material->finish),
                            textures[EA_MAP_METALLIC_ROUGHNESS]);
    return is_cut || has_metal_map ? with_texture(known, hash, textures[EA_MAP_BASE_COLOR]) : hash;
}

static uint64_t hash_mesh(const ea_mesh *mesh)
{
    const size_t count = mesh->vertex_count;
    uint64_t hash = ea_hash_bytes(mesh->is_ground, mesh->positions, count * sizeof(ea_vec3));
    hash = ea_hash_bytes(hash, mesh->indices, (size_t)mesh->triangle_count * 3 * sizeof(uint32_t));
    hash = ea_hash_bytes(hash, mesh->parts, mesh->part_count * sizeof(ea_part));
    hash = with_floats(with_floats(hash, mesh->uvs[0], 2 * count), mesh->uvs[1], 2 * count);
    return with_floats(hash, mesh->colors, 4 * count);
}

static uint64_t with_instance(const hasher *known, uint64_t hash, const ea_instance *instance)
{
    const ea_mesh *mesh = &known->scene->meshes.at[instance->mesh];
    uint64_t *shape = &known->meshes[instance->mesh];
    *shape = *shape ? *shape : hash_mesh(mesh);
    hash = ea_hash_bytes(ea_hash64(hash, *shape), &instance->node.to_world, sizeof(ea_matrix));
    for (uint32_t part = 0; part < mesh->part_count; part++)
        hash = with_material(known, hash, instance->part_materials[part]);
    return hash;
}

bool ea_find_surface_key(ea_job *job, const eaves_world *world, uint64_t *key)
{
    const ea_placement *placement = &world->placement;
    const eaves_scene *scene = placement->scene;
    ea_heap scratch = ea_heap_like(&world->heap);
    const hasher known = {scene, EA_NEW(job, &scratch, uint64_t, scene->images.count),
                          EA_NEW(job, &scratch, uint64_t, scene->meshes.count)};
    uint64_t hash = ea_hash64(ea_hash64(world->seed, world->options.cell_budget),
                              ea_float_bits(world->options.even_cell_size_m));
    hash = ea_hash_bytes(hash, placement->origin_m, sizeof placement->origin_m);
    hash = ea_hash_bytes(hash, &placement->solid_bounds, sizeof placement->solid_bounds);
    for (const ea_kind *kind = scene->kinds.at; kind < scene->kinds.at + scene->kinds.count; kind++)
        hash = with_floats(
            hash, (float[]){kind->relief_m, kind->manning_n, kind->cell_scale, kind->metallic}, 4);
    for (uint32_t index = 0; index < placement->instance_count && ea_ok(job); index++)
        if (ea_is_simulated(scene->instances.at[index].role))
            hash = with_instance(
                &known,
                ea_hash64(ea_hash64(hash, index), placement->instances[index].first_triangle),
                &scene->instances.at[index]);
    ea_heap_clear(&scratch);
    *key = hash;
    return ea_ok(job);
}
