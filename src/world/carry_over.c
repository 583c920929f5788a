/* Lays a saved body on other cells. A new cell takes the mean, by area, of the old cell nearest to
 * it and of those that it is nearest to; each field is then scaled so that its total is kept. */
#include "base/parallel.h"
#include "world/saved_body.h"

/* By area. Past these it is another scene. */
static const double MOST_AREA_CHANGE = 0.01;
static const double MOST_STRAY_SHARE = 0.02;
/* In the sum of the two cells' sizes. */
static const float FARTHEST_MATCH = 1.5f;

/* From each of one set of cells to the nearest of the other that faces the same way. */
typedef struct matching {
    ea_sites from, to;
    ea_kdtree tree;
    float largest_size_m;
    uint32_t *matches; /* EA_NONE if it is buried, or none is near. */
} matching;

typedef struct search {
    const matching *match;
    uint32_t cell;
} search;

static float keep_if_alike(void *data, uint32_t other, float distance_m, float radius_m)
{
    const search *own = data;
    const ea_sites *from = &own->match->from;
    const ea_sites *to = &own->match->to;
    if (to->is_buried[other] || ea_dot(to->normals[other], from->normals[own->cell]) < 0.3f ||
        distance_m >
            FARTHEST_MATCH * (sqrtf(from->areas_m2[own->cell]) + sqrtf(to->areas_m2[other])))
        return radius_m;
    own->match->matches[own->cell] = other;
    return distance_m;
}

static void match_cells(void *data, ea_range range)
{
    const matching *match = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        match->matches[cell] = EA_NONE;
        if (!match->from.is_buried[cell])
            ea_kdtree_visit(&match->tree, match->from.positions[cell],
                            FARTHEST_MATCH *
                                (sqrtf(match->from.areas_m2[cell]) + match->largest_size_m),
                            keep_if_alike, &(search){match, cell});
    }
}

static bool refuse_another_scene(ea_job *job)
{
    return ea_fail(job, EAVES_ERROR_ARGUMENT,
                   "the saved state is of another scene, or of this one at another scale or place");
}

static bool find_matches(ea_job *job, ea_heap *heap, matching *match)
{
    for (uint32_t cell = 0; cell < match->to.count; cell++)
        match->largest_size_m = ea_max(match->largest_size_m, sqrtf(match->to.areas_m2[cell]));
    match->matches = EA_NEW(job, heap, uint32_t, match->from.count);
    if (!ea_ok(job) || !ea_parallel_for(job, "matching cells", match->from.count, EA_CELL_BLOCK,
                                        match_cells, match))
        return false;
    double whole_m2 = 0;
    double stray_m2 = 0;
    for (uint32_t cell = 0; cell < match->from.count; cell++) {
        whole_m2 += match->from.areas_m2[cell];
        if (match->matches[cell] == EA_NONE && !match->from.is_buried[cell])
            stray_m2 += match->from.areas_m2[cell];
    }
    return stray_m2 <= MOST_STRAY_SHARE * whole_m2 || refuse_another_scene(job);
}

typedef struct carrier {
    ea_job *job;
    ea_heap *heap; /* The body's. */
    matching onward, back;
    double *old_values, *values, *weights_m2;
} carrier;

/* From old_values to values. Returns the factor that would keep the total. */
static double spread(const carrier *carry)
{
    const ea_sites *old = &carry->onward.from;
    const ea_sites *now = &carry->onward.to;
    for (uint32_t cell = 0; cell < now->count; cell++) {
        const uint32_t match = carry->back.matches[cell];
        const bool is_mutual = match != EA_NONE && carry->onward.matches[match] == cell;
        carry->weights_m2[cell] = match == EA_NONE || is_mutual ? 0 : now->areas_m2[cell];
        carry->values[cell] =
            match == EA_NONE ? 0 : carry->old_values[match] * carry->weights_m2[cell];
    }
    double totals[2] = {0, 0};
    for (uint32_t cell = 0; cell < old->count; cell++) {
        const uint32_t match = carry->onward.matches[cell];
        totals[0] += carry->old_values[cell] * old->areas_m2[cell];
        if (match != EA_NONE) {
            carry->values[match] += carry->old_values[cell] * old->areas_m2[cell];
            carry->weights_m2[match] += old->areas_m2[cell];
        }
    }
    for (uint32_t cell = 0; cell < now->count; cell++) {
        carry->values[cell] /= carry->weights_m2[cell] > 0 ? carry->weights_m2[cell] : 1;
        totals[1] += carry->values[cell] * now->areas_m2[cell];
    }
    return totals[0] > 0 && totals[1] > 1e-30 ? totals[0] / totals[1] : 1;
}

/* Defines a function that replaces an array, which may be NULL, with one for the new cells. It
 * scales by *factor, which it finds first if that is 0. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type */
