/* Loads the scene and applies the options that change it. */
#include "run.h"

#include <eaves/io.h>

#include <string.h>

static bool make_example(run *state, const char *name)
{
    state->example = find_sample(name);
    if (!state->example && (strcmp(name, "street") == 0 || strcmp(name, "valley") == 0))
        return refuse("example:%s is not built yet; try example:courtyard", name);
    if (!state->example)
        return refuse("there is no example:%s; try example:courtyard", name);
    return succeeded(eaves_scene_create(&state->job, &state->scene, &state->error),
                     &state->error) &&
           succeeded(state->example->add_to(state->scene, &state->error), &state->error);
}

void place_point(const run *state, const double made[3], double placed_m[3])
{
    const bool is_z_up = state->asked->is_z_up;
    placed_m[0] = state->scale * made[0];
    placed_m[1] = state->scale * (is_z_up ? made[2] : made[1]);
    placed_m[2] = state->scale * (is_z_up ? -made[1] : made[2]);
}

static bool stand_upright(run *state)
{
    const options *asked = state->asked;
    state->scale = is_given(asked->scale) ? asked->scale : 1;
    if (is_given(asked->height_m)) {
        eaves_scene_info info = eaves_scene_info_default();
        if (!succeeded(eaves_scene_get_info(state->scene, &info, &state->error), &state->error))
            return false;
        const int up = asked->is_z_up ? 2 : 1;
        if (info.bounds_max_m[up] <= info.bounds_min_m[up])
            return refuse("%s has no height for --height to scale; use --scale", asked->scene);
        state->scale = asked->height_m / (info.bounds_max_m[up] - info.bounds_min_m[up]);
    }
    if (state->scale == 1 && !asked->is_z_up)
        return true;
    double transform[16] = {[15] = 1};
    for (size_t axis = 0; axis < 3; axis++)
        place_point(state, (double[3]){axis == 0, axis == 1, axis == 2}, transform + 4 * axis);
    return succeeded(eaves_scene_transform(state->scene, transform, &state->error), &state->error);
}

static bool assign_kinds(run *state)
{
    for (size_t i = 0; i < state->asked->kind_rule_count; i++) {
        const kind_rule *rule = &state->asked->kind_rules[i];
        uint32_t match_count;
        const eaves_status status =
            rule->is_changed ? eaves_scene_assign_own_kind(state->scene, rule->glob, &rule->kind,
                                                           &match_count, &state->error)
                             : eaves_scene_assign_kind(state->scene, rule->glob, rule->kind.name,
                                                       &match_count, &state->error);
        if (!succeeded(status, &state->error))
            return false;
        if (match_count == 0)
            complain("warning: --material '%s' matches no material or object", rule->glob);
    }
    return true;
}

bool load_scene(run *state)
{
    static const char prefix[] = "example:";
    const options *asked = state->asked;
    const double start_s = clock_s();
    const bool is_loaded =
        strncmp(asked->scene, prefix, strlen(prefix)) == 0
            ? make_example(state, asked->scene + strlen(prefix))
            : succeeded(eaves_scene_load(asked->scene, &state->job, &state->scene, &state->error),
                        &state->error);
    /* The ground comes last, so that '*=bronze' leaves it stone. */
    if (!is_loaded || !stand_upright(state) || !assign_kinds(state) ||
        (asked->has_ground && !succeeded(add_ground(state->scene, &state->error), &state->error)))
        return false;
    for (uint32_t i = 0; asked->command != COMMAND_INFO && eaves_scene_warning(state->scene, i);
         i++)
        complain("warning: %s", eaves_scene_warning(state->scene, i));
    state->seconds.load = clock_s() - start_s;
    return true;
}

bool load_record(run *state, const char *path)
{
    return succeeded(eaves_weather_record_load(path, &state->job, &state->record, &state->error),
                     &state->error);
}
