/* A lake's mesh: its outline cut into ears, and on a terrain a skirt that runs on under the shore.
 */
#include "land/water_mesh.h"

enum { SKIRT_STEPS = 8 };
static const float USUAL_DEPTH_M = 2;

/* The outline that is left, counter-clockwise from above. */
typedef struct ring {
    const ea_vec3 *points;
    uint32_t *before, *after;
    uint32_t *dents; /* Corners that were not convex; only those can lie in an ear. */
    uint32_t dent_count;
} ring;

static double turn_m2(ea_vec3 a, ea_vec3 b, ea_vec3 c)
{
    return ((double)b.z - a.z) * ((double)c.x - a.x) - ((double)b.x - a.x) * ((double)c.z - a.z);
}

static double bend_m2(const ring *left, uint32_t corner)
{
    return turn_m2(left->points[left->before[corner]], left->points[corner],
                   left->points[left->after[corner]]);
}

static bool is_ear(ring *left, uint32_t corner)
{
    const ea_vec3 a = left->points[left->before[corner]];
    const ea_vec3 b = left->points[corner];
    const ea_vec3 c = left->points[left->after[corner]];
    if (turn_m2(a, b, c) <= 0)
        return false;
    for (uint32_t i = left->dent_count; i-- > 0;) {
        const uint32_t dent = left->dents[i];
        const ea_vec3 point = left->points[dent];
        if (left->after[dent] == EA_NONE || dent == corner)
            left->dents[i] = left->dents[--left->dent_count];
        else if (turn_m2(c, a, point) >= 0 && turn_m2(a, b, point) >= 0 &&
                 turn_m2(b, c, point) >= 0 &&
                 ea_plan_distance(point, a) * ea_plan_distance(point, c) > 0)
            return false;
    }
    return true;
}

static void cut_ears(ea_water_builder *build, ring *left, uint32_t count, uint32_t first_vertex)
{
    for (uint32_t i = 0; i < count; i++) {
        left->before[i] = (i + count - 1) % count;
        left->after[i] = (i + 1) % count;
    }
    for (uint32_t i = 0; i < count; i++)
        if (bend_m2(left, i) <= 0)
            left->dents[left->dent_count++] = i;
    /* After a whole round with no ear, all that is left is slivers of rounding. */
    for (uint32_t corner = 0, failures = 0; count > 2 && ea_ok(build->job);) {
        const uint32_t before = left->before[corner];
        const uint32_t after = left->after[corner];
        if (!is_ear(left, corner) && failures++ < count) {
            corner = after;
            continue;
        }
        if (bend_m2(left, corner) > 0)
            ea_add_water_triangle(build, first_vertex + before, first_vertex + corner,
                                  first_vertex + after);
        left->after[before] = after;
        left->before[after] = before;
        left->after[corner] = EA_NONE;
        corner = left->after[after];
        failures = 0;
        count--;
    }
}

/* Out to where the ground is well clear of the water. At an outlet it never is, and there is none.
 */
static ea_vec3 skirt_point(const eaves_terrain *terrain, ea_vec3 before, ea_vec3 own, ea_vec3 after)
{
    const float margin_m = ea_shore_margin_m(&terrain->grid);
    const ea_vec3 outward = ea_right_of(
        ea_normalize(ea_add(ea_normalize(ea_sub(own, before)), ea_normalize(ea_sub(after, own)))));
    ea_vec3 found = own;
    for (int step = 1; step <= SKIRT_STEPS; step++) {
        const ea_vec3 point = ea_madd(own, outward, 1.25f * margin_m * (float)step / SKIRT_STEPS);
        found = ea_carved_under(terrain, point.x, point.z).height_m > own.y + 0.01f * margin_m
                    ? point
                    : found;
    }
    return found;
}

static void add_vertex(ea_water_builder *build, ea_vec3 point, float depth_m)
{
    (void)EA_PUSH(build->job, &build->heap, build->vertices,
                  (eaves_water_vertex){.position_m = {point.x, point.y, point.z},
                                       .normal = {0, 1, 0},
                                       .downstream = {1, 0, 0},
                                       .uv_m = {point.x, point.z},
                                       .depth_m = depth_m,
                                       .is_lake = 1});
}

/* In a tight bay the skirt's own triangles may turn over, and lie flat on their neighbours. */
static void add_upward(ea_water_builder *build, const ea_vec3 *points, uint32_t first_vertex,
                       const uint32_t corners[3])
{
    const double area_m2 = turn_m2(points[corners[0]], points[corners[1]], points[corners[2]]);
    if (area_m2 != 0)
        ea_add_water_triangle(build, first_vertex + corners[0],
                              first_vertex + corners[area_m2 > 0 ? 1 : 2],
                              first_vertex + corners[area_m2 > 0 ? 2 : 1]);
}

bool ea_add_lake_sheet(ea_water_builder *build, const eaves_lake *lake)
{
    ea_job *job = build->job;
    ea_heap scratch = ea_heap_for(job);
    const uint32_t count = lake->outline_count;
    const uint32_t first_vertex = (uint32_t)build->vertices.count;
    const float depth_m = lake->volume_m3 > 0 && lake->area_m2 > 0
                              ? (float)(lake->volume_m3 / lake->area_m2)
                              : USUAL_DEPTH_M;
    const bool is_backward = ea_outline_hand(lake) > 0;
    ea_vec3 *points = EA_NEW(job, &scratch, ea_vec3, (size_t)2 * count);
    ring left = {points, EA_NEW(job, &scratch, uint32_t, count),
                 EA_NEW(job, &scratch, uint32_t, count), EA_NEW(job, &scratch, uint32_t, count), 0};
    for (uint32_t i = 0; i < count && ea_ok(job); i++) {
        points[i] = ea_shore_point(lake, is_backward ? count - 1 - i : i, build->mesh.origin_m);
        add_vertex(build, points[i], depth_m);
    }
    if (ea_ok(job) && ea_begin_piece(build))
        cut_ears(build, &left, count, first_vertex);
    for (uint32_t i = 0; build->terrain && i < count && ea_ok(job); i++) {
        points[count + i] = skirt_point(build->terrain, points[(i + count - 1) % count], points[i],
                                        points[(i + 1) % count]);
        add_vertex(build, points[count + i], depth_m);
    }
    for (uint32_t i = 0; build->terrain && i < count && ea_ok(job); i++) {
        const uint32_t next = (i + 1) % count;
        add_upward(build, points, first_vertex, (uint32_t[]){i, count + i, count + next});
        add_upward(build, points, first_vertex, (uint32_t[]){i, count + next, next});
    }
    ea_heap_clear(&scratch);
    return ea_ok(job);
}
