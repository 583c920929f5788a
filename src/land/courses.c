#include "land/courses.h"

#include <stdlib.h>

enum { MOST_EASINGS = 300, MOST_PLUME_STRIDES = 8 };
static const float MOST_TURN_RAD = 0.18f; /* Between stations. */
static const float TIGHTEST_BEND = 1.6f;  /* A radius, in half widths. */
static const float PLUME_WIDTHS = 1.6f;

typedef struct layer {
    ea_job *job;
    ea_heap *heap;
    const eaves_rivers *rivers;
    const double *origin_m;
    ea_courses *courses;
    float open_water_m; /* From the shore. */
    EA_LIST(ea_station) knots;
} layer;

float ea_outline_hand(const eaves_lake *lake)
{
    const double *first = lake->outline_m;
    double area_m2 = 0;
    for (const double *at = first; at + 2 < first + (size_t)2 * lake->outline_count; at += 2)
        area_m2 +=
            (at[0] - first[0]) * (at[3] - first[1]) - (at[1] - first[1]) * (at[2] - first[0]);
    return area_m2 > 0 ? 1 : -1;
}

bool ea_is_in_outline(const eaves_lake *lake, const double origin_m[3], ea_vec3 point)
{
    bool is_inside = false;
    for (uint32_t i = 0; i < lake->outline_count; i++) {
        const ea_vec3 from = ea_shore_point(lake, i, origin_m);
        const ea_vec3 to = ea_shore_point(lake, i + 1, origin_m);
        if ((from.z > point.z) != (to.z > point.z))
            is_inside ^= ea_mix(from.x, to.x, (point.z - from.z) / (to.z - from.z)) > point.x;
    }
    return is_inside;
}

static ea_station station_of(const layer *lay, const eaves_river_point *point)
{
    static const float foams[] = {0, 0.5f, 1};
    return (ea_station){.point = ea_from_origin(point->position_m, lay->origin_m),
                        .half_width_m = point->width_m / 2,
                        .depth_m = point->depth_m,
                        .speed_m_s = point->speed_m_s,
                        .foam = foams[point->kind],
                        .kind = point->kind};
}

static bool do_meet(const eaves_reach *upper, const eaves_reach *lower)
{
    const double *end_m = upper->points[upper->point_count - 1].position_m;
    return ea_length(ea_from_origin(end_m, lower->points->position_m)) <
           0.05f * lower->points->width_m;
}

static float last_width_m(const eaves_reach *reach)
{
    return reach->points[reach->point_count - 1].width_m;
}

static void find_mains(const layer *lay, float least_width_m)
{
    const eaves_reach *reaches = lay->rivers->all.reaches;
    for (uint32_t i = 0; i < lay->rivers->all.reach_count; i++)
        lay->courses->of_reaches[i].main = EA_NONE;
    for (uint32_t i = 0; i < lay->rivers->all.reach_count; i++) {
        const uint32_t next = lay->rivers->ends[i].downstream;
        if (next == EA_NONE || !do_meet(&reaches[i], &reaches[next]) ||
            last_width_m(&reaches[i]) < least_width_m)
            continue;
        uint32_t *main = &lay->courses->of_reaches[next].main;
        *main = *main == EA_NONE || last_width_m(&reaches[i]) > last_width_m(&reaches[*main])
                    ? i
                    : *main;
    }
}

/* From the shore; below 0 outside. */
static float clearance_m(const layer *lay, const eaves_lake *lake, ea_vec3 point)
{
    float least_m = FLT_MAX;
    for (uint32_t i = 0; i < lake->outline_count; i++) {
        const ea_vec3 from = ea_shore_point(lake, i, lay->origin_m);
        const ea_vec3 to = ea_shore_point(lake, i + 1, lay->origin_m);
        least_m = ea_min(
            least_m, ea_plan_distance(point, ea_mix3(from, to, ea_nearest_share(from, to, point))));
    }
    return ea_is_in_outline(lake, lay->origin_m, point) ? least_m : -least_m;
}

/* Carries on into a lake, so that the current has room to fade; and on to open water, since a grid
 * shows a narrow inlet as dry. */
