/* Puts the draws on the device, and keeps the movers' transforms up to date. */
#include "base/parallel.h"
#include "render/frame.h"
#include "surface/lookup.h"

enum { MOST_FILM_TRIANGLES = 1 << 21 };
static const float USUAL_FILM_LIFT_M = 0.01f;
static const float TALLEST_SPRAWL_M = 4, MOST_SWAY_SHARE = 0.22f;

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

static void describe_sway(const ea_affine *to_placed, ea_draw *draw, ea_gpu_draw *own)
{
    /* A model's origin is usually its foot, but may be anywhere. */
    const ea_box bounds = draw->bounds;
    const ea_vec3 origin = to_placed->origin;
    const bool stands_on_origin = origin.x > bounds.min.x && origin.x < bounds.max.x &&
                                  origin.z > bounds.min.z && origin.z < bounds.max.z &&
                                  origin.y >= bounds.min.y &&
                                  origin.y < ea_mix(bounds.min.y, bounds.max.y, 0.2f);
    own->sway_base = stands_on_origin
                         ? origin
                         : ea_v3(ea_box_centre(bounds).x, bounds.min.y, ea_box_centre(bounds).z);
    own->sway_height_m = ea_min(bounds.max.y - own->sway_base.y,
                                draw->traits & EA_SPRAWLS ? TALLEST_SPRAWL_M : FLT_MAX);
    const ea_vec3 room_m = ea_scale(ea_v3(1, 0.3f, 1), MOST_SWAY_SHARE * own->sway_height_m);
    draw->bounds = draw->coarser_bounds =
        (ea_box){ea_sub(bounds.min, room_m), ea_add(bounds.max, room_m)};
}

/* Scenery looks like the most open cell of its material; or else like the terrain under it, or the
 * most open level ground. */
static uint32_t stand_in_for(const eaves_renderer *renderer, const ea_draw *draw)
{
    const eaves_world *world = renderer->world;
    if (renderer->stand_ins[draw->material] != EA_NONE)
        return renderer->stand_ins[draw->material];
    const ea_vec3 top = {ea_box_centre(draw->bounds).x, world->placement.bounds.max.y + 1,
                         ea_box_centre(draw->bounds).z};
    ea_hit hit;
    return world->placement.has_ground &&
                   eaves_internal_ray_hit(&world->rays, top, ea_v3(0, -1, 0), FLT_MAX, &hit)
               ? ea_cell_at(&world->surface, &hit.point)
               : renderer->open_ground_cell;
}

/* A bank may have a material to itself, none of which is level. */
static uint32_t open_ground_for(const eaves_renderer *renderer, const ea_draw *draw)
{
    const uint32_t cell = renderer->stand_ins[draw->material];
    return cell != EA_NONE && renderer->world->surface.normals[cell].y > 0.9f
               ? cell
               : renderer->open_ground_cell;
}

