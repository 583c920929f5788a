/* Loads the scene and applies the options that change it. */
#include "cameras.h"
#include "cast.h"
#include "classes.h"
#include "land.h"
#include "recipe.h"

#include <eaves/io.h>

#include <stdlib.h>
#include <string.h>

bool find_example(run *state)
{
    static const char prefix[] = "example:";
    const char *name = state->asked->scene;
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return true;
    state->example = find_sample(name + strlen(prefix));
    return state->example ||
           refuse("there is no %s; try example:street, example:courtyard or example:valley", name);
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

static bool assign_role(run *state, const char *option, text_list globs, eaves_role role)
{
    for (size_t i = 0; i < globs.count; i++) {
        uint32_t match_count;
        if (!succeeded(eaves_scene_assign_role(state->scene, globs.at[i], role, &match_count,
                                               &state->error),
                       &state->error))
            return false;
        if (match_count == 0)
            complain("warning: %s '%s' matches no object", option, globs.at[i]);
    }
    return true;
}

static bool assign_dry(run *state)
{
    const text_list globs = state->asked->dry;
    for (size_t i = 0; i < globs.count; i++) {
        uint32_t match_count;
        if (!succeeded(
                eaves_scene_assign_dry(state->scene, globs.at[i], &match_count, &state->error),
                &state->error))
            return false;
        if (match_count == 0)
            complain("warning: --dry '%s' matches no material or object", globs.at[i]);
    }
    return true;
}

/* NAME=F, where the name is a substance's, a probe's mask's, or "all". */
static bool set_strength(run *state, const char *text)
{
    char name[64];
    bool is_known = false;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, "="), text);
    for (uint32_t i = 0; eaves_scene_substance_name(state->scene, i); i++) {
        eaves_substance_def def = eaves_substance_def_default();
        eaves_scene_get_substance(state->scene, eaves_scene_substance_name(state->scene, i), &def,
                                  NULL);
        if (strcmp(name, "all") != 0 && strcmp(name, def.name) != 0 &&
            (!def.mask || strcmp(name, def.mask) != 0))
            continue;
        is_known = true;
        def.strength = strtof(strchr(text, '=') + 1, NULL);
        if (!succeeded(eaves_scene_set_substance(state->scene, &def, &state->error), &state->error))
            return false;
    }
    state->is_bad_usage = !is_known;
    return is_known || succeeded(eaves_scene_get_substance(state->scene, name, NULL, &state->error),
                                 &state->error);
}

static bool pave(run *state, paved_yard *yard)
{
    const options *asked = state->asked;
    double camera_m[6];
    yard->has_park = asked->command & COMMANDS_THAT_DRAW && asked->woods_m != 0 && !state->terrain;
    return succeeded(add_ground(state->scene, peek_camera(asked, camera_m) ? camera_m : NULL, yard,
                                &state->error),
                     &state->error);
}

static bool dress_scene(run *state, paved_yard *yard)
{
    const options *asked = state->asked;
    /* The ground comes late, so that '*=bronze' leaves it stone. */
    bool is_valid = apply_recipe_looks(state) && assign_kinds(state) &&
                    assign_role(state, "--context", asked->contexts, EAVES_ROLE_CONTEXT) &&
                    assign_role(state, "--ignore", asked->ignored, EAVES_ROLE_IGNORED) &&
                    (!asked->has_ground || pave(state, yard)) && assign_dry(state) &&
                    apply_recipe_chemistry(state) && apply_recipe_fittings(state);
    for (size_t i = 0; is_valid && i < asked->strengths.count; i++)
        is_valid = set_strength(state, asked->strengths.at[i]);
    return is_valid;
}

bool read_model(run *state, const char *path, const char *gltf_scene, eaves_scene **scene)
{
    eaves_scene_file_def def = eaves_scene_file_def_default();
    def.allowed_folders = state->asked->allowed_folders.at;
    def.allowed_folder_count = (uint32_t)state->asked->allowed_folders.count;
    def.gltf_scene = gltf_scene;
    return succeeded(eaves_scene_load(path, &def, &state->job, scene, &state->error),
                     &state->error);
}

/* Files without units are often in centimetres or millimetres. Only a tower is both large and about
 * as tall as it is wide; a wide, low scene is a town, and may be much larger. */
static bool judge_size(run *state)
{
    const options *asked = state->asked;
    eaves_scene_info info = eaves_scene_info_default();
    if (state->example || is_given(asked->scale) || is_given(asked->height_m))
        return true;
    if (!succeeded(eaves_scene_get_info(state->scene, &info, &state->error), &state->error))
        return false;
    double size_m[3];
    for (int axis = 0; axis < 3; axis++)
        size_m[axis] = info.bounds_max_m[axis] - info.bounds_min_m[axis];
    const double longest_m = fmax(size_m[0], fmax(size_m[1], size_m[2]));
    if (longest_m < 0.02 || longest_m > 5000 || (longest_m > 50 && size_m[1] > longest_m / 4))
        snprintf(state->size_warning, sizeof state->size_warning,
                 "it is %.3g m wide, %.3g m tall and %.3g m deep, which is unlikely; give its real "
                 "size with --height or --scale (--scale 1 if it is right)",
                 size_m[0], size_m[1], size_m[2]);
    if (*state->size_warning && asked->command != COMMAND_INFO)
        complain("warning: %s", state->size_warning);
    return true;
}

static bool load_model(run *state)
{
    const options *asked = state->asked;
    eaves_error *error = &state->error;
    if (is_given(asked->extent_m) || is_given(asked->height_range_m[0]))
        complain("warning: --extent and --height-range are for terrains; a model takes --scale or "
                 "--height");
    const bool is_loaded =
        state->example
            ? succeeded(eaves_scene_create(&state->job, &state->scene, error), error) &&
                  succeeded(state->example->add_to(state->scene, &state->vehicle, error), error)
            : read_model(state, asked->scene, asked->gltf_scene, &state->scene);
    return is_loaded && stand_upright(state) && judge_size(state) && load_rivers(state);
}

bool load_scene(run *state)
{
    const options *asked = state->asked;
    const double start_s = clock_s();
    paved_yard yard = {0};
    state->scale = 1;
    if (!find_example(state) ||
        !(is_terrain(state) ? load_terrain(state) && load_rivers(state) && add_terrain(state)
                            : load_model(state)) ||
        !add_models(state) || !dress_scene(state, &yard) ||
        (state->rivers &&
         !succeeded(eaves_scene_add_rivers(state->scene, state->rivers, state->terrain, &state->job,
                                           &state->error),
                    &state->error)) ||
        /* Last, so that a picture numbers its materials as the command that saved its surface did.
         */
        (yard.has_park &&
         !succeeded(add_park(state->scene, &yard, &state->error), &state->error)) ||
        !list_moving(state) || (asked->truth_path && !apply_recipe_classes(state)))
        return false;
    for (uint32_t i = 0; asked->command != COMMAND_INFO && eaves_scene_warning(state->scene, i);
         i++)
        complain("warning: %s", eaves_scene_warning(state->scene, i));
    state->seconds.load = clock_s() - start_s;
    return true;
}
