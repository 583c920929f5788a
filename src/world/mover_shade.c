/* Rays among the movers, and the shade that each body casts on the others. Only the blocks of
 * cells that lie in line with a mover are traced, so the cost follows its shadow's size. */
#include "base/parallel.h"
#include "laws/noise.h"
#include "world/world.h"

/* Whether a ray of any length passes within a radius of a point. */
static bool passes_near(ea_vec3 origin, ea_vec3 direction, ea_vec3 centre, float radius_m)
{
    const ea_vec3 offset = ea_sub(centre, origin);
    const float along = ea_max(ea_dot(offset, direction), 0) / ea_dot(direction, direction);
    const ea_vec3 gap = ea_madd(offset, direction, -along);
    return ea_dot(gap, gap) <= radius_m * radius_m;
}

bool ea_hit_movers(const eaves_world *world, const ea_mover *skipped, ea_vec3 origin,
                   ea_vec3 direction, float *reach, ea_body_hit *found)
{
    bool is_hit = false;
    for (size_t i = 0; i < world->movers.list.count; i++) {
        const ea_mover *mover = world->movers.list.at[i];
        if (mover == skipped ||
            !passes_near(origin, direction, mover->to_parent.origin, mover->radius_m) ||
            !ea_ray_hit(&mover->world->rays, ea_to_mover(mover, origin),
                        ea_affine_pull(&mover->to_parent, direction), *reach, &found->hit))
            continue;
        found->mover = mover;
        *reach = found->hit.distance;
        is_hit = true;
    }
    return is_hit;
}

bool ea_hit_bodies(const eaves_world *world, const ea_mover *skipped, ea_vec3 origin,
                   ea_vec3 direction, float reach, ea_body_hit *found)
{
    found->mover = NULL;
    const bool is_hit = ea_ray_hit(&world->rays, origin, direction, reach, &found->hit);
    reach = is_hit ? found->hit.distance : reach;
    return ea_hit_movers(world, skipped, origin, direction, &reach, found) || is_hit;
}

typedef struct shader {
    const eaves_world *world;
    const ea_mover *mover;
    const ea_surface *surface;
    ea_shade *shade;
    const ea_shelters *shelters;
    const ea_vec3 *falling;
    uint32_t draw; /* Moves each cell's one ray about, so that over time an edge is soft. */
} shader;

static ea_vec3 to_parent(const shader *state, ea_vec3 point)
{
    return state->mover ? ea_affine_point(&state->mover->to_parent, point) : point;
}

/* blocker is NULL for the world's own surface. */
static void trace_block(const shader *state, ea_range range, uint32_t which,
                        const ea_mover *blocker)
{
    const ea_vec3 skyward = ea_scale(state->falling[which], -1);
    const uint8_t bit = (uint8_t)(1u << which);
    ea_ray_batch batch = {0};
    uint32_t cells[EA_RAY_BATCH];
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        const ea_vec3 origin = to_parent(state, ea_somewhere_on(state->surface, cell, state->draw));
        if (!(state->shade->marks[cell] & bit) &&
            (!blocker ||
             passes_near(origin, skyward, blocker->to_parent.origin, blocker->radius_m)) &&
            ea_openness_at(&state->shelters->all[which], cell) > 0) {
            cells[batch.count] = cell;
            batch.origins[batch.count] = blocker ? ea_to_mover(blocker, origin) : origin;
            batch.directions[batch.count++] =
                blocker ? ea_affine_pull(&blocker->to_parent, skyward) : skyward;
        }
        if (batch.count == 0 || (batch.count < EA_RAY_BATCH && cell + 1 < range.end))
            continue;
        const uint32_t blocked =
            ea_rays_blocked(blocker ? &blocker->world->rays : &state->world->rays, &batch, FLT_MAX);
        for (uint32_t i = 0; i < batch.count; i++)
            state->shade->marks[cells[i]] |= blocked >> i & 1 ? bit : 0;
        state->shade->blocks[range.block].is_marked |= blocked != 0;
        batch.count = 0;
    }
}

static void shade_block(const shader *state, ea_range range)
{
    ea_shade_block *block = &state->shade->blocks[range.block];
    for (uint32_t cell = range.begin; block->is_marked && cell < range.end; cell++)
        state->shade->marks[cell] = 0;
    block->is_marked = false;
    for (uint32_t which = 0; which < EA_SHELTER_COUNT; which++) {
        if (state->shelters->all[which].count == 0)
            continue;
        if (state->mover)
            trace_block(state, range, which, NULL);
        for (size_t i = 0; i < state->world->movers.list.count; i++) {
            const ea_mover *other = state->world->movers.list.at[i];
            /* A mover's blocks were measured before it last tilted. */
            const ea_vec3 centre = state->mover ? state->mover->to_parent.origin : block->centre;
            const float radius_m = state->mover ? state->mover->radius_m : block->radius_m;
            if (other != state->mover &&
                passes_near(centre, ea_scale(state->falling[which], -1), other->to_parent.origin,
                            other->radius_m + radius_m))
                trace_block(state, range, which, other);
        }
    }
}

static void shade_blocks(void *data, ea_range range)
{
    const shader *state = data;
    const uint32_t count = state->surface->cell_count;
    for (uint32_t block = range.begin; block < range.end; block++) {
        const uint32_t begin = block * EA_SHADE_BLOCK;
        const uint32_t end = count - begin > EA_SHADE_BLOCK ? begin + EA_SHADE_BLOCK : count;
        shade_block(state, (ea_range){begin, end, block, range.worker});
    }
}

void ea_trace_shade(ea_job *job, const eaves_world *world, const ea_mover *mover,
                    const ea_shelters *shelters, const ea_vec3 falling[EA_SHELTER_COUNT],
                    ea_ticks now)
{
    const eaves_world *body = mover ? mover->world : world;
    ea_shade shade = body->shade;
    shader state = {world,    mover,   &body->surface,          &shade,
                    shelters, falling, ea_hash32((uint32_t)now)};
    ea_parallel_for(job, NULL, ea_block_count(body->surface.cell_count, EA_SHADE_BLOCK), 8,
                    shade_blocks, &state);
}
