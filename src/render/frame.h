/* One frame, worked out on the host: its constants, and the passes that draw it. */
#ifndef EA_RENDER_FRAME_H
#define EA_RENDER_FRAME_H

#include "render/renderer.h"

enum { EA_RAIN_SHELLS = 3, EA_DROP_SIZES = 3, EA_SWARM_COUNT = EA_RAIN_SHELLS * EA_DROP_SIZES };

typedef struct ea_frame {
    const eaves_renderer *renderer;
    VkCommandBuffer commands;
    ea_gpu_frame constants;
    ea_gpu_pass swarms[EA_SWARM_COUNT]; /* Empty when no rain is drawn. */
} ea_frame;

/* theirs is checked and completed. */
bool ea_read_view(ea_job *job, const eaves_view_def *theirs, eaves_view_def *view);

ea_frame ea_plan_frame(const eaves_renderer *renderer, const eaves_view_def *view,
                       const ea_diagnostic *diagnostic);
void ea_choose_sample(ea_gpu_frame *constants, uint32_t index);

/* A square depth map that looks along -toward_source and covers a disc round centre. */
ea_projection ea_parallel_view(ea_box bounds, ea_vec3 toward_source, ea_vec3 centre,
                               float radius_m);
ea_box ea_drawn_bounds(const eaves_world *world);
void ea_plan_shadows(const eaves_world *world, ea_gpu_frame *constants);
void ea_plan_rain(const eaves_world *world, const eaves_view_def *view, ea_frame *frame);

void ea_draw_trails(const eaves_world *world, const ea_gpu_frame *constants, uint8_t *rgba);

typedef enum ea_pass_turn { EA_BEFORE_SAMPLES, EA_EACH_SAMPLE, EA_AFTER_SAMPLES } ea_pass_turn;

typedef struct ea_pass {
    const char *name;
    ea_pass_turn turn;
    void (*record)(const ea_frame *frame);
} ea_pass;

enum { EA_PASS_COUNT = 11 };

/* In order. They record only, and need ea_record_constants before them. */
extern const ea_pass ea_passes[EA_PASS_COUNT];
void ea_record_constants(const ea_frame *frame);

#endif
