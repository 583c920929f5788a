/* Saves and restores all that changes in a world: clock, weather, movers, water, snow and age. */
#include "base/parallel.h"
#include "world/saved_checks.h"

/* The fingerprint is the seed, on which the planned gusts depend. */
static const ea_archive_kind kind = {
    {'E', 'A', 'V', 'E', 'S', 'T', 'A', 'T'}, 1, "saved state", "another seed", false};

/* All that it takes to build a mover again, just as it is. */
typedef struct mover_recipe {
    uint32_t id, mesh, pattern;
    /* From 1 among the scene's movable instances, which it still finds if colliders or films have
     * renumbered them; 0 if it was added to the world. */
    uint32_t rank1;
    ea_matrix built_at, to_world;
    ea_affine turn, lit_turn;
    ea_vec3 stepped_at;
    uint32_t is_tilted;
    ea_vec3 velocity_m_s, moved_from;
    ea_ticks moved_at, moved_before;
} mover_recipe;

_Static_assert(sizeof(mover_recipe) == 424 && sizeof(ea_spell) == 144 &&
                   sizeof(ea_planned_shower) == 88 && sizeof(ea_shade_block) == 20 &&
                   EA_SHADE_BLOCK == 256,
               "format 1 holds these as they are: a change needs a new format and a migration");

/* A world's parts, apart from it. */
typedef struct saved_world {
    eaves_world *own;
    eaves_world rest; /* Its clock, weather, shade and movers. */
    ea_saved_body body;
} saved_world;

static uint32_t rank1_of(const eaves_scene *scene, const ea_mover *mover)
{
    uint32_t rank1 = 0;
    for (uint32_t index = 0; mover->id == mover->pattern && index <= mover->id; index++)
        rank1 += scene->instances.at[index].role == EAVES_ROLE_MOVABLE;
    return rank1;
}

/* One that the scene does not have as movable keeps its numbers, as an added one does. */
static void renumber(const eaves_scene *scene, mover_recipe *recipe)
{
    for (uint32_t index = 0, rank1 = 0; index < scene->instances.count; index++) {
        const ea_instance *instance = &scene->instances.at[index];
        if (instance->role == EAVES_ROLE_MOVABLE && ++rank1 == recipe->rank1) {
            recipe->id = recipe->pattern = index;
            recipe->mesh = instance->mesh;
        }
    }
}

static void write_mover(ea_archive *archive, const eaves_scene *scene, const ea_mover *mover)
{
    mover_recipe recipe = {mover->id,
                           mover->instance.mesh,
                           mover->pattern,
                           rank1_of(scene, mover),
                           mover->instance.node.to_world,
                           mover->to_world,
                           mover->turn,
                           mover->lit_turn,
                           mover->stepped_at,
                           mover->world->surface.positions != mover->rest.positions,
                           mover->velocity_m_s,
                           mover->moved_from,
                           mover->moved_at,
                           mover->moved_before};
    EA_ARCHIVE(archive, recipe);
    ea_write_body(archive, mover->world);
}

static bool is_turned(const ea_affine *turn)
{
    return turn->x.x < 1 || turn->y.y < 1;
}

static bool is_rotation(const ea_affine *turn)
{
    return fabsf(ea_length(turn->x) - 1) + fabsf(ea_length(turn->y) - 1) +
               fabsf(ea_dot(turn->x, turn->y)) + ea_distance(ea_cross(turn->x, turn->y), turn->z) +
               ea_length(turn->origin) <
           0.01f;
}

static bool is_possible_recipe(const mover_recipe *recipe)
{
    const ea_vec3 points[] = {recipe->stepped_at, recipe->moved_from};
    return EA_HAS_DOUBLES_UP_TO(recipe->built_at, EA_FARTHEST_SAVED_M) &&
           EA_HAS_DOUBLES_UP_TO(recipe->to_world, EA_FARTHEST_SAVED_M) &&
           is_rotation(&recipe->turn) && is_rotation(&recipe->lit_turn) &&
           EA_HAS_FLOATS_UP_TO(points, EA_FARTHEST_SAVED_M) &&
           EA_HAS_FLOATS_UP_TO(recipe->velocity_m_s, 2 * EA_MOST_SPEED_M_S);
}

