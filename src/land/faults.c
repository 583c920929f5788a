/* Names what is wrong with rivers that were laid out by hand. */
#include "base/table.h"
#include "land/rivers.h"

#include <stdio.h>
#include <stdlib.h>

static const double FARTHEST_M = 1e9;
static const double ROUNDING_M = 1e-3;

static bool check_point(ea_job *job, const eaves_river_point *point,
                        const eaves_river_point *before)
{
    for (int axis = 0; axis < 3; axis++)
        ea_check_range(job, "a coordinate of position", point->position_m[axis], -FARTHEST_M,
                       FARTHEST_M);
    if (ea_ok(job) && !(point->width_m > 0))
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "width_m is %g; it must be more than 0",
                       point->width_m);
    ea_check_range(job, "width_m", point->width_m, 0, 1e6);
    ea_check_range(job, "depth_m", point->depth_m, 0, 1e4);
    ea_check_range(job, "speed_m_s", point->speed_m_s, 0, 100);
    ea_check_range(job, "discharge_m3_s", point->discharge_m3_s, 0, 1e12);
    ea_check_range(job, "kind", point->kind, 0, EAVES_WATER_FALL);
    if (ea_ok(job) && before && point->position_m[1] > before->position_m[1] + ROUNDING_M)
        return ea_fail(
            job, EAVES_ERROR_ARGUMENT,
            "it runs uphill, from a height of %g m to %g m; list points from upstream down",
            before->position_m[1], point->position_m[1]);
    return ea_ok(job);
}

static bool check_reach(ea_job *job, const eaves_reach *reach)
{
    if (reach->point_count < 2 || !reach->points)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "reach %u needs 2 or more points", reach->id);
    double run_m = 0;
    for (uint32_t i = 0; i < reach->point_count; i++) {
        const eaves_river_point *point = &reach->points[i];
        if (!check_point(job, point, i ? point - 1 : NULL)) {
            char subject[64];
            snprintf(subject, sizeof subject, "reach %u, point %u", reach->id, i);
            ea_name_failure(job, subject);
            return false;
        }
        run_m += i ? hypot(point->position_m[0] - point[-1].position_m[0],
                           point->position_m[2] - point[-1].position_m[2])
                   : 0;
    }
    return run_m > 0 ||
           ea_fail(job, EAVES_ERROR_ARGUMENT,
                   "reach %u has no length: its points differ in neither x nor z", reach->id);
}

typedef struct side {
    const double *from, *to;
    uint32_t index;
} side;

static int compare_west_ends(const void *left, const void *right)
{
    const side *a = left;
    const side *b = right;
    const double ahead_m = fmin(a->from[0], a->to[0]) - fmin(b->from[0], b->to[0]);
    return ahead_m != 0 ? (ahead_m > 0) - (ahead_m < 0)
                        : (a->index > b->index) - (a->index < b->index);
}

static double turn_m2(const double *from, const double *to, const double *point)
{
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

static bool do_cross(const side *a, const side *b)
{
    return fmax(a->from[1], a->to[1]) >= fmin(b->from[1], b->to[1]) &&
           fmax(b->from[1], b->to[1]) >= fmin(a->from[1], a->to[1]) &&
           turn_m2(a->from, a->to, b->from) * turn_m2(a->from, a->to, b->to) < 0 &&
           turn_m2(b->from, b->to, a->from) * turn_m2(b->from, b->to, a->to) < 0;
}

static bool check_outline(ea_job *job, ea_heap *scratch, const eaves_lake *lake)
{
    const size_t count = lake->outline_count;
    if (count < 3 || !lake->outline_m)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "its outline needs 3 or more points");
    for (size_t i = 0; i < 2 * count; i++)
        ea_check_range(job, "a coordinate of its outline", lake->outline_m[i], -FARTHEST_M,
                       FARTHEST_M);
    side *sides = ea_ok(job) ? EA_NEW(job, scratch, side, count) : NULL;
    if (!sides)
        return false;
    double area_m2 = 0;
    for (size_t i = 0; i < count; i++) {
        sides[i] =
            (side){lake->outline_m + 2 * i, lake->outline_m + 2 * ((i + 1) % count), (uint32_t)i};
        area_m2 += turn_m2(lake->outline_m, sides[i].from, sides[i].to);
    }
    qsort(sides, count, sizeof *sides, compare_west_ends);
    for (const side *a = sides; a < sides + count; a++)
        for (const side *b = a + 1;
             b < sides + count && fmin(b->from[0], b->to[0]) <= fmax(a->from[0], a->to[0]); b++)
            if (do_cross(a, b))
                return ea_fail(job, EAVES_ERROR_ARGUMENT,
                               "its outline crosses itself, in the sides from points %u and %u",
                               a->index, b->index);
    ea_release(scratch, sides);
    return area_m2 != 0 || ea_fail(job, EAVES_ERROR_ARGUMENT, "its outline has no area");
}

