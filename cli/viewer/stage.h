/* One loaded scene, with its world and all that draws and ages it. */
#ifndef VIEWER_STAGE_H
#define VIEWER_STAGE_H

#include "dials.h"
#include "run.h"

#include <eaves/vulkan.h>

enum { MOST_DROP_WORDS = 8 };

typedef struct stage {
    options typed; /* From the command line, or made up for a dropped file. */
    char *drop_words[MOST_DROP_WORDS];
    options asked; /* The same, as the viewer applies it. */
    run state;
    eaves_view_def first_view;
    char name[128];

    /* The painter's. */
    eaves_renderer *renderer;
    eaves_resident *resident;
    bool refuses_resident;
    dials applied;
    double falling_for_s; /* Since rain or snow last began or ended. */
    bool has_earlier_fall;
    uint32_t probe_turns;
    double shown_for_s, unread_for_s;

    /* The ager's: a second world, and its state when it was new. */
    options twin_asked;
    run twin;
    void *new_state;
    size_t new_state_bytes;
    double years; /* That the world shows. */
    bool is_age_rough;
} stage;

/* Neither loads anything. Each complains and returns NULL if it fails. The first borrows the
 * options; the second takes the path, and stands it in the weather on the dials. */
stage *plan_stage(const options *asked, VkExtent2D size, bool is_software);
stage *plan_dropped_stage(char *path, const stage *earlier, const dials *set, VkExtent2D size);

/* A worker's task, with stage->state.job set. It uses no device. */
bool load_stage(void *data);

/* No worker may be using it. It may be NULL. */
void destroy_stage(stage *scene);

#endif
