#include "builder.h"

#include <eaves/fittings.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

builder begin_building(eaves_scene *scene, eaves_error *error)
{
    return (builder){.scene = scene, .error = error, .tint = {1, 1, 1}};
}

eaves_status end_building(builder *build)
{
    free(build->positions);
    free(build->normals);
    free(build->uvs);
    free(build->colors);
    free(build->indices);
    free(build->materials);
    return build->status;
}

eaves_status report_no_memory(eaves_error *error)
{
    if (error)
        snprintf(error->message, sizeof error->message, "out of memory");
    return EAVES_ERROR_MEMORY;
}

void run_out_of_memory(builder *build)
{
    build->status = report_no_memory(build->error);
}

static void *resized(builder *build, void *items, size_t item_bytes)
{
    void *larger = realloc(items, build->capacity * item_bytes);
    if (!larger)
        run_out_of_memory(build);
    return larger ? larger : items;
}

/* A polygon has more corners than triangles, so one capacity serves both. */
static bool make_room(builder *build, uint32_t corner_count)
{
    if (build->status == EAVES_OK && build->vertex_count + corner_count > build->capacity) {
        build->capacity = 2 * build->capacity + corner_count + 1024;
        build->positions = resized(build, build->positions, sizeof(vec));
        build->normals = resized(build, build->normals, sizeof(vec));
        build->uvs = resized(build, build->uvs, 2 * sizeof(float));
        build->colors = resized(build, build->colors, 4 * sizeof(float));
        build->indices = resized(build, build->indices, 3 * sizeof(uint32_t));
        build->materials = resized(build, build->materials, sizeof(eaves_material_id));
    }
    return build->status == EAVES_OK;
}

static vec turned(const builder *build, vec local)
{
    const float cosine = cosf(build->yaw_rad);
    const float sine = sinf(build->yaw_rad);
    return v3(cosine * local.x + sine * local.z, local.y, cosine * local.z - sine * local.x);
}

static void project_uv(vec point, vec facing, float *uv)
{
    const bool is_level = fabsf(facing.y) >= fmaxf(fabsf(facing.x), fabsf(facing.z));
    uv[0] = is_level || fabsf(facing.z) >= fabsf(facing.x) ? point.x : point.z;
    uv[1] = is_level ? point.z : -point.y;
}

void add_polygon(builder *build, const vertex *corners, uint32_t count)
{
    if (!make_room(build, count))
        return;
    const vec facing =
        turned(build, cross(plus(corners[2].position, corners[0].position, -1),
                            plus(corners[count - 1].position, corners[1].position, -1)));
    for (uint32_t i = 0; i < count; i++) {
        const size_t at = build->vertex_count + i;
        const float color[4] = {build->tint.x, build->tint.y, build->tint.z, 1};
        build->positions[at] = placed(build, corners[i].position);
        build->normals[at] = turned(build, corners[i].normal);
        memcpy(build->colors + 4 * at, color, sizeof color);
        if (build->has_own_uvs)
            memcpy(build->uvs + 2 * at, (float[]){corners[i].u, corners[i].v}, 2 * sizeof(float));
        else
            project_uv(build->positions[at], facing, build->uvs + 2 * at);
    }
    for (uint32_t i = 1; i + 1 < count; i++) {
        const uint32_t first = build->vertex_count;
        const uint32_t triangle[3] = {first, first + i, first + i + 1};
        memcpy(build->indices + (size_t)3 * build->triangle_count, triangle, sizeof triangle);
        build->materials[build->triangle_count++] = build->material;
    }
    build->vertex_count += count;
}

eaves_mesh_id end_mesh(builder *build, const char *name)
{
    eaves_mesh_def mesh = eaves_mesh_def_default();
    mesh.name = name;
    mesh.vertex_count = build->vertex_count;
    mesh.triangle_count = build->triangle_count;
    mesh.positions_m = (const float *)build->positions;
    mesh.normals = (const float *)build->normals;
    mesh.uv0 = build->uvs;
    mesh.colors = build->colors;
    mesh.indices = build->indices;
    mesh.triangle_materials = build->materials;
    eaves_mesh_id id = {0};
    if (build->status == EAVES_OK)
        build->status = eaves_scene_add_mesh(build->scene, &mesh, &id, build->error);
    build->vertex_count = build->triangle_count = 0;
    return id;
}

void end_object(builder *build, const char *name)
{
    eaves_instance_def instance = eaves_instance_def_default();
    instance.name = name;
    instance.role = build->role;
    instance.mesh = end_mesh(build, name);
    memcpy(instance.transform + 12, build->offset_m, sizeof build->offset_m);
    if (build->status == EAVES_OK)
        build->status =
            eaves_scene_add_instance(build->scene, &instance, &build->last_object, build->error);
}

vec placed(const builder *build, vec point)
{
    return plus(build->origin, turned(build, point), 1);
}

void add_light(builder *build, const lamp *source)
{
    const vec position = placed(build, source->position);
    eaves_light_def def = eaves_light_def_default();
    def.instance = source->rides_on;
    def.intensity_cd = source->intensity_cd;
    def.radius_m = 0.2f;
    memcpy(def.position_m, (double[]){position.x, position.y, position.z}, sizeof def.position_m);
    memcpy(def.color, &source->color, sizeof def.color);
    if (source->cone_rad > 0) {
        const vec direction = unit(turned(build, source->direction));
        memcpy(def.direction, &direction, sizeof def.direction);
        def.outer_cone_rad = source->cone_rad;
        def.inner_cone_rad = 0.55f * source->cone_rad;
    }
    if (build->status == EAVES_OK)
        build->status = eaves_scene_add_light(build->scene, &def, build->error);
}

eaves_material_id add_plain_material(builder *build, const char *name, const char *kind, vec color)
{
    eaves_material_def def = eaves_material_def_default();
    eaves_material_id id = {0};
    def.name = name;
    def.kind = kind;
    memcpy(def.base_color, &color, sizeof color);
    if (!build->status)
        build->status = eaves_scene_add_material(build->scene, &def, &id, build->error);
    return id;
}

void stand_on(builder *build, eaves_mesh_id mesh, vec foot, vec up, float height_m, float girth,
              float turn)
{
    const double across_m = height_m * girth * cosf(TURN_RAD * turn);
    const double aslant_m = height_m * girth * sinf(TURN_RAD * turn);
    eaves_instance_def def = eaves_instance_def_default();
    def.role = EAVES_ROLE_SCENERY;
    def.mesh = mesh;
    memcpy(def.transform,
           (double[]){across_m, -(across_m * up.x + aslant_m * up.z) / up.y, aslant_m, 0, 0,
                      height_m, 0, 0, -aslant_m, (aslant_m * up.x - across_m * up.z) / up.y,
                      across_m, 0, build->offset_m[0] + foot.x, build->offset_m[1] + foot.y,
                      build->offset_m[2] + foot.z, 1},
           sizeof def.transform);
    if (!build->status)
        build->status = eaves_scene_add_instance(build->scene, &def, NULL, build->error);
}

void stand(builder *build, eaves_mesh_id mesh, vec foot, float height_m, float girth, float turn)
{
    stand_on(build, mesh, foot, v3(0, 1, 0), height_m, girth, turn);
}
