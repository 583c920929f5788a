#include "screen.h"

#include "outcome.h"

#include <time.h>

enum { MOST_FORMATS = 256, PATIENCE_NS = 50000000, NS_PER_S = 1000000000 };

static const char DOING[] = "setting up the window";

/* The picture's bytes are sRGB already, so the format must not encode them again. */
static bool choose_format(screen *shown)
{
    VkSurfaceFormatKHR formats[MOST_FORMATS];
    uint32_t count = MOST_FORMATS;
    if (vkGetPhysicalDeviceSurfaceFormatsKHR(shown->gpu->physical, shown->gpu->surface, &count,
                                             formats) < VK_SUCCESS)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        shown->format = formats[i];
        if (formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (formats[i].format == VK_FORMAT_B8G8R8A8_UNORM ||
             formats[i].format == VK_FORMAT_R8G8B8A8_UNORM ||
             formats[i].format == VK_FORMAT_A2R10G10B10_UNORM_PACK32))
            return true;
    }
    return refuse("cannot open a window: the display needs 24 or 30 bits of colour");
}

static bool create_pass(screen *shown)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const VkRenderPassCreateInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkAttachmentDescription){.format = shown->format.format,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .initialLayout = layout,
                                                   .finalLayout = layout},
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){
            .colorAttachmentCount = 1, .pColorAttachments = &(VkAttachmentReference){0, layout}}};
    return has_run(vkCreateRenderPass(shown->gpu->handle, &info, NULL, &shown->pass), DOING);
}

bool open_screen(screen *shown, graphics *gpu, const widget_calls *widgets,
                 const widget_theme *theme)
{
    *shown = (screen){.gpu = gpu, .widgets = widgets, .is_stale = true};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkDescriptorPoolCreateInfo for_font = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    if (!choose_format(shown) || !create_pass(shown) || !open_lane(gpu, &shown->own) ||
        !has_run(vkCreateFence(gpu->handle, &fence, NULL, &shown->acquired), DOING) ||
        !has_run(vkCreateDescriptorPool(gpu->handle, &for_font, NULL, &shown->descriptors),
                 DOING) ||
        !begin_lane(gpu, &shown->own))
        return false;
    const widget_device device = {gpu->instance, gpu->physical,      gpu->handle, gpu->family,
                                  gpu->queue,    shown->descriptors, shown->pass};
    return (widgets->start(&device, theme, shown->own.commands) ||
            refuse("Vulkan failed setting up the panel")) &&
           run_lane(gpu, &shown->own);
}

static void drop_images(screen *shown)
{
    VkDevice device = shown->gpu->handle;
    vkQueueWaitIdle(shown->gpu->queue);
    for (uint32_t i = 0; i < MOST_SCREEN_IMAGES; i++) {
        vkDestroyFramebuffer(device, shown->framebuffers[i], NULL);
        vkDestroyImageView(device, shown->views[i], NULL);
        vkDestroySemaphore(device, shown->drawn[i], NULL);
        shown->framebuffers[i] = VK_NULL_HANDLE;
        shown->views[i] = VK_NULL_HANDLE;
        shown->drawn[i] = VK_NULL_HANDLE;
    }
    vkDestroySwapchainKHR(device, shown->swapchain, NULL);
    shown->swapchain = VK_NULL_HANDLE;
}

void close_screen(screen *shown)
{
    if (!shown->gpu)
        return;
    drop_images(shown);
    shown->widgets->stop();
    close_lane(shown->gpu, &shown->own);
    vkDestroyDescriptorPool(shown->gpu->handle, shown->descriptors, NULL);
    vkDestroyFence(shown->gpu->handle, shown->acquired, NULL);
    vkDestroyRenderPass(shown->gpu->handle, shown->pass, NULL);
}

static bool adopt_image(screen *shown, uint32_t index)
{
    VkDevice device = shown->gpu->handle;
    const VkImageViewCreateInfo view = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = shown->images[index],
        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = shown->format.format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const VkFramebufferCreateInfo target = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                            .renderPass = shown->pass,
                                            .attachmentCount = 1,
                                            .pAttachments = &shown->views[index],
                                            .width = shown->size.width,
                                            .height = shown->size.height,
                                            .layers = 1};
    const VkSemaphoreCreateInfo signal = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return has_run(vkCreateImageView(device, &view, NULL, &shown->views[index]), DOING) &&
           has_run(vkCreateFramebuffer(device, &target, NULL, &shown->framebuffers[index]),
                   DOING) &&
           has_run(vkCreateSemaphore(device, &signal, NULL, &shown->drawn[index]), DOING);
}

