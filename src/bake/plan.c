/* Decides which instances share a result, how each material is baked, and onto what sheets. */
#include "bake/bake.h"
#include "base/table.h"

#include <ctype.h>
#include <stdio.h>

/* In place, each copy of a mesh takes whole textures of its own. */
enum { MOST_COPIES_IN_PLACE = 4, LEAST_SIDE = 64 };

typedef struct family {
    uint32_t count, seen;
    uint32_t model; /* The latest. */
    uint32_t copy_count;
} family;

static uint64_t family_key(const eaves_scene *scene, const ea_instance *instance)
{
    return ea_hash_bytes((uint64_t)instance->mesh << 8 | instance->role, instance->part_materials,
                         scene->meshes.at[instance->mesh].part_count * sizeof(uint32_t));
}

/* Instances of one mesh and materials are a family. With N variants, it is cut into N runs that
 * each share their first's result. */
static bool cast_instances(ea_bake *bake)
{
    const eaves_scene *scene = bake->scene;
    const uint32_t count = (uint32_t)scene->instances.count;
    family *families = EA_NEW(bake->job, &bake->heap, family, count);
    uint32_t *mesh_copies = EA_NEW(bake->job, &bake->heap, uint32_t, scene->meshes.count);
    ea_table table;
    if (!ea_ok(bake->job) || !ea_table_create(bake->job, &bake->heap, count, &table))
        return false;
    for (uint32_t index = 0; index < count; index++)
        families[ea_table_intern(&table, family_key(scene, &scene->instances.at[index]), index)]
            .count++;
    for (uint32_t index = 0; index < count; index++) {
        const ea_instance *instance = &scene->instances.at[index];
        family *own = &families[ea_table_intern(&table, family_key(scene, instance), index)];
        const uint64_t wanted = !ea_is_baked(instance->role) ? 1
                                : bake->def.variant_count    ? bake->def.variant_count
                                                             : own->count;
        const bool is_model = own->seen++ * wanted >= (uint64_t)own->copy_count * own->count;
        own->model = is_model ? index : own->model;
        own->copy_count += is_model;
        const uint32_t copy = !is_model                     ? bake->castings[own->model].copy
                              : ea_is_baked(instance->role) ? mesh_copies[instance->mesh]++
                                                            : 0;
        bake->castings[index] = (ea_casting){own->model, copy, EA_NONE};
    }
    return true;
}

static uint32_t more_open_face(const ea_surface *surface, const ea_chart *chart)
{
    double light[2] = {0, 0};
    for (uint32_t index = 0; index < 2 * chart->tiles_u * chart->tiles_v; index++) {
        const ea_tile tile = surface->tiles[chart->first_tile + index];
        const uint32_t count = tile.width ? (tile.width + 2) * (tile.height + 2) : 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t cell = surface->texels[tile.first_texel + i];
            light[index % 2] += cell == EA_NONE ? 0 : (double)surface->sky_views[cell] / count;
        }
    }
    return light[1] > 1.2 * light[0];
}

static bool is_model(const ea_bake *bake, uint32_t instance)
{
    return ea_is_baked(bake->scene->instances.at[instance].role) &&
           bake->castings[instance].model == instance;
}

static double cell_count_of(const ea_island *island)
{
    return island->patch->area_m2 / ((double)island->cell_m * island->cell_m);
}

static void describe_islands(ea_bake *bake)
{
    const ea_surface *surface = &bake->world->surface;
    double area_m2 = 0;
    double cell_count = 0;
    for (uint32_t index = 0; index < bake->island_count; index++) {
        ea_island *island = &bake->islands[index];
        const bool has_cells = index < surface->patches.count;
        const ea_surface *owner = has_cells ? surface : &bake->lower_details;
        island->patch = &owner->patches.at[has_cells ? index : index - surface->patches.count];
        island->triangles = owner->members + island->patch->first_member;
        island->chart = has_cells ? index : EA_NONE;
        island->sheet = EA_NONE;
        island->face = has_cells ? more_open_face(surface, &surface->charts[index]) : 0;
        /* A lower level is seen from farther off. */
        island->cell_m = has_cells ? island->patch->cell_sizes_m[island->face]
                                   : 2 * (float)sqrt(area_m2 / cell_count);
        area_m2 += has_cells && !island->patch->is_sheet ? island->patch->area_m2 : 1e-20;
        cell_count += has_cells && !island->patch->is_sheet ? cell_count_of(island) : 1e-18;
        if (!is_model(bake, island->patch->instance))
            continue;
        ea_group *group = ea_group_of(bake, island->patch->material);
        const uint32_t copy = bake->castings[island->patch->instance].copy;
        group->is_used = true;
        group->has_cells |= has_cells;
        group->cell_count += cell_count_of(island);
        if (has_cells || !group->has_cells)
            group->copy_count = copy < group->copy_count ? group->copy_count : copy + 1;
    }
}

