/* The line that each reach takes: a spline through its points, eased at bends, confluences and
 * lakes. Beds and ribbons both follow it. */
#ifndef EA_LAND_COURSES_H
#define EA_LAND_COURSES_H

#include "land/plan.h"
#include "land/rivers.h"

/* In half widths: how far a ribbon runs on under its banks. */
#define EA_UNDER_BANKS 1.35f

typedef struct ea_station {
    ea_vec3 point;
    ea_vec3 ahead;      /* Level, along the line. */
    ea_vec3 downstream; /* Level too; it turns to follow a larger river. */
    float half_width_m, depth_m, speed_m_s, foam;
    float along_m;
    float in_lake; /* 0 to 1: how far its sides, */
    float spent;   /* and its middle, have become the lake. */
    float merged;  /* 0 to 1: how far it has become a larger river. */
    uint32_t kind;
} ea_station;

typedef struct ea_course {
    uint32_t first, count;
    uint32_t main; /* The widest reach that ends where it begins, or EA_NONE. */
} ea_course;

typedef struct ea_courses {
    EA_LIST(ea_station) stations;
    ea_course *of_reaches; /* One that is too narrow has no stations. */
} ea_courses;

bool ea_lay_courses(ea_job *job, ea_heap *heap, const eaves_rivers *rivers,
                    const double origin_m[3], float least_width_m, ea_courses *courses);
/* The second half of that. */
void ea_join_courses(const eaves_rivers *rivers, const double origin_m[3],
                     const ea_courses *courses);

static inline ea_vec3 ea_from_origin(const double point_m[3], const double origin_m[3])
{
    return ea_v3((float)(point_m[0] - origin_m[0]), (float)(point_m[1] - origin_m[1]),
                 (float)(point_m[2] - origin_m[2]));
}

static inline ea_vec3 ea_shore_point(const eaves_lake *lake, size_t index, const double origin_m[3])
{
    const double *at = lake->outline_m + 2 * (index % lake->outline_count);
    return ea_from_origin((double[]){at[0], lake->level_m, at[1]}, origin_m);
}

/* 1 if the lake is to the right of its outline, and otherwise -1. */
float ea_outline_hand(const eaves_lake *lake);
bool ea_is_in_outline(const eaves_lake *lake, const double origin_m[3], ea_vec3 point);

#endif
