/* An image on the device that holds one finished picture. */
#ifndef VIEWER_CANVAS_H
#define VIEWER_CANVAS_H

#include "graphics.h"

typedef struct canvas {
    VkExtent2D size;
    VkImage image;
    VkBuffer staging; /* For a picture that the CPU has drawn on. */
    VkDeviceMemory image_memory, staging_memory;
    void *staged_rgba;
} canvas;

/* The device must not be using it. Each complains and returns false if it fails. */
bool size_canvas(const graphics *gpu, canvas *sheet, VkExtent2D size);
bool give_canvas_staging(const graphics *gpu, canvas *sheet);
void clear_canvas(const graphics *gpu, canvas *sheet);

void record_staged_picture(VkCommandBuffer commands, const canvas *sheet);

static inline bool are_same_size(VkExtent2D one, VkExtent2D other)
{
    return one.width == other.width && one.height == other.height;
}

#endif
