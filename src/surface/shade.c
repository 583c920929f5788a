#include "surface/shade.h"

#include "base/parallel.h"

bool ea_shade_create(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_shade *shade)
{
    const size_t block_count = ea_block_count(surface->cell_count, EA_SHADE_BLOCK);
    const ea_shade made = {EA_NEW(job, heap, uint8_t, block_count * EA_SHADE_BLOCK),
                           EA_NEW(job, heap, ea_shade_block, block_count), shade->revision + 1};
    if (!ea_ok(job))
        return false;
    for (uint32_t block = 0, cell = 0; block < block_count; block++) {
        ea_box bounds = ea_empty_box();
        float widest_m = 0;
        for (; cell < surface->cell_count && cell / EA_SHADE_BLOCK == block; cell++) {
            ea_box_include(&bounds, surface->positions[cell]);
            widest_m = ea_max(widest_m, ea_cell_size_m(surface, cell));
        }
        made.blocks[block] = (ea_shade_block){ea_box_centre(bounds),
                                              ea_length(ea_box_size(bounds)) / 2 + widest_m, false};
    }
    *shade = made;
    return true;
}