/* shift_m is what the parent's positions took. */
static ea_mover *read_mover(ea_archive *archive, const eaves_world *parent, ea_vec3 shift_m)
{
    ea_job *job = archive->job;
    const eaves_scene *scene = parent->placement.scene;
    mover_recipe recipe = {0};
    EA_ARCHIVE(archive, recipe);
    if (!ea_check_saved(job, is_possible_recipe(&recipe), "moving objects"))
        return NULL;
    renumber(scene, &recipe);
    const bool is_known = recipe.pattern < scene->instances.count
                              ? scene->instances.at[recipe.pattern].mesh == recipe.mesh
                              : recipe.pattern == EA_NONE && recipe.mesh < scene->meshes.count;
    ea_mover *mover = is_known && ea_ok(job) ? ea_build_mover(job, parent, recipe.mesh,
                                                              recipe.pattern, &recipe.built_at)
                                             : NULL;
    if (!mover) {
        ea_record_failure(job, EAVES_ERROR_ARGUMENT,
                          "the saved state has a moving object whose mesh is not in this scene");
        return mover;
    }
    mover->id = recipe.id;
    mover->velocity_m_s = recipe.velocity_m_s;
    mover->moved_at = recipe.moved_at;
    mover->moved_before = recipe.moved_before;
    if ((is_turned(&recipe.lit_turn) && !ea_turn_mover(job, mover, &recipe.lit_turn, true)) ||
        (recipe.is_tilted && !ea_turn_mover(job, mover, &recipe.turn, false)) ||
        !ea_pose_mover(job, parent, mover, &recipe.to_world))
        return mover;
    eaves_world *own = mover->world;
    ea_saved_body body;
    if (ea_read_body(archive, own, &mover->turn, &body) &&
        ea_check_saved(job, !body.is_drain, "drains") &&
        ea_fit_body_to_routes(job, &own->heap, &own->surface, &body))
        ea_swap_body(own, &body);
    const ea_vec3 frame_shift_m =
        ea_sub(shift_m, ea_affine_vector(&mover->to_parent, body.shift_m));
    mover->stepped_at = ea_add(recipe.stepped_at, frame_shift_m);
    mover->moved_from = ea_add(recipe.moved_from, frame_shift_m);
    ea_release_body(&own->heap, &body);
    return mover;
}

static void list_plans(ea_archive *archive, eaves_world *world)
{
    EA_ARCHIVE(archive, world->now);
    EA_ARCHIVE(archive, world->committed);
    EA_ARCHIVE(archive, world->weather.latitude_rad);
    EA_ARCHIVE(archive, world->weather.start_day);
    EA_ARCHIVE_LIST(archive, world->weather.spells);
    EA_ARCHIVE(archive, world->weather.showers);
    EA_ARCHIVE(archive, world->movers.next_id);
    EA_ARCHIVE(archive, world->movers.committed);
    EA_ARCHIVE(archive, world->movers.shaded_for);
    EA_ARCHIVE(archive, world->movers.departed);
}

static void list_shade(ea_archive *archive, ea_shade *shade, uint32_t cell_count)
{
    const size_t block_count = ea_block_count(cell_count, EA_SHADE_BLOCK);
    uint32_t has_shade = shade->marks != NULL;
    EA_ARCHIVE(archive, has_shade);
    if (has_shade) {
        EA_ARCHIVE_ARRAY(archive, shade->marks, block_count * EA_SHADE_BLOCK);
        EA_ARCHIVE_ARRAY(archive, shade->blocks, block_count);
    }
}

static void write_world(ea_archive *archive, void *subject)
{
    eaves_world *world = subject;
    list_plans(archive, world);
    ea_write_body(archive, world);
    list_shade(archive, &world->shade, world->surface.cell_count);
    EA_ARCHIVE(archive, (uint32_t){(uint32_t)world->movers.list.count});
    for (size_t i = 0; i < world->movers.list.count; i++)
        write_mover(archive, world->placement.scene, world->movers.list.at[i]);
}

static void read_world(ea_archive *archive, void *subject)
{
    saved_world *saved = subject;
    ea_movers *movers = &saved->rest.movers;
    uint32_t mover_count = 0;
    list_plans(archive, &saved->rest);
    if (!ea_read_body(archive, saved->own, NULL, &saved->body))
        return;
    saved->rest.surface.cell_count = saved->body.sites.count;
    list_shade(archive, &saved->rest.shade, saved->body.sites.count);
    EA_ARCHIVE(archive, mover_count);
    for (uint32_t i = 0; i < mover_count && ea_ok(archive->job); i++)
        if (EA_RESERVE(archive->job, archive->heap, movers->list, 1))
            movers->list.at[movers->list.count++] =
                read_mover(archive, &saved->rest, saved->body.shift_m);
    /* No id is given out twice, and the scene may have more instances than it had. */
    if (movers->next_id < saved->own->movers.next_id)
        movers->next_id = saved->own->movers.next_id;
}

