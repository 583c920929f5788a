/* Sheets and closed solids, in the builder's present place and material. */
#ifndef SAMPLES_SHAPES_H
#define SAMPLES_SHAPES_H

#include "builder.h"

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

/* Its front is along across x up. Its own UVs run from 0 to 1, top down. */
void add_sheet(builder *build, vec start, vec across, vec up);

/* Level sheets that cover the square within `reach` of the middle, except low to high. */
void add_surround(builder *build, vec low, vec high, float reach_m);

void add_box(builder *build, vec low, vec high, float bevel_m);

/* A box from one point to another, `width` across the level and `depth` the other way. */
void add_beam(builder *build, vec from, vec to, float width_m, float depth_m, float bevel_m);

typedef struct station {
    float radius_m, height_m;
} station;

/* Turns a profile, listed upward on the outside, round an axis. Sharp bends stay sharp. */
void add_lathe(builder *build, vec base, vec axis, const station *profile, uint32_t count,
               uint32_t sides);

void add_rod(builder *build, vec from, vec to, float radius_m, uint32_t sides);
void add_ball(builder *build, vec centre, float radius_m, uint32_t sides);

/* A flat hoop round an axis. */
void add_band(builder *build, vec centre, vec axis, float radius_m, float width_m,
              float thickness_m);

#endif
