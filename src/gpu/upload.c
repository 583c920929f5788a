/* Copies to the device through a staging buffer that lasts for the one copy. */
#include "gpu/resources.h"

#include <string.h>

bool ea_upload(ea_job *job, const ea_owner *owner, const ea_buffer *buffer, ea_fill_fn *fill,
               const void *source)
{
    ea_owner temporary = ea_owner_for(owner->device, &owner->heap);
    const ea_buffer staging = ea_host_buffer(job, &temporary, buffer->bytes);
    if (ea_begin_commands(job, owner->device)) {
        fill(source, staging.mapped);
        owner->device->counts->uploaded_bytes += buffer->bytes;
        vkCmdCopyBuffer(owner->device->commands, staging.handle, buffer->handle, 1,
                        &(VkBufferCopy){.size = buffer->bytes});
        ea_submit_and_wait(job, owner->device);
    }
    ea_owner_clear(&temporary);
    return ea_ok(job);
}

typedef struct array {
    const void *items;
    size_t bytes;
} array;

static void copy_array(const void *source, void *bytes)
{
    const array *from = source;
    memcpy(bytes, from->items, from->bytes);
}

ea_buffer ea_upload_array(ea_job *job, ea_owner *owner, const char *what, const void *items,
                          size_t bytes)
{
    const ea_buffer buffer = ea_device_buffer(job, owner, what, bytes);
    ea_upload(job, owner, &buffer, copy_array, &(array){items, bytes});
    return buffer;
}

static VkOffset3D far_corner(const ea_image_shape *shape, uint32_t level)
{
    const int32_t width = (int32_t)(shape->width >> level);
    const int32_t height = (int32_t)(shape->height >> level);
    return (VkOffset3D){width ? width : 1, height ? height : 1, 1};
}

static void record_mipmaps(VkCommandBuffer commands, const ea_gpu_image *image)
{
    for (uint32_t level = 1; level < image->shape.levels; level++) {
        const VkImageBlit blit = {.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
                                  .srcOffsets = {{0}, far_corner(&image->shape, level - 1)},
                                  .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                  .dstOffsets = {{0}, far_corner(&image->shape, level)}};
        ea_barrier(commands);
        vkCmdBlitImage(commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, image->handle,
                       VK_IMAGE_LAYOUT_GENERAL, 1, &blit, VK_FILTER_LINEAR);
    }
}

ea_gpu_image ea_upload_texture(ea_job *job, ea_owner *owner, const uint8_t *rgba, uint32_t width,
                               uint32_t height, bool is_srgb)
{
    const size_t bytes = (size_t)width * height * 4;
    const ea_image_shape shape = {
        .format = is_srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .width = width,
        .height = height,
        .layers = 1,
        .levels = 32 - (uint32_t)__builtin_clz(width | height)};
    const ea_gpu_image image = ea_create_image(job, owner, shape);
    ea_owner temporary = ea_owner_for(owner->device, &owner->heap);
    const ea_buffer staging = ea_host_buffer(job, &temporary, bytes);
    if (ea_begin_commands(job, owner->device)) {
        VkCommandBuffer commands = owner->device->commands;
        const VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                        .imageExtent = {width, height, 1}};
        memcpy(staging.mapped, rgba, bytes);
        owner->device->counts->uploaded_bytes += bytes;
        ea_initialise_image(commands, &image);
        vkCmdCopyBufferToImage(commands, staging.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                               &copy);
        record_mipmaps(commands, &image);
        ea_submit_and_wait(job, owner->device);
    }
    ea_owner_clear(&temporary);
    return image;
}
