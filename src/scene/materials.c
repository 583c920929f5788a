#include "scene/materials.h"
#include "base/def.h"
#include "scene/textures.h"

#include <fnmatch.h>

EA_DEFINE_DEF(eaves_material_def, .base_color = {1, 1, 1, 1}, .roughness = 0.8f, .normal_scale = 1,
              .occlusion_strength = 1, .alpha_cutoff = 0.5f)

/* A plain grey scan that the user calls bronze should look like bronze. */
static void set_kind(const eaves_scene *scene, ea_material *material, uint32_t kind,
                     ea_kind_origin origin)
{
    const ea_kind *row = &scene->kinds.at[kind];
    const bool is_plain = material->textures[EA_MAP_BASE_COLOR] == EA_NONE &&
                          material->textures[EA_MAP_METALLIC_ROUGHNESS] == EA_NONE;
    const bool turns_to_metal = origin == EA_KIND_GIVEN && is_plain && row->metallic > 0.5f &&
                                material->authored.metallic < 0.5f;
    material->kind = kind;
    material->kind_origin = origin;
    material->finish = material->is_placeholder || turns_to_metal
                           ? (ea_finish){row->color, row->metallic, row->roughness}
                           : material->authored;
}

static void guess_kind(const eaves_scene *scene, ea_material *material)
{
    const uint32_t named = ea_kind_from_name(scene->kinds, material->name);
    if (named != EA_NONE) {
        set_kind(scene, material, named, EA_KIND_FROM_NAME);
        return;
    }
    const ea_rgba base = ea_map_mean(scene, material, EA_MAP_BASE_COLOR);
    const ea_vec3 packed = ea_map_mean(scene, material, EA_MAP_METALLIC_ROUGHNESS).rgb;
    const ea_finish *authored = &material->authored;
    const float alpha =
        material->alpha_mode == EAVES_ALPHA_BLEND ? material->alpha * base.alpha : 1;
    set_kind(scene, material,
             ea_kind_from_look(scene->kinds, ea_mul(authored->color, base.rgb), alpha,
                               authored->metallic * packed.z, authored->roughness * packed.y),
             EA_KIND_FROM_LOOK);
}

static bool check_material(ea_job *job, const eaves_material_def *def)
{
    for (int i = 0; i < 4; i++)
        ea_check_range(job, "base_color", def->base_color[i], 0, 1);
    for (int i = 0; i < 3; i++)
        ea_check_range(job, "emissive", def->emissive[i], 0, 1e6);
    ea_check_range(job, "metallic", def->metallic, 0, 1);
    ea_check_range(job, "roughness", def->roughness, 0, 1);
    ea_check_range(job, "normal_scale", def->normal_scale, -1e3, 1e3);
    ea_check_range(job, "occlusion_strength", def->occlusion_strength, 0, 1);
    ea_check_range(job, "alpha_cutoff", def->alpha_cutoff, 0, 1);
    ea_check_range(job, "alpha_mode", def->alpha_mode, 0, EAVES_ALPHA_BLEND);
    return ea_ok(job);
}

static bool add_material(ea_job *job, eaves_scene *scene, const eaves_material_def *def,
                         bool is_placeholder)
{
    ea_material material = {
        .original = (uint32_t)scene->materials.count,
        .is_placeholder = is_placeholder,
        .authored = {{def->base_color[0], def->base_color[1], def->base_color[2]},
                     def->metallic,
                     def->roughness},
        .alpha = def->base_color[3],
        .alpha_cutoff = def->alpha_cutoff,
        .alpha_mode = (eaves_alpha)def->alpha_mode,
        .emissive = {def->emissive[0], def->emissive[1], def->emissive[2]},
        .normal_scale = def->normal_scale,
        .occlusion_strength = def->occlusion_strength};
    const eaves_texture_id textures[EA_MAP_COUNT] = {
        def->base_color_texture, def->metallic_roughness_texture, def->normal_texture,
        def->occlusion_texture, def->emissive_texture};
    for (int map = 0; map < EA_MAP_COUNT; map++) {
        const eaves_texture_id texture = textures[map];
        if (!EA_RESOLVE(job, texture, scene->textures.count, &material.textures[map]))
            return false;
    }
    uint32_t kind = EA_NONE;
    if (def->kind && !ea_find_kind(job, scene->kinds, def->kind, &kind))
        return false;
    material.name = ea_copy_text(job, &scene->heap, def->name);
    if (!material.name)
        return false;
    if (def->kind)
        set_kind(scene, &material, kind, EA_KIND_GIVEN);
    else
        guess_kind(scene, &material);
    return EA_PUSH(job, &scene->heap, scene->materials, material);
}

