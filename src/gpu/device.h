/* A Vulkan device with one queue, and the commands that run on it. */
#ifndef EA_GPU_DEVICE_H
#define EA_GPU_DEVICE_H

#include "base/heap.h"

#include <eaves/vulkan.h>

struct eaves_device {
    ea_heap heap;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    bool can_step_water;
    VkDevice handle;
    uint32_t queue_family;
    eaves_device_info *counts; /* Kept up by whatever borrows the device. */
    VkQueue queue; /* Null, like all that follows, on a borrowed device until it is lent one. */
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
};

/* `doing` completes "Vulkan failed ...". */
bool ea_vk(ea_job *job, VkResult result, const char *doing);

/* Starts device->commands afresh, ordered after all earlier work. */
bool ea_begin_commands(ea_job *job, const eaves_device *device);
bool ea_submit_and_wait(ea_job *job, const eaves_device *device);

/* Written into the command buffer, so that frames in flight share no staging memory. */
void ea_record_update(const eaves_device *device, VkCommandBuffer commands, VkBuffer buffer,
                      size_t offset, const void *bytes, size_t size);

/* Everything recorded before is finished and visible to everything after. */
void ea_barrier(VkCommandBuffer commands);
void ea_barrier_to_host(VkCommandBuffer commands);

#endif
