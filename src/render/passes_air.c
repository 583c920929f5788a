/* The passes that draw streaks. They only add integers, so they need no barriers between them. */
#include "base/parallel.h"
#include "render/frame.h"

void ea_record_air(ea_frame *frame)
{
    if (frame->has_streaks) {
        /* The pixels and the queues' counts. */
        const VkDeviceSize words =
            (VkDeviceSize)2 * frame->constants.width * frame->constants.height + 2;
        vkCmdFillBuffer(frame->commands, frame->renderer->targets.streaks.handle, 0,
                        words * sizeof(uint32_t), 0);
        ea_barrier(frame->commands);
    }
    for (const ea_swarm *swarm = frame->swarms; swarm < frame->swarms + EA_SWARM_COUNT; swarm++)
        ea_dispatch_line(frame, EA_PROGRAM_AIR, swarm->flake_count ? EA_SHOWS_SNOW : 0, swarm,
                         sizeof *swarm, swarm->pass.count, EA_DROPS_A_GROUP);
}

/* The host does not know how long a queue is, so these invocations share it out among them. */
static void drain_queue(ea_frame *frame, ea_program program, uint32_t gpu_invocation_count)
{
    const ea_gpu_pass pass = {
        .count = frame->renderer->device->counts->is_software ? 1 << 12 : gpu_invocation_count};
    ea_dispatch_line(frame, program, 0, &pass, sizeof pass, pass.count, EA_DROPS_A_GROUP);
    ea_barrier(frame->commands);
}

void ea_record_splashes(ea_frame *frame)
{
    const eaves_world *world = frame->renderer->world;
    ea_body_pass pass = {0};
    for (size_t body = 0; frame->has_splashes && body < ea_body_count(world); body++) {
        const ea_affine to_placed = ea_rest_to_placed(world, body);
        pass.pass.count = ea_body(world, body)->surface.cell_count;
        /* Where an object drips changes as it tilts. */
        pass.can_drip = to_placed.y.y > 0.97f;
        memcpy(pass.to_placed, &to_placed, sizeof pass.to_placed);
        ea_dispatch_line(frame, EA_PROGRAM_SPLASHES, 0, &pass, sizeof pass, pass.pass.count,
                         EA_SITES_A_BLOCK);
        pass.pass.index += pass.pass.count;
        pass.first_block += (uint32_t)ea_block_count(pass.pass.count, EA_SITES_A_BLOCK);
    }
    for (uint32_t i = 0; i < frame->spray_count; i++)
        ea_dispatch_line(frame, EA_PROGRAM_SPRAY, 0, &frame->sprays[i], sizeof *frame->sprays,
                         EA_SPRAY_DROPS, EA_DROPS_A_GROUP);
    ea_barrier(frame->commands);
    if (frame->has_splashes)
        drain_queue(frame, EA_PROGRAM_DRAW_SPLASHES, 1 << 17);
}

void ea_record_long_streaks(ea_frame *frame)
{
    if (frame->has_streaks)
        drain_queue(frame, EA_PROGRAM_LONG_STREAKS, 1 << 19);
}
