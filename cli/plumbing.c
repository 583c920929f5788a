/* Gives the world its drains and sources. */
#include "run.h"

#include <stdlib.h>
#include <string.h>

static eaves_status add_drains(run *state)
{
    const options *asked = state->asked;
    eaves_status status = EAVES_OK;
    for (size_t i = 0; !status && state->example && i < state->example->drain_count; i++) {
        eaves_drain_def def = eaves_drain_def_default();
        place_point(state, state->example->drains_m[i], def.position_m);
        def.radius_m *= (float)state->scale;
        status = eaves_world_add_drain(state->world, &def, &state->job, &state->error);
    }
    for (size_t i = 0; !status && i < asked->drain_count; i++) {
        eaves_drain_def def = eaves_drain_def_default();
        memcpy(def.position_m, asked->drains[i].position_m, sizeof def.position_m);
        override(&def.radius_m, asked->drains[i].amount);
        status = eaves_world_add_drain(state->world, &def, &state->job, &state->error);
    }
    return status;
}

/* Where the world has a source at that point which no earlier option has taken, it is that one. */
static eaves_status set_source(run *state, const point_request *asked, uint32_t restored_count,
                               bool *is_taken)
{
    eaves_source_def def = eaves_source_def_default();
    for (uint32_t index = 0; index < restored_count; index++) {
        eaves_source_id id;
        const eaves_status status =
            eaves_world_get_source(state->world, index, &def, &id, &state->error);
        if (status)
            return status;
        if (!is_taken[index] && is_same_point(def.position_m, asked->position_m)) {
            is_taken[index] = true;
            return eaves_world_set_source_flow(state->world, id, (float)asked->amount,
                                               &state->error);
        }
    }
    memcpy(def.position_m, asked->position_m, sizeof def.position_m);
    def.flow_kg_s = (float)asked->amount;
    return eaves_world_add_source(state->world, &def, NULL, &state->error);
}

eaves_status add_plumbing(run *state)
{
    eaves_world_info info = eaves_world_info_default();
    eaves_status status = eaves_world_get_info(state->world, &info, &state->error);
    bool *is_taken = calloc((size_t)info.source_count + 1, sizeof *is_taken);
    if (!is_taken)
        return fail_for_memory(&state->error);
    if (!status)
        status = add_drains(state);
    for (size_t i = 0; !status && i < state->asked->source_count; i++)
        status = set_source(state, &state->asked->sources[i], info.source_count, is_taken);
    free(is_taken);
    return status;
}
