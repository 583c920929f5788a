/* The parts of a config that have structure: its kinds, textures and chemistry. */
#ifndef CLI_RECIPE_H
#define CLI_RECIPE_H

#include "run.h"

/* Each complains and returns false if it fails. The first comes before the options' materials, and
 * the second when the scene is otherwise whole. */
bool apply_recipe_looks(run *state);
bool apply_recipe_chemistry(run *state);

#endif
