/* The classes that label a frame's pixels and objects: the config's, or else the kinds. */
#ifndef CLI_CLASSES_H
#define CLI_CLASSES_H

#include "run.h"

/* With no classes listed. It leaves room for new kinds, which must renumber no data set. */
enum { WATER_CLASS = 100 };

/* Complains and returns false if it fails. */
bool apply_recipe_classes(run *state);

/* NULL if there are none. */
const json_t *listed_classes(const options *asked);
/* As COCO's. NULL if there is no memory. */
json_t *describe_categories(const options *asked);

#endif