static bool has_unread_texture(const eaves_scene *scene, const ea_material *material)
{
    const ea_gltf *source = scene->source;
    if (!source || material->original >= source->material_count)
        return false;
    const json_t *json =
        json_array_get(json_object_get(source->root, "materials"), material->original);
    const json_t *pbr = json_object_get(json, "pbrMetallicRoughness");
    const json_t *uses[] = {json_object_get(pbr, "baseColorTexture"),
                            json_object_get(pbr, "metallicRoughnessTexture"),
                            json_object_get(json, "normalTexture")};
    for (ea_map map = 0; map < EA_COUNT(uses); map++)
        if (uses[map] && material->textures[map] == EA_NONE)
            return true;
    return false;
}

static ea_vec3 uv_at(const ea_bake *bake, ea_surface_point point, uint32_t set)
{
    const ea_mesh *mesh = ea_instance_mesh(bake->scene, point.instance);
    ea_triangle uvs = {0};
    for (int corner = 0; mesh->uvs[set] && corner < 3; corner++)
        memcpy(&uvs.corners[corner],
               mesh->uvs[set] + (size_t)2 * ea_mesh_corners(mesh, point.triangle)[corner],
               2 * sizeof(float));
    return ea_triangle_point(&uvs, point.at.u, point.at.v);
}

/* Whether its lower levels of detail would find their own places in the first's textures. */
static bool do_levels_share_uvs(const ea_bake *bake, uint32_t edition)
{
    const uint32_t set = bake->groups[edition].uvs.set;
    double agreement_m2 = 0;
    for (uint32_t index = (uint32_t)bake->world->surface.patches.count; index < bake->island_count;
         index++) {
        const ea_patch *patch = bake->islands[index].patch;
        if (ea_group_of(bake, patch->material) != &bake->groups[edition])
            continue;
        const ea_surface_point own = {
            patch->instance, bake->islands[index].triangles[0], {0.2f, 0.45f}, false};
        const ea_triangle placed =
            ea_placed_triangle(&bake->world->placement, own.instance, own.triangle);
        const ea_vec3 off = ea_scale(patch->normal, 0.05f * patch->object_size_m);
        ea_hit hit;
        if (eaves_internal_ray_hit(&bake->world->rays,
                                   ea_add(ea_triangle_point(&placed, own.at.u, own.at.v), off),
                                   ea_scale(off, -1), 2, &hit))
            agreement_m2 += ea_distance(uv_at(bake, own, set), uv_at(bake, hit.point, set)) < 0.04f
                                ? patch->area_m2
                                : -patch->area_m2;
    }
    return agreement_m2 >= 0;
}

static eaves_bake_mode because(ea_group *group, eaves_bake_mode mode, const char *reason)
{
    group->reason = reason;
    return group->mode = mode;
}

