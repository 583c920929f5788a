/* Trades samples and resolution for frame rate. */
#ifndef VIEWER_QUALITY_H
#define VIEWER_QUALITY_H

#include <eaves/vulkan.h>

typedef struct quality {
    double budget_s;
    int level; /* Each above 0 has 0.71 of the pixels of the last; each below, another sample. */
    bool is_overloaded; /* It has no coarser level left, and is still far too slow. */
    double least_s;
    uint32_t timed_count;
} quality;

quality first_quality(bool is_software);
/* Sets the view's size and samples. */
void apply_quality(const quality *effort, VkExtent2D window_size, eaves_view_def *view);
void note_picture_time(quality *effort, VkExtent2D window_size, double picture_s);

#endif