/* The caller holds the queue. It stays stale while the window has no area. */
static bool rebuild(screen *shown, VkExtent2D window_size)
{
    const graphics *gpu = shown->gpu;
    VkSurfaceCapabilitiesKHR limits;
    drop_images(shown);
    if (!has_run(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, gpu->surface, &limits),
                 DOING))
        return false;
    shown->window_size = window_size;
    shown->size = limits.currentExtent.width == UINT32_MAX ? window_size : limits.currentExtent;
    if (shown->size.width == 0 || shown->size.height == 0)
        return true;
    const VkSwapchainCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR, .surface = gpu->surface,
        .minImageCount = limits.minImageCount, .imageFormat = shown->format.format,
        .imageColorSpace = shown->format.colorSpace, .imageExtent = shown->size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = limits.currentTransform,
        /* The lowest bit, which is opaque wherever that is offered. */
        .compositeAlpha = limits.supportedCompositeAlpha & -limits.supportedCompositeAlpha,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR, .clipped = true};
    const VkResult result = vkCreateSwapchainKHR(gpu->handle, &info, NULL, &shown->swapchain);
    if (result == VK_ERROR_OUT_OF_DATE_KHR)
        return true;
    bool is_built =
        has_run(result, DOING) &&
        has_run(vkGetSwapchainImagesKHR(gpu->handle, shown->swapchain, &shown->image_count, NULL),
                DOING) &&
        (shown->image_count <= MOST_SCREEN_IMAGES || refuse("the window has too many images")) &&
        has_run(vkGetSwapchainImagesKHR(gpu->handle, shown->swapchain, &shown->image_count,
                                        shown->images),
                DOING);
    for (uint32_t i = 0; is_built && i < shown->image_count; i++)
        is_built = adopt_image(shown, i);
    shown->is_stale = !is_built;
    return is_built;
}

/* The painter may keep it for seconds, and the window must go on taking events. */
static bool try_for_queue(graphics *gpu)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + PATIENCE_NS) / NS_PER_S;
    until.tv_nsec = (until.tv_nsec + PATIENCE_NS) % NS_PER_S;
    return pthread_mutex_timedlock(&gpu->queue_lock, &until) == 0;
}

static bool note_result(screen *shown, VkResult result)
{
    const bool is_outgrown = result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
    shown->is_stale |= is_outgrown;
    return is_outgrown || result == VK_TIMEOUT || has_run(result, "showing the picture");
}

static bool take_image(screen *shown, VkExtent2D window_size)
{
    VkDevice device = shown->gpu->handle;
    shown->is_stale |= !are_same_size(window_size, shown->window_size);
    if (shown->is_stale && try_for_queue(shown->gpu)) {
        const bool is_built = rebuild(shown, window_size);
        pthread_mutex_unlock(&shown->gpu->queue_lock);
        if (!is_built)
            return false;
    }
    if (shown->is_stale)
        return true;
    const VkResult result = vkAcquireNextImageKHR(device, shown->swapchain, PATIENCE_NS,
                                                  VK_NULL_HANDLE, shown->acquired, &shown->held);
    shown->holds_image = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
    return note_result(shown, result) &&
           (!shown->holds_image ||
            (has_run(vkWaitForFences(device, 1, &shown->acquired, true, UINT64_MAX), DOING) &&
             has_run(vkResetFences(device, 1, &shown->acquired), DOING)));
}

static bool record_image(const screen *shown, const canvas *picture)
{
    VkCommandBuffer commands = shown->own.commands;
    VkImage image = shown->images[shown->held];
    const VkImageLayout filled = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageLayout drawn_on = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    record_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, filled);
    if (picture) {
        const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkImageBlit whole = {
            color,
            {{0, 0, 0}, {(int32_t)picture->size.width, (int32_t)picture->size.height, 1}},
            color,
            {{0, 0, 0}, {(int32_t)shown->size.width, (int32_t)shown->size.height, 1}}};
        vkCmdBlitImage(commands, picture->image, VK_IMAGE_LAYOUT_GENERAL, image, filled, 1, &whole,
                       VK_FILTER_LINEAR);
    } else {
        vkCmdClearColorImage(commands, image, filled,
                             &(VkClearColorValue){{0.16f, 0.19f, 0.23f, 1}}, 1,
                             &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    }
    record_layout(commands, image, filled, drawn_on);
    vkCmdBeginRenderPass(commands,
                         &(VkRenderPassBeginInfo){VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                                  .renderPass = shown->pass,
                                                  .framebuffer = shown->framebuffers[shown->held],
                                                  .renderArea.extent = shown->size},
                         VK_SUBPASS_CONTENTS_INLINE);
    /* Widgets that were laid out for another size would be clipped to outside the image. */
    const bool is_recorded =
        !are_same_size(shown->size, shown->window_size) || shown->widgets->record(commands);
    vkCmdEndRenderPass(commands);
    record_layout(commands, image, drawn_on, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    return is_recorded || refuse("Vulkan failed drawing the panel");
}

bool present(screen *shown, VkExtent2D window_size, const canvas *picture, bool *is_presented)
{
    graphics *gpu = shown->gpu;
    *is_presented = false;
    if (!finish_lane(gpu, &shown->own) || (!shown->holds_image && !take_image(shown, window_size)))
        return false;
    if (!shown->holds_image || !try_for_queue(gpu))
        return true;
    const VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = &shown->drawn[shown->held],
                                   .swapchainCount = 1,
                                   .pSwapchains = &shown->swapchain,
                                   .pImageIndices = &shown->held};
    shown->is_stale |= !are_same_size(window_size, shown->window_size);
    shown->window_size = window_size;
    shown->holds_image = false;
    const bool has_worked = begin_lane(gpu, &shown->own) && record_image(shown, picture) &&
                            submit_lane(gpu, &shown->own, shown->drawn[shown->held]) &&
                            note_result(shown, vkQueuePresentKHR(gpu->queue, &info));
    pthread_mutex_unlock(&gpu->queue_lock);
    *is_presented = are_same_size(shown->size, window_size);
    return has_worked;
}
