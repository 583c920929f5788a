/* Chooses the level that the world is mirrored across. */
#include "render/frame.h"
#include "surface/lookup.h"

#include <stdlib.h>

enum { COLUMNS = 20, ROWS = 14, MOST_VOTES = COLUMNS * ROWS };
static const float WIDEST_TOLERANCE_M = 0.13f, TOLERANCE_SHARE = 0.01f;

typedef struct vote {
    float height_m, weight;
} vote;

static int compare_votes(const void *left, const void *right)
{
    const float difference = ((const vote *)left)->height_m - ((const vote *)right)->height_m;
    return (difference > 0) - (difference < 0);
}

/* A resident world's own copy of its water may be old, so there what the sky reaches counts too. */
static vote vote_at(const ea_frame *frame, uint32_t cell, float height_m, bool takes_dry)
{
    const eaves_world *world = frame->renderer->world;
    const ea_wetness wetness = ea_cell_wetness(&world->water, &world->surface, cell);
    const float pool_m = ea_pool_depth_m(&world->water, &world->surface, cell);
    const bool is_unknown =
        world->backend.self && world->water.has_been_wet && world->surface.sky_views[cell] > 0.2f;
    const float film =
        is_unknown ? 1
                   : ea_max(wetness.film_cover,
                            ea_dialled_cover(frame->weather.dial * ea_dial_share(world, cell)));
    const float wet = frame->weather.shown_effects & EA_SHOWS_WATER &&
                              ea_snow_depth_m(&world->water, cell) < 0.01f
                          ? film + (pool_m > 1e-3f ? 2.0f : 0.0f)
                          : 0;
    return (vote){height_m + pool_m, ea_max(wet, takes_dry ? 0.01f : 0)};
}

static ea_vec3 polled_ray(const ea_gpu_frame *constants, uint32_t index)
{
    const uint32_t row = index / COLUMNS;
    return ea_ray_through(constants,
                          ((float)(index % COLUMNS) + 0.5f) / COLUMNS * (float)constants->width,
                          ((float)row + 0.5f) / ROWS * (float)constants->height);
}

/* That of the lake which most rays reach, if any does; otherwise NAN. */
static float largest_lake_m(const ea_frame *frame)
{
    const ea_bodies *bodies = &frame->renderer->bodies;
    const ea_vec3 eye = frame->constants.eye;
    float clear_m[MOST_VOTES];
    for (uint32_t index = 0; index < MOST_VOTES; index++) {
        const ea_vec3 ray = polled_ray(&frame->constants, index);
        ea_hit hit;
        clear_m[index] =
            ray.y >= 0 ? 0
            : eaves_internal_ray_hit(&frame->renderer->world->rays, eye, ray, FLT_MAX, &hit)
                ? 1.001f * hit.distance
                : FLT_MAX;
    }
    vote best = {NAN, 0};
    for (size_t i = 0; i < bodies->draws.count; i++) {
        const ea_draw *draw = &bodies->draws.at[i];
        if (!(bodies->blocks[i / EA_DRAWS_A_BLOCK].kinds >> EA_DRAWS_RIVERS & 1))
            i |= EA_DRAWS_A_BLOCK - 1;
        vote lake = {draw->plane_m, 0};
        for (uint32_t index = 0;
             draw->traits & EA_IS_LAKE && lake.height_m < eye.y && index < MOST_VOTES; index++) {
            const ea_vec3 ray = polled_ray(&frame->constants, index);
            const float distance = (lake.height_m - eye.y) / ea_min(ray.y, -1e-9f);
            const ea_vec3 point = ea_madd(eye, ray, distance);
            lake.weight += (float)(distance < clear_m[index] && point.x > draw->bounds.min.x &&
                                   point.x < draw->bounds.max.x && point.z > draw->bounds.min.z &&
                                   point.z < draw->bounds.max.z);
        }
        best = lake.weight > best.weight ? lake : best;
    }
    return best.height_m;
}

static uint32_t poll(const ea_frame *frame, bool takes_dry, vote votes[MOST_VOTES])
{
    const eaves_world *world = frame->renderer->world;
    const ea_gpu_frame *constants = &frame->constants;
    uint32_t count = 0;
    for (uint32_t index = 0; index < MOST_VOTES; index++) {
        const ea_vec3 ray = polled_ray(constants, index);
        ea_hit hit;
        if (ray.y >= 0 ||
            !eaves_internal_ray_hit(&world->rays, constants->eye, ray, FLT_MAX, &hit) ||
            ea_normalize(hit.normal).y < 0.95f)
            continue;
        const uint32_t cell = ea_cell_at(&world->surface, &hit.point);
        if (cell != EA_NONE)
            votes[count] = vote_at(frame, cell, constants->eye.y + ray.y * hit.distance, takes_dry);
        count += cell != EA_NONE && votes[count].weight > 0;
    }
    return count;
}

