/* Parts of buildings and gardens. Each is made at the builder's origin and faces +Z. */
#ifndef SAMPLES_PARTS_H
#define SAMPLES_PARTS_H

#include "palette.h"
#include "shapes.h"

typedef enum filling { DARK_WINDOW, LIT_WINDOW, DOOR } filling;

typedef struct opening {
    float middle_m, width_m, bottom_m, top_m;
    filling kind;
} opening;

/* A wall from x = 0, in the present material, with its joinery. Openings are in order along it. */
void add_wall(builder *build, const palette *colors, float length_m, float height_m,
              const opening *openings, uint32_t count);

/* One slope of pantiles on rafters, with a gutter. Its eave runs along x from the origin. */
void add_roof(builder *build, const palette *colors, float length_m, float run_m, float rise_m);
void add_downpipe(builder *build, const palette *colors, vec gutter, float wall_z_m,
                  float foot_y_m);

void add_railing(builder *build, const palette *colors, vec from, vec to);
void add_lantern(builder *build, const palette *colors);
void add_wall_anchor(builder *build, const palette *colors, vec centre);
void add_armillary(builder *build, const palette *colors);

void add_potted_shrub(builder *build, const palette *colors, float size_m, int seed);
void add_tree(builder *build, const palette *colors, float height_m, int seed);

#endif
