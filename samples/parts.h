/* Parts of buildings and gardens. Each is made at the builder's origin and faces +Z. */
#ifndef SAMPLES_PARTS_H
#define SAMPLES_PARTS_H

#include "palette.h"
#include "shapes.h"

typedef enum filling { DARK_WINDOW, LIT_WINDOW, DOOR, DOORWAY } filling;

typedef struct opening {
    float middle_m, width_m, bottom_m, top_m;
    filling kind;
    bool lacks_shutters;
} opening;

/* A wall from x = 0, in the present material, with its joinery. Openings are in order along it. */
void add_wall(builder *build, const palette *colors, float length_m, float height_m,
              const opening *openings, uint32_t count);

/* One slope of pantiles on rafters, with a gutter. Its eave runs along x from the origin. */
void add_roof(builder *build, const palette *colors, float length_m, float run_m, float rise_m);
/* A stack from low to high, with a cap and two pots. */
void add_chimney(builder *build, const palette *colors, vec low, vec high);
void add_downpipe(builder *build, const palette *colors, vec gutter, float wall_z_m,
                  float foot_y_m);

void add_railing(builder *build, const palette *colors, vec from, vec to);
void add_lantern(builder *build, const palette *colors);
void add_wall_anchor(builder *build, const palette *colors, vec centre);
void add_armillary(builder *build, const palette *colors);

typedef enum house_front { PLAIN_FRONT, AWNING, OPEN_DOOR, WALKWAY } house_front;

typedef struct house {
    float width_m;
    int upper_storeys;
    vec tint;
    house_front front;
    bool is_brick, has_shutters;
} house;

/* A lit room behind a doorway in the wall at z = 0. */
void add_bookshop(builder *build, const street_palette *colors, float middle_m);

/* It is an object of its own. */
void add_house(builder *build, const street_palette *colors, const house *plan, int seed);

/* One half of it; side is 1 or -1. */
void add_car_body(builder *build, const street_palette *colors, vec paint, float side);
/* From inside, on its +X side. */
float distance_to_car_body(vec from, vec direction);

void add_car(builder *build, const street_palette *colors, vec paint, bool is_driven);
/* Gives wheels and headlights to the car that was the last object. */
void fit_out_car(builder *build);

void add_potted_shrub(builder *build, const palette *colors, float size_m, int seed);

#endif
