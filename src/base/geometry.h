/* Boxes, triangles and affine transforms. */
#ifndef EA_BASE_GEOMETRY_H
#define EA_BASE_GEOMETRY_H

#include "laws/prelude.h"

#include <float.h>
#include <stdbool.h>

static inline float ea_component(ea_vec3 vector, uint32_t axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static inline float ea_distance(ea_vec3 a, ea_vec3 b)
{
    return ea_length(ea_sub(a, b));
}

static inline float ea_largest(ea_vec3 vector)
{
    return ea_max(fabsf(vector.x), ea_max(fabsf(vector.y), fabsf(vector.z)));
}

static inline uint32_t ea_largest_axis(ea_vec3 vector)
{
    const float largest = ea_largest(vector);
    return fabsf(vector.x) == largest ? 0 : fabsf(vector.y) == largest ? 1 : 2;
}

/* Maps the unit square to directions round a normal, in proportion to their cosine. */
static inline ea_vec3 ea_cosine_direction(ea_vec3 normal, float outward, float turn)
{
    const ea_vec3 tangent = ea_tangent(normal);
    const float radius = sqrtf(outward);
    const float angle = 2 * EA_PI * turn;
    return ea_madd(ea_madd(ea_scale(normal, sqrtf(1 - outward)), tangent, radius * cosf(angle)),
                   ea_cross(normal, tangent), radius * sinf(angle));
}

typedef struct ea_box {
    ea_vec3 min, max;
} ea_box;

static inline ea_box ea_empty_box(void)
{
    return (ea_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

static inline void ea_box_include(ea_box *box, ea_vec3 p)
{
    box->min = ea_v3(ea_min(p.x, box->min.x), ea_min(p.y, box->min.y), ea_min(p.z, box->min.z));
    box->max = ea_v3(ea_max(p.x, box->max.x), ea_max(p.y, box->max.y), ea_max(p.z, box->max.z));
}

static inline ea_vec3 ea_box_size(ea_box box)
{
    return ea_sub(box.max, box.min);
}

static inline ea_vec3 ea_box_centre(ea_box box)
{
    return ea_mix3(box.min, box.max, 0.5f);
}

/* corner is 0 to 7. */
static inline ea_vec3 ea_box_corner(ea_box box, uint32_t corner)
{
    return ea_v3(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                 corner & 4 ? box.max.z : box.min.z);
}

typedef struct ea_triangle {
    ea_vec3 corners[3];
} ea_triangle;

/* Normal to the counter-clockwise side, and as long as the area. In double, for slivers. */
static inline ea_vec3 ea_triangle_area_vector(const ea_triangle *triangle)
{
    const ea_vec3 *p = triangle->corners;
    const double a[3] = {(double)p[1].x - p[0].x, (double)p[1].y - p[0].y, (double)p[1].z - p[0].z};
    const double b[3] = {(double)p[2].x - p[0].x, (double)p[2].y - p[0].y, (double)p[2].z - p[0].z};
    return ea_v3((float)(0.5 * (a[1] * b[2] - a[2] * b[1])),
                 (float)(0.5 * (a[2] * b[0] - a[0] * b[2])),
                 (float)(0.5 * (a[0] * b[1] - a[1] * b[0])));
}

static inline ea_vec3 ea_triangle_point(const ea_triangle *triangle, float u, float v)
{
    const ea_vec3 *p = triangle->corners;
    return ea_madd(ea_madd(p[0], ea_sub(p[1], p[0]), u), ea_sub(p[2], p[0]), v);
}

typedef struct ea_barycentric {
    float u, v;
} ea_barycentric;

/* The point of a triangle nearest to a point in space. */
ea_barycentric ea_triangle_nearest(const ea_triangle *triangle, ea_vec3 point);

/* Columns: the images of the three axes, then of the origin. */
typedef struct ea_affine {
    ea_vec3 x, y, z, origin;
} ea_affine;

static inline ea_vec3 ea_affine_vector(const ea_affine *map, ea_vec3 vector)
{
    return ea_madd(ea_madd(ea_scale(map->x, vector.x), map->y, vector.y), map->z, vector.z);
}

static inline ea_vec3 ea_affine_point(const ea_affine *map, ea_vec3 point)
{
    return ea_add(ea_affine_vector(map, point), map->origin);
}

static inline ea_box ea_mapped_box(const ea_affine *map, ea_box box)
{
    ea_box mapped = ea_empty_box();
    for (uint32_t corner = 0; corner < 8; corner++)
        ea_box_include(&mapped, ea_affine_point(map, ea_box_corner(box, corner)));
    return mapped;
}

/* Of the axis that it lengthens most. */
static inline float ea_stretch_of(const ea_affine *map)
{
    return ea_max(ea_length(map->x), ea_max(ea_length(map->y), ea_length(map->z)));
}

/* Pulls a direction of measurement back through the map: dot(result, p) = dot(axis, map p). */
static inline ea_vec3 ea_affine_pull(const ea_affine *map, ea_vec3 axis)
{
    return ea_v3(ea_dot(map->x, axis), ea_dot(map->y, axis), ea_dot(map->z, axis));
}

/* `right` first. */
static inline ea_affine ea_affine_product(const ea_affine *left, const ea_affine *right)
{
    return (ea_affine){ea_affine_vector(left, right->x), ea_affine_vector(left, right->y),
                       ea_affine_vector(left, right->z), ea_affine_point(left, right->origin)};
}

/* Undoes a rotation. */
static inline ea_affine ea_affine_transpose(const ea_affine *map)
{
    return (ea_affine){{map->x.x, map->y.x, map->z.x},
                       {map->x.y, map->y.y, map->z.y},
                       {map->x.z, map->y.z, map->z.z},
                       {0, 0, 0}};
}

/* -1 if the map mirrors, and otherwise 1. */
static inline float ea_affine_handedness(const ea_affine *map)
{
    return ea_dot(ea_cross(ea_normalize(map->x), ea_normalize(map->y)), map->z) < 0 ? -1.0f : 1.0f;
}

/* The map for normals, up to a positive factor. It keeps them on their own side in a mirror. */
ea_affine ea_affine_for_normals(const ea_affine *map);

/* A 4x4 affine matrix, column-major, in double since scenes can lie far from the origin. */
typedef struct ea_matrix {
    double at[16];
} ea_matrix;

#define EA_IDENTITY                                                                                \
    {                                                                                              \
        1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1                                             \
    }

/* The rotation is a quaternion of any length, with w last. */
typedef struct ea_pose {
    double translation[3], rotation[4], scale[3];
} ea_pose;

ea_matrix ea_matrix_of_pose(const ea_pose *pose);
/* Of one that flattens nothing. */
ea_matrix ea_matrix_inverse(const ea_matrix *matrix);
ea_matrix ea_matrix_product(const ea_matrix *left, const ea_matrix *right);
void ea_matrix_apply(const ea_matrix *matrix, ea_vec3 point, double result[3]);

#endif
