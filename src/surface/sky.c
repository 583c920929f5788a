/* How much sky each cell sees, directly and by way of other surfaces. */
#include "surface/draft.h"
#include "surface/lookup.h"
#include "surface/smooth.h"

enum { RAY_COUNT = 12, BOUNCE_RAY_COUNT = 4 };

typedef struct tracer {
    ea_surface *surface;
    uint32_t *seen; /* BOUNCE_RAY_COUNT cells, EA_OFF_SCENE for open ground, or EA_NONE. */
} tracer;

/* Consecutive cells go on with one low-discrepancy sequence (Roberts' R2), so that their errors
 * cancel when they are smoothed. */
static ea_vec3 sample_direction(ea_vec3 normal, uint32_t index)
{
    return ea_cosine_direction(normal, (float)((index * 3242174889u) >> 8) * 0x1p-24f,
                               (float)((index * 2447445413u) >> 8) * 0x1p-24f);
}

static void trace_cells(void *data, ea_range range)
{
    const tracer *trace = data;
    ea_surface *surface = trace->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        uint32_t *seen = trace->seen + (size_t)cell * BOUNCE_RAY_COUNT;
        const ea_vec3 origin = ea_lifted(surface, cell);
        const ea_vec3 normal = surface->normals[cell];
        uint32_t upward_count = 0;
        uint32_t open_count = 0;
        for (uint32_t ray = 0; ray < RAY_COUNT && !surface->is_buried[cell]; ray++) {
            const ea_vec3 direction = sample_direction(normal, cell * RAY_COUNT + ray);
            bool is_open = false;
            ea_hit hit;
            if (ray < BOUNCE_RAY_COUNT) {
                is_open = !ea_ray_hit(surface->rays, origin, direction, FLT_MAX, &hit);
                seen[ray] = !is_open          ? ea_cell_at(surface, &hit.point)
                            : direction.y > 0 ? EA_NONE
                                              : EA_OFF_SCENE;
            } else if (direction.y > 0) {
                is_open = !ea_ray_is_blocked(surface->rays, origin, direction, FLT_MAX);
            }
            upward_count += direction.y > 0;
            open_count += is_open && direction.y > 0;
        }
        /* The share of directions that point up is known exactly, so only shelter is sampled. */
        surface->sky_views[cell] =
            upward_count ? (float)open_count / (float)upward_count * (1 + normal.y) / 2 : 0;
    }
}

/* The mean sky view of the surfaces seen, times the share of the view that they fill. */
static void gather_bounce(void *data, ea_range range)
{
    const tracer *trace = data;
    ea_surface *surface = trace->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        const uint32_t *seen = trace->seen + (size_t)cell * BOUNCE_RAY_COUNT;
        float sum = 0;
        for (uint32_t ray = 0; ray < BOUNCE_RAY_COUNT && !surface->is_buried[cell]; ray++)
            sum += seen[ray] == EA_NONE        ? 0
                   : seen[ray] == EA_OFF_SCENE ? 1
                                               : surface->sky_views[seen[ray]];
        surface->bounce_views[cell] = sum / BOUNCE_RAY_COUNT;
    }
}

bool ea_trace_sky(ea_draft *draft)
{
    ea_job *job = draft->job;
    ea_surface *surface = draft->surface;
    const uint32_t count = surface->cell_count;
    tracer trace = {surface,
                    EA_NEW(job, &draft->scratch, uint32_t, (size_t)count * BOUNCE_RAY_COUNT)};
    float *spare = EA_NEW(job, &draft->scratch, float, count);
    surface->sky_views = EA_NEW(job, draft->heap, float, count);
    surface->bounce_views = EA_NEW(job, draft->heap, float, count);
    return ea_ok(job) && ea_parallel_for(job, "sky", count, EA_CELL_BLOCK, trace_cells, &trace) &&
           ea_smooth(job, surface, 3, surface->sky_views, spare) &&
           ea_parallel_for(job, NULL, count, EA_CELL_BLOCK, gather_bounce, &trace) &&
           ea_smooth(job, surface, 6, surface->bounce_views, spare);
}