/* atlas_texel_count is what it would get of one atlas for all. */
static eaves_bake_mode choose(const ea_bake *bake, uint32_t edition, double atlas_texel_count)
{
    ea_group *group = &bake->groups[edition];
    const ea_uv_survey *uvs = &group->uvs;
    const ea_material *material = &bake->scene->materials.at[edition];
    if (material->is_decal)
        return because(group, EAVES_BAKE_UNCHANGED, "it is an overlay already");
    if (bake->def.mode == EAVES_BAKE_IN_PLACE && uvs->is_missing)
        return because(group, EAVES_BAKE_UNCHANGED, "it has no UVs to bake into");
    const bool is_palette = uvs->collapsed_m2 > 0.03 * uvs->area_m2 || uvs->used_share < 0.02;
    if (bake->def.mode == EAVES_BAKE_IN_PLACE && is_palette)
        return because(group, EAVES_BAKE_IN_PLACE,
                       "that was asked for, though its UVs only pick from a palette, and so can "
                       "show no detail");
    if (bake->def.mode != EAVES_BAKE_AUTOMATIC)
        return because(group, bake->def.mode, "that was asked for");
    if (has_unread_texture(bake->scene, material))
        return because(group, EAVES_BAKE_OVERLAY, "a texture of it could not be read");
    if (uvs->is_tiled && uvs->source_texel_count * group->copy_count > 1.5 * atlas_texel_count)
        return because(group, EAVES_BAKE_OVERLAY, "its tiled textures would blur in an atlas");
    if (uvs->is_missing)
        return because(group, EAVES_BAKE_ATLAS, "it has no UVs");
    if (is_palette)
        return because(group, EAVES_BAKE_ATLAS, "its UVs only pick from a palette");
    if (uvs->overlapping_share > 0.015)
        return because(group, EAVES_BAKE_ATLAS, "its UVs overlap");
    if (uvs->is_tinted)
        return because(group, EAVES_BAKE_ATLAS, "it has vertex colours");
    if (group->copy_count > MOST_COPIES_IN_PLACE)
        return because(group, EAVES_BAKE_ATLAS, "its many instances age apart");
    if (group->has_cells && !do_levels_share_uvs(bake, edition))
        return because(group, EAVES_BAKE_ATLAS, "its levels of detail have UVs that differ");
    return because(group, EAVES_BAKE_IN_PLACE, "its UVs are unique");
}

/* A material's name comes from a file, so only its letters and digits reach a path. */
static bool add_sheet(ea_bake *bake, eaves_bake_mode mode, const char *name)
{
    ea_sheet sheet = {.mode = mode};
    snprintf(sheet.name, sizeof sheet.name, "%02zu-%.32s", bake->sheets.count,
             *name ? name : "unnamed");
    for (char *letter = sheet.name; *letter; letter++)
        *letter = (char)((unsigned char)*letter < 128 && isalnum(*letter) ? tolower(*letter) : '-');
    return EA_PUSH(bake->job, &bake->heap, bake->sheets, sheet);
}

static bool give_sheets(ea_bake *bake, uint32_t edition, uint32_t shared[])
{
    ea_group *group = &bake->groups[edition];
    const ea_material *material = &bake->scene->materials.at[edition];
    const double source_texel_count = group->uvs.source_texel_count * group->copy_count;
    const bool is_in_place = group->mode == EAVES_BAKE_IN_PLACE;
    if (is_in_place && bake->def.mode == EAVES_BAKE_IN_PLACE && bake->def.variant_count == 0)
        group->copy_count = 1;
    if (is_in_place || shared[group->mode] == EA_NONE) {
        shared[group->mode] = (uint32_t)bake->sheets.count;
        for (uint32_t copy = 0; copy < (is_in_place ? group->copy_count : 1); copy++)
            if (!add_sheet(bake, group->mode,
                           is_in_place ? material->name : eaves_bake_mode_name(group->mode)))
                return false;
    }
    group->first_sheet = shared[group->mode];
    for (uint32_t copy = 0; copy < (is_in_place ? group->copy_count : 1); copy++) {
        ea_sheet *sheet = &bake->sheets.at[group->first_sheet + copy];
        sheet->has_alpha |=
            material->alpha_mode != EAVES_ALPHA_OPAQUE || group->mode == EAVES_BAKE_OVERLAY;
        sheet->source_texel_count += group->mode == EAVES_BAKE_ATLAS ? source_texel_count : 0;
        sheet->averages = bake->def.mode == EAVES_BAKE_IN_PLACE;
        sheet->uv_set = is_in_place ? group->uvs.set : 0;
        sheet->width = is_in_place ? group->uvs.source_width : 0;
        sheet->height = is_in_place ? group->uvs.source_height : 0;
    }
    return true;
}

