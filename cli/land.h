/* Terrains as scenes, and the waters of any scene. Each complains and returns false if it fails. */
#ifndef CLI_LAND_H
#define CLI_LAND_H

#include "run.h"

/* A file's, or the example's. */
bool load_terrain(run *state);
/* From --water; or else a terrain's own. A model may have none. */
bool load_rivers(run *state);
bool add_terrain(run *state);

/* Where a terrain is seen from, unless the options say. */
void choose_land_camera(const run *state, double eye_m[3], double target_m[3]);

#endif
