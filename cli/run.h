/* What every command does on the way to its result: load a scene, then weather a world. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "kinds.h"
#include "options.h"
#include "progress.h"
#include "samples.h"

#include <eaves/eaves.h>
#include <eaves/gpu.h>
#include <eaves/io.h>

#include <limits.h>

typedef struct run {
    const options *asked;
    eaves_job_def job;
    eaves_error error;
    progress_line progress;
    bool is_bad_usage; /* Of the failure. */
    eaves_scene *scene;
    eaves_terrain *terrain;    /* NULL for a model. */
    eaves_rivers *rivers;      /* Or NULL. */
    const sample *example;     /* NULL for a file. */
    eaves_instance_id vehicle; /* Of the example. */
    struct cast *cast;
    double elapsed_s;       /* Of the duration. */
    double after_s;         /* Of weather, that frames will need beyond it. */
    double scale;           /* That the options gave the scene. */
    char size_warning[256]; /* Or "". */
    eaves_world *world;
    eaves_device *device;         /* NULL unless it is needed. */
    eaves_weather_record *record; /* NULL for a preset. */
    eaves_climate_def climate;
    eaves_page *page; /* NULL without --web. */
    uint32_t stage;
    json_t *stages, *choices; /* For the report. */

    struct {
        double load, surface, ageing, water, output;
    } seconds;
} run;

void free_run(run *state);

/* Each complains and returns false if it fails. */
bool can_write(run *state, const char *path); /* True of NULL. */
bool find_example(run *state);                /* If the scene is named as one. */
bool read_model(run *state, const char *path, const char *gltf_scene, eaves_scene **scene);
bool load_scene(run *state);
bool load_record(run *state, const char *path);
bool read_record(run *state, const char *path, eaves_weather_record **record);
bool choose_climate(run *state);
/* Calls write, unless that is NULL, for the result of each stage. */
bool weather_world(run *state, bool (*write)(run *state, const char *path));

/* These leave their message in state->error. */
eaves_status age_by_stage(run *state);
eaves_status add_plumbing(run *state);
eaves_status plan_weather(run *state);
eaves_status advance_with_history(run *state);
eaves_status advance_to(run *state, double elapsed_s);
/* In a new world: gives the heights of the ground to the paths that seek it. */
eaves_status ground_cast(run *state);
/* From the end of the duration. */
eaves_status place_cast(run *state, double time_s);

const char *name_for_stage(const run *state, const char *path, bool is_folder, char name[PATH_MAX]);

static inline bool is_terrain(const run *state)
{
    return state->example ? state->example->make_land != NULL
                          : eaves_is_terrain_path(state->asked->scene);
}

/* With their defaults. */
double duration_s(const options *asked);
double step_s(const options *asked);

/* `list` is the config's list that is being applied. */
static inline bool has_worked(run *state, const char *list, eaves_status status)
{
    return status == EAVES_OK || refuse("in '%s': %s", list, state->error.message);
}

/* To a micrometre, since a config's numbers pass through text. */
static inline bool is_same_point(const double one_m[3], const double other_m[3])
{
    return hypot(hypot(one_m[0] - other_m[0], one_m[1] - other_m[1]), one_m[2] - other_m[2]) < 1e-6;
}

static inline void override(float *target, double value)
{
    if (is_given(value))
        *target = (float)value;
}

/* Where a point of the scene, as it was made, stands after --up and scaling. */
void place_point(const run *state, const double made[3], double placed_m[3]);

#endif
