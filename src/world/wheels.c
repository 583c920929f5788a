/* Packs the snow that a mover's wheels have rolled over since its last step. */
#include "surface/lookup.h"
#include "world/world.h"

enum { MOST_PRESSES_ALONG = 4000, MOST_PRESSES_ACROSS = 12 };

uint32_t eaves_internal_cell_under_wheel(const eaves_world *world, ea_vec3 hub, float radius_m)
{
    ea_hit hit;
    return ea_ray_hit(&world->rays, hub, ea_v3(0, -1, 0), 1.5f * radius_m, &hit)
               ? ea_cell_at(&world->surface, &hit.point)
               : EA_NONE;
}

static void press(eaves_world *world, uint32_t cell)
{
    const ea_water *water = &world->water;
    const bool is_repeat =
        water->arrivals.count > 0 && water->arrivals.at[water->arrivals.count - 1].cell == cell;
    if (cell != EA_NONE && !is_repeat)
        ea_water_arrive(&world->water, (ea_arrival){cell, EA_TRACK_KG_M3, 0});
}

static void roll(eaves_world *world, const ea_wheel *wheel, ea_vec3 hub, ea_vec3 travel_m)
{
    const ea_vec3 across = ea_scale(ea_tangent(ea_normalize(travel_m)), wheel->width_m);
    const float length_m = ea_length(travel_m);
    float back_m = 0;
    for (int along = 0; along < MOST_PRESSES_ALONG && back_m < length_m; along++) {
        const ea_vec3 middle = ea_madd(hub, travel_m, -back_m / length_m);
        const uint32_t cell = eaves_internal_cell_under_wheel(world, middle, wheel->radius_m);
        const float stride_m =
            cell == EA_NONE ? wheel->radius_m : 0.8f * ea_cell_size_m(&world->surface, cell);
        const int count =
            cell == EA_NONE ? 0 : (int)ea_min(wheel->width_m / stride_m + 1, MOST_PRESSES_ACROSS);
        for (int i = 0; i < count; i++)
            press(world,
                  eaves_internal_cell_under_wheel(
                      world, ea_madd(middle, across, ((float)i + 0.5f) / (float)count - 0.5f),
                      wheel->radius_m));
        back_m += stride_m;
    }
}

void ea_roll_wheels(eaves_world *world, const ea_mover *mover, double step_s)
{
    const eaves_scene *scene = world->placement.scene;
    const ea_vec3 travel_m = ea_sub(mover->to_parent.origin, mover->stepped_at);
    const ea_affine to_placed = ea_place_matrix(&world->placement, &mover->to_world);
    if (!world->water.snow.mass || ea_length(travel_m) > EA_MOST_SPEED_M_S * step_s)
        return;
    for (size_t i = 0; i < scene->wheels.count; i++)
        if (scene->wheels.at[i].instance == mover->pattern)
            roll(world, &scene->wheels.at[i], ea_affine_point(&to_placed, scene->wheels.at[i].hub),
                 travel_m);
}
