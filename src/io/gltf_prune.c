/* Removes the meshes, materials, images and data that a patched glTF no longer uses. */
#include "io/gltf_writer.h"

#include <string.h>

/* In an order where nothing refers back to an earlier list. */
typedef enum list { MESHES, MATERIALS, TEXTURES, IMAGES, SAMPLERS, ACCESSORS, VIEWS, NO_LIST } list;
static const char *const list_names[NO_LIST] = {"meshes",   "materials", "textures",   "images",
                                                "samplers", "accessors", "bufferViews"};

/* The one section that can refer to each, where there is one. A walk waits on memory at every
 * value. */
static const char *const referrers[NO_LIST] = {[MESHES] = "nodes",
                                               [MATERIALS] = "meshes",
                                               [TEXTURES] = "materials",
                                               [IMAGES] = "textures",
                                               [SAMPLERS] = "textures"};

typedef struct place {
    json_t *value;
    const char *section, *parent_key, *key;
} place;

static list list_named_by(const place *at)
{
    if (ea_is(at->key, "bufferView"))
        return VIEWS;
    if (ea_is(at->parent_key, "attributes") || ea_is(at->parent_key, "targets") ||
        ea_is(at->key, "inverseBindMatrices") ||
        (ea_is(at->section, "meshes") && ea_is(at->key, "indices")) ||
        (ea_is(at->section, "animations") && (ea_is(at->key, "input") || ea_is(at->key, "output"))))
        return ACCESSORS;
    if (ea_is(at->section, "textures"))
        return ea_is(at->key, "source") ? IMAGES : ea_is(at->key, "sampler") ? SAMPLERS : NO_LIST;
    if (ea_is(at->section, "materials") && ea_is(at->key, "index"))
        return TEXTURES;
    if (ea_is(at->section, "meshes") && ea_is(at->key, "material"))
        return MATERIALS;
    return ea_is(at->section, "nodes") && ea_is(at->key, "mesh") ? MESHES : NO_LIST;
}

typedef struct pruner {
    ea_gltf_writer *writer;
    EA_LIST(place) stack;
    EA_LIST(place) references;
} pruner;

static void push_children(pruner *prune, const place *at)
{
    ea_gltf_writer *writer = prune->writer;
    for (size_t i = 0; i < json_array_size(at->value); i++)
        (void)EA_PUSH(writer->job, &writer->heap, prune->stack,
                      (place){json_array_get(at->value, i), at->section, at->parent_key, at->key});
    const char *key;
    json_t *value;
    json_object_foreach (at->value, key, value)
        if (!ea_is(key, "extras"))
            (void)EA_PUSH(writer->job, &writer->heap, prune->stack,
                          (place){value, *at->section ? at->section : key, at->key, key});
}

static void find_references(pruner *prune, list wanted)
{
    ea_gltf_writer *writer = prune->writer;
    prune->references.count = 0;
    push_children(prune, &(place){writer->root, "", "", ""});
    while (prune->stack.count > 0) {
        const place at = prune->stack.at[--prune->stack.count];
        if (referrers[wanted] && !ea_is(at.section, referrers[wanted]))
            continue;
        if (json_is_number(at.value) && list_named_by(&at) == wanted)
            (void)EA_PUSH(writer->job, &writer->heap, prune->references, at);
        push_children(prune, &at);
    }
}

static void prune_list(pruner *prune, list which)
{
    ea_gltf_writer *writer = prune->writer;
    const json_t *items = json_object_get(writer->root, list_names[which]);
    const size_t count = json_array_size(items);
    uint32_t *new_indices = EA_NEW(writer->job, &writer->heap, uint32_t, count + 1);
    json_t *kept = json_object();
    find_references(prune, which);
    for (int pass = 0; pass < 2 && ea_ok(writer->job); pass++) {
        /* The first pass marks, and the second renumbers. A dangling reference stays one. */
        for (size_t i = 0; i < prune->references.count; i++) {
            json_t *reference = prune->references.at[i].value;
            const double old = json_number_value(reference);
            if (!(old >= 0 && old < (double)count))
                continue;
            if (pass == 0)
                new_indices[(size_t)old] = 1;
            else if (json_is_real(reference))
                json_real_set(reference, new_indices[(size_t)old]);
            else
                json_integer_set(reference, new_indices[(size_t)old]);
        }
        for (size_t old = 0; old < count && pass == 0; old++) {
            if (!new_indices[old])
                continue;
            new_indices[old] = ea_gltf_append(writer, kept, list_names[which],
                                              json_incref(json_array_get(items, old)));
            if (which == VIEWS && ea_ok(writer->job))
                writer->views.at[new_indices[old]] = writer->views.at[old];
        }
    }
    json_t *remaining = json_object_get(kept, list_names[which]);
    if (which == VIEWS)
        writer->views.count = json_array_size(remaining);
    if (remaining)
        ea_gltf_set(writer, writer->root, list_names[which], json_incref(remaining));
    else
        json_object_del(writer->root, list_names[which]);
    json_decref(kept);
}

static bool is_in_use(const json_t *root, const char *section, const char *extension)
{
    for (size_t i = 0; i < ea_json_count(root, section); i++)
        if (ea_gltf_extension(ea_json_at(root, section, i), extension))
            return true;
    return false;
}

/* An engine refuses a file that requires what it lacks, even if nothing uses that. */
static void prune_declarations(json_t *root)
{
    static const char *const replaceable[][2] = {
        {"nodes", EA_GLTF_INSTANCING},    {"materials", EA_GLTF_GLOSSINESS},
        {"textures", "EXT_texture_webp"}, {"textures", "KHR_texture_basisu"},
        {"textures", "EXT_texture_avif"}, {"textures", "MSFT_texture_dds"}};
    for (size_t i = 0; i < EA_COUNT(replaceable); i++)
        if (!is_in_use(root, replaceable[i][0], replaceable[i][1]))
            ea_gltf_undeclare_extension(root, replaceable[i][1]);
}

void ea_gltf_prune(ea_gltf_writer *writer)
{
    pruner prune = {.writer = writer};
    const bool is_understood = ea_gltf_is_understood(writer->root);
    for (list which = MESHES; which < NO_LIST && is_understood && ea_ok(writer->job); which++)
        prune_list(&prune, which);
    prune_declarations(writer->root);
}
