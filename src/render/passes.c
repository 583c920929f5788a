/* Records each pass of a frame. Every dispatch is followed by a barrier. */
#include "render/frame.h"

static void push(const ea_frame *frame, ea_gpu_pass pass)
{
    vkCmdPushConstants(frame->commands, frame->renderer->programs.layout, VK_SHADER_STAGE_ALL, 0,
                       sizeof pass, &pass);
}

static void bind_set(const ea_frame *frame, VkPipelineBindPoint point, uint32_t slot,
                     VkDescriptorSet set)
{
    vkCmdBindDescriptorSets(frame->commands, point, frame->renderer->programs.layout, slot, 1, &set,
                            0, NULL);
}

static void use_program(const ea_frame *frame, ea_program program)
{
    vkCmdBindPipeline(frame->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      frame->renderer->programs.compute[program]);
    bind_set(frame, VK_PIPELINE_BIND_POINT_COMPUTE, 0, frame->renderer->frame_set);
}

static uint32_t groups_for(uint32_t count, uint32_t group_size)
{
    return (count + group_size - 1) / group_size;
}

/* One invocation for each of `count`. */
static void dispatch(const ea_frame *frame, ea_program program, ea_gpu_pass pass, VkExtent3D count)
{
    use_program(frame, program);
    push(frame, pass);
    vkCmdDispatch(frame->commands, groups_for(count.width, EA_GROUP_SIDE),
                  groups_for(count.height, EA_GROUP_SIDE), count.depth);
    ea_barrier(frame->commands);
}

static VkExtent3D blocks_of(const ea_frame *frame, uint32_t side_px)
{
    return (VkExtent3D){groups_for(frame->constants.width, side_px),
                        groups_for(frame->constants.height, side_px), 1};
}

static void dispatch_pixels(const ea_frame *frame, ea_program program)
{
    dispatch(frame, program, (ea_gpu_pass){0}, blocks_of(frame, 1));
}

static VkExtent3D texels_of(const ea_gpu_image *image)
{
    return (VkExtent3D){image->shape.width, image->shape.height, image->shape.layers};
}

static void clear(const ea_frame *frame, const ea_buffer *buffer)
{
    vkCmdFillBuffer(frame->commands, buffer->handle, 0, VK_WHOLE_SIZE, 0);
    ea_barrier(frame->commands);
}

void ea_record_constants(const ea_frame *frame)
{
    vkCmdUpdateBuffer(frame->commands, frame->renderer->frame.handle, 0, sizeof frame->constants,
                      &frame->constants);
    ea_barrier(frame->commands);
}

static void draw_scene(const ea_frame *frame, uint32_t view, const VkPipeline pipelines[2])
{
    const eaves_renderer *renderer = frame->renderer;

    /* As in the simulation, the rain stops at holes too, and passes through scenery. */
    const bool is_shelter = view == EA_SHELTER_VIEW;
    for (uint32_t with_holes = 0; with_holes < 2; with_holes++) {
        vkCmdBindPipeline(frame->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[with_holes]);
        bind_set(frame, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, renderer->frame_set);
        push(frame, (ea_gpu_pass){.index = view, .count = with_holes});
        for (uint32_t index = 0; index < renderer->bodies.draws.count; index++) {
            const ea_draw *draw = &renderer->bodies.draws.at[index];
            if ((draw->has_holes && !is_shelter) != with_holes || (is_shelter && draw->is_scenery))
                continue;
            if (with_holes)
                bind_set(frame, VK_PIPELINE_BIND_POINT_GRAPHICS, 1,
                         renderer->texture_sets.descriptors[draw->texture_set]);
            vkCmdDraw(frame->commands, 3 * draw->triangle_count, 1, 3 * draw->first_triangle,
                      index);
        }
    }
    vkCmdEndRendering(frame->commands);
}

static void record_sky(const ea_frame *frame)
{
    const eaves_renderer *renderer = frame->renderer;
    dispatch(frame, EA_PROGRAM_DAYLIGHT, (ea_gpu_pass){0}, (VkExtent3D){1, 1, 1});
    dispatch(frame, EA_PROGRAM_SKY, (ea_gpu_pass){.index = 0}, texels_of(&renderer->sky));
    dispatch(frame, EA_PROGRAM_SKY, (ea_gpu_pass){.index = 1},
             texels_of(&renderer->targets.backdrop));
    dispatch(frame, EA_PROGRAM_SKY_BLUR, (ea_gpu_pass){0}, texels_of(&renderer->blurred_sky));
}

