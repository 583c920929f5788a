/* What every pass is recorded with. */
#include "base/parallel.h"
#include "gpu/resident.h"
#include "render/frame.h"

enum { GROUPS_A_ROW = 32768 };

void ea_bind_set(const ea_frame *frame, VkPipelineBindPoint point, uint32_t slot,
                 VkDescriptorSet set)
{
    vkCmdBindDescriptorSets(frame->commands, point, frame->renderer->programs.layout, slot, 1, &set,
                            0, NULL);
}

bool ea_use_program(ea_frame *frame, ea_program program, uint32_t needs, const void *pushed,
                    uint32_t pushed_bytes)
{
    VkPipeline pipeline = ea_compute_program(frame->job, frame->renderer, program, needs);
    if (!pipeline)
        return false;
    vkCmdBindPipeline(frame->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    ea_bind_set(frame, VK_PIPELINE_BIND_POINT_COMPUTE, 0, frame->renderer->frame_set);
    vkCmdPushConstants(frame->commands, frame->renderer->programs.layout, VK_SHADER_STAGE_ALL, 0,
                       pushed_bytes, pushed);
    frame->command_count++;
    return true;
}

static uint32_t needs_of(const ea_frame *frame, ea_program program)
{
    switch (program) {
    case EA_PROGRAM_LIGHT:
        return frame->light_needs;
    case EA_PROGRAM_REFLECT:
        return frame->needs & (EA_NEEDS_VISTA | EA_SHOWS_SNOW);
    case EA_PROGRAM_SKY:
        return frame->constants.farmland_m > 0 ? EA_NEEDS_VISTA : 0;
    default:
        return 0;
    }
}

void ea_dispatch(ea_frame *frame, ea_program program, ea_gpu_pass pass, VkExtent3D count)
{
    if (ea_use_program(frame, program, needs_of(frame, program), &pass, sizeof pass))
        vkCmdDispatch(frame->commands, (uint32_t)ea_block_count(count.width, EA_GROUP_SIDE),
                      (uint32_t)ea_block_count(count.height, EA_GROUP_SIDE), count.depth);
}

void ea_dispatch_line(ea_frame *frame, ea_program program, uint32_t needs, const void *pushed,
                      uint32_t pushed_bytes, uint32_t count, uint32_t group_size)
{
    const uint32_t groups = (uint32_t)ea_block_count(count, group_size);
    const uint32_t rows = groups / GROUPS_A_ROW + 1;
    if (count > 0 && ea_use_program(frame, program, needs, pushed, pushed_bytes))
        vkCmdDispatch(frame->commands, (groups + rows - 1) / rows, rows, 1);
}

void ea_clear(const ea_frame *frame, const ea_buffer *buffer)
{
    vkCmdFillBuffer(frame->commands, buffer->handle, 0, VK_WHOLE_SIZE, 0);
    ea_barrier(frame->commands);
}

void ea_record_constants(const ea_frame *frame)
{
    ea_record_update(frame->renderer->device, frame->commands, frame->renderer->frame.handle, 0,
                     &frame->constants, sizeof frame->constants);
    ea_barrier(frame->commands);
}

void ea_record_updates(ea_frame *frame)
{
    eaves_renderer *renderer = frame->renderer;
    if (ea_resident_of(renderer))
        ea_record_upload(ea_resident_of(renderer), frame->commands);
    ea_record_update(renderer->device, frame->commands, renderer->weather.handle, 0,
                     &frame->weather, sizeof frame->weather);
    ea_record_mover_draws(frame);
    ea_record_moving_lights(frame);
    ea_record_states(frame);
    if (frame->replays_flakes)
        vkCmdFillBuffer(frame->commands, renderer->flakes.handle, 0, VK_WHOLE_SIZE, 0);
    if (frame->constants.keeps_labels)
        vkCmdFillBuffer(frame->commands, renderer->labels.handle, 0, VK_WHOLE_SIZE, 0);
    if (frame->constants.keeps_tally)
        vkCmdFillBuffer(frame->commands, renderer->tally.handle, 0, VK_WHOLE_SIZE, 0);
    ea_barrier(frame->commands);
}
