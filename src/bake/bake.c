#include "bake/bake.h"
#include "base/def.h"
#include "base/parallel.h"
#include "io/images.h"

#include <eaves/io.h>

#include <stdlib.h>

EA_DEFINE_DEF(eaves_bake_def, .texture_size = 2048)

typedef struct encoder {
    const ea_bake *bake;
    bool has_alpha;
    uint8_t *encoded[EA_BAKED_MAPS];
    size_t sizes[EA_BAKED_MAPS];
} encoder;

static void encode_map(void *data, ea_range range)
{
    encoder *encode = data;
    const uint32_t map = range.begin;
    encode->encoded[map] = ea_encode_png(
        &encode->bake->maps[map], map == EA_BAKED_COLOR && encode->has_alpha, &encode->sizes[map]);
}

static bool write_textures(ea_bake *bake)
{
    static const char *const names[EA_BAKED_MAPS] = {
        "weathered_base_color", "weathered_metallic_roughness", "weathered_normal"};
    const eaves_scene *scene = bake->world->placement.scene;
    encoder encode = {.bake = bake};
    for (size_t i = 0; i < scene->materials.count; i++)
        encode.has_alpha |= scene->materials.at[i].alpha_mode != EAVES_ALPHA_OPAQUE;
    ea_parallel_for(bake->job, "encoding", EA_BAKED_MAPS, 1, encode_map, &encode);
    for (int map = 0; map < EA_BAKED_MAPS; map++) {
        if (encode.encoded[map])
            bake->textures[map] = ea_gltf_add_texture(
                &bake->writer, names[map], (ea_bytes){encode.encoded[map], encode.sizes[map]},
                EAVES_WRAP_CLAMP, EAVES_WRAP_CLAMP);
        else
            ea_record_failure(bake->job, EAVES_ERROR_MEMORY, "out of memory encoding a PNG");
        free(encode.encoded[map]);
        ea_release(&bake->heap, bake->maps[map].rgba);
    }
    return ea_ok(bake->job);
}

eaves_status eaves_world_bake(const eaves_world *world, const eaves_bake_def *their_def,
                              const char *path, const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    eaves_bake_def def = eaves_bake_def_default();
    if (!ea_job_begin(&job, job_def, error) ||
        (their_def && !EA_READ_DEF(&job, eaves_bake_def, &def, their_def)) ||
        !ea_check_range(&job, "texture_size", def.texture_size, 64, EA_MOST_IMAGE_SIDE))
        return job.status;
    if (!world || !path)
        return ea_refuse(&job, "need a world and a path");
    ea_bake bake = {
        .job = &job, .heap = ea_heap_for(&job), .world = world, .size = def.texture_size};
    if (ea_gltf_writer_open(&job, world->placement.scene->source, &bake.writer) &&
        ea_lay_out(&bake) && ea_paint(&bake) && ea_fill_unpainted(&bake) && write_textures(&bake) &&
        ea_write_nodes(&bake)) {
        ea_gltf_prune(&bake.writer);
        ea_gltf_write_glb(&bake.writer, path);
    }
    ea_gltf_writer_close(&bake.writer);
    ea_heap_clear(&bake.heap);
    return job.status;
}
