/* A Vulkan device that can present, whose one queue the window and the painter take in turns. */
#ifndef VIEWER_GRAPHICS_H
#define VIEWER_GRAPHICS_H

#include "toolkit.h"

#include <pthread.h>

typedef struct graphics {
    VkInstance instance;
    VkSurfaceKHR surface;
    VkPhysicalDevice physical;
    VkDevice handle;
    uint32_t family;
    VkQueue queue;
    pthread_mutex_t queue_lock; /* Also round each call of the library's that may submit. */
    eaves_device *device;       /* Borrows all the above. */
    bool is_software;
} graphics;

/* Like all that follows, it complains and returns false if it fails. Close it either way. */
bool open_graphics(graphics *gpu, const window_calls *window);
void close_graphics(graphics *gpu);

/* `doing` completes "Vulkan failed ...". */
bool has_run(VkResult result, const char *doing);

/* One thread's command buffer. */
typedef struct lane {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    bool is_running;
} lane;

bool open_lane(const graphics *gpu, lane *own);
void close_lane(const graphics *gpu, lane *own);
/* Waits for what it last submitted. */
bool finish_lane(const graphics *gpu, lane *own);
bool begin_lane(const graphics *gpu, lane *own);
/* The caller holds the queue. signal may be null. */
bool submit_lane(const graphics *gpu, lane *own, VkSemaphore signal);
/* Takes the queue, submits, and waits without it. */
bool run_lane(graphics *gpu, lane *own);

/* It also orders all earlier work before all later. */
void record_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

#endif
