/* The views that show one quantity in false colour. */
#ifndef EA_RENDER_DIAGNOSTICS_H
#define EA_RENDER_DIAGNOSTICS_H

#include "world/world.h"

typedef struct ea_diagnostic {
    const char *name;
    uint32_t shading; /* An EA_VIEW_. */
    /* 0 to 1; NULL if it shows nothing of the cells, or shows a substance. */
    float (*value_at)(const eaves_world *world, uint32_t cell);
    const char *title;
    const char *ticks[5]; /* Evenly along the scale. */
    uint32_t substance;
    bool has_trails;
    const struct ea_key *keys; /* Until one with no name; or NULL. */
} ea_diagnostic;

/* By its own name or a substance's. */
bool ea_find_diagnostic(ea_job *job, const eaves_world *world, const char *name,
                        ea_diagnostic *found);
float ea_diagnostic_value(const ea_diagnostic *diagnostic, const eaves_world *world, uint32_t cell);

typedef struct ea_key {
    const char *name;
    ea_vec3 color;
} ea_key;

enum { EA_MOTION_COUNT = EA_SETTLED + 1 };
extern const ea_key ea_motion_keys[EA_MOTION_COUNT];

/* Over the picture's bottom left corner, if it has room. */
void ea_draw_legend(const ea_diagnostic *diagnostic, const eaves_world *world, uint8_t *rgba,
                    uint32_t width, uint32_t height);

#endif
