/* The stages of a bake: lay the patches out in one atlas, paint it, and write it into glTF. */
#ifndef EA_BAKE_BAKE_H
#define EA_BAKE_BAKE_H

#include "io/gltf_writer.h"
#include "world/world.h"

/* A patch's rectangle of the atlas. */
typedef struct ea_island {
    uint32_t x, y, width, height; /* With its padding. */
    uint32_t face;                /* A sheet has one texture, which shows its more open face. */
    float texel_m;
    /* From the mesh's own space to texels, with y down. */
    ea_vec3 x_axis, y_axis;
    float x_offset, y_offset;
} ea_island;

typedef enum ea_baked_map {
    EA_BAKED_COLOR,
    EA_BAKED_METAL,
    EA_BAKED_NORMAL,
    EA_BAKED_MAPS
} ea_baked_map;

typedef struct ea_bake {
    ea_job *job;
    ea_heap heap;
    const eaves_world *world;
    uint32_t size, padding;
    ea_island *islands; /* One a patch. */
    ea_image maps[EA_BAKED_MAPS];
    bool *is_painted;

    ea_gltf_writer writer;
    uint32_t textures[EA_BAKED_MAPS];
    uint32_t *written_materials; /* By scene material and by the UV set that set 0 moved to. */
} ea_bake;

bool ea_lay_out(ea_bake *bake);
bool ea_paint(ea_bake *bake);
bool ea_fill_unpainted(ea_bake *bake);
bool ea_write_nodes(ea_bake *bake);

/* The index of a new glTF mesh for this instance, or EA_NONE if it has no area. */
uint32_t ea_write_mesh(ea_bake *bake, uint32_t instance);

enum { EA_MOST_UV_SETS = 16 };

/* The atlas takes UV set 0, since some engines read no other. Textures that we leave alone
 * follow their coordinates to moved_uv_set; *keeps_old_uvs says whether there are any. */
uint32_t ea_write_material(ea_bake *bake, uint32_t index, uint32_t moved_uv_set,
                           bool *keeps_old_uvs);

static inline ea_vec3 ea_island_point(const ea_island *island, ea_vec3 mesh_point)
{
    return ea_v3(ea_dot(island->x_axis, mesh_point) + island->x_offset,
                 ea_dot(island->y_axis, mesh_point) + island->y_offset, 0);
}

/* The atlas's tangent frame at a unit normal, in the mesh's own space. */
static inline ea_vec3 ea_island_tangent(const ea_island *island, ea_vec3 normal, float *handedness)
{
    ea_vec3 tangent = ea_cross(ea_normalize(island->y_axis), normal);
    tangent = ea_length(tangent) > 1e-3f ? ea_normalize(tangent) : ea_tangent(normal);
    tangent = ea_scale(tangent, ea_dot(tangent, island->x_axis) < 0 ? -1.0f : 1.0f);
    *handedness = ea_dot(ea_cross(normal, tangent), island->y_axis) > 0 ? -1.0f : 1.0f;
    return tangent;
}

/* Of unit length, in the mesh's own space; the triangle's own where the vertex has none. */
static inline ea_vec3 ea_corner_normal(const ea_mesh *mesh, uint32_t triangle, uint32_t corner,
                                       bool *is_flat)
{
    const uint32_t vertex = ea_mesh_corners(mesh, triangle)[corner];
    *is_flat = !mesh->normals || ea_length(mesh->normals[vertex]) < 1e-6f;
    if (!*is_flat)
        return ea_normalize(mesh->normals[vertex]);
    const ea_triangle corners = ea_mesh_triangle(mesh, triangle);
    const ea_vec3 area = ea_triangle_area_vector(&corners);
    return ea_largest(area) > 0 ? ea_normalize(ea_scale(area, 1 / ea_largest(area)))
                                : ea_v3(0, 1, 0);
}

#endif