/* The mean of the band that has most votes; NAN if there are none. */
static float largest_level_m(const ea_frame *frame, bool takes_dry, float tolerance_m)
{
    vote votes[MOST_VOTES];
    const uint32_t count = poll(frame, takes_dry, votes);
    qsort(votes, count, sizeof *votes, compare_votes);
    vote best = {NAN, 0};
    for (uint32_t first = 0; first < count; first++) {
        vote band = {0, 0};
        for (uint32_t i = first;
             i < count && votes[i].height_m < votes[first].height_m + 1.4f * tolerance_m; i++) {
            band.weight += votes[i].weight;
            band.height_m += (votes[i].height_m - band.height_m) * votes[i].weight / band.weight;
        }
        best = band.weight > best.weight ? band : best;
    }
    return best.height_m;
}

/* A film's own plane wins if it is near the wet level, or if it shows and nothing is wet. */
static float with_films_m(const ea_frame *frame, float level_m, float tolerance_m)
{
    const eaves_scene *scene = frame->renderer->world->placement.scene;
    for (uint32_t i = 0; i < frame->constants.film_count; i++) {
        const ea_draw *draw = &frame->renderer->bodies.draws.at[frame->constants.first_film + i];
        const eaves_film_def *film = &scene->films.at[scene->instances.at[draw->instance].film];
        if (film->reflection_strength > 0 &&
            (isnan(level_m) ? !film->is_water
                            : fabsf(draw->plane_m - level_m) < 0.5f * tolerance_m))
            return draw->plane_m;
    }
    return level_m;
}

void ea_plan_mirror(const eaves_view_def *view, ea_frame *frame)
{
    const eaves_world *world = frame->renderer->world;
    ea_gpu_frame *constants = &frame->constants;
    const float tolerance_m = ea_min(
        TOLERANCE_SHARE * ea_length(ea_box_size(world->surface.detail_bounds)), WIDEST_TOLERANCE_M);
    const bool is_forced =
        view->planar == EAVES_PLANAR_ALWAYS || constants->diagnostic == EA_VIEW_REFLECTION;
    if (view->planar == EAVES_PLANAR_NEVER)
        return;
    float level_m = frame->renderer->bodies.has_rivers ? largest_lake_m(frame) : NAN;
    /* A wet terrain has no level worth a second picture. */
    const bool is_wet =
        frame->weather.shown_effects & EA_SHOWS_WATER && !world->placement.has_ground;
    if (isnan(level_m) && (is_forced || constants->film_count > 0 || is_wet))
        level_m = with_films_m(frame, largest_level_m(frame, is_forced, tolerance_m), tolerance_m);
    if (!isnan(view->plane_y_m) && (is_forced || !isnan(level_m)))
        level_m = (float)(view->plane_y_m - world->placement.origin_m[1]);
    if (!(level_m < constants->eye.y))
        return;
    /* A frame of one sample is in a hurry. */
    const uint32_t shrinking = constants->sample_count == 1 ? 2 : 1;
    constants->plane_m = level_m;
    constants->plane_tolerance_m = tolerance_m;
    constants->mirror_width = (constants->width + shrinking - 1) / shrinking;
    constants->mirror_height = (constants->height + shrinking - 1) / shrinking;
}

static ea_vec3 flipped(ea_vec3 vector, float factor)
{
    return ea_scale(ea_v3(vector.x, -vector.y, vector.z), factor);
}

ea_gpu_frame ea_mirrored(const ea_gpu_frame *constants)
{
    ea_gpu_frame mirrored = *constants;
    const float growth = (float)constants->height / (float)constants->mirror_height;
    mirrored.is_mirror = true;
    mirrored.eye.y = 2 * constants->plane_m - constants->eye.y;
    mirrored.forward = flipped(constants->forward, 1);
    mirrored.right = flipped(constants->right, growth);
    mirrored.down = flipped(constants->down, growth);
    mirrored.width = constants->mirror_width;
    mirrored.height = constants->mirror_height;
    mirrored.centre_x *= (float)mirrored.width / (float)constants->width;
    mirrored.centre_y /= growth;
    mirrored.sample_count = 1;
    ea_choose_sample(&mirrored, 0);
    return mirrored;
}