static void record_depth_maps(const ea_frame *frame)
{
    for (uint32_t view = 0; view <= EA_SHELTER_VIEW; view++) {
        if (frame->constants.views[view].texel_m == 0)
            continue;
        ea_begin_raster(frame->commands, NULL, frame->renderer->depth_map_layers[view],
                        (VkExtent2D){EA_DEPTH_MAP_SIDE, EA_DEPTH_MAP_SIDE});
        draw_scene(frame, view, frame->renderer->programs.depth_only);
    }
    ea_barrier(frame->commands);
}

static void record_visibility(const ea_frame *frame)
{
    const ea_targets *targets = &frame->renderer->targets;
    ea_begin_raster(frame->commands, targets->visibility.view, targets->depth.view, targets->size);
    draw_scene(frame, EA_CAMERA_VIEW, frame->renderer->programs.visibility);
    ea_barrier(frame->commands);
}

static void record_material_tiles(const ea_frame *frame)
{
    const ea_targets *targets = &frame->renderer->targets;
    clear(frame, &targets->set_dispatches);
    dispatch(frame, EA_PROGRAM_MATERIAL_TILES, (ea_gpu_pass){.count = targets->tile_count},
             blocks_of(frame, EA_SCREEN_TILE_SIDE));
}

static void record_materials(const ea_frame *frame)
{
    const eaves_renderer *renderer = frame->renderer;
    use_program(frame, EA_PROGRAM_MATERIAL);
    for (uint32_t set = 0; set < renderer->texture_sets.count; set++) {
        bind_set(frame, VK_PIPELINE_BIND_POINT_COMPUTE, 1, renderer->texture_sets.descriptors[set]);
        push(frame, (ea_gpu_pass){.index = set, .count = renderer->targets.tile_count});
        vkCmdDispatchIndirect(frame->commands, renderer->targets.set_dispatches.handle,
                              set * sizeof(VkDispatchIndirectCommand));
    }
    ea_barrier(frame->commands);
}

static void record_light(const ea_frame *frame)
{
    dispatch_pixels(frame, EA_PROGRAM_LIGHT);
}

static void record_reflections(const ea_frame *frame)
{
    dispatch_pixels(frame, EA_PROGRAM_REFLECT);
}

static void record_rain(const ea_frame *frame)
{
    clear(frame, &frame->renderer->targets.streaks);
    use_program(frame, EA_PROGRAM_RAIN);
    for (const ea_gpu_pass *swarm = frame->swarms; swarm < frame->swarms + EA_SWARM_COUNT;
         swarm++) {
        if (swarm->count == 0)
            continue;
        push(frame, *swarm);
        vkCmdDispatch(frame->commands, groups_for(swarm->count, EA_DROPS_A_GROUP), 1, 1);
    }
    ea_barrier(frame->commands);
}

static void record_resolve(const ea_frame *frame)
{
    dispatch(frame, EA_PROGRAM_METER, (ea_gpu_pass){0}, (VkExtent3D){1, 1, 1});
    dispatch_pixels(frame, EA_PROGRAM_RESOLVE);
}

static void record_bloom(const ea_frame *frame)
{
    for (uint32_t level = 0; level < EA_BLOOM_LEVELS; level++)
        dispatch(frame, EA_PROGRAM_BLOOM, (ea_gpu_pass){.index = level},
                 blocks_of(frame, 2u << level));
    for (uint32_t level = EA_BLOOM_LEVELS - 1; level-- > 0;)
        dispatch(frame, EA_PROGRAM_BLOOM, (ea_gpu_pass){.index = level, .count = 1},
                 blocks_of(frame, 2u << level));
}

static void record_display(const ea_frame *frame)
{
    dispatch_pixels(frame, EA_PROGRAM_DISPLAY);
}

const ea_pass ea_passes[EA_PASS_COUNT] = {
    {"sky", EA_BEFORE_SAMPLES, record_sky},
    {"depth maps", EA_BEFORE_SAMPLES, record_depth_maps},
    {"visibility", EA_EACH_SAMPLE, record_visibility},
    {"material tiles", EA_EACH_SAMPLE, record_material_tiles},
    {"materials", EA_EACH_SAMPLE, record_materials},
    {"light", EA_EACH_SAMPLE, record_light},
    {"reflections", EA_EACH_SAMPLE, record_reflections},
    {"rain", EA_AFTER_SAMPLES, record_rain},
    {"resolve", EA_AFTER_SAMPLES, record_resolve},
    {"bloom", EA_AFTER_SAMPLES, record_bloom},
    {"display", EA_AFTER_SAMPLES, record_display},
};
