/* One step of the GPU back end, beside a copy of the same bytes on the device. */
#include "bench.h"
#include "gpu/device.h"

#include <stdio.h>
#include <stdlib.h>

enum { REPEATS = 21, STEPS_A_SUBMISSION = 20 };

typedef struct gpu_work {
    eaves_resident *resident; /* NULL copies instead. */
    VkBuffer buffer;
    VkDeviceSize half_bytes;
} gpu_work;

static double time_submission_s(const eaves_device *device, gpu_work work)
{
    eaves_error error;
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &device->commands};
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
    vkResetCommandPool(device->handle, device->command_pool, 0);
    vkBeginCommandBuffer(device->commands, &begin);
    for (int i = 0; i < STEPS_A_SUBMISSION && work.resident; i++)
        check(
            eaves_resident_record_advance(work.resident, device->commands, 1 / 60.0, NULL, &error),
            &error);
    for (int i = 0; i < STEPS_A_SUBMISSION && !work.resident; i++) {
        vkCmdCopyBuffer(device->commands, work.buffer, work.buffer, 1,
                        &(VkBufferCopy){0, work.half_bytes, work.half_bytes});
        vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    }
    vkEndCommandBuffer(device->commands);
    const double start_s = clock_s();
    if (vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE) != VK_SUCCESS ||
        vkQueueWaitIdle(device->queue) != VK_SUCCESS)
        abort();
    return (clock_s() - start_s) / STEPS_A_SUBMISSION;
}

static double median_ms(const eaves_device *device, gpu_work work)
{
    double seconds[REPEATS];
    /* A GPU that has been idle takes up to a second to raise its clocks. */
    for (const double start_s = clock_s(); clock_s() < start_s + 2;)
        time_submission_s(device, work);
    for (int i = 0; i < REPEATS; i++)
        seconds[i] = time_submission_s(device, work);
    return 1e3 * median(seconds, REPEATS);
}

static double time_device_copy_ms(const eaves_device *device, size_t moved_bytes)
{
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = moved_bytes,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    gpu_work work = {.half_bytes = moved_bytes / 512 * 256};
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    if (vkCreateBuffer(device->handle, &info, NULL, &work.buffer) != VK_SUCCESS)
        abort();
    vkGetBufferMemoryRequirements(device->handle, work.buffer, &needs);
    VkMemoryAllocateInfo wanted = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> wanted.memoryTypeIndex & 1) ||
           !(device->memory.memoryTypes[wanted.memoryTypeIndex].propertyFlags &
             VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
        wanted.memoryTypeIndex++;
    if (vkAllocateMemory(device->handle, &wanted, NULL, &memory) != VK_SUCCESS ||
        vkBindBufferMemory(device->handle, work.buffer, memory, 0) != VK_SUCCESS)
        abort();
    const double copy_ms = median_ms(device, work);
    vkDestroyBuffer(device->handle, work.buffer, NULL);
    vkFreeMemory(device->handle, memory, NULL);
    return copy_ms;
}

void bench_resident(void)
{
    eaves_error error;
    eaves_device *device;
    gpu_work work = {0};
    check(eaves_device_create(NULL, &device, &error), &error);
    const bool is_software = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    eaves_scene *scene = make_estate(is_software ? 1e5 : 4.1e6);
    eaves_world_def def = eaves_world_def_default();

    /* Twenty minutes on the CPU first, so that the film runs and the pools are full. */
    eaves_world *world = make_rainy_world(scene, 1e6, NULL, &def);
    size_t size;
    for (int minute = 0; minute < 20; minute++) {
        check(eaves_world_advance(world, 60, NULL, &error), &error);
        check(eaves_world_flush(world, NULL, &error), &error);
    }
    check(eaves_world_save_state(world, NULL, 0, &size, &error), &error);
    void *state = malloc(size);
    check(eaves_world_save_state(world, state, size, &size, &error), &error);
    eaves_world_destroy(world);
    world = make_rainy_world(scene, 1 / 60.0, NULL, &def);
    check(eaves_world_restore_state(world, state, size, NULL, &error), &error);
    free(state);

    check(eaves_resident_create(device, world, NULL, &work.resident, &error), &error);
    const double step_ms = median_ms(device, work);
    printf("One step of 1/60 s in steady rain, %u cells, on %s\n  %.3f ms; a copy of %d bytes a "
           "cell, %.3f ms\n",
           cell_count_of(world), eaves_device_name(device), step_ms, STEP_BYTES,
           time_device_copy_ms(device, (size_t)cell_count_of(world) * STEP_BYTES));
    eaves_resident_destroy(work.resident);
    eaves_world_destroy(world);
    eaves_scene_destroy(scene);
    eaves_device_destroy(device);
}
