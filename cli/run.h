/* What every command does on the way to its result: load a scene, then weather a world. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "options.h"
#include "samples.h"

#include <eaves/eaves.h>

typedef struct run {
    const options *asked;
    eaves_job_def job;
    eaves_error error;
    double progress_shown_s;
    eaves_scene *scene;
    const sample *example; /* NULL for a file. */
    double scale;          /* That the options gave the scene. */
    eaves_world *world;
    struct {
        double load, surface, ageing, water, output;
    } seconds;
} run;

/* Each complains and returns false if it fails. */
bool load_scene(run *state);
bool weather_world(run *state);

/* Where a point of the scene, as it was made, stands after --up and scaling. */
void place_point(const run *state, const double made[3], double placed_m[3]);

#endif
