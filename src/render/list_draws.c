/* Lists what to draw of each body: every part, piece and level of detail, and which of them sway.
 */
#include "render/frame.h"

#include <ctype.h>
#include <stdlib.h>

/* Anything broader, for its height, is more than one plant. */
static const float BROADEST_PLANT = 2.2f;

static int compare_draws(const void *left, const void *right)
{
    const ea_draw *a = left;
    const ea_draw *b = right;
    const uint32_t keys[2][8] = {
        {a->kind == EA_DRAWS_FILMS, a->texture_set, a->body, a->place ? a->mesh + 1 : 0,
         a->place ? a->first_triangle : 0, a->place, a->instance, a->first_triangle},
        {b->kind == EA_DRAWS_FILMS, b->texture_set, b->body, b->place ? b->mesh + 1 : 0,
         b->place ? b->first_triangle : 0, b->place, b->instance, b->first_triangle}};
    for (int i = 0; i < 8; i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

static ea_box bounds_of(const ea_mesh *mesh, const ea_part *part)
{
    ea_box bounds = mesh->part_count == 1 ? mesh->bounds : ea_empty_box();
    for (size_t i = 0; mesh->part_count > 1 && i < (size_t)3 * part->triangle_count; i++)
        ea_box_include(&bounds, mesh->positions[ea_mesh_corners(mesh, part->first_triangle)[i]]);
    return bounds;
}

/* Along a Z-order curve over the scene; never 0. */
static uint32_t place_of(const ea_placement *placement, uint32_t instance)
{
    const ea_vec3 offset =
        ea_sub(placement->instances[instance].to_placed.origin, placement->bounds.min);
    const float scale = 32767 / ea_largest(ea_box_size(placement->bounds));
    const uint32_t x = (uint32_t)ea_clamp(offset.x * scale, 0, 32767);
    const uint32_t z = (uint32_t)ea_clamp(offset.z * scale, 0, 32767);
    uint32_t place = 0;
    for (uint32_t bit = 0; bit < 15; bit++)
        place |= (x >> bit & 1) << 2 * bit | (z >> bit & 1) << (2 * bit + 1);
    return place + 1;
}

static bool is_like(const eaves_scene *scene, uint32_t material, const char *name)
{
    const ea_kind *kind = &scene->kinds.at[scene->materials.at[material].kind];
    return strcmp(kind->like ? kind->like : kind->name, name) == 0;
}

/* As a word of its own: "DeadOak" does, and "Deadwood Park" does not. */
static bool says_dead(const char *name)
{
    for (const char *at = strcasestr(name, "dead"); at; at = strcasestr(at + 1, "dead"))
        if (!islower((unsigned char)at[4]) &&
            (at == name || *at == 'D' || !isalpha((unsigned char)at[-1])))
            return true;
    return false;
}

static bool can_sway(const eaves_scene *scene, const ea_instance *instance, uint32_t material)
{
    const ea_material *own = &scene->materials.at[material];
    return is_like(scene, material, "foliage") && !own->is_rigid && !own->is_decal &&
           !says_dead(own->name) && !says_dead(instance->node.name) &&
           !says_dead(scene->meshes.at[instance->mesh].name) &&
           (instance->node.parent == EA_NONE ||
            !says_dead(scene->nodes.at[instance->node.parent].name));
}

static bool is_narrow(const ea_affine *to_placed, ea_box mesh_bounds)
{
    const ea_vec3 size_m = ea_box_size(ea_mapped_box(to_placed, mesh_bounds));
    return ea_max(size_m.x, size_m.z) < BROADEST_PLANT * size_m.y;
}

/* One plant bends as a whole, with its wood. */
static bool is_one_plant(const ea_placement *placement, uint32_t index)
{
    const eaves_scene *scene = placement->scene;
    const ea_instance *instance = &scene->instances.at[index];
    const ea_mesh *mesh = &scene->meshes.at[instance->mesh];
    bool has_leaves = false;
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        const bool is_leaves = can_sway(scene, instance, instance->part_materials[part]);
        if (!is_leaves && !is_like(scene, instance->part_materials[part], "wood"))
            return false;
        has_leaves |= is_leaves;
    }
    return has_leaves && is_narrow(&placement->instances[index].to_placed, mesh->bounds);
}

typedef struct lister {
    ea_job *job;
    eaves_renderer *renderer;
    const ea_placement *placement;
    const ea_instance *instance;
    ea_draw shared; /* By all the instance's draws. */
} lister;

static bool add_pieces(const lister *list, const ea_mesh *mesh, ea_draw draw)
{
    ea_bodies *bodies = &list->renderer->bodies;
    const uint32_t traits = draw.traits;
    for (const ea_mesh_piece *piece = mesh->pieces; piece < mesh->pieces + mesh->piece_count;
         piece++) {
        const ea_mesh_piece *coarser =
            piece->coarser == EA_NONE ? NULL : &mesh->pieces[piece->coarser];
        draw.first_triangle = piece->first_triangle;
        draw.triangle_count = piece->triangle_count;
        draw.traits = traits | (piece->is_lake ? EA_IS_LAKE : 0);
        draw.mesh_bounds = piece->bounds;
        draw.coarser_mesh_bounds = (coarser ? coarser : piece)->bounds;
        draw.error_m =
            piece->error_m * ea_stretch_of(&list->placement->instances[draw.instance].to_placed);
        draw.coarser_error_m =
            coarser ? coarser->error_m *
                          ea_stretch_of(&list->placement->instances[draw.instance].to_placed)
                    : INFINITY;
        if (draw.triangle_count > 0 &&
            !EA_PUSH(list->job, &bodies->owner.heap, bodies->draws, draw))
            return false;
    }
    return true;
}

static bool add_part(const lister *list, ea_draw draw, uint32_t part)
{
    const eaves_scene *scene = list->placement->scene;
    const ea_mesh *mesh = &scene->meshes.at[draw.mesh];
    ea_bodies *bodies = &list->renderer->bodies;
    draw.material = draw.mesh == list->instance->mesh ? list->instance->part_materials[part]
                                                      : mesh->parts[part].material;
    draw.part = part < scene->meshes.at[list->instance->mesh].part_count ? part : 0;
    draw.texture_set = list->renderer->texture_sets.of_materials[draw.material];
    draw.first_triangle = mesh->parts[part].first_triangle;
    draw.triangle_count = mesh->parts[part].triangle_count;
    draw.kind = list->instance->role == EAVES_ROLE_FILM ? EA_DRAWS_FILMS
                : mesh->flows                           ? EA_DRAWS_RIVERS
                : scene->materials.at[draw.material].alpha_mode != EAVES_ALPHA_OPAQUE
                    ? EA_DRAWS_HOLES
                    : EA_DRAWS_SOLIDS;
    bodies->has_rivers |= draw.kind == EA_DRAWS_RIVERS;
    if (mesh->pieces) {
        draw.traits = (mesh->is_ground ? EA_IS_GROUND : 0) | (mesh->is_in_bed ? EA_IS_IN_BED : 0);
        draw.sways = false;
        return add_pieces(list, mesh, draw);
    }
    /* A plant's parts and levels share its bounds, and with them its base and height. */
    if (!draw.sways && !draw.place)
        draw.mesh_bounds = draw.coarser_mesh_bounds = bounds_of(mesh, &mesh->parts[part]);
    draw.traits = (is_like(scene, draw.material, "foliage") ? EA_IS_LEAFY : 0) |
                  (is_like(scene, draw.material, "soil") ? EA_IS_SOIL : 0) |
                  (draw.place || draw.kind == EA_DRAWS_HOLES ? EA_FLUTTERS : 0);
    bodies->has_soil |= draw.traits & EA_IS_SOIL;
    if (!draw.sways && draw.kind != EA_DRAWS_FILMS &&
        can_sway(scene, list->instance, draw.material)) {
        draw.sways = true;
        draw.traits |=
            is_narrow(&list->placement->instances[draw.instance].to_placed, draw.mesh_bounds)
                ? 0
                : EA_SPRAWLS;
    }
    return EA_PUSH(list->job, &bodies->owner.heap, bodies->draws, draw);
}

static bool add_instance(const lister *list)
{
    const ea_mesh *meshes = list->placement->scene->meshes.at;
    const float stretch =
        ea_stretch_of(&list->placement->instances[list->shared.instance].to_placed);
    for (ea_draw draw = list->shared;; draw.mesh = meshes[draw.mesh].coarser_mesh1 - 1) {
        const ea_mesh *mesh = &meshes[draw.mesh];
        const bool is_last = !draw.place || !mesh->coarser_mesh1;
        draw.coarser_error_m =
            is_last ? INFINITY : ea_max(mesh->coarser_error_m * stretch, draw.error_m);
        for (uint32_t part = 0; part < mesh->part_count; part++)
            if (!add_part(list, draw, part))
                return false;
        if (is_last)
            return true;
        draw.error_m = draw.coarser_error_m;
    }
}

bool ea_list_draws(ea_job *job, eaves_renderer *renderer)
{
    for (uint32_t body = 0; body < ea_body_count(renderer->world); body++) {
        const ea_placement *placement = &ea_body(renderer->world, body)->placement;
        for (uint32_t index = 0; index < placement->instance_count; index++) {
            const ea_instance *instance = &placement->scene->instances.at[index];
            const ea_mesh *mesh = &placement->scene->meshes.at[instance->mesh];
            if (instance->role != EAVES_ROLE_FILM &&
                (instance->role == EAVES_ROLE_MOVABLE || !ea_is_drawn(instance->role)))
                continue;
            const ea_draw shared = {
                .body = body,
                .instance = index,
                .mesh = instance->mesh,
                .is_scenery = !ea_is_simulated(instance->role),
                .place = instance->role == EAVES_ROLE_SCENERY && mesh->coarser_mesh1
                             ? place_of(placement, index)
                             : 0,
                .mesh_bounds = mesh->bounds,
                .coarser_mesh_bounds = mesh->bounds,
                .sways = instance->role != EAVES_ROLE_FILM && is_one_plant(placement, index)};
            if (!add_instance(&(lister){job, renderer, placement, instance, shared}))
                return false;
        }
    }
    qsort(renderer->bodies.draws.at, renderer->bodies.draws.count, sizeof(ea_draw), compare_draws);
    return true;
}