eaves_status eaves_scene_add_material(eaves_scene *scene, const eaves_material_def *their_def,
                                      eaves_material_id *id, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!scene)
        return ea_refuse(&job, "need a scene");
    eaves_material_def def;
    if (EA_READ_DEF(&job, eaves_material_def, &def, their_def) && check_material(&job, &def) &&
        add_material(&job, scene, &def, false) && id)
        *id = EA_ID(eaves_material_id, scene->materials.count - 1);
    return job.status;
}

bool ea_placeholder_material(ea_job *job, eaves_scene *scene, uint32_t *index)
{
    if (scene->placeholder_material == EA_NONE) {
        eaves_material_def def = eaves_material_def_default();
        def.name = "default";
        if (!add_material(job, scene, &def, true))
            return false;
        scene->placeholder_material = (uint32_t)scene->materials.count - 1;
    }
    *index = scene->placeholder_material;
    return true;
}

/* Points *slot at a copy of its material with another kind, sharing copies where it can. */
static bool switch_to_variant(ea_job *job, eaves_scene *scene, uint32_t *slot, uint32_t kind,
                              ea_kind_origin origin)
{
    ea_material variant = scene->materials.at[*slot];
    for (size_t i = variant.original; i < scene->materials.count; i++) {
        const ea_material *other = &scene->materials.at[i];
        if (other->original == variant.original && other->kind == kind &&
            other->kind_origin == origin) {
            *slot = (uint32_t)i;
            return true;
        }
    }
    variant.use_count = 0;
    set_kind(scene, &variant, kind, origin);
    if (!EA_PUSH(job, &scene->heap, scene->materials, variant))
        return false;
    *slot = (uint32_t)scene->materials.count - 1;
    return true;
}

static uint32_t kind_from_object_names(const eaves_scene *scene, const ea_instance *instance)
{
    const char *names[] = {
        instance->node.name, scene->meshes.at[instance->mesh].name,
        instance->node.parent == EA_NONE ? "" : scene->nodes.at[instance->node.parent].name};
    uint32_t kind = EA_NONE;
    for (size_t i = 0; i < EA_COUNT(names) && kind == EA_NONE; i++)
        kind = ea_kind_from_name(scene->kinds, names[i]);
    return kind;
}

bool ea_dress_instance(ea_job *job, eaves_scene *scene, ea_instance *instance)
{
    const ea_mesh *mesh = &scene->meshes.at[instance->mesh];
    /* An object's name says nothing about which of several materials it means. */
    const uint32_t hint = mesh->part_count == 1 ? kind_from_object_names(scene, instance) : EA_NONE;
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        uint32_t *slot = &instance->part_materials[part];
        *slot = mesh->parts[part].material;
        const ea_material *material = &scene->materials.at[*slot];
        const bool looks_metallic = scene->kinds.at[material->kind].metal != NULL;
        if (hint != EA_NONE && material->kind_origin == EA_KIND_FROM_LOOK && !looks_metallic &&
            !switch_to_variant(job, scene, slot, hint, EA_KIND_FROM_NAME))
            return false;
    }
    for (uint32_t part = 0; part < mesh->part_count; part++)
        scene->materials.at[instance->part_materials[part]].use_count++;
    return true;
}

