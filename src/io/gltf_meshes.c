/* A glTF mesh to one scene mesh, with its primitives' triangles in order. */
#include "io/gltf.h"

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };
enum { POSITION, NORMAL, TANGENT, UV0, UV1, COLOR, ATTRIBUTE_COUNT };

static const struct {
    const char *name;
    uint32_t width;
    float missing;
} attributes[ATTRIBUTE_COUNT] = {{"POSITION", 3, 0},   {"NORMAL", 3, 0},     {"TANGENT", 4, 0},
                                 {"TEXCOORD_0", 2, 0}, {"TEXCOORD_1", 2, 0}, {"COLOR_0", 4, 1}};

typedef struct gatherer {
    ea_job *job;
    ea_heap scratch;
    const ea_gltf *gltf;
    uint32_t vertex_count;
    EA_LIST(float) values[ATTRIBUTE_COUNT];
    EA_LIST(uint32_t) indices;
    EA_LIST(eaves_material_id) materials;
} gatherer;

static bool open_accessor(gatherer *gather, const json_t *reference, ea_accessor *accessor)
{
    return ea_gltf_accessor(gather->job, &gather->scratch, gather->gltf->root, gather->gltf->views,
                            reference, accessor);
}

static bool pad_attribute(gatherer *gather, int attribute, size_t vertex_count)
{
    const size_t wanted = vertex_count * attributes[attribute].width;
    if (!EA_RESERVE(gather->job, &gather->scratch, gather->values[attribute],
                    wanted - gather->values[attribute].count))
        return false;
    while (gather->values[attribute].count < wanted)
        gather->values[attribute].at[gather->values[attribute].count++] =
            attributes[attribute].missing;
    return true;
}

static bool gather_vertices(gatherer *gather, const json_t *references)
{
    const size_t first = gather->vertex_count;
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const json_t *reference = json_object_get(references, attributes[attribute].name);
        ea_accessor accessor;
        if (!reference)
            continue;
        if (!open_accessor(gather, reference, &accessor))
            return false;
        if (attribute == POSITION)
            gather->vertex_count += accessor.count;
        if (gather->vertex_count > EA_MOST_MESH_ITEMS)
            return ea_fail(gather->job, EAVES_ERROR_LIMIT, "a mesh has more than %d vertices",
                           EA_MOST_MESH_ITEMS);
        if (accessor.count != gather->vertex_count - first)
            return ea_fail(gather->job, EAVES_ERROR_FORMAT,
                           "a primitive's %s and POSITION differ in count",
                           attributes[attribute].name);
        if (!pad_attribute(gather, attribute, gather->vertex_count))
            return false;
        ea_accessor_floats(&accessor, attributes[attribute].width,
                           gather->values[attribute].at + first * attributes[attribute].width);
    }
    return true;
}

static uint32_t place_of_corner(size_t mode, uint32_t triangle, uint32_t corner)
{
    if (mode == TRIANGLE_STRIP)
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return triangle * 3 + corner;
}

static bool gather_primitive(gatherer *gather, const json_t *json, ea_gltf_primitive *primitive)
{
    ea_job *job = gather->job;
    const size_t mode = ea_json_size(json, "mode", TRIANGLES);
    const json_t *references = json_object_get(json, "attributes");
    if (mode < TRIANGLES || mode > TRIANGLE_FAN || !json_object_get(references, "POSITION"))
        return true;
    *primitive = (ea_gltf_primitive){gather->vertex_count, (uint32_t)gather->materials.count, 0};
    const json_t *index_reference = json_object_get(json, "indices");
    const json_t *material_reference = json_object_get(json, "material");
    ea_accessor indices = {0};
    uint32_t material = 0;
    if (!gather_vertices(gather, references) ||
        (index_reference && !open_accessor(gather, index_reference, &indices)) ||
        (material_reference &&
         !ea_gltf_item(job, gather->gltf->root, "materials", material_reference, &material)))
        return false;

    const uint32_t vertex_count = gather->vertex_count - primitive->first_vertex;
    const uint32_t place_count = index_reference ? indices.count : vertex_count;
    primitive->triangle_count = mode == TRIANGLES ? place_count / 3
                                : place_count < 3 ? 0
                                                  : place_count - 2;
    if (!EA_RESERVE(job, &gather->scratch, gather->indices,
                    (size_t)primitive->triangle_count * 3) ||
        !EA_RESERVE(job, &gather->scratch, gather->materials, primitive->triangle_count))
        return false;
    for (uint32_t corner = 0; corner < primitive->triangle_count * 3; corner++) {
        const uint32_t place = place_of_corner(mode, corner / 3, corner % 3);
        const uint32_t vertex = index_reference ? ea_accessor_integer(&indices, place) : place;
        if (vertex >= vertex_count)
            return ea_fail(job, EAVES_ERROR_FORMAT,
                           "a triangle uses vertex %u, but there are only %u", vertex,
                           vertex_count);
        gather->indices.at[gather->indices.count++] = primitive->first_vertex + vertex;
    }
    for (uint32_t triangle = 0; triangle < primitive->triangle_count; triangle++)
        gather->materials.at[gather->materials.count++] =
            material_reference ? EA_ID(eaves_material_id, material) : (eaves_material_id){0};
    return true;
}

static bool add_gathered(gatherer *gather, eaves_scene *scene, const char *name, eaves_mesh_id *id)
{
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        if (gather->values[attribute].at && !pad_attribute(gather, attribute, gather->vertex_count))
            return false;
    eaves_mesh_def def = eaves_mesh_def_default();
    def.name = name;
    def.vertex_count = gather->vertex_count;
    def.triangle_count = (uint32_t)gather->materials.count;
    def.positions_m = gather->values[POSITION].at;
    def.normals = gather->values[NORMAL].at;
    def.tangents = gather->values[TANGENT].at;
    def.uv0 = gather->values[UV0].at;
    def.uv1 = gather->values[UV1].at;
    def.colors = gather->values[COLOR].at;
    def.indices = gather->indices.at;
    def.triangle_materials = gather->materials.at;
    return ea_adopt(gather->job, eaves_scene_add_mesh(scene, &def, id, gather->job->error));
}

bool ea_gltf_add_mesh(ea_job *job, eaves_scene *scene, uint32_t index, eaves_mesh_id *id)
{
    ea_gltf *gltf = scene->source;
    const json_t *json = json_array_get(json_object_get(gltf->root, "meshes"), index);
    const json_t *list = json_object_get(json, "primitives");
    const ea_gltf_mesh mesh = {index,
                               EA_NEW(job, &gltf->heap, ea_gltf_primitive, json_array_size(list))};
    gatherer gather = {.job = job, .scratch = ea_heap_for(job), .gltf = gltf};
    for (size_t i = 0; i < json_array_size(list) && ea_ok(job); i++)
        gather_primitive(&gather, json_array_get(list, i), &mesh.primitives[i]);
    if (ea_ok(job) && gather.materials.count &&
        add_gathered(&gather, scene, ea_json_text(json, "name"), id))
        (void)EA_PUSH(job, &gltf->heap, gltf->meshes, mesh);
    ea_heap_clear(&gather.scratch);
    return ea_ok(job);
}
