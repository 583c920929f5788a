/* Lists what to draw of each body, and keeps the movers' transforms up to date. */
#include "render/frame.h"

#include <stdlib.h>

enum { MOST_FILM_TRIANGLES = 1 << 21 };
static const float USUAL_FILM_LIFT_M = 0.01f;

static int compare_draws(const void *left, const void *right)
{
    const ea_draw *a = left;
    const ea_draw *b = right;
    const uint32_t keys[2][5] = {
        {a->kind == EA_DRAWS_FILMS, a->texture_set, a->body, a->instance, a->first_triangle},
        {b->kind == EA_DRAWS_FILMS, b->texture_set, b->body, b->instance, b->first_triangle}};
    for (int i = 0; i < 5; i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

static ea_box bounds_of(const ea_mesh *mesh, const ea_part *part)
{
    ea_box bounds = ea_empty_box();
    for (size_t i = 0; i < (size_t)3 * part->triangle_count; i++)
        ea_box_include(&bounds, mesh->positions[ea_mesh_corners(mesh, part->first_triangle)[i]]);
    return bounds;
}

static bool list_body_draws(ea_job *job, eaves_renderer *renderer, uint32_t body)
{
    const eaves_scene *scene = ea_body(renderer->world, body)->placement.scene;
    for (uint32_t index = 0; index < scene->instances.count; index++) {
        const ea_instance *instance = &scene->instances.at[index];
        const ea_mesh *mesh = &scene->meshes.at[instance->mesh];
        const bool is_film = instance->role == EAVES_ROLE_FILM;
        const bool is_listed =
            is_film || (instance->role != EAVES_ROLE_MOVABLE && ea_is_drawn(instance->role));
        for (uint32_t part = 0; is_listed && part < mesh->part_count; part++) {
            const uint32_t material = instance->part_materials[part];
            const bool has_holes = scene->materials.at[material].alpha_mode != EAVES_ALPHA_OPAQUE;
            const ea_draw draw = {.body = body,
                                  .instance = index,
                                  .material = material,
                                  .texture_set = renderer->texture_sets.of_materials[material],
                                  .first_triangle = mesh->parts[part].first_triangle,
                                  .triangle_count = mesh->parts[part].triangle_count,
                                  .kind = is_film     ? EA_DRAWS_FILMS
                                          : has_holes ? EA_DRAWS_HOLES
                                                      : EA_DRAWS_SOLIDS,
                                  .is_scenery = !ea_is_simulated(instance->role),
                                  .mesh_bounds = bounds_of(mesh, &mesh->parts[part])};
            if (!EA_PUSH(job, &renderer->bodies.owner.heap, renderer->bodies.draws, draw))
                return false;
        }
    }
    return true;
}

static void describe_film(const ea_placement *placement, ea_draw *draw, ea_gpu_draw *own)
{
    const eaves_film_def *film =
        &placement->scene->films.at[placement->scene->instances.at[draw->instance].film];
    draw->plane_m = isnan(film->plane_y_m) ? ea_box_centre(draw->bounds).y - USUAL_FILM_LIFT_M
                                           : (float)(film->plane_y_m - placement->origin_m[1]);
    own->first_film_triangle = draw->first_film_triangle;
    own->is_water = film->is_water;
    own->reflection_strength = film->reflection_strength;
    own->plane_m = draw->plane_m;
    own->roughness = film->roughness;
    own->cycles_per_m = film->cycles_per_m;
    own->sheen = film->sheen;
}

/* Also brings the draw's own bounds up to date. */
static ea_gpu_draw describe_draw(const eaves_renderer *renderer, ea_draw *draw)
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
    own.first_chart_word =
        ea_first_chart_word(renderer->world, draw->body) + placed->first_triangle;
    own.material = draw->material;
    own.texture_set = draw->texture_set;
    own.texture_set_end = draw->texture_set_end;
    own.is_scenery = draw->is_scenery;
    own.stand_in_cell =
        instance->role == EAVES_ROLE_SCENERY ? renderer->stand_ins[draw->material] : EA_NONE;
    own.pool_shift_m = mover ? mover->to_parent.origin.y : 0;
    if (!ea_is_tinted(&placement->scene->materials.at[draw->material],
                      &placement->scene->meshes.at[instance->mesh]))
        own.colors = EA_NONE;
    draw->bounds = ea_empty_box();
    for (uint32_t corner = 0; corner < 8; corner++)
        ea_box_include(&draw->bounds,
                       ea_affine_point(&to_placed, ea_box_corner(draw->mesh_bounds, corner)));
    if (draw->kind == EA_DRAWS_FILMS)
        describe_film(placement, draw, &own);
    return own;
}

static void fill_draws(const void *source, void *bytes)
{
    const eaves_renderer *renderer = source;
    for (size_t index = 0; index < renderer->bodies.draws.count; index++)
        ((ea_gpu_draw *)bytes)[index] = describe_draw(renderer, &renderer->bodies.draws.at[index]);
}

static bool number_draws(ea_job *job, ea_bodies *bodies)
{
    ea_draw *draws = bodies->draws.at;
    const uint32_t count = (uint32_t)bodies->draws.count;
    uint64_t film_triangle_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        bodies->first_film += draws[index].kind != EA_DRAWS_FILMS;
        draws[index].first_film_triangle = (uint32_t)film_triangle_count;
        film_triangle_count += draws[index].kind == EA_DRAWS_FILMS
                                   ? draws[index].first_triangle + draws[index].triangle_count
                                   : 0;
    }
    for (uint32_t index = count; index-- > 0;)
        draws[index].texture_set_end =
            index + 1 < count && draws[index + 1].texture_set == draws[index].texture_set
                ? draws[index + 1].texture_set_end
                : index + 1;
    return film_triangle_count <= MOST_FILM_TRIANGLES ||
           ea_fail(job, EAVES_ERROR_LIMIT, "films can have %d triangles in all",
                   MOST_FILM_TRIANGLES);
}

bool ea_upload_draws(ea_job *job, eaves_renderer *renderer)
{
    ea_bodies *bodies = &renderer->bodies;
    for (uint32_t body = 0; body < ea_body_count(renderer->world); body++)
        if (!list_body_draws(job, renderer, body))
            return false;
    qsort(bodies->draws.at, bodies->draws.count, sizeof(ea_draw), compare_draws);
    bodies->draw_buffer = ea_device_buffer(job, &bodies->owner, "instances",
                                           bodies->draws.count * sizeof(ea_gpu_draw));
    return number_draws(job, bodies) &&
           ea_upload(job, &bodies->owner, &bodies->draw_buffer, fill_draws, renderer) &&
           ea_bind_storage(job, renderer, EA_BIND_DRAWS, bodies->draw_buffer);
}

void ea_record_mover_draws(const ea_frame *frame)
{
    const ea_bodies *bodies = &frame->renderer->bodies;
    for (size_t index = 0;
         frame->renderer->world->movers.list.count > 0 && index < bodies->draws.count; index++) {
        if (bodies->draws.at[index].body == 0)
            continue;
        const ea_gpu_draw own = describe_draw(frame->renderer, &bodies->draws.at[index]);
        ea_record_update(frame->renderer->device, frame->commands, bodies->draw_buffer.handle,
                         index * sizeof own, &own, sizeof own);
    }
}