eaves_status eaves_world_save_state(const eaves_world *world, void *buffer, size_t capacity,
                                    size_t *size, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world || !size)
        return ea_refuse(&job, "need a world and somewhere to put the size");
    eaves_world copy = *world;
    ea_save(&job, &kind, world->seed, write_world, &copy, buffer, capacity, size);
    return job.status;
}

static void release_shade(ea_heap *heap, ea_shade *shade)
{
    ea_release(heap, shade->marks);
    ea_release(heap, shade->blocks);
    *shade = (ea_shade){.revision = shade->revision};
}

static void release_plans(ea_heap *heap, eaves_world *world)
{
    ea_release(heap, world->weather.spells.at);
    release_shade(heap, &world->shade);
    ea_clear_movers(heap, &world->movers);
}

static bool has_drains_of(const eaves_world *world, const bool *is_drain)
{
    return world->is_drain && is_drain
               ? memcmp(world->is_drain, is_drain, world->surface.cell_count) == 0
               : world->is_drain == is_drain;
}

/* Pictures need them, for rings and splashes. */
static bool find_last_shelters(ea_job *job, eaves_world *own, ea_water *water,
                               const ea_forcing *forcing, ea_shelters *shelters)
{
    return forcing->step_s == 0 || ea_water_prepare(job, &own->heap, water, &own->surface,
                                                    &own->shelter, forcing, shelters);
}

/* Does all that can fail once the routes are known. */
static bool make_ready(ea_job *job, saved_world *saved, const ea_routes *routes)
{
    eaves_world *rest = &saved->rest;
    ea_saved_body *body = &saved->body;
    ea_surface routed = saved->own->surface;
    routed.routes = *routes;
    if (!ea_fit_body_to_routes(job, &saved->own->heap, &routed, body) ||
        !find_last_shelters(job, saved->own, &body->water, &body->last_forcing,
                            &rest->last_shelters))
        return false;
    if (body->is_carried_over) {
        release_shade(&saved->own->heap, &rest->shade);
        rest->movers.shaded_for = EA_NONE;
    }
    if (rest->shade.marks && body->last_forcing.step_s > 0)
        ea_lay_shade(&rest->shade, &rest->last_shelters);
    for (size_t i = 0; ea_ok(job) && i < rest->movers.list.count; i++) {
        eaves_world *own = rest->movers.list.at[i]->world;
        find_last_shelters(job, own, &own->water, &own->last_forcing, &own->last_shelters);
    }
    return ea_ok(job);
}

static void take_over(eaves_world *world, saved_world *saved, const ea_routes *routes)
{
    ea_swap_body(world, &saved->body);
    release_plans(&world->heap, world);
    world->surface.routes = *routes;
    world->now = saved->rest.now;
    world->committed = saved->rest.committed;
    world->weather = saved->rest.weather;
    world->shade = saved->rest.shade;
    world->movers = saved->rest.movers;
    world->last_shelters = saved->rest.last_shelters;
    for (ea_planned_shower *plan = world->weather.showers;
         plan < world->weather.showers + EA_MOST_SHOWERS; plan++)
        if (plan->lands > 0)
            plan->shower.cloud = ea_to_placed(&world->placement, plan->cloud_m);
    world->revision++;
    world->restore_count++;
}

eaves_status eaves_world_restore_state(eaves_world *world, const void *bytes, size_t size,
                                       const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!world || world->backend.self || !bytes)
        return ea_refuse(&job, EA_NOT_WHILE_RESIDENT ", and a saved state");
    saved_world saved = {.own = world,
                         .rest = {.heap = ea_heap_like(&world->heap),
                                  .options = world->options,
                                  .placement = world->placement,
                                  .shade.revision = world->shade.revision + 1,
                                  .movers.roster_revision = world->movers.roster_revision + 1,
                                  .weather.seed = world->weather.seed}};
    ea_routes routes = world->surface.routes;
    const bool is_rerouted =
        ea_load(&job, &world->heap, &kind, world->seed, read_world, &saved, bytes, size) &&
        ea_check_saved_plans(&job, &saved.rest) && !has_drains_of(world, saved.body.is_drain) &&
        ea_find_routes(&job, &world->heap, &world->surface, saved.body.is_drain, &routes);
    const bool is_ready = ea_ok(&job) && make_ready(&job, &saved, &routes);
    if (is_rerouted)
        ea_heap_clear(is_ready ? &world->surface.routes.heap : &routes.heap);
    if (is_ready)
        take_over(world, &saved, &routes);
    else
        release_plans(&world->heap, &saved.rest);
    ea_release_body(&world->heap, &saved.body);
    return job.status;
}