static bool matches(const char *glob, const char *name)
{
    return fnmatch(glob, name, 0) == 0;
}

static bool object_matches(const eaves_scene *scene, const ea_instance *instance, const char *glob)
{
    if (matches(glob, instance->node.name) || matches(glob, scene->meshes.at[instance->mesh].name))
        return true;
    for (uint32_t node = instance->node.parent; node != EA_NONE;
         node = scene->nodes.at[node].parent)
        if (matches(glob, scene->nodes.at[node].name))
            return true;
    return false;
}

static void assign_kind(ea_job *job, eaves_scene *scene, const char *glob, uint32_t kind,
                        uint32_t *match_count)
{
    /* Room for a copy of every material, so that nothing can fail half way. */
    if (!EA_RESERVE(job, &scene->heap, scene->materials, scene->materials.count))
        return;
    uint32_t matched = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const ea_instance *instance = &scene->instances.at[i];
        const bool is_whole = object_matches(scene, instance, glob);
        for (uint32_t part = 0; part < scene->meshes.at[instance->mesh].part_count; part++) {
            uint32_t *slot = &instance->part_materials[part];
            if (!is_whole && !matches(glob, scene->materials.at[*slot].name))
                continue;
            scene->materials.at[*slot].use_count--;
            switch_to_variant(job, scene, slot, kind, EA_KIND_GIVEN);
            scene->materials.at[*slot].use_count++;
            matched++;
        }
    }
    if (match_count)
        *match_count = matched;
}

eaves_status eaves_scene_assign_kind(eaves_scene *scene, const char *glob, const char *kind_name,
                                     uint32_t *match_count, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    uint32_t kind;
    if (!scene || !glob)
        return ea_refuse(&job, "need a scene and a glob");
    if (ea_find_kind(&job, scene->kinds, kind_name, &kind))
        assign_kind(&job, scene, glob, kind, match_count);
    return job.status;
}

eaves_status eaves_scene_assign_own_kind(eaves_scene *scene, const char *glob,
                                         const eaves_kind_def *def, uint32_t *match_count,
                                         eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!scene || !glob)
        return ea_refuse(&job, "need a scene and a glob");
    if (ea_add_kind(&job, &scene->heap, def, &scene->kinds))
        assign_kind(&job, scene, glob, scene->kinds.count - 1, match_count);
    return job.status;
}

eaves_status eaves_scene_assign_role(eaves_scene *scene, const char *glob, eaves_role role,
                                     uint32_t *match_count, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!scene || !glob)
        return ea_refuse(&job, "need a scene and a glob");
    if (!ea_check_range(&job, "role", role, 0, EA_LAST_ROLE))
        return job.status;
    uint32_t matched = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        if (object_matches(scene, &scene->instances.at[i], glob)) {
            scene->instances.at[i].role = role;
            matched++;
        }
    }
    if (match_count)
        *match_count = matched;
    return EAVES_OK;
}

uint32_t ea_kind_at(const eaves_scene *scene, uint32_t instance, uint32_t triangle,
                    ea_barycentric at)
{
    const ea_material *material =
        &scene->materials.at[ea_triangle_material(scene, instance, triangle)];
    if (material->kind_origin == EA_KIND_GIVEN ||
        material->textures[EA_MAP_METALLIC_ROUGHNESS] == EA_NONE)
        return material->kind;
    const ea_finish finish =
        eaves_internal_sample_material(scene, material, ea_instance_mesh(scene, instance), triangle,
                                       at, true)
            .finish;
    const ea_kind *whole = &scene->kinds.at[material->kind];
    const bool is_metal = finish.metallic >= 0.5f;
    const bool is_paint_on_metal = whole->metal && material->kind_origin == EA_KIND_FROM_NAME;
    if (is_metal == (whole->metallic >= 0.5f) || is_paint_on_metal)
        return material->kind;
    return ea_kind_from_look(scene->kinds, finish.color, 1, finish.metallic, finish.roughness);
}
