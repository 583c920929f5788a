#include "surface/smooth.h"
#include "base/parallel.h"

typedef struct pass {
    const ea_surface *surface;
    float *from, *to;
} pass;

static void smooth_cells(void *data, ea_range range)
{
    const pass *state = data;
    const ea_surface *surface = state->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        float sum = state->from[cell];
        float total = 1;
        EA_EACH_LINK (surface, cell, link) {
            const float facing = ea_dot(surface->normals[cell], surface->normals[link->to]);
            const float weight = ea_max(4 * facing - 3, 0);
            sum += state->from[link->to] * weight;
            total += weight;
        }
        state->to[cell] = sum / total;
    }
}

bool ea_smooth(ea_job *job, const ea_surface *surface, uint32_t rounds, float *values, float *spare)
{
    for (uint32_t index = 0; index < 2 * rounds; index++) {
        pass state = {.surface = surface};
        state.from = index % 2 ? spare : values;
        state.to = index % 2 ? values : spare;
        if (!ea_parallel_for(job, "smoothing", surface->cell_count, EA_CELL_BLOCK, smooth_cells,
                             &state))
            return false;
    }
    return true;
}
