/* Gives each cell its downhill receivers, or the cell that it drips onto. */
#include "surface/draft.h"
#include "surface/lookup.h"

typedef struct drainer {
    ea_draft *draft;
    uint32_t *steps_to_outlet; /* Across level ground; 0 where a cell drains by itself. */
} drainer;

/* Differences of height below this are rounding. */
static float level_tolerance_m(const ea_surface *surface, uint32_t cell, const ea_link *link)
{
    return 1e-4f * link->length_m + 8 * FLT_EPSILON * fabsf(surface->positions[cell].y);
}

static bool is_level(const ea_surface *surface, uint32_t cell, const ea_link *link)
{
    const float low_m = ea_min(surface->positions[cell].y, surface->positions[link->to].y);
    return link->crest_m - low_m <= level_tolerance_m(surface, cell, link) &&
           surface->normals[cell].y > 0.5f && surface->normals[link->to].y > 0.5f;
}

/* Slope times width, or 0 where water does not go. */
static float pull_of(const ea_surface *surface, uint32_t cell, const ea_link *link)
{
    const float height_m = surface->positions[cell].y;
    const float drop_m = height_m - surface->positions[link->to].y;
    const float tolerance_m = level_tolerance_m(surface, cell, link);
    if (link->crest_m > height_m + tolerance_m)
        return 0;
    if (drop_m > tolerance_m)
        return drop_m / link->length_m * link->width_m;
    const bool clings_round_edge =
        surface->normals[cell].y > 0.999f && surface->normals[link->to].y < -0.5f;
    return clings_round_edge ? link->width_m : 0;
}

static uint32_t trace_drip(const ea_draft *draft, uint32_t cell)
{
    const ea_surface *surface = draft->surface;
    const ea_vec3 down = {0, -1, 0};
    const ea_vec3 normal = surface->normals[cell];
    ea_vec3 origin = ea_lifted(surface, cell);
    if (normal.y > 0) {
        const float *reach_m = draft->cells[cell].reach_m;
        const ea_vec3 past_edge =
            ea_scale(ea_normalize(ea_flatten(down, normal)),
                     1.5f * ea_max(ea_max(reach_m[0], reach_m[1]), ea_max(reach_m[2], reach_m[3])));
        if (normal.y > 0.99999f || ea_ray_is_blocked(surface->rays, origin, past_edge, 1))
            return EA_NONE;
        origin = ea_add(origin, past_edge);
    }
    ea_hit hit;
    if (!ea_ray_hit(surface->rays, origin, down, FLT_MAX, &hit))
        return EA_OFF_SCENE;
    const float short_m = ea_min(hit.distance, ea_cell_size_m(surface, cell)) / 2;
    const uint32_t below =
        ea_cell_reached(surface, &hit.point, ea_madd(origin, down, hit.distance - short_m));
    const bool falls = normal.y <= 0 || hit.distance * normal.y > 2 * surface->lifts_m[cell];
    return falls && below != EA_NONE && surface->positions[below].y < surface->positions[cell].y
               ? below
               : EA_NONE;
}

static void find_outlets(void *data, ea_range range)
{
    const drainer *drain = data;
    ea_surface *surface = drain->draft->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        const ea_vec3 downhill = ea_flatten(ea_v3(0, -1, 0), surface->normals[cell]);
        bool can_flow = false;
        bool flows_with_slope = false;
        EA_EACH_LINK (surface, cell, link) {
            if (pull_of(surface, cell, link) == 0)
                continue;
            const ea_vec3 along = ea_sub(surface->positions[link->to], surface->positions[cell]);
            can_flow = true;
            const bool is_landing =
                surface->normals[link->to].y > ea_max(surface->normals[cell].y, 0) + 0.3f;
            flows_with_slope |= is_landing || ea_dot(along, downhill) >
                                                  0.3f * ea_length(along) * ea_length(downhill);
        }
        /* At a ragged eave, the next cell along may be a hair lower; the water still goes over. */
        const bool may_drip = !surface->is_buried[cell] && !flows_with_slope &&
                              (!can_flow || ea_length(downhill) > 0.01f);
        surface->drips[cell] = may_drip ? trace_drip(drain->draft, cell) : EA_NONE;
        drain->steps_to_outlet[cell] = can_flow || surface->drips[cell] != EA_NONE ? 0 : EA_NONE;
    }
}

/* Level ground drains toward its nearest way down. */
static void resolve_flats(const drainer *drain, uint32_t *queue)
{
    const ea_surface *surface = drain->draft->surface;
    uint32_t *steps = drain->steps_to_outlet;
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < surface->cell_count; cell++)
        if (steps[cell] == 0 && surface->normals[cell].y > 0.5f)
            queue[count++] = cell;
    for (uint32_t head = 0; head < count; head++) {
        const uint32_t cell = queue[head];
        EA_EACH_LINK (surface, cell, link) {
            if (steps[link->to] == EA_NONE && is_level(surface, cell, link)) {
                steps[link->to] = steps[cell] + 1;
                queue[count++] = link->to;
            }
        }
    }
}

static float weight_of(const drainer *drain, uint32_t cell, const ea_link *link)
{
    const ea_surface *surface = drain->draft->surface;
    const uint32_t *steps = drain->steps_to_outlet;
    if (surface->drips[cell] != EA_NONE)
        return 0;
    if (steps[cell] == 0)
        return pull_of(surface, cell, link);
    return steps[link->to] < steps[cell] && is_level(surface, cell, link) ? link->width_m : 0;
}

/* Counts until there is room to write. */
static void list_receivers(void *data, ea_range range)
{
    const drainer *drain = data;
    ea_surface *surface = drain->draft->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        ea_receiver *own =
            surface->receivers ? surface->receivers + surface->receiver_begin[cell] : NULL;
        uint32_t count = 0;
        float total = 0;
        EA_EACH_LINK (surface, cell, link) {
            const float weight = weight_of(drain, cell, link);
            if (weight > 0 && own)
                own[count] = (ea_receiver){link->to, weight};
            count += weight > 0;
            total += weight;
        }
        if (!own)
            surface->receiver_begin[cell + 1] = count;
        for (uint32_t i = 0; own && i < count; i++)
            own[i].share /= total;
    }
}

bool ea_find_drainage(ea_draft *draft)
{
    ea_job *job = draft->job;
    ea_surface *surface = draft->surface;
    const uint32_t count = surface->cell_count;
    drainer drain = {draft, EA_NEW(job, &draft->scratch, uint32_t, count)};
    uint32_t *queue = EA_NEW(job, &draft->scratch, uint32_t, count);
    surface->drips = EA_NEW(job, draft->heap, uint32_t, count);
    surface->receiver_begin = EA_NEW(job, draft->heap, uint32_t, count + 1);
    if (!ea_ok(job) ||
        !ea_parallel_for(job, "drainage", count, EA_CELL_BLOCK, find_outlets, &drain))
        return false;
    resolve_flats(&drain, queue);
    ea_parallel_for(job, NULL, count, EA_CELL_BLOCK, list_receivers, &drain);
    for (uint32_t cell = 0; cell < count; cell++)
        surface->receiver_begin[cell + 1] += surface->receiver_begin[cell];
    surface->receivers = EA_NEW(job, draft->heap, ea_receiver, surface->receiver_begin[count]);
    return ea_ok(job) && ea_parallel_for(job, NULL, count, EA_CELL_BLOCK, list_receivers, &drain);
}
