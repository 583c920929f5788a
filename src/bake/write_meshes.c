/* The glTF meshes of a bake. Vertices are split along the atlas's seams, and a split vertex
 * copies every attribute, joints and morph targets included. */
#include "bake/bake.h"
#include "base/table.h"

#include <stdio.h>

typedef struct splitter {
    ea_bake *bake;
    uint32_t instance;
    const ea_mesh *mesh;
    ea_gltf_primitive range;
    uint32_t vertex_count, index_count;
    uint32_t *sources; /* Each new vertex's old one, within the primitive. */
    uint32_t *indices;
    ea_vec3 *normals;
    float *tangents, *uvs;
} splitter;

static void add_corner(splitter *split, ea_table *table, uint32_t triangle, uint32_t corner,
                       uint32_t patch)
{
    const ea_island *island = &split->bake->islands[patch];
    const uint32_t source = ea_mesh_corners(split->mesh, triangle)[corner];
    bool is_flat;
    const ea_vec3 normal = ea_corner_normal(split->mesh, triangle, corner, &is_flat);
    uint64_t key = (uint64_t)patch << 32 | source;
    if (is_flat)
        key = ea_hash_bytes(key, &normal, sizeof normal);
    const size_t vertex = ea_table_intern(table, key, split->vertex_count);
    split->indices[split->index_count++] = (uint32_t)vertex;
    if (vertex < split->vertex_count)
        return;
    split->vertex_count++;
    split->sources[vertex] = source - split->range.first_vertex;
    split->normals[vertex] = normal;
    const ea_vec3 tangent = ea_island_tangent(island, normal, &split->tangents[vertex * 4 + 3]);
    memcpy(&split->tangents[vertex * 4], &tangent, sizeof tangent);
    const ea_vec3 texel = ea_island_point(island, split->mesh->positions[source]);
    split->uvs[vertex * 2] = texel.x / (float)split->bake->size;
    split->uvs[vertex * 2 + 1] = texel.y / (float)split->bake->size;
}

static bool split_vertices(splitter *split)
{
    ea_job *job = split->bake->job;
    ea_heap *heap = &split->bake->heap;
    const size_t most = (size_t)split->range.triangle_count * 3;
    split->sources = EA_NEW(job, heap, uint32_t, most);
    split->indices = EA_NEW(job, heap, uint32_t, most);
    split->normals = EA_NEW(job, heap, ea_vec3, most);
    split->tangents = EA_NEW(job, heap, float, most * 4);
    split->uvs = EA_NEW(job, heap, float, most * 2);
    ea_table table;
    if (!ea_ok(job) || !ea_table_create(job, heap, most, &table))
        return false;
    for (uint32_t i = 0; i < split->range.triangle_count; i++) {
        const uint32_t triangle = split->range.first_triangle + i;
        const uint32_t word =
            ea_chart_word(&split->bake->world->surface, split->instance, triangle);
        for (uint32_t corner = 0; corner < 3 && word != EA_NONE; corner++)
            add_corner(split, &table, triangle, corner, word & ~EA_CHART_FLIPPED);
    }
    ea_release(heap, table.slots);
    return split->index_count > 0;
}

static void set_accessor(const splitter *split, json_t *attributes, const char *name,
                         ea_accessor accessor)
{
    ea_gltf_writer *writer = &split->bake->writer;
    const ea_accessor_role role =
        strcmp(name, "POSITION") == 0 ? EA_ROLE_POSITION : EA_ROLE_ATTRIBUTE;
    ea_gltf_set_index(writer, attributes, name, ea_gltf_add_accessor(writer, &accessor, role));
}

static void copy_attribute(const splitter *split, json_t *attributes, const char *name,
                           const json_t *reference)
{
    ea_bake *bake = split->bake;
    ea_accessor old;
    if (!ea_ok(bake->job) || !ea_gltf_accessor(bake->job, &bake->heap, bake->writer.root,
                                               bake->writer.views.at, reference, &old))
        return;
    const size_t element_bytes = (size_t)old.width * old.component_bytes;
    ea_accessor copy = old;
    copy.count = split->vertex_count;
    copy.stride = (element_bytes + 3) / 4 * 4;
    uint8_t *bytes = ea_allocate(bake->job, &bake->heap, copy.count, copy.stride);
    for (size_t vertex = 0; bytes && vertex < copy.count; vertex++)
        if (split->sources[vertex] < old.count)
            memcpy(bytes + vertex * copy.stride, old.bytes + split->sources[vertex] * old.stride,
                   element_bytes);
    copy.bytes = bytes;
    set_accessor(split, attributes, name, copy);
}

