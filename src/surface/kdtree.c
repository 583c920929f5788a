#include "surface/kdtree.h"
#include "base/parallel.h"
#include "laws/noise.h"

enum { LEAF_POINTS = 12, SERIAL_LEVELS = 6, MOST_LEVELS = 40 };

typedef struct entry {
    float at[3];
    uint32_t point;
} entry;

typedef struct span {
    uint32_t begin, end;
} span;

typedef struct builder {
    entry *entries;
    uint8_t *axes;
    span spans[2 << SERIAL_LEVELS]; /* A binary heap from index 1. */
    uint32_t first_span;
} builder;

/* Hoare's selection. It stops on equal keys, so a flat floor does not make it quadratic. */
static void select_middle(entry *entries, int64_t low, int64_t high, int64_t middle, uint32_t axis)
{
    while (low < high) {
        const uint32_t pick = ea_hash32((uint32_t)(low + high)) % (uint32_t)(high - low + 1);
        const float pivot = entries[low + pick].at[axis];
        int64_t left = low;
        int64_t right = high;
        while (left <= right) {
            while (entries[left].at[axis] < pivot)
                left++;
            while (entries[right].at[axis] > pivot)
                right--;
            if (left <= right) {
                const entry swapped = entries[left];
                entries[left++] = entries[right];
                entries[right--] = swapped;
            }
        }
        if (right < middle)
            low = left;
        if (middle < left)
            high = right;
    }
}

static void split(const builder *build, span whole, span halves[2])
{
    halves[0] = halves[1] = (span){0};
    if (whole.end - whole.begin <= LEAF_POINTS)
        return;
    ea_box bounds = ea_empty_box();
    const uint32_t stride = (whole.end - whole.begin) / 61 + 1;
    for (uint32_t i = whole.begin; i < whole.end; i += stride)
        ea_box_include(&bounds, ea_v3(build->entries[i].at[0], build->entries[i].at[1],
                                      build->entries[i].at[2]));
    const uint32_t axis = ea_largest_axis(ea_box_size(bounds));
    const uint32_t middle = whole.begin + (whole.end - whole.begin) / 2;
    select_middle(build->entries, whole.begin, whole.end - 1, middle, axis);
    build->axes[middle] = (uint8_t)axis;
    halves[0] = (span){whole.begin, middle};
    halves[1] = (span){middle + 1, whole.end};
}

static void split_level(void *data, ea_range range)
{
    builder *build = data;
    const size_t index = build->first_span + range.begin;
    split(build, build->spans[index], &build->spans[2 * index]);
}

static void split_to_leaves(void *data, ea_range range)
{
    const builder *build = data;
    span stack[MOST_LEVELS] = {build->spans[build->first_span + range.begin]};
    for (size_t depth = 1; depth > 0;) {
        const span whole = stack[--depth];
        if (whole.end - whole.begin > LEAF_POINTS) {
            split(build, whole, &stack[depth]);
            depth += 2;
        }
    }
}

bool ea_kdtree_build(ea_job *job, ea_heap *heap, const ea_vec3 *points, uint32_t count,
                     ea_kdtree *tree)
{
    *tree = (ea_kdtree){points, count, EA_NEW(job, heap, uint32_t, count),
                        EA_NEW(job, heap, uint8_t, count)};
    builder build = {.entries = EA_NEW(job, heap, entry, count), .axes = tree->axes};
    if (!ea_ok(job))
        return false;
    for (uint32_t i = 0; i < count; i++)
        build.entries[i] = (entry){{points[i].x, points[i].y, points[i].z}, i};
    build.spans[1] = (span){0, count};
    for (build.first_span = 1; build.first_span < 1 << SERIAL_LEVELS; build.first_span *= 2)
        ea_parallel_for(job, NULL, build.first_span, 1, split_level, &build);
    ea_parallel_for(job, "kd-tree", build.first_span, 1, split_to_leaves, &build);
    for (uint32_t i = 0; i < count; i++)
        tree->order[i] = build.entries[i].point;
    ea_release(heap, build.entries);
    return ea_ok(job);
}

void ea_kdtree_visit(const ea_kdtree *tree, ea_vec3 centre, float radius, ea_point_visitor *visit,
                     void *data)
{
    struct pending {
        span range;
        float least_distance;
    } stack[MOST_LEVELS] = {{{0, tree->count}, 0}};
    for (size_t depth = 1; depth > 0;) {
        const struct pending next = stack[--depth];
        if (next.least_distance > radius)
            continue;
        span here = next.range;
        if (here.end - here.begin > LEAF_POINTS) {
            const uint32_t middle = here.begin + (here.end - here.begin) / 2;
            const float beyond =
                ea_component(ea_sub(centre, tree->points[tree->order[middle]]), tree->axes[middle]);
            const span halves[2] = {{here.begin, middle}, {middle + 1, here.end}};
            stack[depth++] =
                (struct pending){halves[beyond <= 0], ea_max(fabsf(beyond), next.least_distance)};
            stack[depth++] = (struct pending){halves[beyond > 0], next.least_distance};
            here = (span){middle, middle + 1};
        }
        for (uint32_t i = here.begin; i < here.end; i++) {
            const float distance = ea_distance(centre, tree->points[tree->order[i]]);
            if (distance <= radius)
                radius = visit(data, tree->order[i], distance, radius);
        }
    }
}

static float keep_nearest(void *data, uint32_t point, float distance, float radius)
{
    (void)radius;
    *(uint32_t *)data = point;
    return distance;
}

uint32_t ea_kdtree_nearest(const ea_kdtree *tree, ea_vec3 centre)
{
    uint32_t nearest = EA_NONE;
    ea_kdtree_visit(tree, centre, FLT_MAX, keep_nearest, &nearest);
    return nearest;
}
