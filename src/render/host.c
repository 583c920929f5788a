/* Records the weather, or the whole picture, into a host's own frame. */
#include "base/def.h"
#include "render/frame.h"

EA_DEFINE_DEF(eaves_host_def, .depth_layout = VK_IMAGE_LAYOUT_GENERAL, .near_m = 0.1f,
              .far_m = INFINITY, .sky = {0.5f, 0.5f, 0.5f}, .units_per_nit = 1e-4f)

static bool read_host(ea_job *job, const eaves_renderer *renderer, const eaves_host_def *theirs,
                      eaves_host_def *host)
{
    if (!EA_READ_DEF(job, eaves_host_def, host, theirs))
        return false;
    if (!renderer || !host->color || !host->depth)
        return ea_fail(job, EAVES_ERROR_ARGUMENT,
                       "need a renderer, and the host's colour and depth images");
    for (int channel = 0; channel < 3; channel++)
        ea_check_range(job, "sky", host->sky[channel], 0, 1e4);
    return ea_check_range(job, "near_m", host->near_m, 1e-6, 1e6) &&
           ea_check_range(job, "far_m", host->far_m, 1.001 * host->near_m, INFINITY) &&
           ea_check_range(job, "units_per_nit", host->units_per_nit, 1e-12, 1e6) && ea_ok(job);
}

eaves_status eaves_renderer_prepare(eaves_renderer *renderer, const eaves_view_def *their_view,
                                    const eaves_host_def *their_host, const eaves_job_def *job_def,
                                    eaves_error *error)
{
    ea_job job;
    eaves_host_def host;
    eaves_view_def view;
    ea_diagnostic diagnostic;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!renderer)
        return ea_refuse(&job, "need a renderer");
    if ((their_host && !read_host(&job, renderer, their_host, &host)) ||
        !ea_read_view(&job, their_view, &view) ||
        !ea_find_diagnostic(&job, renderer->world, view.diagnostic, &diagnostic))
        return job.status;
    /* New images may have the handles of old ones. */
    if (their_host)
        renderer->ready_for[EA_READY_TARGETS] = 0;
    ea_make_ready(&job, renderer, &view, &diagnostic, their_host ? &host : NULL, true);
    return job.status;
}

static void record_state(ea_frame *frame)
{
    ea_record_constants(frame);
    ea_record_updates(frame);
    ea_dispatch(frame, EA_PROGRAM_DAYLIGHT, (ea_gpu_pass){0}, (VkExtent3D){1, 1, 1});
    ea_record_depth_maps(frame);
}

static void record_precipitation(ea_frame *frame)
{
    if (!frame->has_streaks)
        return;
    ea_record_constants(frame);
    ea_record_air(frame);
    ea_record_splashes(frame);
    ea_record_long_streaks(frame);
    ea_dispatch(frame, EA_PROGRAM_OVER_HOST, (ea_gpu_pass){0},
                (VkExtent3D){frame->constants.width, frame->constants.height, 1});
    ea_barrier(frame->commands);
}

static eaves_status record_for_host(eaves_renderer *renderer, VkCommandBuffer commands,
                                    const eaves_view_def *view, const eaves_host_def *their_host,
                                    void (*record)(ea_frame *), eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    eaves_host_def host;
    ea_diagnostic diagnostic;
    ea_frame frame;
    if (!commands)
        return ea_refuse(&job, "need a command buffer");
    if (!read_host(&job, renderer, their_host, &host) ||
        !ea_plan_frame(&job, renderer, view, &host, &diagnostic, &frame))
        return job.status;
    frame.commands = commands;
    ea_barrier(commands);
    record(&frame);
    return job.status;
}

eaves_status eaves_renderer_record_state(eaves_renderer *renderer, VkCommandBuffer commands,
                                         const eaves_view_def *view, const eaves_host_def *host,
                                         eaves_error *error)
{
    return record_for_host(renderer, commands, view, host, record_state, error);
}

eaves_status eaves_renderer_record_precipitation(eaves_renderer *renderer, VkCommandBuffer commands,
                                                 const eaves_view_def *view,
                                                 const eaves_host_def *host, eaves_error *error)
{
    return record_for_host(renderer, commands, view, host, record_precipitation, error);
}

static void record_picture(ea_frame *frame, VkImage image)
{
    for (uint32_t sample = 0; sample < frame->constants.sample_count; sample++) {
        ea_choose_sample(&frame->constants, sample);
        ea_record_constants(frame);
        for (size_t pass = 0; pass < EA_PASS_COUNT; pass++)
            if (ea_is_due(&ea_passes[pass], &frame->constants))
                ea_passes[pass].record(frame);
    }
    const VkBufferImageCopy whole = {
        .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageExtent = {frame->constants.width, frame->constants.height, 1}};
    vkCmdCopyBufferToImage(frame->commands, frame->renderer->targets.picture.handle, image,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &whole);
    ea_barrier(frame->commands);
}

eaves_status eaves_renderer_record_picture(eaves_renderer *renderer, VkCommandBuffer commands,
                                           const eaves_view_def *their_view, VkImage image,
                                           eaves_error *error)
{
    ea_job job;
    eaves_view_def view;
    ea_diagnostic diagnostic;
    ea_frame frame;
    if (!ea_job_begin(&job, NULL, error))
        return job.status;
    if (!renderer || !commands || !image)
        return ea_refuse(&job, "need a renderer, a command buffer and an image");
    /* Planning would submit whatever is stale, so that is refused first. */
    if (!ea_read_view(&job, their_view, &view) ||
        !ea_find_diagnostic(&job, renderer->world, view.diagnostic, &diagnostic) ||
        !ea_make_ready(&job, renderer, &view, &diagnostic, NULL, false) ||
        !ea_plan_frame(&job, renderer, &view, NULL, &diagnostic, &frame))
        return job.status;
    frame.commands = commands;
    ea_barrier(commands);
    record_picture(&frame, image);
    return job.status;
}

VkDescriptorSetLayout eaves_renderer_surface_layout(const eaves_renderer *renderer)
{
    return renderer ? renderer->programs.surface_layout.handle : VK_NULL_HANDLE;
}

VkDescriptorSet eaves_renderer_surface_set(const eaves_renderer *renderer)
{
    return renderer ? renderer->surface_set : VK_NULL_HANDLE;
}

uint32_t eaves_renderer_instance_key(const eaves_renderer *renderer, eaves_instance_id instance)
{
    const uint32_t index = instance.index1 - 1;
    if (!renderer || instance.generation != 1)
        return EA_NONE;
    const eaves_world *world = renderer->world;
    for (size_t body = 1; body < ea_body_count(world); body++)
        if (ea_body_mover(world, body)->id == index)
            return ea_first_chart_word(world, body);
    const eaves_scene *scene = world->placement.scene;
    return index < scene->instances.count && ea_is_simulated(scene->instances.at[index].role)
               ? world->placement.instances[index].first_triangle
               : EA_NONE;
}
