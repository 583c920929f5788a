/* Takes the noise out of a sampled field by averaging over links that do not turn a corner. */
#ifndef EA_SURFACE_SMOOTH_H
#define EA_SURFACE_SMOOTH_H

#include "surface/surface.h"

/* Each round is two passes, there and back. spare has room for a value a cell. */
bool ea_smooth(ea_job *job, const ea_surface *surface, uint32_t rounds, float *values,
               float *spare);

#endif
