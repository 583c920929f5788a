/* The swapchain: a canvas stretched over the window, and the widgets over that. */
#ifndef VIEWER_SCREEN_H
#define VIEWER_SCREEN_H

#include "canvas.h"

enum { MOST_SCREEN_IMAGES = 16 };

typedef struct screen {
    graphics *gpu;
    const widget_calls *widgets;
    lane own;
    VkSurfaceFormatKHR format;
    VkRenderPass pass;
    VkDescriptorPool descriptors;
    VkFence acquired;

    VkSwapchainKHR swapchain;
    VkExtent2D size, window_size;
    bool is_stale;
    uint32_t image_count;
    VkImage images[MOST_SCREEN_IMAGES];
    VkImageView views[MOST_SCREEN_IMAGES];
    VkFramebuffer framebuffers[MOST_SCREEN_IMAGES];
    VkSemaphore drawn[MOST_SCREEN_IMAGES];
    bool holds_image;
    uint32_t held;
} screen;

/* Each complains and returns false if it fails. Close it either way. */
bool open_screen(screen *shown, graphics *gpu, const widget_calls *widgets,
                 const widget_theme *theme);
/* No other thread may be using the queue. */
void close_screen(screen *shown);

/* picture may be NULL. It presents nothing while the painter keeps the queue, or as the window
 * changes; then call it again. */
bool present(screen *shown, VkExtent2D window_size, const canvas *picture, bool *is_presented);

#endif