bool ea_check_waters(ea_job *job, ea_heap *scratch, const eaves_rivers_def *def)
{
    if ((def->reach_count && !def->reaches) || (def->lake_count && !def->lakes))
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "need as many reaches and lakes as are counted");
    for (uint32_t i = 0; i < def->reach_count; i++)
        if (!check_reach(job, &def->reaches[i]))
            return false;
    for (uint32_t i = 0; i < def->lake_count; i++) {
        const eaves_lake *lake = &def->lakes[i];
        if (ea_check_range(job, "reserved", lake->reserved, 0, 0) &&
            ea_check_range(job, "level_m", lake->level_m, -FARTHEST_M, FARTHEST_M) &&
            ea_check_range(job, "area_m2", lake->area_m2, 0, 1e24) &&
            ea_check_range(job, "volume_m3", lake->volume_m3, 0, 1e30) &&
            check_outline(job, scratch, lake))
            continue;
        char subject[32];
        snprintf(subject, sizeof subject, "lake %u", lake->id);
        ea_name_failure(job, subject);
        return false;
    }
    return true;
}

static bool enter(ea_job *job, ea_table *ids, const char *what, uint32_t id, uint32_t index)
{
    return (id != EAVES_NO_ID || ea_fail(job, EAVES_ERROR_ARGUMENT, "a %s has no id", what)) &&
           (ea_table_intern(ids, id, index) == index ||
            ea_fail(job, EAVES_ERROR_ARGUMENT, "more than one %s has the id %u", what, id));
}

/* Each unknown id takes a slot, but the first ends the search. */
static bool look_up(ea_table *ids, uint32_t id, uint32_t *index)
{
    *index = id == EAVES_NO_ID ? EA_NONE : ea_table_intern(ids, id, EA_NONE);
    return id == EAVES_NO_ID || *index != EA_NONE;
}

static bool check_for_loops(ea_job *job, ea_heap *scratch, const eaves_rivers_def *def,
                            const ea_reach_ends *ends)
{
    uint32_t *walks = EA_NEW(job, scratch, uint32_t, def->reach_count);
    for (uint32_t start = 0; walks && start < def->reach_count; start++) {
        uint32_t reach = start;
        for (; reach != EA_NONE && walks[reach] == 0; reach = ends[reach].downstream)
            walks[reach] = start + 1;
        if (reach != EA_NONE && walks[reach] == start + 1)
            return ea_fail(job, EAVES_ERROR_ARGUMENT, "reach %u is downstream of itself, in a loop",
                           def->reaches[reach].id);
    }
    return walks != NULL;
}

bool ea_link_reaches(ea_job *job, ea_heap *scratch, const eaves_rivers_def *def,
                     ea_reach_ends *ends)
{
    ea_table reaches;
    ea_table lakes;
    if (!ea_table_create(job, scratch, (size_t)def->reach_count + 1, &reaches) ||
        !ea_table_create(job, scratch, (size_t)def->lake_count + 1, &lakes))
        return false;
    for (uint32_t i = 0; i < def->reach_count && ea_ok(job); i++)
        enter(job, &reaches, "reach", def->reaches[i].id, i);
    for (uint32_t i = 0; i < def->lake_count && ea_ok(job); i++)
        enter(job, &lakes, "lake", def->lakes[i].id, i);
    for (uint32_t i = 0; i < def->reach_count && ea_ok(job); i++) {
        const eaves_reach *reach = &def->reaches[i];
        ends[i].source_lake = EA_NONE;
        if (!look_up(&reaches, reach->downstream, &ends[i].downstream))
            return ea_fail(job, EAVES_ERROR_ARGUMENT,
                           "reach %u: downstream is %u, and no reach has that id", reach->id,
                           reach->downstream);
        if (!look_up(&lakes, reach->lake, &ends[i].lake))
            return ea_fail(job, EAVES_ERROR_ARGUMENT,
                           "reach %u: lake is %u, and no lake has that id", reach->id, reach->lake);
    }
    for (uint32_t i = 0; i < def->lake_count && ea_ok(job); i++) {
        uint32_t outlet;
        if (!look_up(&reaches, def->lakes[i].outlet, &outlet))
            return ea_fail(job, EAVES_ERROR_ARGUMENT,
                           "lake %u: outlet is %u, and no reach has that id", def->lakes[i].id,
                           def->lakes[i].outlet);
        if (outlet != EA_NONE)
            ends[outlet].source_lake = i;
    }
    return ea_ok(job) && check_for_loops(job, scratch, def, ends);
}