static bool add_plume(layer *lay, uint32_t index, ea_station end, ea_vec3 inner)
{
    ea_vec3 outward = ea_normalize(ea_level(ea_sub(end.point, inner)));
    const float stride_m = ea_max(2 * PLUME_WIDTHS * end.half_width_m, 0.8f * lay->open_water_m);
    float best_m = 0;
    for (int stride = 0;
         index != EA_NONE && stride < MOST_PLUME_STRIDES && best_m <= lay->open_water_m; stride++) {
        const ea_vec3 from = end.point;
        for (int turn = -2; turn <= 2; turn++) {
            const ea_vec3 point = ea_madd(
                from, ea_normalize(ea_madd(outward, ea_right_of(outward), 0.3f * (float)turn)),
                stride_m);
            const float own_m = clearance_m(lay, &lay->rivers->all.lakes[index], point) *
                                (1 - 0.05f * (float)abs(turn));
            end.point = own_m > best_m ? point : end.point;
            best_m = ea_max(own_m, best_m);
        }
        if (ea_plan_distance(from, end.point) == 0 ||
            !EA_PUSH(lay->job, lay->heap, lay->knots, end))
            break;
        outward = ea_normalize(ea_sub(end.point, from));
    }
    return ea_ok(lay->job);
}

/* Points much closer than the river is wide would only make it tremble. */
static bool choose_knots(layer *lay, uint32_t index)
{
    const eaves_reach *reach = &lay->rivers->all.reaches[index];
    const ea_station last = station_of(lay, &reach->points[reach->point_count - 1]);
    lay->knots.count = 0;
    if (!EA_RESERVE(lay->job, lay->heap, lay->knots, reach->point_count) || !lay->knots.at)
        return false;
    add_plume(lay, lay->rivers->ends[index].source_lake, station_of(lay, reach->points),
              station_of(lay, reach->points + 1).point);
    for (size_t i = 0; i < lay->knots.count / 2; i++) {
        const ea_station outer = lay->knots.at[lay->knots.count - 1 - i];
        lay->knots.at[lay->knots.count - 1 - i] = lay->knots.at[i];
        lay->knots.at[i] = outer;
    }
    for (uint32_t i = 0; i < reach->point_count && ea_ok(lay->job); i++) {
        const ea_station own = station_of(lay, &reach->points[i]);
        if (i == 0 || i + 1 == reach->point_count ||
            ea_min(ea_distance(own.point, lay->knots.at[lay->knots.count - 1].point),
                   ea_distance(own.point, last.point)) > 0.5f * own.half_width_m)
            (void)EA_PUSH(lay->job, lay->heap, lay->knots, own);
    }
    return ea_ok(lay->job) && add_plume(lay, lay->rivers->ends[index].lake, last,
                                        lay->knots.at[lay->knots.count - 2].point);
}

static ea_vec3 bearing(ea_vec3 from, ea_vec3 to)
{
    return ea_normalize(ea_level(ea_sub(to, from)));
}

/* Both sides of a confluence work this out alike. */
static ea_vec3 bearing_through(const layer *lay, uint32_t upper, uint32_t lower)
{
    const eaves_reach *before = &lay->rivers->all.reaches[upper];
    const eaves_river_point *after = lay->rivers->all.reaches[lower].points;
    const ea_vec3 middle = station_of(lay, after).point;
    return ea_normalize(
        ea_add(bearing(station_of(lay, &before->points[before->point_count - 2]).point, middle),
               bearing(middle, station_of(lay, after + 1).point)));
}

static void aim_knots(const layer *lay, uint32_t index)
{
    ea_station *knots = lay->knots.at;
    const size_t last = lay->knots.count - 1;
    for (size_t i = 0; i <= last; i++)
        knots[i].ahead = ea_normalize(ea_add(bearing(knots[i - (i > 0)].point, knots[i].point),
                                             bearing(knots[i].point, knots[i + (i < last)].point)));
    const ea_course *courses = lay->courses->of_reaches;
    const uint32_t next = lay->rivers->ends[index].downstream;
    if (courses[index].main != EA_NONE)
        knots[0].ahead = bearing_through(lay, courses[index].main, index);
    if (next != EA_NONE && courses[next].main == index)
        knots[last].ahead = bearing_through(lay, index, next);
}

static float slope_between(const ea_station *from, const ea_station *to)
{
    return (to->point.y - from->point.y) / (ea_plan_distance(from->point, to->point) + 1e-9f);
}

