#include "surface/tilt.h"

#include "surface/draft.h"

static float higher_end_m(const ea_surface *surface, uint32_t cell, uint32_t other)
{
    return ea_max(surface->positions[cell].y, surface->positions[other].y);
}

/* A rim that a link crosses stands up for as long as the object does. */
static void turn_crests(const ea_surface *rest, const ea_affine *turn, ea_surface *tilted)
{
    const ea_links *links = &tilted->links[EA_OWN_LINKS];
    for (uint32_t cell = 0; cell < rest->cell_count; cell++) {
        for (uint32_t i = links->begin[cell]; i < links->begin[cell + 1]; i++) {
            ea_link *link = &links->at[i];
            const float rim_m = link->crest_m - higher_end_m(rest, cell, link->to);
            link->crest_m = higher_end_m(tilted, cell, link->to) + rim_m * ea_max(turn->y.y, 0);
        }
    }
}

bool ea_tilt_surface(ea_job *job, ea_heap *heap, const ea_surface *rest, const ea_affine *turn,
                     const ea_surface *lit, ea_surface *tilted)
{
    const uint32_t count = rest->cell_count;
    const ea_links *links = &rest->links[EA_OWN_LINKS];
    *tilted = *rest;
    tilted->positions = EA_NEW(job, heap, ea_vec3, count);
    tilted->normals = EA_NEW(job, heap, ea_vec3, count);
    tilted->links[EA_OWN_LINKS].at =
        ea_duplicate(job, heap, links->at, links->begin[count], sizeof(ea_link));
    if (lit) {
        tilted->sky_views = ea_duplicate(job, heap, lit->sky_views, count, sizeof(float));
        tilted->bounce_views = ea_duplicate(job, heap, lit->bounce_views, count, sizeof(float));
    }
    if (!ea_ok(job))
        return false;
    for (uint32_t cell = 0; cell < count; cell++) {
        tilted->positions[cell] = ea_affine_vector(turn, rest->positions[cell]);
        tilted->normals[cell] = ea_affine_vector(turn, rest->normals[cell]);
    }
    turn_crests(rest, turn, tilted);

    ea_draft draft = {.job = job, .heap = heap, .scratch = ea_heap_like(heap), .surface = tilted};
    const bool is_done = ea_kdtree_build(job, heap, tilted->positions, count, &tilted->tree) &&
                         ea_set_heights(&draft) && ea_find_drips(&draft) &&
                         (lit || ea_trace_sky(&draft));
    ea_heap_clear(&draft.scratch);
    return is_done && ea_find_routes(job, heap, tilted, NULL, &tilted->routes);
}
