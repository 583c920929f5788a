/* Turns a small surface about its origin, for a moving object that has tilted. Its cells and links
 * stay; what depends on which way is down is found again. */
#ifndef EA_SURFACE_TILT_H
#define EA_SURFACE_TILT_H

#include "surface/surface.h"

/* `rest` is the surface as built, and its placement and rays must already be turned. The new arrays
 * and routes' own heap are the caller's to free, the first even on failure. `lit` lends its views
 * of the sky; with NULL they are traced again, which takes most of the time. */
bool ea_tilt_surface(ea_job *job, ea_heap *heap, const ea_surface *rest, const ea_affine *turn,
                     const ea_surface *lit, ea_surface *tilted);

#endif
