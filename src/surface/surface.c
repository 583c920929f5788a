#include "surface/draft.h"

static bool index_cells(ea_draft *draft)
{
    ea_surface *surface = draft->surface;
    return ea_kdtree_build(draft->job, draft->heap, surface->positions, surface->cell_count,
                           &surface->tree);
}

bool ea_surface_build(ea_job *job, ea_heap *heap, const ea_rays *rays, ea_surface_options options,
                      ea_surface *surface)
{
    static bool (*const stages[])(ea_draft *) = {
        ea_find_patches,      ea_find_sheets,  ea_cut_tiles, ea_choose_density, ea_make_cells,
        ea_find_buried_cells, ea_bury_doubles, index_cells,  ea_link_cells,     ea_fill_gutters,
        ea_set_heights,       ea_find_drips,   ea_trace_sky};
    *surface = (ea_surface){.placement = rays->placement,
                            .rays = rays,
                            .relief_seed = (uint32_t)options.seed,
                            .is_smooth = options.is_smooth};
    ea_draft draft = {.job = job,
                      .heap = heap,
                      .scratch = ea_heap_like(heap),
                      .surface = surface,
                      .options = options};
    for (size_t stage = 0; stage < EA_COUNT(stages) && stages[stage](&draft);)
        stage++;
    ea_heap_clear(&draft.scratch);
    return ea_ok(job) && ea_find_routes(job, heap, surface, NULL, &surface->routes);
}

bool eaves_internal_patch_lower_details(ea_job *job, ea_heap *heap, const ea_placement *placement,
                                        ea_surface *patched)
{
    *patched = (ea_surface){.placement = placement};
    return ea_find_patches(
        &(ea_draft){.job = job, .heap = heap, .surface = patched, .is_for_lower_details = true});
}
