/* The objects and classes in a frame, as COCO describes them. */
#ifndef CLI_SHOOT_OBJECTS_H
#define CLI_SHOOT_OBJECTS_H

#include "shoot.h"

/* Each is NULL if there is no memory. */
json_t *describe_categories(const options *asked);
json_t *describe_objects(const take *own);

#endif
