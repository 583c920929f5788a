#include "quality.h"

#include <math.h>

/* The quickest of a few frames is judged, so that one which compiled a shader changes nothing. */
enum { FINEST_LEVEL = -3, FRAMES_JUDGED = 3 };

static const double FEWEST_PIXELS = 320 * 180, LONGEST_SIDE_PX = 4096;

static int coarsest_level(VkExtent2D size)
{
    return (int)fmax(round(2 * log2((double)size.width * size.height / FEWEST_PIXELS)), 0);
}

quality first_quality(bool is_software)
{
    return is_software ? (quality){.budget_s = 1 / 8.0, .level = 99}
                       : (quality){.budget_s = 1 / 60.0};
}

void apply_quality(const quality *effort, VkExtent2D window_size, eaves_view_def *view)
{
    const double level = fmax(fmin(effort->level, coarsest_level(window_size)), 0);
    const double scale =
        fmin(exp2(-level / 4), LONGEST_SIDE_PX / fmax(window_size.width, window_size.height));
    view->width = (uint32_t)fmax(round(window_size.width * scale), 1);
    view->height = (uint32_t)fmax(round(window_size.height * scale), 1);
    view->sample_count = effort->level < 0 ? (uint32_t)(1 - effort->level) : 1;
}

void note_picture_time(quality *effort, VkExtent2D window_size, double picture_s)
{
    effort->least_s = effort->timed_count ? fmin(effort->least_s, picture_s) : picture_s;
    if (++effort->timed_count < FRAMES_JUDGED)
        return;
    effort->timed_count = 0;
    const double level = fmin(effort->level, coarsest_level(window_size));
    const double load = effort->least_s / effort->budget_s;
    effort->is_overloaded = level == coarsest_level(window_size) && load > 1.5;
    const double next_cost = level > 0 ? M_SQRT2 : (2 - level) / (1 - level);
    /* The gap between the two tests keeps it from swinging. */
    const double change = load > 1.2 ? ceil(2 * log2(load)) : load * next_cost < 0.9 ? -1 : 0;
    effort->level = (int)fmax(fmin(level + change, coarsest_level(window_size)), FINEST_LEVEL);
}
