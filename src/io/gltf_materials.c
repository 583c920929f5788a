/* glTF materials to scene materials, decoding only the images that they use. */
#include "io/gltf.h"
#include "io/images.h"

#include <stdio.h>
#include <string.h>

typedef struct reader {
    ea_job *job;
    eaves_scene *scene;
    ea_gltf *gltf;
    struct decoded_image {
        bool is_tried;
        eaves_image_id id;
    } * images;
} reader;

static eaves_image_id image_of(const reader *read, const json_t *texture)
{
    const json_t *webp = json_object_get(ea_gltf_extension(texture, "EXT_texture_webp"), "source");
    const json_t *source = webp ? webp : json_object_get(texture, "source");
    uint32_t index;
    if (!source || !ea_gltf_item(read->job, read->gltf->root, "images", source, &index))
        return (eaves_image_id){0};
    struct decoded_image *image = &read->images[index];
    if (!image->is_tried && read->gltf->images[index].count) {
        char name[32];
        snprintf(name, sizeof name, "images[%u]", index);
        ea_add_encoded_image(read->job, read->scene, name, read->gltf->images[index], &image->id);
    }
    image->is_tried = true;
    return image->id;
}

static uint32_t wrap_of(const json_t *sampler, const char *key)
{
    const size_t mode = ea_json_size(sampler, key, EA_GLTF_REPEAT);
    return mode == EA_GLTF_CLAMP    ? EAVES_WRAP_CLAMP
           : mode == EA_GLTF_MIRROR ? EAVES_WRAP_MIRROR
                                    : EAVES_WRAP_REPEAT;
}

static void read_uv_transform(const json_t *transform, float matrix[6])
{
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    ea_json_numbers(transform, "offset", 2, offset);
    ea_json_numbers(transform, "scale", 2, scale);
    const double rotation = ea_json_number(transform, "rotation", 0);
    const double columns[6] = {cos(rotation) * scale[0],
                               -sin(rotation) * scale[0],
                               sin(rotation) * scale[1],
                               cos(rotation) * scale[1],
                               offset[0],
                               offset[1]};
    for (int i = 0; i < 6; i++)
        matrix[i] = (float)columns[i];
}

static eaves_texture_id texture_of(const reader *read, const json_t *owner, const char *key)
{
    ea_job *job = read->job;
    eaves_texture_id id = {0};
    const json_t *use = json_object_get(owner, key);
    const json_t *texture = use && ea_ok(job) ? ea_gltf_item(job, read->gltf->root, "textures",
                                                             json_object_get(use, "index"), NULL)
                                              : NULL;
    eaves_texture_def def = eaves_texture_def_default();
    def.image = texture ? image_of(read, texture) : def.image;
    if (!def.image.index1)
        return id;
    const json_t *reference = json_object_get(texture, "sampler");
    const json_t *sampler =
        reference ? ea_gltf_item(job, read->gltf->root, "samplers", reference, NULL) : NULL;
    const json_t *transform = ea_gltf_extension(use, "KHR_texture_transform");
    const size_t uv_set = ea_json_size(transform, "texCoord", ea_json_number(use, "texCoord", 0));
    if (uv_set > 1) {
        eaves_internal_warn(job, read->scene, "a %s on a third UV set is not shown", key);
        return id;
    }
    def.uv_set = (uint32_t)uv_set;
    def.wrap_u = wrap_of(sampler, "wrapS");
    def.wrap_v = wrap_of(sampler, "wrapT");
    def.is_nearest = ea_json_size(sampler, "magFilter", 0) == EA_GLTF_NEAREST;
    read_uv_transform(transform, def.uv_transform);
    if (ea_ok(job))
        ea_adopt(job, eaves_scene_add_texture(read->scene, &def, &id, job->error));
    return id;
}

static float share_of(const json_t *object, const char *key, double otherwise)
{
    return ea_saturate((float)ea_json_number(object, key, otherwise));
}

static void read_factors(const json_t *material, eaves_material_def *def)
{
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    double color[4] = {1, 1, 1, 1};
    double emissive[3] = {0, 0, 0};
    ea_json_numbers(pbr, "baseColorFactor", 4, color);
    ea_json_numbers(material, "emissiveFactor", 3, emissive);
    const double strength = ea_json_number(
        ea_gltf_extension(material, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    for (int i = 0; i < 4; i++)
        def->base_color[i] = ea_saturate((float)color[i]);
    for (int i = 0; i < 3; i++)
        def->emissive[i] = ea_clamp((float)(emissive[i] * strength), 0, 1e6f);
    def->metallic = share_of(pbr, "metallicFactor", 1);
    def->roughness = share_of(pbr, "roughnessFactor", 1);
    def->normal_scale = ea_clamp(
        (float)ea_json_number(json_object_get(material, "normalTexture"), "scale", 1), -100, 100);
    def->occlusion_strength =
        share_of(json_object_get(material, "occlusionTexture"), "strength", 1);
    def->alpha_cutoff = share_of(material, "alphaCutoff", 0.5);
    def->is_decal =
        json_is_true(json_object_get(json_object_get(material, "extras"), "eaves_overlay"));
    const char *mode = ea_json_text(material, "alphaMode");
    def->alpha_mode = strcmp(mode, "MASK") == 0    ? EAVES_ALPHA_MASK
                      : strcmp(mode, "BLEND") == 0 ? EAVES_ALPHA_BLEND
                                                   : EAVES_ALPHA_OPAQUE;
    if (share_of(ea_gltf_extension(material, "KHR_materials_transmission"), "transmissionFactor",
                 0) > 0.5f &&
        def->metallic < 0.5f)
        def->kind = "glass";
}

bool ea_gltf_add_materials(ea_job *job, eaves_scene *scene)
{
    ea_gltf *gltf = scene->source;
    const json_t *list = json_object_get(gltf->root, "materials");
    const reader read = {job, scene, gltf,
                         EA_NEW(job, &gltf->heap, struct decoded_image,
                                json_array_size(json_object_get(gltf->root, "images")))};
    gltf->material_count = (uint32_t)json_array_size(list);
    for (uint32_t index = 0; index < gltf->material_count && ea_ok(job); index++) {
        const json_t *material = json_array_get(list, index);
        const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
        eaves_material_def def = eaves_material_def_default();
        def.name = ea_json_text(material, "name");
        read_factors(material, &def);
        def.base_color_texture = texture_of(&read, pbr, "baseColorTexture");
        def.metallic_roughness_texture = texture_of(&read, pbr, "metallicRoughnessTexture");
        def.normal_texture = texture_of(&read, material, "normalTexture");
        def.occlusion_texture = texture_of(&read, material, "occlusionTexture");
        def.emissive_texture = texture_of(&read, material, "emissiveTexture");
        if (ea_ok(job) && ea_report(job, "textures", (double)index / gltf->material_count))
            ea_adopt(job, eaves_scene_add_material(scene, &def, NULL, job->error));
    }
    return ea_ok(job);
}
