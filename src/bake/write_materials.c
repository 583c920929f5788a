/* The glTF materials of a bake: the source's own, with three maps swapped for the atlas. */
#include "bake/bake.h"
#include "io/images.h"

#include <stdlib.h>
#include <string.h>

static json_t *keep_texture(ea_bake *bake, const ea_texture *texture)
{
    const ea_image *image = &bake->world->placement.scene->images.at[texture->image];
    size_t size = 0;
    uint8_t *png = ea_encode_png(image, false, &size);
    if (!png)
        return NULL;
    const uint32_t index = ea_gltf_add_texture(&bake->writer, "kept", (ea_bytes){png, size},
                                               texture->wrap_u, texture->wrap_v);
    free(png);
    return json_pack("{s:i,s:i}", "index", (int)index, "texCoord", (int)texture->uv_set);
}

/* For a material that came from no glTF file. */
static json_t *describe(ea_bake *bake, const ea_material *material)
{
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND"};
    static const char *const kept_maps[] = {
        [EA_MAP_OCCLUSION] = "occlusionTexture", [EA_MAP_EMISSIVE] = "emissiveTexture"};
    ea_gltf_writer *writer = &bake->writer;
    const float strength = ea_max(ea_largest(material->emissive), 1);
    const ea_vec3 emissive = ea_v3(material->emissive.x / strength, material->emissive.y / strength,
                                   material->emissive.z / strength);
    json_t *json = json_pack("{s:o,s:b,s:s,s:[fff]}", "name", ea_json_name(material->name),
                             "doubleSided", 1, "alphaMode", alpha_modes[material->alpha_mode],
                             "emissiveFactor", emissive.x, emissive.y, emissive.z);
    if (material->alpha_mode == EAVES_ALPHA_MASK)
        ea_gltf_set(writer, json, "alphaCutoff", json_real(material->alpha_cutoff));
    if (strength > 1) {
        const char *extension = "KHR_materials_emissive_strength";
        ea_gltf_set(writer, json, "extensions",
                    json_pack("{s:{s:f}}", extension, "emissiveStrength", strength));
        ea_gltf_declare_extension(writer, extension);
    }
    for (int map = EA_MAP_OCCLUSION; map <= EA_MAP_EMISSIVE; map++)
        if (material->textures[map] != EA_NONE)
            ea_gltf_set(
                writer, json, kept_maps[map],
                keep_texture(bake,
                             &bake->world->placement.scene->textures.at[material->textures[map]]));
    if (material->textures[EA_MAP_OCCLUSION] != EA_NONE)
        ea_gltf_set(writer, json_object_get(json, "occlusionTexture"), "strength",
                    json_real(material->occlusion_strength));
    return json;
}

/* Returns whether any of owner's textures was on UV set 0. */
static bool move_textures(ea_gltf_writer *writer, json_t *owner, uint32_t moved_uv_set)
{
    bool has_moved = false;
    const char *key;
    json_t *use;
    json_object_foreach (owner, key, use) {
        json_t *transform = ea_gltf_extension(use, "KHR_texture_transform");
        if (!strstr(key, "Texture") || !json_object_get(use, "index") ||
            ea_json_number(transform, "texCoord", ea_json_number(use, "texCoord", 0)) != 0)
            continue;
        json_object_del(transform, "texCoord");
        ea_gltf_set_index(writer, use, "texCoord", moved_uv_set);
        has_moved = true;
    }
    return has_moved;
}

uint32_t ea_write_material(ea_bake *bake, uint32_t index, uint32_t moved_uv_set,
                           bool *keeps_old_uvs)
{
    ea_gltf_writer *writer = &bake->writer;
    const eaves_scene *scene = bake->world->placement.scene;
    const ea_gltf *source = scene->source;
    const ea_material *material = &scene->materials.at[index];
    /* Twice the glTF index plus two, and one more if it keeps the old UVs; 0 until written. */
    uint32_t *written =
        &bake->written_materials[material->original * EA_MOST_UV_SETS + moved_uv_set];
    if (*written == 0) {
        json_t *json = source && material->original < source->material_count
                           ? json_deep_copy(ea_gltf_at(writer, "materials", material->original))
                           : describe(bake, material);
        json_t *extensions = json_object_get(json, "extensions");
        json_object_del(json, "normalTexture");
        json_object_del(extensions, "KHR_materials_pbrSpecularGlossiness");
        bool has_moved = move_textures(writer, json, moved_uv_set);
        const char *name;
        json_t *extension;
        json_object_foreach (extensions, name, extension)
            has_moved |= move_textures(writer, extension, moved_uv_set);
        ea_gltf_set(writer, json, "pbrMetallicRoughness",
                    json_pack("{s:{s:i},s:{s:i}}", "baseColorTexture", "index",
                              (int)bake->textures[EA_BAKED_COLOR], "metallicRoughnessTexture",
                              "index", (int)bake->textures[EA_BAKED_METAL]));
        ea_gltf_set(writer, json, "normalTexture",
                    json_pack("{s:i}", "index", (int)bake->textures[EA_BAKED_NORMAL]));
        *written = 2 * ea_gltf_append(writer, writer->root, "materials", json) + 2 + has_moved;
    }
    *keeps_old_uvs = *written % 2;
    return *written / 2 - 1;
}
