#include "surface/overlap.h"
#include "laws/prelude.h"

#include <stdlib.h>

static int compare_left_ends(const void *left, const void *right)
{
    const ea_flat_triangle *a = left;
    const ea_flat_triangle *b = right;
    if (a->min_x != b->min_x)
        return a->min_x < b->min_x ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static bool has_separating_edge(const ea_flat_triangle *a, const ea_flat_triangle *b,
                                float tolerance)
{
    for (int edge = 0; edge < 3; edge++) {
        const float along_x = a->x[(edge + 1) % 3] - a->x[edge];
        const float along_y = a->y[(edge + 1) % 3] - a->y[edge];
        float deepest = -INFINITY;
        for (int corner = 0; corner < 3; corner++)
            deepest = ea_max(deepest, along_x * (b->y[corner] - a->y[edge]) -
                                          along_y * (b->x[corner] - a->x[edge]));
        if (deepest <= tolerance * (fabsf(along_x) + fabsf(along_y)))
            return true;
    }
    return false;
}

void ea_mark_overlaps(ea_flat_triangle *triangles, uint32_t count, float tolerance,
                      bool *is_overlapping)
{
    for (ea_flat_triangle *t = triangles; t < triangles + count; t++) {
        t->min_x = ea_min(t->x[0], ea_min(t->x[1], t->x[2]));
        t->max_x = ea_max(t->x[0], ea_max(t->x[1], t->x[2]));
        t->min_y = ea_min(t->y[0], ea_min(t->y[1], t->y[2]));
        t->max_y = ea_max(t->y[0], ea_max(t->y[1], t->y[2]));
        is_overlapping[t->rank] = false;
    }
    qsort(triangles, count, sizeof *triangles, compare_left_ends);
    for (const ea_flat_triangle *a = triangles; a < triangles + count; a++)
        for (const ea_flat_triangle *b = a + 1; b < triangles + count && b->min_x < a->max_x; b++)
            if (b->min_y < a->max_y && a->min_y < b->max_y &&
                !has_separating_edge(a, b, tolerance) && !has_separating_edge(b, a, tolerance))
                is_overlapping[a->rank > b->rank ? a->rank : b->rank] = true;
}
