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
    EA_PROGRAM_SNOW_CAP,
    EA_PROGRAM_GLOW,
    EA_PROGRAM_MATERIAL_TILES,
    EA_PROGRAM_MATERIAL,
    EA_PROGRAM_LIGHT,
    EA_PROGRAM_MIRROR,
    EA_PROGRAM_RIVER_BED,
    EA_PROGRAM_RIVER,
    EA_PROGRAM_FILM,
    EA_PROGRAM_REFLECT,
    EA_PROGRAM_AIR,
    EA_PROGRAM_SPLASHES,
    EA_PROGRAM_DRAW_SPLASHES,
    EA_PROGRAM_SPRAY,
    EA_PROGRAM_LONG_STREAKS,
    EA_PROGRAM_OVER_HOST,
    EA_PROGRAM_RESOLVE,
    EA_PROGRAM_METER,
    EA_PROGRAM_BLOOM,
    EA_PROGRAM_DISPLAY,
    EA_PROGRAM_COUNT
} ea_program;

typedef struct ea_programs {
    ea_set_layout frame_layout, surface_layout, texture_layout;
    VkPipelineLayout layout;
    VkPipeline compute[EA_PROGRAM_COUNT]
                      [EA_NEEDS_COUNT];      /* Each is made when it is first needed. */
    VkPipeline visibility[2], depth_only[2]; /* Solid, then with holes. */
    VkPipeline films;
} ea_programs;

/* The host's half of an ea_gpu_draw. */
typedef struct ea_draw {
    uint32_t body, instance, mesh, part, material, texture_set, texture_set_end;
    uint32_t first_triangle, triangle_count, first_film_triangle;
    uint32_t kind; /* An EA_DRAWS_. */
    bool is_scenery;
    uint32_t traits;
    uint32_t place; /* Orders the instances of a mesh with levels of detail, so that runs of them
                       show. */
    ea_box mesh_bounds, bounds;
    float plane_m; /* Of a film or a lake. */
    bool sways;
    /* It is drawn where its own error does not show and that of the next coarser level does. */
    float error_m, coarser_error_m;
    ea_box coarser_mesh_bounds, coarser_bounds;
} ea_draw;

enum { EA_DRAWS_A_GROUP = 16, EA_DRAWS_A_BLOCK = 256 };

/* Consecutive draws, to pass over or to take together. */
typedef struct ea_draw_group {
    ea_box bounds, coarser_bounds;
    float least_error_m, most_error_m, least_coarser_error_m, most_coarser_error_m;
    uint32_t kinds;  /* A bit for each. */
    bool is_one_run; /* All are instances of the same triangles. */
} ea_draw_group;

static inline bool ea_are_alike(const ea_draw *a, const ea_draw *b)
{
    return a->mesh == b->mesh && a->first_triangle == b->first_triangle &&
           a->triangle_count == b->triangle_count && a->texture_set == b->texture_set &&
           a->kind == b->kind;
}

/* All that depends on which moving objects there are. */
typedef struct ea_bodies {
    ea_owner owner;
    EA_LIST(ea_draw) draws; /* By texture set, and then the films. */
    ea_draw_group *groups, *blocks;
    uint32_t first_film;
    bool has_rivers, has_soil;
    ea_buffer draw_buffer, cells, covers, states, mover_states;
    uint64_t *state_revisions; /* By body: one more than that which the device has. */
    void *described;           /* Room for any one body's states. */
    uint32_t cap_vertex_count, cap_triangle_count;
} ea_bodies;

/* Materials with the same textures share a set. */
typedef struct ea_texture_sets {
    uint32_t count;
    uint32_t *of_materials;
    VkDescriptorSet *descriptors;
} ea_texture_sets;

/* All that depends on the picture's size. Under a host there are only the streaks. */
typedef struct ea_targets {
    ea_owner owner;
    VkExtent2D size;
    uint32_t tile_count;
    uint32_t sets_a_batch; /* Texture sets whose tiles are listed at once. */
    ea_gpu_image visibility, depth, films, backdrop, glow;
    ea_buffer set_dispatches, streaks, picture, readback;
} ea_targets;

typedef struct ea_lights {
    EA_LIST(ea_gpu_light) all; /* The places for the moving ones; the scene's; the emissive. */
    ea_buffer buffer, shadows;
    ea_vec3 grid_corner, grid_cells_per_m;
    float level;
} ea_lights;

/* What is made ready before a frame, in this order. */
typedef enum ea_readiness {
    EA_READY_TARGETS,
    EA_READY_FLAKES,
    EA_READY_BODIES,
    EA_READY_CELLS,
    EA_READY_COVERS,
    EA_READY_SITES,
    EA_READY_CAPS,
    EA_READY_COUNT
} ea_readiness;

