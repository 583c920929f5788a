#include "base/geometry.h"

#include <stddef.h>

static float nearest_on_segment(ea_vec3 from, ea_vec3 to, ea_vec3 point)
{
    const ea_vec3 along = ea_sub(to, from);
    return ea_saturate(ea_dot(ea_sub(point, from), along) / ea_max(ea_dot(along, along), 1e-30f));
}

ea_barycentric ea_triangle_nearest(const ea_triangle *triangle, ea_vec3 point)
{
    const ea_vec3 *p = triangle->corners;
    const ea_vec3 area = ea_triangle_area_vector(triangle);
    const ea_vec3 normal = ea_normalize(area);
    const float twice_area = 2 * ea_length(area);
    if (twice_area > 0) {
        const ea_vec3 offset = ea_sub(point, p[0]);
        const float u = ea_dot(ea_cross(offset, ea_sub(p[2], p[0])), normal) / twice_area;
        const float v = ea_dot(ea_cross(ea_sub(p[1], p[0]), offset), normal) / twice_area;
        if (u >= 0 && v >= 0 && u + v <= 1)
            return (ea_barycentric){u, v};
    }
    const float far_edge = nearest_on_segment(p[1], p[2], point);
    const ea_barycentric candidates[3] = {{nearest_on_segment(p[0], p[1], point), 0},
                                          {0, nearest_on_segment(p[0], p[2], point)},
                                          {1 - far_edge, far_edge}};
    ea_barycentric nearest = candidates[0];
    float least = FLT_MAX;
    for (int i = 0; i < 3; i++) {
        const float distance =
            ea_distance(ea_triangle_point(triangle, candidates[i].u, candidates[i].v), point);
        if (distance < least) {
            least = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

ea_affine ea_affine_for_normals(const ea_affine *map)
{
    const float size = ea_max(ea_largest(map->x), ea_max(ea_largest(map->y), ea_largest(map->z)));
    const float shrink = 1 / ea_max(size, 1e-30f);
    const ea_vec3 x = ea_scale(map->x, shrink);
    const ea_vec3 y = ea_scale(map->y, shrink);
    const ea_vec3 z = ea_scale(map->z, shrink);
    const float sign = ea_affine_handedness(map);
    return (ea_affine){ea_scale(ea_cross(y, z), sign),
                       ea_scale(ea_cross(z, x), sign),
                       ea_scale(ea_cross(x, y), sign),
                       {0, 0, 0}};
}

ea_matrix ea_matrix_product(const ea_matrix *left, const ea_matrix *right)
{
    ea_matrix product = {{0}};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int k = 0; k < 4; k++)
                product.at[column * 4 + row] += left->at[k * 4 + row] * right->at[column * 4 + k];
    return product;
}

void ea_matrix_apply(const ea_matrix *matrix, ea_vec3 point, double result[3])
{
    const double *m = matrix->at;
    for (int row = 0; row < 3; row++)
        result[row] = m[row] * point.x + m[4 + row] * point.y + m[8 + row] * point.z + m[12 + row];
}

ea_matrix ea_matrix_of_pose(const ea_pose *pose)
{
    ea_matrix matrix = {EA_IDENTITY};
    const double *q = pose->rotation;
    const double norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    const double twice = norm > 0 ? 2 / norm : 0;
    for (int column = 0; column < 3; column++) {
        const int next = (column + 1) % 3;
        const int last = (column + 2) % 3;
        const double scale = pose->scale[column];
        matrix.at[column * 4 + column] =
            scale * (1 - twice * (q[next] * q[next] + q[last] * q[last]));
        matrix.at[column * 4 + next] = scale * twice * (q[column] * q[next] + q[last] * q[3]);
        matrix.at[column * 4 + last] = scale * twice * (q[column] * q[last] - q[next] * q[3]);
        matrix.at[12 + column] = pose->translation[column];
    }
    return matrix;
}

ea_matrix ea_matrix_inverse(const ea_matrix *matrix)
{
    const double *m = matrix->at;
    ea_matrix inverse = {EA_IDENTITY};
    for (size_t i = 0; i < 9; i++) {
        const double *one = m + (i / 3 + 1) % 3 * 4;
        const double *other = m + (i / 3 + 2) % 3 * 4;
        inverse.at[i % 3 * 4 + i / 3] =
            one[(i + 1) % 3] * other[(i + 2) % 3] - one[(i + 2) % 3] * other[(i + 1) % 3];
    }
    const double determinant = m[0] * inverse.at[0] + m[1] * inverse.at[4] + m[2] * inverse.at[8];
    for (size_t i = 0; i < 9; i++) {
        inverse.at[i % 3 * 4 + i / 3] /= determinant != 0 ? determinant : 1;
        inverse.at[12 + i / 3] -= inverse.at[i % 3 * 4 + i / 3] * m[12 + i % 3];
    }
    return inverse;
}
