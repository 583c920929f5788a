#include "canvas.h"

#include "outcome.h"

static const char DOING[] = "making room for the picture";

static bool allocate(const graphics *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags,
                     VkDeviceMemory *memory)
{
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offered);
    for (uint32_t type = 0; type < offered.memoryTypeCount; type++) {
        const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                           type};
        if (needs.memoryTypeBits >> type & 1 &&
            (offered.memoryTypes[type].propertyFlags & flags) == flags)
            return has_run(vkAllocateMemory(gpu->handle, &info, NULL, memory), DOING);
    }
    return refuse("the device has no memory that suits the picture");
}

bool size_canvas(const graphics *gpu, canvas *sheet, VkExtent2D size)
{
    if (are_same_size(sheet->size, size))
        return true;
    clear_canvas(gpu, sheet);
    const VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = VK_FORMAT_R8G8B8A8_UNORM,
                                    .extent = {size.width, size.height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (!has_run(vkCreateImage(gpu->handle, &info, NULL, &sheet->image), DOING))
        return false;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->handle, sheet->image, &needs);
    if (!allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &sheet->image_memory) ||
        !has_run(vkBindImageMemory(gpu->handle, sheet->image, sheet->image_memory, 0), DOING))
        return false;
    sheet->size = size;
    return true;
}

bool give_canvas_staging(const graphics *gpu, canvas *sheet)
{
    if (sheet->staging)
        return sheet->staged_rgba != NULL;
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = 4ull * sheet->size.width * sheet->size.height,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    if (!has_run(vkCreateBuffer(gpu->handle, &info, NULL, &sheet->staging), DOING))
        return false;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->handle, sheet->staging, &needs);
    return allocate(gpu, needs,
                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                    &sheet->staging_memory) &&
           has_run(vkBindBufferMemory(gpu->handle, sheet->staging, sheet->staging_memory, 0),
                   DOING) &&
           has_run(vkMapMemory(gpu->handle, sheet->staging_memory, 0, VK_WHOLE_SIZE, 0,
                               &sheet->staged_rgba),
                   DOING);
}

void clear_canvas(const graphics *gpu, canvas *sheet)
{
    vkDestroyImage(gpu->handle, sheet->image, NULL);
    vkDestroyBuffer(gpu->handle, sheet->staging, NULL);
    vkFreeMemory(gpu->handle, sheet->image_memory, NULL);
    vkFreeMemory(gpu->handle, sheet->staging_memory, NULL);
    *sheet = (canvas){0};
}

void record_staged_picture(VkCommandBuffer commands, const canvas *sheet)
{
    vkCmdCopyBufferToImage(
        commands, sheet->staging, sheet->image, VK_IMAGE_LAYOUT_GENERAL, 1,
        &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {sheet->size.width, sheet->size.height, 1}});
}
