/* A renderer: a world's scene and state on the device, the programs, and the images of a frame. */
#ifndef EA_RENDER_RENDERER_H
#define EA_RENDER_RENDERER_H

#include "gpu/pipelines.h"
#include "render/diagnostics.h"
#include "render/shaders/layout.h"
#include "world/world.h"

typedef enum ea_program {
    EA_PROGRAM_DAYLIGHT,
    EA_PROGRAM_SKY,
    EA_PROGRAM_SKY_BLUR,
    EA_PROGRAM_MATERIAL_TILES,
    EA_PROGRAM_MATERIAL,
    EA_PROGRAM_LIGHT,
    EA_PROGRAM_REFLECT,
    EA_PROGRAM_RAIN,
    EA_PROGRAM_RESOLVE,
    EA_PROGRAM_METER,
    EA_PROGRAM_BLOOM,
    EA_PROGRAM_DISPLAY,
    EA_PROGRAM_COUNT
} ea_program;

typedef struct ea_programs {
    ea_set_layout frame_layout, texture_layout;
    VkPipelineLayout layout;
    VkPipeline compute[EA_PROGRAM_COUNT];
    VkPipeline visibility[2], depth_only[2]; /* Solid, then with holes. */
} ea_programs;

/* The host's half of an ea_gpu_draw. */
typedef struct ea_draw {
    uint32_t body, instance, material, texture_set;
    uint32_t first_triangle, triangle_count;
    uint32_t first_chart_word; /* Of its body. */
    bool has_holes, is_scenery;
} ea_draw;

/* All that depends on which moving objects there are. */
typedef struct ea_bodies {
    ea_owner owner;
    bool is_whole;
    uint64_t roster_revision;
    EA_LIST(ea_draw) draws;
    ea_buffer draw_buffer, cells, covers;
    /* Which state the cells on the device stand for. */
    const char *cells_diagnostic; /* NULL while there are none. */
    uint64_t cells_revision;
} ea_bodies;

/* Materials with the same textures share a set. */
typedef struct ea_texture_sets {
    uint32_t count;
    uint32_t *of_materials;
    VkDescriptorSet *descriptors;
} ea_texture_sets;

/* All that depends on the picture's size. */
typedef struct ea_targets {
    ea_owner owner;
    VkExtent2D size; /* 0 until they are whole. */
    uint32_t tile_count;
    ea_gpu_image visibility, depth, backdrop;
    ea_buffer set_dispatches, streaks, picture, readback;
} ea_targets;

struct eaves_renderer {
    ea_heap heap;
    const eaves_device *device;
    const eaves_world *world;
    ea_owner owner;
    ea_programs programs;
    VkDescriptorSet frame_set;
    VkSampler nearest, linear;

    ea_texture_sets texture_sets;
    ea_gpu_draw *mesh_draws; /* Each mesh's part of a draw. */
    uint32_t *stand_ins;     /* Each material's most open cell, or EA_NONE. */
    ea_vec3 mean_albedo;
    ea_buffer frame;
    ea_gpu_image sky, blurred_sky;
    VkImageView depth_map_layers[EA_SHELTER_VIEW + 1];
    ea_targets targets;
    ea_bodies bodies;
};

bool ea_create_programs(ea_job *job, ea_owner *owner, ea_programs *programs);
bool ea_upload_materials(ea_job *job, eaves_renderer *renderer);
bool ea_upload_meshes(ea_job *job, eaves_renderer *renderer);

bool ea_create_lighting_targets(ea_job *job, eaves_renderer *renderer);

/* Each does nothing if the device already has what is asked for. */
bool ea_update_bodies(ea_job *job, eaves_renderer *renderer);
bool ea_update_cells(ea_job *job, eaves_renderer *renderer, const ea_diagnostic *diagnostic);
bool ea_size_targets(ea_job *job, eaves_renderer *renderer, VkExtent2D size);

static inline uint32_t ea_cover_words(const eaves_world *world)
{
    return (world->age.chemistry->substance_count + 3) / 4;
}

static inline bool ea_bind_storage(const ea_job *job, const eaves_renderer *renderer,
                                   uint32_t binding, ea_buffer buffer)
{
    if (ea_ok(job))
        ea_bind_buffer(renderer->device, renderer->frame_set, binding,
                       VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, &buffer);
    return ea_ok(job);
}

#endif
