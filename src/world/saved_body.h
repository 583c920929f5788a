/* The water and age of one body as they are saved: with the cells that they lay on, so that they
 * can be laid on other cells of the same scene, such as another release builds. */
#ifndef EA_WORLD_SAVED_BODY_H
#define EA_WORLD_SAVED_BODY_H

#include "world/archive.h"
#include "world/world.h"

typedef struct ea_sites {
    uint32_t count;
    ea_vec3 *positions, *normals;
    float *areas_m2;
    bool *is_buried;
} ea_sites;

typedef struct ea_saved_body {
    double origin_m[3]; /* That its positions are measured from, in the world. */
    ea_vec3 shift_m;    /* Not saved: what reading added to them, for the reader's origin. */
    double area_m2;     /* Of its triangles. */
    ea_sites sites;
    bool *is_drain; /* Or NULL. */

    /* The pools are by hollow, and for a surface with other hollows also by cell. */
    uint32_t hollow_count;
    uint64_t hollows_key;
    double pooled_kg;
    float *pool_depths_m;

    ea_water water;
    ea_age age;
    ea_forcing last_forcing;
    bool is_carried_over;
} ea_saved_body;

static inline ea_sites ea_sites_of(const ea_surface *surface)
{
    return (ea_sites){surface->cell_count, surface->positions, surface->normals, surface->areas_m2,
                      surface->is_buried};
}

void ea_write_body(ea_archive *archive, const eaves_world *body);

/* Reads a body and fits it to the cells of `own`, whose heap takes its arrays. `turn` is that of a
 * mover's cells since they were built, or NULL. Release it even on failure. */
bool ea_read_body(ea_archive *archive, eaves_world *own, const ea_affine *turn,
                  ea_saved_body *saved);
/* `surface` has the routes that the body's drains give. */
bool ea_fit_body_to_routes(ea_job *job, ea_heap *heap, const ea_surface *surface,
                           ea_saved_body *saved);
/* Afterwards `saved` holds what `own` did. */
void ea_swap_body(eaves_world *own, ea_saved_body *saved);
void ea_release_body(ea_heap *heap, const ea_saved_body *saved);

/* Moves all that is by cell onto the surface's cells, keeping each total. Refuses another scene. */
bool ea_carry_over(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_saved_body *saved);

#endif
