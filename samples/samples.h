/* The built-in scenes, made by code through the public API. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include <eaves/scene.h>

typedef struct sample {
    const char *name;
    eaves_status (*add_to)(eaves_scene *scene, eaves_error *error);
    double eye_m[3], target_m[3];
} sample;

/* NULL if there is none of that name. */
const sample *find_sample(const char *name);

eaves_status add_courtyard(eaves_scene *scene, eaves_error *error);

/* Paving under the scene's lowest point, three times its size, with scenery beyond. */
eaves_status add_ground(eaves_scene *scene, eaves_error *error);

#endif
