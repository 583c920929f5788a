/* A renderer's life, and the submission of its frames. */
#include "render/frame.h"

#include <string.h>
#include <time.h>

eaves_status eaves_renderer_create(eaves_device *device, const eaves_world *world,
                                   const eaves_job_def *job_def, eaves_renderer **created,
                                   eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!device || !device->queue || !world || !created)
        return ea_refuse(
            &job, "need a device that is not borrowed, a world and somewhere to put the renderer");
    *created = NULL;
    ea_heap heap = ea_heap_for(&job);
    eaves_renderer *renderer = EA_NEW(&job, &heap, eaves_renderer, 1);
    if (!renderer)
        return job.status;
    *renderer = (eaves_renderer){.heap = heap,
                                 .device = device,
                                 .world = world,
                                 .owner = ea_owner_for(device, &heap),
                                 .bodies.owner = ea_owner_for(device, &heap),
                                 .targets.owner = ea_owner_for(device, &heap)};
    if (ea_create_programs(&job, &renderer->owner, &renderer->programs) &&
        ea_allocate_sets(&job, &renderer->owner, &renderer->programs.frame_layout, 1,
                         &renderer->frame_set) &&
        ea_create_lighting_targets(&job, renderer) && ea_upload_materials(&job, renderer) &&
        ea_upload_meshes(&job, renderer) && ea_update_bodies(&job, renderer))
        *created = renderer;
    else
        eaves_renderer_destroy(renderer);
    return job.status;
}

void eaves_renderer_destroy(eaves_renderer *renderer)
{
    if (!renderer)
        return;
    vkResetCommandPool(renderer->device->handle, renderer->device->command_pool, 0);
    ea_owner_clear(&renderer->targets.owner);
    ea_owner_clear(&renderer->bodies.owner);
    ea_owner_clear(&renderer->owner);
    ea_heap_clear(&renderer->heap);
}

static double clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool is_due(const ea_pass *pass, const ea_gpu_frame *constants)
{
    const uint32_t sample = pass->turn == EA_BEFORE_SAMPLES ? 0 : constants->sample_count - 1;
    return pass->turn == EA_EACH_SAMPLE || constants->sample_index == sample;
}

/* Lavapipe's timestamps miss compute work, so passes are timed by waiting for each. */
static bool run_sample(ea_job *job, const ea_frame *frame, double *pass_seconds)
{
    const eaves_device *device = frame->renderer->device;
    if (!ea_begin_commands(job, device))
        return false;
    ea_record_constants(frame);
    for (int index = 0; index < EA_PASS_COUNT; index++) {
        if (!is_due(&ea_passes[index], &frame->constants))
            continue;
        ea_passes[index].record(frame);
        if (!pass_seconds)
            continue;
        const double start_s = clock_s();
        if (!ea_submit_and_wait(job, device))
            return false;
        pass_seconds[index] += clock_s() - start_s;
        if (!ea_begin_commands(job, device))
            return false;
    }
    const ea_targets *targets = &frame->renderer->targets;
    if (frame->constants.sample_index + 1 == frame->constants.sample_count)
        vkCmdCopyBuffer(frame->commands, targets->picture.handle, targets->readback.handle, 1,
                        &(VkBufferCopy){.size = targets->picture.bytes});
    return ea_submit_and_wait(job, device);
}

/* One submission a sample, so that a slow device still reports progress and can be cancelled. */
static bool draw(ea_job *job, eaves_renderer *renderer, const eaves_view_def *their_view,
                 double *pass_seconds, uint8_t *rgba)
{
    eaves_view_def view;
    ea_diagnostic diagnostic;
    if (!ea_read_view(job, their_view, &view) ||
        !ea_find_diagnostic(job, renderer->world, view.diagnostic, &diagnostic) ||
        !ea_size_targets(job, renderer, (VkExtent2D){view.width, view.height}))
        return false;
    ea_frame frame = ea_plan_frame(renderer, &view, &diagnostic);
    if (!ea_update_bodies(job, renderer) || !ea_update_cells(job, renderer, &diagnostic))
        return false;
    for (uint32_t sample = 0; sample < view.sample_count; sample++) {
        ea_choose_sample(&frame.constants, sample);
        if (!ea_report(job, "picture", sample / (double)view.sample_count) ||
            !run_sample(job, &frame, pass_seconds))
            return false;
    }
    if (!rgba)
        return true;
    memcpy(rgba, renderer->targets.readback.mapped, (size_t)view.width * view.height * 4);
    if (diagnostic.has_trails)
        ea_draw_trails(renderer->world, &frame.constants, rgba);
    ea_draw_legend(&diagnostic, renderer->world, rgba, view.width, view.height);
    return true;
}

eaves_status eaves_renderer_draw(eaves_renderer *renderer, const eaves_view_def *view,
                                 const eaves_job_def *job_def, uint8_t *rgba, eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!renderer || !rgba)
        return ea_refuse(&job, "need a renderer and somewhere to put the picture");
    draw(&job, renderer, view, NULL, rgba);
    return job.status;
}

eaves_status eaves_renderer_time_passes(eaves_renderer *renderer, const eaves_view_def *view,
                                        eaves_pass_time_fn *report, void *user, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!renderer || !report)
        return ea_refuse(&job, "need a renderer and a function to report to");
    double pass_seconds[EA_PASS_COUNT] = {0};
    draw(&job, renderer, view, pass_seconds, NULL);
    for (int index = 0; index < EA_PASS_COUNT && ea_ok(&job); index++)
        report(user, ea_passes[index].name, pass_seconds[index]);
    return job.status;
}