/* Also brings the draw's own bounds up to date. */
static ea_gpu_draw describe_draw(const eaves_renderer *renderer, ea_draw *draw)
{
    const ea_placement *placement = &ea_body(renderer->world, draw->body)->placement;
    const ea_mover *mover = ea_body_mover(renderer->world, draw->body);
    const ea_placed_instance *placed = &placement->instances[draw->instance];
    const ea_instance *instance = &placement->scene->instances.at[draw->instance];
    const ea_mesh *mesh = &placement->scene->meshes.at[draw->mesh];
    ea_affine to_placed =
        mover ? ea_affine_product(&mover->to_parent, &placed->to_placed) : placed->to_placed;
    draw->bounds = ea_mapped_box(&to_placed, draw->mesh_bounds);
    draw->coarser_bounds = ea_mapped_box(&to_placed, draw->coarser_mesh_bounds);
    ea_gpu_draw own = renderer->mesh_draws[draw->mesh];
    if (draw->sways)
        describe_sway(&to_placed, draw, &own);
    to_placed.origin = ea_affine_point(
        &to_placed, ea_sub(mesh->origin, placement->scene->meshes.at[instance->mesh].origin));
    const ea_affine for_normals = ea_affine_for_normals(&to_placed);

    memcpy(own.to_placed, &to_placed, sizeof own.to_placed);
    memcpy(own.to_rest, mover ? &mover->rest_to_placed : &to_placed, sizeof own.to_rest);
    memcpy(own.for_normals, &for_normals, sizeof own.for_normals);
    own.first_chart_word =
        ea_first_chart_word(renderer->world, draw->body) + placed->first_triangle;
    own.material = draw->material;
    own.texture_set = draw->texture_set;
    own.texture_set_end = draw->texture_set_end;
    own.is_scenery = draw->is_scenery;
    own.stand_in_cell = instance->role == EAVES_ROLE_SCENERY ? stand_in_for(renderer, draw)
                        : draw->traits & EA_IS_SOIL && !draw->is_scenery
                            ? open_ground_for(renderer, draw)
                            : EA_NONE;
    own.traits =
        draw->traits |
        (draw->is_scenery && renderer->stand_ins[draw->material] == EA_NONE ? EA_IS_AGELESS : 0);
    own.pool_shift_m = mover ? mover->to_parent.origin.y : 0;
    if (draw->kind == EA_DRAWS_RIVERS) {
        draw->plane_m = draw->bounds.max.y;
        own.river_width_m = ea_min(draw->coarser_error_m / EA_STREAM_ERROR_WIDTHS, 1e9f);
    } else if (!ea_is_tinted(&placement->scene->materials.at[draw->material], mesh)) {
        own.colors = EA_NONE;
    }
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

static void include_box(ea_box *whole, ea_box part)
{
    ea_box_include(whole, part.min);
    ea_box_include(whole, part.max);
}

static ea_draw_group *group_draws(ea_job *job, ea_bodies *bodies, uint32_t size)
{
    ea_draw_group *groups =
        EA_NEW(job, &bodies->owner.heap, ea_draw_group, ea_block_count(bodies->draws.count, size));
    for (size_t index = 0; groups && index < bodies->draws.count; index++) {
        const ea_draw *draw = &bodies->draws.at[index];
        ea_draw_group *group = &groups[index / size];
        if (index % size == 0)
            *group = (ea_draw_group){draw->bounds,
                                     draw->coarser_bounds,
                                     FLT_MAX,
                                     0,
                                     INFINITY,
                                     0,
                                     0,
                                     index + size <= bodies->draws.count};
        /* What moves may come to be anywhere. */
        include_box(&group->bounds, draw->body
                                        ? (ea_box){{-1e15f, -1e15f, -1e15f}, {1e15f, 1e15f, 1e15f}}
                                        : draw->bounds);
        include_box(&group->coarser_bounds, draw->coarser_bounds);
        group->least_error_m = ea_min(group->least_error_m, draw->error_m);
        group->most_error_m = ea_max(group->most_error_m, draw->error_m);
        group->least_coarser_error_m = ea_min(group->least_coarser_error_m, draw->coarser_error_m);
        group->most_coarser_error_m = ea_max(group->most_coarser_error_m, draw->coarser_error_m);
        group->kinds |= 1u << draw->kind;
        group->is_one_run &= ea_are_alike(draw, draw - index % size);
    }
    return groups;
}

bool ea_upload_draws(ea_job *job, eaves_renderer *renderer)
{
    ea_bodies *bodies = &renderer->bodies;
    if (!ea_list_draws(job, renderer))
        return false;
    bodies->draw_buffer = ea_device_buffer(job, &bodies->owner, "instances",
                                           bodies->draws.count * sizeof(ea_gpu_draw));
    return number_draws(job, bodies) &&
           ea_upload(job, &bodies->owner, &bodies->draw_buffer, fill_draws, renderer) &&
           (bodies->groups = group_draws(job, bodies, EA_DRAWS_A_GROUP)) &&
           (bodies->blocks = group_draws(job, bodies, EA_DRAWS_A_BLOCK)) &&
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