static bool add_span(layer *lay, size_t index)
{
    const ea_station *from = &lay->knots.at[index];
    const ea_station *to = from + 1;
    const float span_m = ea_plan_distance(from->point, to->point);
    const ea_vec3 chord = bearing(from->point, to->point);
    /* A cubic turns fastest at one of its ends. */
    const ea_vec3 leaving = ea_sub(from->ahead, chord);
    const ea_vec3 arriving = ea_sub(to->ahead, chord);
    const float turn_rad = 2 * ea_max(ea_length(ea_madd(arriving, leaving, 2)),
                                      ea_length(ea_madd(leaving, arriving, 2)));
    const float count =
        ceilf(ea_max(ea_clamp(span_m / from->half_width_m, 1, 3), turn_rad / MOST_TURN_RAD));
    const float heights_m[4] = {
        index > 0 ? from->point.y - span_m * slope_between(from - 1, from) : NAN, from->point.y,
        to->point.y,
        index + 2 < lay->knots.count ? to->point.y + span_m * slope_between(to, to + 1) : NAN};
    for (int i = 0; i < (int)count; i++) {
        const float t = (float)i / count;
        ea_station own = *(t < 0.5f ? from : to);
        own.point = ea_madd(ea_madd(ea_mix3(from->point, to->point, t * t * (3 - 2 * t)),
                                    from->ahead, span_m * t * (1 - t) * (1 - t)),
                            to->ahead, -span_m * t * t * (1 - t));
        own.point.y = ea_monotone_cubic(heights_m, t);
        own.half_width_m = ea_mix(from->half_width_m, to->half_width_m, t);
        own.depth_m = ea_mix(from->depth_m, to->depth_m, t);
        own.speed_m_s = ea_mix(from->speed_m_s, to->speed_m_s, t);
        own.foam = ea_mix(from->foam, to->foam, t);
        if (!EA_PUSH(lay->job, lay->heap, lay->courses->stations, own))
            return false;
    }
    return true;
}

/* A bend that is tighter than the river is wide would fold its inner bank. */
static void ease_bends(ea_station *stations, uint32_t count)
{
    bool has_moved = true;
    for (int pass = 0; pass < MOST_EASINGS && has_moved; pass++) {
        has_moved = false;
        for (ea_station *own = stations + 1; own + 1 < stations + count; own++) {
            const float before_m = ea_plan_distance(own[-1].point, own->point);
            const float after_m = ea_plan_distance(own->point, own[1].point);
            const float turn_rad =
                ea_distance(bearing(own[-1].point, own->point), bearing(own->point, own[1].point));
            if (before_m * after_m == 0 ||
                turn_rad * TIGHTEST_BEND * own->half_width_m < (before_m + after_m) / 2)
                continue;
            const ea_vec3 middle = ea_mix3(own[-1].point, own[1].point, 0.5f);
            own->point = ea_madd(own->point, ea_level(ea_sub(middle, own->point)), 0.5f);
            has_moved = true;
        }
    }
}

static void aim_stations(ea_station *stations, uint32_t count)
{
    ea_vec3 known = ea_v3(1, 0, 0);
    for (uint32_t i = count; i-- > 1;)
        known = ea_plan_distance(stations[i - 1].point, stations[i].point) > 0
                    ? bearing(stations[i - 1].point, stations[i].point)
                    : known;
    for (uint32_t i = 0; i < count; i++) {
        ea_station *own = &stations[i];
        const ea_vec3 sum = ea_add(bearing(own[-(i > 0)].point, own->point),
                                   bearing(own->point, own[i + 1 < count].point));
        known = ea_length(sum) > 1e-3f ? ea_normalize(sum) : known;
        own->ahead = own->downstream = known;
        own->along_m = i ? own[-1].along_m + ea_distance(own[-1].point, own->point) : 0;
    }
}

static bool lay_course(layer *lay, uint32_t index)
{
    ea_course *course = &lay->courses->of_reaches[index];
    course->first = (uint32_t)lay->courses->stations.count;
    if (!choose_knots(lay, index))
        return false;
    aim_knots(lay, index);
    for (size_t i = 0; i + 1 < lay->knots.count; i++)
        if (!add_span(lay, i))
            return false;
    if (!EA_PUSH(lay->job, lay->heap, lay->courses->stations, lay->knots.at[lay->knots.count - 1]))
        return false;
    course->count = (uint32_t)lay->courses->stations.count - course->first;
    ease_bends(lay->courses->stations.at + course->first, course->count);
    aim_stations(lay->courses->stations.at + course->first, course->count);
    return true;
}

bool ea_lay_courses(ea_job *job, ea_heap *heap, const eaves_rivers *rivers,
                    const double origin_m[3], float least_width_m, ea_courses *courses)
{
    layer lay = {job, heap, rivers, origin_m, courses, 20 * least_width_m, {0}};
    *courses = (ea_courses){.of_reaches = EA_NEW(job, heap, ea_course, rivers->all.reach_count)};
    if (!ea_ok(job))
        return false;
    find_mains(&lay, least_width_m);
    for (uint32_t i = 0; i < rivers->all.reach_count; i++) {
        float widest_m = 0;
        for (uint32_t point = 0; point < rivers->all.reaches[i].point_count; point++)
            widest_m = ea_max(widest_m, rivers->all.reaches[i].points[point].width_m);
        if (widest_m >= least_width_m && !lay_course(&lay, i))
            return false;
    }
    ea_release(heap, lay.knots.at);
    ea_join_courses(rivers, origin_m, courses);
    return true;
}
