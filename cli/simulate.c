/* Builds the world, ages it and stands it in the weather. Everyday units become SI here. */
#include "recipe.h"
#include "report.h"

#include <eaves/io.h>

#include <string.h>
#include <unistd.h>

static const double DEFAULT_DURATION_S = 20 * 60;
static const double MOST_DEFAULT_STEPS = 200;

double duration_s(const options *asked)
{
    if (is_given(asked->duration_s))
        return asked->duration_s;
    const bool is_clear = !asked->weather || strcmp(asked->weather, "clear") == 0;
    /* A restored state has stood under its sources and showers already. */
    const bool pours = !asked->restore_path &&
                       (asked->source_count > 0 ||
                        json_array_size(json_object_get(asked->config.root, "showers")) > 0);
    return is_clear && !(asked->rain_mm_h > 0) && !(asked->snow_mm_h > 0) && !pours
               ? 0
               : DEFAULT_DURATION_S;
}

double step_s(const options *asked)
{
    /* Each divides an hour, so that no step straddles two rows of a weather file. */
    static const double steps_s[] = {20, 30, 60, 120, 300, 600, 1200, 1800, 3600};
    size_t index = 0;
    while (index + 1 < sizeof steps_s / sizeof *steps_s &&
           duration_s(asked) > MOST_DEFAULT_STEPS * steps_s[index])
        index++;
    return is_given(asked->step_s) ? asked->step_s : steps_s[index];
}

static eaves_status build(run *state)
{
    const options *asked = state->asked;
    eaves_world_def def = eaves_world_def_default();
    def.seed = asked->seed;
    def.has_even_cells = is_given(asked->cell_m);
    override(&def.cell_size_m, asked->cell_m);
    if (is_given(asked->cell_budget))
        def.cell_budget = (uint32_t)asked->cell_budget;
    def.step_s = step_s(asked);
    if (asked->surface_path && access(asked->surface_path, F_OK) == 0) {
        const eaves_status status = eaves_world_read_surface(
            state->scene, &def, asked->surface_path, &state->job, &state->world, &state->error);
        /* Only a file that begins as our surfaces do is of another version. */
        if (status != EAVES_ERROR_VERSION)
            return status;
        complain("warning: %s; building it again", state->error.message);
    }
    const eaves_status status =
        eaves_world_create(state->scene, &def, &state->job, &state->world, &state->error);
    return status || !asked->surface_path
               ? status
               : eaves_world_write_surface(state->world, asked->surface_path, &state->job,
                                           &state->error);
}

static eaves_status prepare(run *state)
{
    const options *asked = state->asked;
    eaves_status status = build(state);
    if (!status)
        status = ground_cast(state);
    if (!status && asked->restore_path)
        status =
            eaves_world_read_state(state->world, asked->restore_path, &state->job, &state->error);
    if (!status && is_given(asked->wetness))
        status = eaves_world_set_wetness(state->world, (float)asked->wetness, false, &state->job,
                                         &state->error);
    if (!status)
        status = place_cast(state, -duration_s(asked));
    return status ? status : add_plumbing(state);
}

static eaves_status stand_in_weather(run *state)
{
    const options *asked = state->asked;
    eaves_resident *resident = NULL;
    eaves_status status = plan_weather(state);
    if (!status && asked->steps_on_gpu)
        status = eaves_resident_create(state->device, state->world, &state->job, &resident,
                                       &state->error);
    if (!status)
        status =
            asked->csv_path ? advance_with_history(state) : advance_to(state, duration_s(asked));
    if (!status)
        status = eaves_world_flush(state->world, &state->job, &state->error);
    eaves_resident_destroy(resident);
    return status;
}

static bool timed(run *state, eaves_status (*stage)(run *), double *seconds)
{
    const double start_s = clock_s();
    const eaves_status status = stage(state);
    *seconds += clock_s() - start_s;
    return status == EAVES_OK || refuse("%s: %s", state->asked->scene, state->error.message);
}

/* Water does not depend on age, so with stages the weather is run once, before them all. */
static bool run_stages(run *state, bool (*write)(run *, const char *))
{
    const options *asked = state->asked;
    for (state->stage = 0; state->stage < stage_count(asked); state->stage++) {
        char name[PATH_MAX];
        const bool has_file =
            write && asked->output &&
            (!asked->are_stages_for_page || state->stage + 1 == stage_count(asked));
        const char *path = has_file ? name_for_stage(state, asked->output, false, name) : NULL;
        if (!timed(state, age_by_stage, &state->seconds.ageing) ||
            (state->stage == 0 && !timed(state, stand_in_weather, &state->seconds.water)))
            return false;
        const double start_s = clock_s();
        if ((write && !write(state, path)) || (stage_count(asked) > 1 && !note_stage(state, path)))
            return false;
        state->seconds.output += write ? clock_s() - start_s : 0;
    }
    return !asked->save_path || succeeded(eaves_world_write_state(state->world, asked->save_path,
                                                                  &state->job, &state->error),
                                          &state->error);
}

/* Whatever can fail quickly comes before the simulation. */
bool weather_world(run *state, bool (*write)(run *state, const char *path))
{
    const options *asked = state->asked;
    if (!can_write(state, asked->csv_path) || !can_write(state, asked->save_path))
        return false;
    if ((asked->steps_on_gpu || asked->command & (COMMAND_RENDER | COMMAND_BENCH)) &&
        !succeeded(eaves_device_create(&state->job, &state->device, &state->error), &state->error))
        return false;
    if (asked->weather_is_file && !load_record(state, asked->weather))
        return false;
    for (uint32_t i = 0; eaves_weather_record_warning(state->record, i); i++)
        complain("warning: %s: %s", asked->weather, eaves_weather_record_warning(state->record, i));
    return choose_climate(state) && timed(state, prepare, &state->seconds.surface) &&
           apply_recipe_showers(state) && run_stages(state, write);
}
