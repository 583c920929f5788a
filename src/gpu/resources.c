#include "gpu/resources.h"

/* The first type with all that is needed and preferred, or else with what is needed. */
static VkDeviceMemory allocate(ea_job *job, ea_owner *owner, VkMemoryRequirements requirements,
                               VkMemoryPropertyFlags needed, VkMemoryPropertyFlags preferred)
{
    const VkPhysicalDeviceMemoryProperties *memory = &owner->device->memory;
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = requirements.size};
    int best_rank = 0;
    for (uint32_t type = 0; type < memory->memoryTypeCount; type++) {
        const VkMemoryPropertyFlags flags = memory->memoryTypes[type].propertyFlags;
        const bool will_do = requirements.memoryTypeBits >> type & 1 && (flags & needed) == needed;
        const int rank = will_do ? 1 + ((flags & preferred) == preferred) : 0;
        if (rank > best_rank) {
            best_rank = rank;
            info.memoryTypeIndex = type;
        }
    }
    VkDeviceMemory handle = VK_NULL_HANDLE;
    if (EA_CREATE(job, owner, DEVICE_MEMORY, vkAllocateMemory, &info, &handle)) {
        eaves_device_info *counts = owner->device->counts;
        owner->memory_bytes += requirements.size;
        counts->memory_bytes += requirements.size;
        counts->peak_memory_bytes = counts->memory_bytes > counts->peak_memory_bytes
                                        ? counts->memory_bytes
                                        : counts->peak_memory_bytes;
    }
    return handle;
}

static ea_buffer create_buffer(ea_job *job, ea_owner *owner, size_t bytes, bool is_for_host)
{
    VkDevice device = owner->device->handle;
    const VkBufferUsageFlags for_shaders =
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    ea_buffer buffer = {.bytes = bytes > 16 ? bytes : 16};
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = buffer.bytes,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              (is_for_host ? 0 : for_shaders)};
    if (!EA_CREATE(job, owner, BUFFER, vkCreateBuffer, &info, &buffer.handle))
        return buffer;
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(device, buffer.handle, &requirements);
    VkDeviceMemory memory =
        is_for_host
            ? allocate(job, owner, requirements,
                       VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                       VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            : allocate(job, owner, requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (ea_ok(job) &&
        ea_vk(job, vkBindBufferMemory(device, buffer.handle, memory, 0), "binding a buffer") &&
        is_for_host)
        ea_vk(job, vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped),
              "mapping a buffer");
    return buffer;
}

ea_buffer ea_device_buffer(ea_job *job, ea_owner *owner, const char *what, size_t bytes)
{
    const VkPhysicalDeviceProperties *properties = &owner->device->properties;
    if (bytes > properties->limits.maxStorageBufferRange)
        ea_record_failure(job, EAVES_ERROR_LIMIT, "the %s need %zu MiB, and %s allows %u MiB", what,
                          (bytes >> 20) + 1, properties->deviceName,
                          properties->limits.maxStorageBufferRange >> 20);
    return create_buffer(job, owner, bytes, false);
}

ea_buffer ea_host_buffer(ea_job *job, ea_owner *owner, size_t bytes)
{
    return create_buffer(job, owner, bytes, true);
}

static VkImageSubresourceRange whole_of(const ea_gpu_image *image)
{
    const bool is_depth = image->shape.usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return (VkImageSubresourceRange){is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT
                                              : VK_IMAGE_ASPECT_COLOR_BIT,
                                     0, image->shape.levels, 0, image->shape.layers};
}

static VkImageView create_view(ea_job *job, ea_owner *owner, const ea_gpu_image *image,
                               VkImageSubresourceRange range)
{
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = range.layerCount > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .format = image->shape.format,
        .subresourceRange = range};
    VkImageView view = VK_NULL_HANDLE;
    (void)EA_CREATE(job, owner, IMAGE_VIEW, vkCreateImageView, &info, &view);
    return view;
}

ea_gpu_image ea_create_image(ea_job *job, ea_owner *owner, ea_image_shape shape)
{
    VkDevice device = owner->device->handle;
    const VkPhysicalDeviceProperties *properties = &owner->device->properties;
    const uint32_t most = properties->limits.maxImageDimension2D;
    if (shape.width > most || shape.height > most)
        ea_record_failure(job, EAVES_ERROR_LIMIT, "an image is %u by %u, and %s allows %u a side",
                          shape.width, shape.height, properties->deviceName, most);
    ea_gpu_image image = {.shape = shape};
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = shape.format,
                                    .extent = {shape.width, shape.height, 1},
                                    .mipLevels = shape.levels,
                                    .arrayLayers = shape.layers,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = shape.usage};
    if (!EA_CREATE(job, owner, IMAGE, vkCreateImage, &info, &image.handle))
        return image;
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device, image.handle, &requirements);
    VkDeviceMemory memory =
        allocate(job, owner, requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (ea_ok(job) &&
        ea_vk(job, vkBindImageMemory(device, image.handle, memory, 0), "binding an image"))
        image.view = create_view(job, owner, &image, whole_of(&image));
    return image;
}

VkImageView ea_layer_view(ea_job *job, ea_owner *owner, const ea_gpu_image *image, uint32_t layer)
{
    VkImageSubresourceRange range = whole_of(image);
    range.baseArrayLayer = layer;
    range.layerCount = 1;
    return create_view(job, owner, image, range);
}

void ea_initialise_image(VkCommandBuffer commands, const ea_gpu_image *image)
{
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image->handle,
                                          .subresourceRange = whole_of(image)};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}
