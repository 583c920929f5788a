/* The views that show one quantity in false colour. */
#ifndef EA_RENDER_DIAGNOSTICS_H
#define EA_RENDER_DIAGNOSTICS_H

#include "world/world.h"

typedef struct ea_diagnostic {
    const char *name;
    float (*value_at)(const eaves_world *world,
                      uint32_t cell); /* 0 to 1; NULL if it has no scale. */
    const char *title;
    const char *ticks[5]; /* Evenly along the scale. */
} ea_diagnostic;

enum { EA_DIAGNOSTIC_COUNT = 7 };

/* Starts with EA_VIEW_FINAL and EA_VIEW_CELLS. */
extern const ea_diagnostic ea_diagnostics[EA_DIAGNOSTIC_COUNT];

/* Over the picture's bottom left corner, if it has room. */
void ea_draw_legend(const ea_diagnostic *diagnostic, uint8_t *rgba, uint32_t width,
                    uint32_t height);

#endif