static bool is_any_of(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

static json_t *copy_attributes(const splitter *split, json_t *old, const char *const *left_out)
{
    json_t *attributes = json_object();
    const char *name;
    json_t *reference;
    json_object_foreach (old, name, reference)
        if (!is_any_of(name, left_out) && strncmp(name, "COLOR_", strlen("COLOR_")) != 0)
            copy_attribute(split, attributes, name, reference);
    return attributes;
}

static json_t *rewrite_primitive(const splitter *split, const json_t *old)
{
    static const char *const replaced[] = {"NORMAL", "TANGENT", "TEXCOORD_0", NULL};
    ea_bake *bake = split->bake;
    ea_gltf_writer *writer = &bake->writer;
    json_t *old_attributes = json_object_get(old, "attributes");
    json_t *attributes = copy_attributes(split, old_attributes, replaced);
    set_accessor(split, attributes, "NORMAL",
                 ea_float_accessor(split->normals, split->vertex_count, 3));
    set_accessor(split, attributes, "TANGENT",
                 ea_float_accessor(split->tangents, split->vertex_count, 4));
    set_accessor(split, attributes, "TEXCOORD_0",
                 ea_float_accessor(split->uvs, split->vertex_count, 2));

    char free_name[32];
    uint32_t free_set = 0;
    do
        snprintf(free_name, sizeof free_name, "TEXCOORD_%u", ++free_set);
    while (json_object_get(attributes, free_name) && free_set + 1 < EA_MOST_UV_SETS);
    const json_t *old_uvs = json_object_get(old_attributes, "TEXCOORD_0");
    bool keeps_old_uvs;
    const uint32_t material =
        ea_write_material(bake,
                          ea_triangle_material(bake->world->placement.scene, split->instance,
                                               split->range.first_triangle),
                          old_uvs ? free_set : 0, &keeps_old_uvs);
    if (keeps_old_uvs && old_uvs)
        copy_attribute(split, attributes, free_name, old_uvs);

    /* Compressed twins and material variants describe the primitive as it was. */
    json_t *primitive = json_deep_copy(old);
    json_object_del(json_object_get(primitive, "extensions"), "KHR_draco_mesh_compression");
    json_object_del(json_object_get(primitive, "extensions"), "KHR_materials_variants");
    json_object_del(primitive, "mode");
    json_object_del(primitive, "targets");
    const json_t *targets = json_object_get(old, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++)
        ea_gltf_append(writer, primitive, "targets",
                       copy_attributes(split, json_array_get(targets, i), replaced + 1));
    const ea_accessor indices = {(const uint8_t *)split->indices,
                                 4,
                                 split->index_count,
                                 1,
                                 EA_GLTF_UNSIGNED_INT,
                                 4,
                                 false,
                                 "SCALAR"};
    ea_gltf_set(writer, primitive, "attributes", attributes);
    ea_gltf_set_index(writer, primitive, "indices",
                      ea_gltf_add_accessor(writer, &indices, EA_ROLE_INDICES));
    ea_gltf_set_index(writer, primitive, "material", material);
    return primitive;
}

static void add_primitive(ea_bake *bake, uint32_t instance, json_t *mesh, const json_t *old,
                          ea_gltf_primitive range)
{
    splitter split = {.bake = bake,
                      .instance = instance,
                      .mesh = ea_instance_mesh(bake->world->placement.scene, instance),
                      .range = range};
    if (range.triangle_count == 0)
        ea_gltf_append(&bake->writer, mesh, "primitives", json_deep_copy(old));
    else if (split_vertices(&split))
        ea_gltf_append(&bake->writer, mesh, "primitives", rewrite_primitive(&split, old));
}

/* A primitive for a mesh that came from no glTF file, as if it had. */
static json_t *describe(ea_bake *bake, const ea_mesh *mesh)
{
    const splitter whole = {.bake = bake};
    ea_vec3 *positions = EA_NEW(bake->job, &bake->heap, ea_vec3, mesh->vertex_count);
    for (uint32_t vertex = 0; positions && vertex < mesh->vertex_count; vertex++)
        positions[vertex] = ea_add(mesh->positions[vertex], mesh->origin);
    json_t *attributes = json_object();
    set_accessor(&whole, attributes, "POSITION",
                 ea_float_accessor(positions, mesh->vertex_count, 3));
    for (int set = 0; set < 2; set++)
        if (mesh->uvs[set])
            set_accessor(&whole, attributes, set ? "TEXCOORD_1" : "TEXCOORD_0",
                         ea_float_accessor(mesh->uvs[set], mesh->vertex_count, 2));
    return json_pack("{s:o}", "attributes", attributes);
}

uint32_t ea_write_mesh(ea_bake *bake, uint32_t instance)
{
    const eaves_scene *scene = bake->world->placement.scene;
    const ea_gltf *source = scene->source;
    const uint32_t index = scene->instances.at[instance].mesh;
    const ea_mesh *mesh = &scene->meshes.at[index];
    json_t *json;
    if (source && index < source->meshes.count) {
        const json_t *old = ea_gltf_at(&bake->writer, "meshes", source->meshes.at[index].index);
        const json_t *primitives = json_object_get(old, "primitives");
        json = json_deep_copy(old);
        json_object_del(json, "primitives");
        for (size_t i = 0; i < json_array_size(primitives); i++)
            add_primitive(bake, instance, json, json_array_get(primitives, i),
                          source->meshes.at[index].primitives[i]);
    } else {
        json_t *old = describe(bake, mesh);
        json = json_pack("{s:o}", "name", ea_json_name(mesh->name));
        for (const ea_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
            add_primitive(bake, instance, json, old,
                          (ea_gltf_primitive){0, part->first_triangle, part->triangle_count});
        json_decref(old);
    }
    if (json_object_get(json, "primitives"))
        return ea_gltf_append(&bake->writer, bake->writer.root, "meshes", json);
    json_decref(json);
    return EA_NONE;
}
