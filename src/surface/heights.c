/* The heights that water feels: each cell's own, less its relief. They are rounded to a fine step,
 * so that level means equal and no later comparison needs a tolerance. */
#include "laws/relief.h"
#include "surface/draft.h"

static void set_heights(void *data, ea_range range)
{
    const ea_surface *surface = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        const ea_vec3 position = surface->positions[cell];
        const float relief_m = ea_cell_relief_m(surface, cell);
        const float sunk_m =
            relief_m > 0 ? relief_m * ea_hollowness(position, surface->relief_seed) : 0;
        surface->heights_m[cell] =
            rintf((position.y - sunk_m) / surface->height_step_m) * surface->height_step_m;
    }
}

bool ea_set_heights(ea_draft *draft)
{
    ea_surface *surface = draft->surface;
    const ea_box bounds = surface->placement->solid_bounds;
    const float highest_m = ea_max(fabsf(bounds.min.y), fabsf(bounds.max.y));
    const float finest_m = ea_min(1e-6f * ea_largest(ea_box_size(bounds)), 2e-6f);
    surface->height_step_m = exp2f(ceilf(log2f(ea_max(4 * FLT_EPSILON * highest_m, finest_m))));

    surface->heights_m = EA_NEW(draft->job, draft->heap, float, surface->cell_count);
    return surface->heights_m && ea_parallel_for(draft->job, "relief", surface->cell_count,
                                                 EA_CELL_BLOCK, set_heights, surface);
}
