#include "support/host.h"

#include "support/check.h"

void run_frame(const eaves_device *host)
{
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &host->commands};
    assert_int_equal(vkEndCommandBuffer(host->commands), VK_SUCCESS);
    assert_int_equal(vkQueueSubmit(host->queue, 1, &submit, VK_NULL_HANDLE), VK_SUCCESS);
    assert_int_equal(vkQueueWaitIdle(host->queue), VK_SUCCESS);
}

void begin_frame(const eaves_device *host)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    assert_int_equal(vkResetCommandPool(host->handle, host->command_pool, 0), VK_SUCCESS);
    assert_int_equal(vkBeginCommandBuffer(host->commands, &begin), VK_SUCCESS);
}

static VkDeviceMemory allocate(const eaves_device *host, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags)
{
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (host->memory.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags)
        assert_true(++info.memoryTypeIndex < host->memory.memoryTypeCount);
    VkDeviceMemory memory;
    assert_int_equal(vkAllocateMemory(host->handle, &info, NULL, &memory), VK_SUCCESS);
    return memory;
}

host_image make_host_image(const eaves_device *host, uint32_t width, uint32_t height,
                           VkFormat format)
{
    const bool is_depth = format == VK_FORMAT_D32_SFLOAT;
    const VkImageSubresourceRange whole = {
        is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {width, height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 (is_depth ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_STORAGE_BIT)};
    host_image made;
    VkMemoryRequirements needs;
    assert_int_equal(vkCreateImage(host->handle, &info, NULL, &made.handle), VK_SUCCESS);
    vkGetImageMemoryRequirements(host->handle, made.handle, &needs);
    made.memory = allocate(host, needs, 0);
    assert_int_equal(vkBindImageMemory(host->handle, made.handle, made.memory, 0), VK_SUCCESS);
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = made.handle,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = info.format,
                                        .subresourceRange = whole};
    assert_int_equal(vkCreateImageView(host->handle, &view, NULL, &made.view), VK_SUCCESS);
    const VkImageMemoryBarrier move = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = made.handle,
                                       .subresourceRange = whole};
    vkCmdPipelineBarrier(host->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &move);
    return made;
}

void free_host_image(const eaves_device *host, host_image image)
{
    vkDestroyImageView(host->handle, image.view, NULL);
    vkDestroyImage(host->handle, image.handle, NULL);
    vkFreeMemory(host->handle, image.memory, NULL);
}

host_buffer make_host_buffer(const eaves_device *host, size_t bytes)
{
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = bytes,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    host_buffer made;
    VkMemoryRequirements needs;
    assert_int_equal(vkCreateBuffer(host->handle, &info, NULL, &made.handle), VK_SUCCESS);
    vkGetBufferMemoryRequirements(host->handle, made.handle, &needs);
    made.memory = allocate(
        host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    assert_int_equal(vkBindBufferMemory(host->handle, made.handle, made.memory, 0), VK_SUCCESS);
    assert_int_equal(vkMapMemory(host->handle, made.memory, 0, bytes, 0, &made.mapped), VK_SUCCESS);
    return made;
}

void free_host_buffer(const eaves_device *host, host_buffer buffer)
{
    vkDestroyBuffer(host->handle, buffer.handle, NULL);
    vkFreeMemory(host->handle, buffer.memory, NULL);
}

void record_full_barrier(const eaves_device *host)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask =
                                         VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(host->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}
