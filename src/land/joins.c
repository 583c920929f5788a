/* Where waters meet, each takes on the other's level and motion, so that no seam shows. */
#include "land/courses.h"

/* Where they overlap, the smaller lies this far under the larger. */
static const float TUCK_M = 0.015f;

static ea_station *first_of(const ea_courses *courses, uint32_t reach)
{
    return courses->stations.at + courses->of_reaches[reach].first;
}

static ea_station *last_of(const ea_courses *courses, uint32_t reach)
{
    return first_of(courses, reach) + courses->of_reaches[reach].count - 1;
}

static void take_on(ea_station *own, const ea_station *other, float share)
{
    own->speed_m_s = ea_mix(own->speed_m_s, other->speed_m_s, share);
    own->depth_m = ea_mix(own->depth_m, other->depth_m, share);
    own->foam = ea_mix(own->foam, other->foam, share);
}

/* The main stem ends in the very row of vertices that the next reach begins with. */
static void run_on(const ea_courses *courses, uint32_t upper, uint32_t lower)
{
    ea_station *next = first_of(courses, lower);
    ea_station *last = last_of(courses, upper);
    next->ahead = next->downstream = ea_length(ea_add(next->ahead, last->ahead)) > 0.1f
                                         ? ea_normalize(ea_add(next->ahead, last->ahead))
                                         : next->ahead;
    const float end_m = last->along_m;
    const float easing_m = ea_min(4 * next->half_width_m, end_m);
    for (ea_station *own = first_of(courses, upper); own < last; own++) {
        const float share = ea_smoothstep(end_m - easing_m, end_m, own->along_m);
        take_on(own, next, share);
        own->half_width_m = ea_mix(own->half_width_m, next->half_width_m, share);
    }
    *last = *next;
    last->along_m = end_m;
}

/* Leaves in *nearest the point of this course that is nearest, if that is nearer than it was. */
static void find_nearest(const ea_courses *courses, uint32_t reach, ea_vec3 point,
                         ea_station *nearest)
{
    for (uint32_t i = 1; reach != EA_NONE && i < courses->of_reaches[reach].count; i++) {
        const ea_station *to = first_of(courses, reach) + i;
        const ea_vec3 foot =
            ea_mix3(to[-1].point, to->point, ea_nearest_share(to[-1].point, to->point, point));
        if (ea_plan_distance(foot, point) < ea_plan_distance(nearest->point, point)) {
            *nearest = *to;
            nearest->point = foot;
        }
    }
}

static void merge_into(const ea_courses *courses, uint32_t tributary, uint32_t lower)
{
    const ea_station *last = last_of(courses, tributary);
    for (uint32_t i = courses->of_reaches[tributary].count; i-- > 0;) {
        ea_station *own = first_of(courses, tributary) + i;
        ea_station river = *first_of(courses, lower);
        find_nearest(courses, lower, own->point, &river);
        find_nearest(courses, courses->of_reaches[lower].main, own->point, &river);
        const float within_m = river.half_width_m + own->half_width_m;
        const float share = ea_smoothstep(within_m + 4 * own->half_width_m, within_m,
                                          ea_plan_distance(own->point, river.point));
        /* A stream that ends high above the river has been given a fall, which it keeps. */
        if (share == 0 || last->point.y > river.point.y + river.half_width_m)
            return;
        take_on(own, &river, share);
        own->merged = share;
        own->downstream = ea_normalize(ea_mix3(own->downstream, river.downstream, share));
        own->point.y = ea_mix(own->point.y, ea_min(river.point.y - TUCK_M, own->point.y), share);
    }
}

/* From one end of a course, going by `step`, for as long as it is level with the lake and in it. */
static void enter_lake(const eaves_lake *lake, const double origin_m[3], ea_station *end,
                       uint32_t count, int step)
{
    const float level_m = (float)(lake->level_m - origin_m[1]);
    float within_m = 0;
    for (uint32_t i = 0; i < count && ea_is_in_outline(lake, origin_m, end[(int)i * step].point);
         i++)
        within_m = fabsf(end[(int)i * step].along_m - end->along_m);
    const float end_m = end->along_m;
    for (uint32_t i = 0; i < count; i++) {
        ea_station *own = &end[(int)i * step];
        const float from_end_m = fabsf(own->along_m - end_m);
        const float is_level =
            ea_smoothstep(0.3f * own->half_width_m, 0, fabsf(own->point.y - level_m));
        own->in_lake =
            ea_max(own->in_lake, is_level * ea_smoothstep(within_m + 2 * own->half_width_m,
                                                          within_m, from_end_m));
        own->spent =
            ea_max(own->spent, is_level * ea_smoothstep(ea_max(within_m, 2 * own->half_width_m), 0,
                                                        from_end_m));
    }
}

/* So that a pattern laid out by the UVs goes on down the main stem. */
static void number_stem(const eaves_rivers *rivers, const ea_courses *courses, uint32_t upper)
{
    for (uint32_t lower;
         (lower = rivers->ends[upper].downstream) != EA_NONE &&
         courses->of_reaches[lower].main == upper && courses->of_reaches[lower].count > 0;
         upper = lower)
        for (uint32_t i = 0; i < courses->of_reaches[lower].count; i++)
            first_of(courses, lower)[i].along_m += last_of(courses, upper)->along_m;
}

void ea_join_courses(const eaves_rivers *rivers, const double origin_m[3],
                     const ea_courses *courses)
{
    const ea_course *all = courses->of_reaches;
    for (uint32_t i = 0; i < rivers->all.reach_count; i++) {
        const ea_reach_ends ends = rivers->ends[i];
        if (all[i].count > 0 && ends.lake != EA_NONE)
            enter_lake(&rivers->all.lakes[ends.lake], origin_m, last_of(courses, i), all[i].count,
                       -1);
        if (all[i].count > 0 && ends.source_lake != EA_NONE)
            enter_lake(&rivers->all.lakes[ends.source_lake], origin_m, first_of(courses, i),
                       all[i].count, 1);
    }
    for (int is_main = 1; is_main >= 0; is_main--) {
        for (uint32_t i = 0; i < rivers->all.reach_count; i++) {
            const uint32_t lower = rivers->ends[i].downstream;
            if (lower == EA_NONE || all[i].count == 0 || all[lower].count == 0 ||
                (all[lower].main == i) != is_main)
                continue;
            if (is_main)
                run_on(courses, i, lower);
            else if (rivers->ends[i].lake == EA_NONE)
                merge_into(courses, i, lower);
        }
    }
    for (uint32_t i = 0; i < rivers->all.reach_count; i++) {
        for (uint32_t station = all[i].count; station-- > 1;) {
            ea_station *own = first_of(courses, i) + station;
            own[-1].point.y = ea_max(own[-1].point.y, own->point.y);
        }
        if (all[i].main == EA_NONE && all[i].count > 0)
            number_stem(rivers, courses, i);
    }
}