static bool choose_modes(ea_bake *bake)
{
    const uint32_t count = (uint32_t)bake->scene->materials.count;
    const double texel_count = 0.6 * bake->def.texture_size * bake->def.texture_size;
    uint32_t shared[] = {EA_NONE, EA_NONE, EA_NONE, EA_NONE};
    double cell_count = 0;
    for (uint32_t edition = 0; edition < count; edition++)
        cell_count += bake->groups[edition].cell_count;
    for (uint32_t edition = 0; edition < count && ea_ok(bake->job); edition++) {
        const ea_group *group = &bake->groups[edition];
        if (group->is_used && ea_report(bake->job, "UVs", (double)edition / count) &&
            ea_survey_uvs(bake, edition) &&
            choose(bake, edition, texel_count * group->cell_count / cell_count) !=
                EAVES_BAKE_UNCHANGED)
            give_sheets(bake, edition, shared);
    }
    return ea_ok(bake->job) &&
           (bake->sheets.count > 0 ||
            ea_fail(bake->job, EAVES_ERROR_ARGUMENT, "there is nothing to bake: %s",
                    cell_count > 0 ? "no material has UVs to bake in place"
                                   : "every object is ignored or is context"));
}

static bool assign_islands(ea_bake *bake)
{
    for (ea_island *island = bake->islands; island < bake->islands + bake->island_count; island++) {
        const uint32_t instance = island->patch->instance;
        const ea_group *group = ea_group_of(bake, island->patch->material);
        const bool is_in_place = group->mode == EAVES_BAKE_IN_PLACE;
        if (!is_model(bake, instance) || group->mode == EAVES_BAKE_UNCHANGED)
            continue;
        if (is_in_place &&
            !ea_make_tangents(bake, bake->scene->instances.at[instance].mesh, group->uvs.set))
            return false;
        /* In place, a lower level wears the first's own textures. */
        if (is_in_place && island->chart == EA_NONE && group->has_cells)
            continue;
        island->sheet = group->first_sheet +
                        (is_in_place ? bake->castings[instance].copy % group->copy_count : 0);
        bake->sheets.at[island->sheet].cell_count += cell_count_of(island);
    }
    return true;
}

/* The sheet with most cells has the size asked for. The rest are halved while they keep its
 * density, and that of their sources. */
static void size_sheets(ea_bake *bake)
{
    ea_sheet *const end = bake->sheets.at + bake->sheets.count;
    double most_cells = 0;
    for (const ea_sheet *sheet = bake->sheets.at; sheet < end; sheet++)
        most_cells = fmax(most_cells, sheet->cell_count);
    for (ea_sheet *sheet = bake->sheets.at; sheet < end; sheet++) {
        const double source_side = fmax(sheet->width, sheet->height);
        uint32_t side = bake->def.texture_size;
        const double needed =
            fmax(fmax(0.8 * side * sqrt(sheet->cell_count / most_cells), LEAST_SIDE),
                 fmax(source_side, sqrt(sheet->source_texel_count / 0.6)));
        while (side >= 2 * needed)
            side /= 2;
        sheet->width =
            source_side > 0 ? (uint32_t)ceil((double)side * sheet->width / source_side) : side;
        sheet->height =
            source_side > 0 ? (uint32_t)ceil((double)side * sheet->height / source_side) : side;
    }
}

bool ea_plan_bake(ea_bake *bake)
{
    ea_job *job = bake->job;
    const eaves_scene *scene = bake->scene;
    bool has_lower_details = false;
    for (size_t i = 0; i < scene->instances.count; i++)
        has_lower_details |= scene->instances.at[i].role == EAVES_ROLE_LOWER_DETAIL;
    if (has_lower_details && !eaves_internal_patch_lower_details(
                                 job, &bake->heap, &bake->world->placement, &bake->lower_details))
        return false;
    bake->island_count =
        (uint32_t)(bake->world->surface.patches.count + bake->lower_details.patches.count);
    bake->islands = EA_NEW(job, &bake->heap, ea_island, bake->island_count);
    bake->castings = EA_NEW(job, &bake->heap, ea_casting, scene->instances.count);
    bake->groups = EA_NEW(job, &bake->heap, ea_group, scene->materials.count);
    bake->tangents = EA_NEW(job, &bake->heap, float *, scene->meshes.count);
    if (!ea_ok(job) || !cast_instances(bake))
        return false;
    describe_islands(bake);
    if (!choose_modes(bake) || !assign_islands(bake))
        return false;
    size_sheets(bake);
    for (uint32_t sheet = 0; sheet < bake->sheets.count && ea_ok(job); sheet++)
        if (bake->sheets.at[sheet].mode != EAVES_BAKE_IN_PLACE)
            ea_lay_out(bake, sheet);
    return ea_ok(job);
}
