/* Draws a picture on Eaves' own queue, and brings it back. */
#include "render/frame.h"

/* One submission a sample, so that a slow device still reports progress and can be cancelled. */
static bool run_sample(ea_frame *frame, uint32_t sample)
{
    const eaves_device *device = frame->renderer->device;
    const ea_targets *targets = &frame->renderer->targets;
    ea_choose_sample(&frame->constants, sample);
    if (!ea_report(frame->job, "picture", sample / (double)frame->constants.sample_count) ||
        !ea_begin_commands(frame->job, device))
        return false;
    ea_record_constants(frame);
    for (const ea_pass *pass = ea_passes; pass < ea_passes + EA_PASS_COUNT; pass++)
        if (ea_is_due(pass, &frame->constants))
            pass->record(frame);
    if (sample + 1 == frame->constants.sample_count) {
        const VkBufferCopy whole = {.size = (size_t)targets->size.width * targets->size.height *
                                            (frame->is_linear ? 8 : 4)};
        vkCmdCopyBuffer(frame->commands, targets->picture.handle, targets->readback.handle, 1,
                        &whole);
        device->counts->read_back_bytes += whole.size;
    }
    return ea_submit_and_wait(frame->job, device) && ea_ok(frame->job);
}

static float from_half(uint16_t half)
{
    const float size = ea_bits_float((uint32_t)(half & 0x7FFF) << 13) * 0x1p112f;
    return half & 0x8000 ? -size : size;
}

static eaves_status draw(eaves_renderer *renderer, const eaves_view_def *view,
                         const eaves_job_def *job_def, uint8_t *bytes, float *floats,
                         eaves_error *error)
{
    ea_job job;
    ea_diagnostic diagnostic;
    ea_frame frame;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!renderer || (!bytes && !floats))
        return ea_refuse(&job, "need a renderer and somewhere to put the picture");
    if (!ea_plan_frame(&job, renderer, view, NULL, &diagnostic, &frame))
        return job.status;
    frame.is_linear = floats != NULL;
    frame.replays_flakes = true;
    for (uint32_t sample = 0; sample < frame.constants.sample_count; sample++)
        if (!run_sample(&frame, sample))
            return job.status;
    const size_t count = (size_t)frame.constants.width * frame.constants.height * 4;
    for (size_t i = 0; floats && i < count; i++)
        floats[i] = from_half(((const uint16_t *)renderer->targets.readback.mapped)[i]);
    if (!bytes)
        return EAVES_OK;
    memcpy(bytes, renderer->targets.readback.mapped, count);
    if (diagnostic.has_trails)
        ea_draw_trails(renderer->world, &frame.constants, bytes);
    ea_draw_legend(&diagnostic, renderer->world, bytes, frame.constants.width,
                   frame.constants.height);
    return EAVES_OK;
}

eaves_status eaves_renderer_draw(eaves_renderer *renderer, const eaves_view_def *view,
                                 const eaves_job_def *job_def, uint8_t *rgba, eaves_error *error)
{
    return draw(renderer, view, job_def, rgba, NULL, error);
}

eaves_status eaves_renderer_draw_linear(eaves_renderer *renderer, const eaves_view_def *view,
                                        const eaves_job_def *job_def, float *rgba,
                                        eaves_error *error)
{
    return draw(renderer, view, job_def, NULL, rgba, error);
}
