/* How much sky each cell sees, directly and by way of other surfaces. */
#include "laws/noise.h"
#include "surface/draft.h"
#include "surface/lookup.h"
#include "surface/smooth.h"

enum { RAY_COUNT = 12, BOUNCE_RAY_COUNT = 4 };

static const uint32_t SKY = EA_OFF_SCENE - 1;

typedef struct tracer {
    ea_surface *surface;
    uint32_t *seen; /* BOUNCE_RAY_COUNT each: a cell, SKY, EA_OFF_SCENE for ground, or EA_NONE. */
    float *seen_counts;
} tracer;

/* Consecutive cells go on with one low-discrepancy sequence , so that their errors
 * cancel when they are smoothed. */
static ea_vec3 sample_direction(ea_vec3 normal, uint32_t index)
{
    return ea_cosine_direction(normal, ea_even_unit(index, 0), ea_even_unit(index, 1));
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
            const uint32_t index = ray < BOUNCE_RAY_COUNT
                                       ? cell * BOUNCE_RAY_COUNT + ray
                                       : cell * (RAY_COUNT - BOUNCE_RAY_COUNT) + ray;
            const ea_vec3 direction = sample_direction(normal, index);
            bool is_open = false;
            ea_hit hit;
            if (ray < BOUNCE_RAY_COUNT) {
                is_open = !ea_ray_hit(surface->rays, origin, direction, FLT_MAX, &hit);
                seen[ray] = !is_open          ? ea_cell_at(surface, &hit.point)
                            : direction.y > 0 ? SKY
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

/* Sums the sky views of the surfaces seen, and counts them. Both are smoothed before one is
 * divided by the other, and the share of the view that they fill is what the sky leaves. */
static void gather_bounce(void *data, ea_range range)
{
    const tracer *trace = data;
    ea_surface *surface = trace->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        const uint32_t *seen = trace->seen + (size_t)cell * BOUNCE_RAY_COUNT;
        for (uint32_t ray = 0; ray < BOUNCE_RAY_COUNT && !surface->is_buried[cell]; ray++) {
            if (seen[ray] == SKY)
                continue;
            trace->seen_counts[cell]++;
            if (seen[ray] != EA_NONE)
                surface->bounce_views[cell] +=
                    seen[ray] == EA_OFF_SCENE ? 1 : surface->sky_views[seen[ray]];
        }
    }
}

bool ea_trace_sky(ea_draft *draft)
{
    ea_job *job = draft->job;
    ea_surface *surface = draft->surface;
    const uint32_t count = surface->cell_count;
    tracer trace = {surface,
                    EA_NEW(job, &draft->scratch, uint32_t, (size_t)count * BOUNCE_RAY_COUNT),
                    EA_NEW(job, &draft->scratch, float, count)};
    float *spare = EA_NEW(job, &draft->scratch, float, count);
    surface->sky_views = EA_NEW(job, draft->heap, float, count);
    surface->bounce_views = EA_NEW(job, draft->heap, float, count);
    if (!ea_ok(job) || !ea_parallel_for(job, "sky", count, EA_CELL_BLOCK, trace_cells, &trace) ||
        !ea_smooth(job, surface, 4, surface->sky_views, spare) ||
        !ea_parallel_for(job, NULL, count, EA_CELL_BLOCK, gather_bounce, &trace) ||
        !ea_smooth(job, surface, 6, surface->bounce_views, spare) ||
        !ea_smooth(job, surface, 6, trace.seen_counts, spare))
        return false;
    for (uint32_t cell = 0; cell < count; cell++)
        surface->bounce_views[cell] *=
            (1 - surface->sky_views[cell]) / ea_max(trace.seen_counts[cell], 1e-3f);
    return true;
}
