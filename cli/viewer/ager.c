#include "ager.h"

#include <stdlib.h>

static const double ROUGH_TON_SHARE = 1 / 12.0;

/* The same scene, cells and drains, in no weather. */
static bool build_twin(stage *scene, const eaves_job_def *job)
{
    options *asked = &scene->twin_asked;
    run *twin = &scene->twin;
    *asked = scene->asked;
    asked->weather = asked->csv_path = asked->save_path = NULL;
    asked->weather_is_file = false;
    asked->years = asked->stages = NAN;
    asked->duration_s = 0;
    *twin = scene->state;
    twin->asked = asked;
    twin->job = *job;
    twin->world = NULL;
    twin->record = NULL;
    twin->stages = NULL;
    twin->elapsed_s = 0;
    size_t *bytes = &scene->new_state_bytes;
    eaves_error *error = &twin->error;
    const bool is_built =
        weather_world(twin, NULL) &&
        succeeded(eaves_world_save_state(twin->world, NULL, 0, bytes, error), error) &&
        ((scene->new_state = malloc(*bytes)) || refuse("out of memory")) &&
        succeeded(eaves_world_save_state(twin->world, scene->new_state, *bytes, bytes, error),
                  error);
    if (!is_built) {
        eaves_world_destroy(twin->world);
        twin->world = NULL;
    }
    return is_built;
}

static bool age_twin(void *data)
{
    ager *old = data;
    stage *scene = old->scene;
    run *twin = &scene->twin;
    if (!twin->world && !build_twin(scene, &old->hand.job))
        return false;
    const double ton_count = is_given(scene->asked.tons)
                                 ? scene->asked.tons
                                 : (double)eaves_ageing_def_default().ton_count;
    scene->twin_asked.years = old->years;
    scene->twin_asked.tons = old->is_rough ? floor(ton_count * ROUGH_TON_SHARE) : ton_count;
    twin->stage = 0;
    return succeeded(eaves_world_restore_state(twin->world, scene->new_state,
                                               scene->new_state_bytes, &twin->job, &twin->error),
                     &twin->error) &&
           succeeded(age_by_stage(twin), &twin->error);
}

static bool hand_over(const ager *old, stage *scene)
{
    eaves_error error;
    if (!succeeded(eaves_world_copy_age(scene->state.world, scene->twin.world, &error), &error))
        return false;
    scene->years = old->years;
    scene->is_age_rough = old->is_rough;
    return true;
}

bool tend_ager(ager *old, stage *scene, double *years)
{
    const worker_state result = take_result(&old->hand);
    /* A rough pass runs to its end, so that a moving slider still shows something. */
    if (result == WORKER_BUSY && !old->is_rough && old->years != *years)
        recall_ager(old);
    if (result == WORKER_BUSY)
        return false;
    const bool is_wanted = result != WORKER_IDLE && !old->is_abandoned;
    const bool is_changed = is_wanted && result == WORKER_DONE && hand_over(old, scene);
    if (is_wanted && !is_changed) {
        *years = scene->years;
        scene->is_age_rough = false;
    }
    if (scene->years != *years || scene->is_age_rough) {
        old->scene = scene;
        old->years = *years;
        old->is_rough = scene->years != *years && *years > 0;
        old->is_abandoned = false;
        give_task(&old->hand, age_twin, old);
    }
    return is_changed;
}

bool recall_ager(ager *old)
{
    old->is_abandoned = true;
    cancel_task(&old->hand);
    return take_result(&old->hand) != WORKER_BUSY;
}
