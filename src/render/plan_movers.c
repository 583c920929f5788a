/* What the moving objects bring to a frame: their lights, their shade and their spray. */
#include "render/frame.h"

/* One that has not been moved for this long stands still. */
static const double LONGEST_COAST_S = 0.25;
enum { MOST_NEAR_MOVERS = 16 };

/* Nearest first. */
static uint32_t find_nearest(const eaves_world *world, ea_vec3 eye,
                             const ea_mover *nearest[MOST_NEAR_MOVERS + 1])
{
    uint32_t count = 0;
    for (size_t i = 0; i < world->movers.list.count; i++) {
        const ea_mover *mover = world->movers.list.at[i];
        uint32_t slot = count;
        for (; slot > 0 && ea_distance(nearest[slot - 1]->to_parent.origin, eye) >
                               ea_distance(mover->to_parent.origin, eye);
             slot--)
            nearest[slot] = nearest[slot - 1];
        nearest[slot] = mover;
        count += count < MOST_NEAR_MOVERS;
    }
    return count;
}

/* It stays upright, and is as wide as the ellipsoid in the object's own box, so that a wheel's
 * shade holds still as it spins. */
static ea_occluder box_round(const ea_mover *mover)
{
    const ea_affine to_placed = ea_affine_product(&mover->to_parent, &mover->turn);
    const ea_vec3 half_m =
        ea_madd(ea_v3(1e-3f, 1e-3f, 1e-3f), ea_box_size(mover->rest.detail_bounds), 0.5f);
    const ea_vec3 up = {0, 1, 0};
    const ea_vec3 across = ea_normalize(
        ea_flatten(fabsf(to_placed.x.y) <= fabsf(to_placed.z.y) ? to_placed.x : to_placed.z, up));
    ea_occluder box = {ea_affine_point(&to_placed, ea_box_centre(mover->rest.detail_bounds)),
                       {across, up, ea_cross(across, up)}};
    for (int axis = 0; axis < 3; axis++)
        box.axes[axis] =
            ea_scale(box.axes[axis],
                     1 / ea_length(ea_mul(ea_affine_pull(&to_placed, box.axes[axis]), half_m)));
    return box;
}

static void add_spray(const ea_mover *mover, const ea_wheel *wheel, ea_frame *frame)
{
    const eaves_world *world = frame->renderer->world;
    const ea_affine to_placed = ea_place_matrix(&world->placement, &mover->to_world);
    const ea_vec3 hub = ea_affine_point(&to_placed, wheel->hub);
    const uint32_t cell = eaves_internal_cell_under_wheel(world, hub, wheel->radius_m);
    if (cell == EA_NONE || frame->spray_count == EA_MOST_SPRAYS)
        return;
    frame->sprays[frame->spray_count++] = (ea_wheel_pass){
        {(uint32_t)(wheel - world->placement.scene->wheels.at + mover->id) % 64, cell},
        {hub.x, world->surface.positions[cell].y, hub.z},
        mover->velocity_m_s,
        wheel->width_m,
        wheel->radius_m,
        world->surface.heights_m[cell]};
}

void ea_plan_movers(const eaves_view_def *view, ea_frame *frame)
{
    const eaves_world *world = frame->renderer->world;
    const eaves_scene *scene = world->placement.scene;
    ea_gpu_frame *constants = &frame->constants;
    const ea_mover *nearest[MOST_NEAR_MOVERS + 1];
    const uint32_t count = find_nearest(world, constants->eye, nearest);
    for (uint32_t index = 0; index < count; index++) {
        const ea_mover *mover = nearest[index];
        if (index < EA_MOST_OCCLUDERS)
            constants->occluders[constants->occluder_count++] = box_round(mover);
        for (size_t i = 0;
             i < scene->lights.count && constants->moving_light_count < EA_MOST_MOVING_LIGHTS; i++)
            if (mover->pattern != EA_NONE && scene->lights.at[i].instance == mover->pattern)
                frame->moving_lights[constants->moving_light_count++] = ea_place_light(
                    world, &scene->lights.at[i], &mover->to_world, constants->lamp_level);
        const bool sprays =
            frame->has_splashes && ea_shows(view, EAVES_EFFECT_WATER) &&
            ea_length(mover->velocity_m_s) > 0.5f &&
            ea_seconds(world->now - mover->moved_at) < LONGEST_COAST_S &&
            (constants->diagnostic == EA_VIEW_FINAL || constants->diagnostic == EA_VIEW_OVERDRAW);
        for (size_t i = 0; sprays && i < scene->wheels.count; i++)
            if (scene->wheels.at[i].instance == mover->pattern)
                add_spray(mover, &scene->wheels.at[i], frame);
    }
}
