#include "run.h"

#include "cast.h"

#include <internal/utilities.h>

bool can_write(run *state, const char *path)
{
    return !path || succeeded(eaves_internal_check_writable(path, &state->error), &state->error);
}

void free_run(run *state)
{
    free_cast(state);
    json_decref(state->stages);
    json_decref(state->choices);
    eaves_page_destroy(state->page);
    eaves_weather_record_destroy(state->record);
    eaves_device_destroy(state->device);
    eaves_world_destroy(state->world);
    eaves_scene_destroy(state->scene);
    eaves_rivers_destroy(state->rivers);
    eaves_terrain_destroy(state->terrain);
}