struct eaves_renderer {
    ea_heap heap;
    const eaves_device *device;
    const eaves_world *world;
    ea_owner owner;
    ea_programs programs;
    VkDescriptorSet frame_set, surface_set;
    VkSampler nearest, linear;
    VkQueryPool timestamps;

    ea_texture_sets texture_sets;
    ea_gpu_draw *mesh_draws; /* Each mesh's part of a draw. */
    uint32_t *stand_ins;     /* Each material's most open cell, or EA_NONE. */
    uint32_t open_ground_cell;
    ea_vec3 mean_albedo, ground_albedo;
    ea_buffer indices, frame, weather, tally, tally_copy, nothing, no_labels;
    ea_gpu_image sky, blurred_sky;
    VkImageView depth_map_layers[EA_SHELTER_VIEW + 1];
    uint64_t shelter_key; /* Of the view that the shelter's map was drawn for. */
    ea_lights lights;
    ea_targets targets;
    ea_bodies bodies;
    ea_owner flake_owner, label_owner;
    ea_buffer flakes, labels, labels_copy;
    uint64_t ready_for[EA_READY_COUNT]; /* A key of what each was made for; 0 if it was not. */
};

/* Only films need to blend floats, which not every device can. */
bool ea_create_programs(ea_job *job, ea_owner *owner, bool has_films, ea_programs *programs);
/* Null if it could not be made. */
VkPipeline ea_compute_program(ea_job *job, eaves_renderer *renderer, ea_program program,
                              uint32_t needs);

bool ea_create_lighting_targets(ea_job *job, eaves_renderer *renderer);
bool ea_upload_materials(ea_job *job, eaves_renderer *renderer);
bool ea_upload_meshes(ea_job *job, eaves_renderer *renderer);
bool ea_upload_lights(ea_job *job, eaves_renderer *renderer);

bool ea_find_emissive_lights(ea_job *job, eaves_renderer *renderer);
ea_gpu_light ea_place_light(const eaves_world *world, const ea_light *light,
                            const ea_matrix *carrier, float level);
void ea_trace_light_shadow(ea_job *job, const eaves_world *world, const ea_gpu_light *light,
                           uint16_t *texels);

/* Brings all that is stale up to date. Unless it may wait, it fails if anything is. host may be
 * NULL. */
bool ea_make_ready(ea_job *job, eaves_renderer *renderer, const eaves_view_def *view,
                   const ea_diagnostic *diagnostic, const eaves_host_def *host, bool may_wait);
/* After commands that were recorded and did not run: the next frame sends it all again. */
void ea_forget_uploads(eaves_renderer *renderer);
bool ea_size_targets(ea_job *job, eaves_renderer *renderer, VkExtent2D size,
                     const eaves_host_def *host);
bool ea_lay_out_bodies(ea_job *job, eaves_renderer *renderer);
bool ea_list_draws(ea_job *job, eaves_renderer *renderer);
bool ea_upload_draws(ea_job *job, eaves_renderer *renderer);
bool ea_upload_cells(ea_job *job, eaves_renderer *renderer, const ea_diagnostic *diagnostic);
bool ea_upload_covers(ea_job *job, eaves_renderer *renderer);
bool ea_upload_sites(ea_job *job, eaves_renderer *renderer);
bool ea_upload_snow_caps(ea_job *job, eaves_renderer *renderer);

/* Where a body's begin; one past the last body, how many there are. */
uint32_t ea_first_chart_word(const eaves_world *world, size_t body);
uint32_t ea_first_cell(const eaves_world *world, size_t body);

/* From a body's cells as they were built. */
static inline ea_affine ea_rest_to_placed(const eaves_world *world, size_t body)
{
    const ea_mover *mover = ea_body_mover(world, body);
    return mover ? ea_affine_product(&mover->to_parent, &mover->turn)
                 : (ea_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
}

static inline const ea_surface *ea_rest_surface(const eaves_world *world, size_t body)
{
    return body ? &ea_body_mover(world, body)->rest : &world->surface;
}

/* Whether it is a model so wide that painted fields and hills lie round it. */
static inline bool ea_has_farmland(const eaves_world *world)
{
    const ea_vec3 size_m = ea_box_size(world->placement.near_bounds);
    return !world->placement.has_ground && ea_max(size_m.x, size_m.z) >= 600;
}

static inline uint32_t ea_cover_words(const eaves_world *world)
{
    return (world->age.chemistry->substance_count + 3) / 4;
}

/* NULL unless the world's water is on the renderer's own device. */
eaves_resident *ea_resident_of(const eaves_renderer *renderer);

bool ea_bind_storage(const ea_job *job, const eaves_renderer *renderer, uint32_t binding,
                     ea_buffer buffer);

#endif