#define DEFINE_CARRY(name, type, most)                                                             \
    static void name(const carrier *carry, type **field, double *factor)                           \
    {                                                                                              \
        const uint32_t count = carry->onward.to.count;                                             \
        type *carried = *field ? EA_NEW(carry->job, carry->heap, type, count) : NULL;              \
        if (!carried)                                                                              \
            return;                                                                                \
        for (uint32_t cell = 0; cell < carry->onward.from.count; cell++)                           \
            carry->old_values[cell] = fmax((double)(*field)[cell], 0);                             \
        const double own_factor = spread(carry);                                                   \
        *factor = *factor > 0 ? *factor : own_factor;                                              \
        for (uint32_t cell = 0; cell < count; cell++)                                              \
            carried[cell] = (type)fmin(*factor * carry->values[cell], most);                       \
        ea_release(carry->heap, *field);                                                           \
        *field = carried;                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_CARRY(carry_store, int64_t, 0x1p62)
DEFINE_CARRY(carry_doubles, double, 1e30)
DEFINE_CARRY(carry_floats, float, 1e12)

static uint32_t cell_in_place_of(const carrier *carry, uint32_t old_cell)
{
    const uint32_t match = carry->onward.matches[old_cell];
    return match != EA_NONE
               ? match
               : ea_kdtree_nearest(&carry->onward.tree, carry->onward.from.positions[old_cell]);
}

static void carry_drains(const carrier *carry, ea_saved_body *saved)
{
    const uint32_t count = carry->onward.to.count;
    bool *is_drain = saved->is_drain ? EA_NEW(carry->job, carry->heap, bool, count) : NULL;
    if (!is_drain)
        return;
    for (uint32_t cell = 0; cell < count; cell++)
        is_drain[cell] =
            carry->back.matches[cell] != EA_NONE && saved->is_drain[carry->back.matches[cell]];
    for (uint32_t cell = 0; cell < saved->sites.count; cell++)
        if (saved->is_drain[cell])
            is_drain[cell_in_place_of(carry, cell)] = true;
    ea_release(carry->heap, saved->is_drain);
    saved->is_drain = is_drain;
}

static void carry_water(const carrier *carry, ea_saved_body *saved)
{
    ea_water *water = &saved->water;
    double snow_factor = 0; /* Shared, so that the snow keeps its density. */
    carry_store(carry, &water->film, &(double){0});
    carry_store(carry, &water->absorbed, &(double){0});
    carry_store(carry, &water->snow.mass, &snow_factor);
    carry_store(carry, &water->snow.volume, &snow_factor);
    carry_doubles(carry, &water->received_kg_m2, &(double){0});
    carry_floats(carry, &saved->pool_depths_m, &(double){0});
    for (size_t i = 0; i < water->sources.count; i++)
        water->sources.at[i].cell = cell_in_place_of(carry, water->sources.at[i].cell);
    for (size_t i = 0; i < water->arrivals.count; i++)
        water->arrivals.at[i].cell = cell_in_place_of(carry, water->arrivals.at[i].cell);
    water->has_tilted = true;
}

static void carry_age(const carrier *carry, ea_age *age)
{
    carry_floats(carry, &age->metal_lost_um, &(double){0});
    carry_floats(carry, &age->catchments_m, &(double){1});
    for (uint32_t substance = 0; substance < EAVES_MOST_SUBSTANCES; substance++)
        carry_floats(carry, &age->stocks_kg_m2[substance], &(double){0});
}

bool ea_carry_over(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_saved_body *saved)
{
    const ea_sites old = saved->sites;
    const ea_sites now = ea_sites_of(surface);
    const double area_m2 = surface->placement->area_m2;
    if (old.count == 0 || now.count == 0 ||
        !(fabs(saved->area_m2 - area_m2) <= MOST_AREA_CHANGE * area_m2))
        return refuse_another_scene(job);
    ea_heap scratch = ea_heap_like(heap);
    carrier carry = {job,
                     heap,
                     {.from = old, .to = now, .tree = surface->tree},
                     {.from = now, .to = old},
                     EA_NEW(job, &scratch, double, old.count),
                     EA_NEW(job, &scratch, double, now.count),
                     EA_NEW(job, &scratch, double, now.count)};
    if (ea_ok(job) && ea_kdtree_build(job, &scratch, old.positions, old.count, &carry.back.tree) &&
        find_matches(job, &scratch, &carry.onward) && find_matches(job, &scratch, &carry.back)) {
        carry_drains(&carry, saved);
        carry_water(&carry, saved);
        carry_age(&carry, &saved->age);
        saved->is_carried_over = true;
    }
    ea_heap_clear(&scratch);
    return ea_ok(job);
}
