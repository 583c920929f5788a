/* The glTF nodes of a bake: the source's own, each with a mesh of its own, and those added since.
 */
#include "bake/bake.h"

static uint32_t add_node(ea_gltf_writer *writer, const ea_node *node)
{
    const ea_matrix identity = {EA_IDENTITY};
    json_t *json = json_object();
    bool is_moved = false;
    for (int i = 0; i < 16; i++)
        is_moved |= node->to_parent.at[i] != identity.at[i];
    for (int i = 0; i < 16 && is_moved; i++)
        ea_gltf_append(writer, json, "matrix", json_real(node->to_parent.at[i]));
    if (*node->name)
        ea_gltf_set(writer, json, "name", ea_json_name(node->name));
    return ea_gltf_append(writer, writer->root, "nodes", json);
}

static json_t *shown_scene(const ea_gltf_writer *writer)
{
    return ea_gltf_at(writer, "scenes", ea_json_size(writer->root, "scene", 0));
}

/* written gives each scene node's index in the file. */
static void attach(ea_gltf_writer *writer, const uint32_t *written, uint32_t parent, uint32_t child)
{
    if (parent == EA_NONE)
        ea_gltf_append(writer, shown_scene(writer), "nodes", json_integer(child));
    else
        ea_gltf_append(writer, ea_gltf_at(writer, "nodes", written[parent]), "children",
                       json_integer(child));
}

/* A node that a new root has adopted can no longer be the root of another scene. */
static void keep_only_shown_scene(ea_gltf_writer *writer)
{
    ea_gltf_set(writer, writer->root, "scenes", json_pack("[O]", shown_scene(writer)));
    ea_gltf_set_index(writer, writer->root, "scene", 0);
}

/* What is baked in place on request keeps the file's own units and up axis, unless something has
 * been added since that stands in the new ones. */
static ea_node node_as_written(const ea_bake *bake, ea_node node)
{
    bool keeps_units = bake->def.mode == EAVES_BAKE_IN_PLACE && node.is_added_root;
    for (size_t i = 0; keeps_units && i < bake->scene->instances.count; i++)
        keeps_units = bake->scene->instances.at[i].node.parent != EA_NONE;
    node.to_parent = keeps_units ? (ea_matrix){EA_IDENTITY} : node.to_parent;
    return node;
}

static void write_tree(ea_bake *bake, uint32_t *written)
{
    ea_gltf_writer *writer = &bake->writer;
    const eaves_scene *scene = bake->world->placement.scene;
    const ea_gltf *source = scene->source;
    const size_t source_count = source ? source->nodes.count : 0;
    for (size_t node = 0; node < scene->nodes.count; node++)
        written[node] =
            node < source_count
                ? source->nodes.at[node]
                : add_node(writer, (ea_node[]){node_as_written(bake, scene->nodes.at[node])});
    if (source_count && scene->nodes.at[0].parent != EA_NONE)
        keep_only_shown_scene(writer);
    json_object_del(shown_scene(writer), "nodes");
    for (size_t node = 0; node < scene->nodes.count; node++) {
        const uint32_t parent = scene->nodes.at[node].parent;
        if (node >= source_count || parent >= source_count)
            attach(writer, written, parent, written[node]);
    }
}

static void write_instance(ea_bake *bake, const uint32_t *written, uint32_t instance)
{
    ea_gltf_writer *writer = &bake->writer;
    const ea_gltf *source = bake->world->placement.scene->source;
    const ea_node *node = &bake->world->placement.scene->instances.at[instance].node;
    const bool is_from_file = source && instance < source->is_gpu_instance.count;
    ea_casting *model = &bake->castings[bake->castings[instance].model];
    if (model->model == instance)
        model->written_mesh = ea_write_mesh(bake, instance);
    const uint32_t mesh = model->written_mesh;
    if (mesh == EA_NONE)
        return;
    uint32_t holder = is_from_file ? written[node->parent] : EA_NONE;
    if (is_from_file && source->is_gpu_instance.at[instance]) {
        /* Instances age apart, so each becomes a node. */
        json_t *group = ea_gltf_at(writer, "nodes", holder);
        json_object_del(group, "mesh");
        json_object_del(json_object_get(group, "extensions"), "EXT_mesh_gpu_instancing");
        holder = EA_NONE;
    }
    if (holder == EA_NONE) {
        holder = add_node(writer, node);
        attach(writer, written, node->parent, holder);
    }
    ea_gltf_set_index(writer, ea_gltf_at(writer, "nodes", holder), "mesh", mesh);
}

bool ea_write_nodes(ea_bake *bake)
{
    ea_job *job = bake->job;
    const eaves_scene *scene = bake->world->placement.scene;
    uint32_t *written = EA_NEW(job, &bake->heap, uint32_t, scene->nodes.count);

    if (ea_ok(job))
        write_tree(bake, written);
    for (uint32_t instance = 0; instance < bake->world->placement.instance_count && ea_ok(job);
         instance++)
        if (scene->instances.at[instance].role != EAVES_ROLE_SCENERY &&
            ea_report(job, "meshes", instance / (double)scene->instances.count))
            write_instance(bake, written, instance);
    return ea_ok(job);
}
