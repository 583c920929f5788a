/* What a host's renderer does for itself, in plain Vulkan. One of our devices stands in for its. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include "gpu/device.h"

void begin_frame(const eaves_device *host);
/* Submits it, and waits. */
void run_frame(const eaves_device *host);

typedef struct host_image {
    VkImage handle;
    VkImageView view;
    VkDeviceMemory memory;
} host_image;

typedef struct host_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped;
} host_buffer;

/* Its move to the general layout goes into the present frame. */
host_image make_host_image(const eaves_device *host, uint32_t width, uint32_t height,
                           VkFormat format);
void free_host_image(const eaves_device *host, host_image image);
host_buffer make_host_buffer(const eaves_device *host, size_t bytes);
void free_host_buffer(const eaves_device *host, host_buffer buffer);

void record_full_barrier(const eaves_device *host);

#endif
