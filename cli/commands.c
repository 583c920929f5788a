#include "commands.h"

#include "report.h"

#include <eaves/gpu.h>
#include <eaves/io.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool run_info(run *state)
{
    const char *suffix = strrchr(state->asked->scene, '.');
    if (suffix && (strcasecmp(suffix, ".epw") == 0 || strcasecmp(suffix, ".csv") == 0))
        return load_record(state, state->asked->scene) && report_record(state);
    return load_scene(state) && report_scene(state);
}

bool run_sim(run *state)
{
    return load_scene(state) && weather_world(state, NULL) && report_world(state);
}

static bool can_write(run *state)
{
    return succeeded(eaves_check_writable(state->asked->output, &state->error), &state->error);
}

static bool write_model(run *state, const char *path)
{
    const options *asked = state->asked;
    char folder[PATH_MAX];
    char packs[2048] = "";
    for (size_t i = 0; i < asked->packs.count; i++)
        snprintf(packs + strlen(packs), sizeof packs - strlen(packs), "%s ", asked->packs.at[i]);
    eaves_bake_def def = eaves_bake_def_default();
    if (is_given(asked->texture_size))
        def.texture_size = (uint32_t)asked->texture_size;
    if (is_given(asked->variants))
        def.variant_count = (uint32_t)asked->variants;
    def.mode = asked->bake_mode;
    def.maps_path = asked->maps_path ? name_for_stage(state, asked->maps_path, true, folder) : NULL;
    def.packs = packs;
    def.mask_format = asked->writes_exr ? EAVES_MASK_EXR : EAVES_MASK_PNG;
    def.compose_path = asked->compose_path;
    def.user = state;
    def.report = state->stage + 1 == stage_count(asked) ? note_choice : NULL;
    return succeeded(eaves_world_bake(state->world, &def, path, &state->job, &state->error),
                     &state->error);
}

bool run_bake(run *state)
{
    return can_write(state) && load_scene(state) && weather_world(state, write_model) &&
           report_world(state);
}

static bool choose_view(run *state, eaves_view_def *view)
{
    const options *asked = state->asked;
    view->diagnostic = asked->view;
    view->shows_weather = !asked->hides_weather;
    if (asked->width) {
        view->width = asked->width;
        view->height = asked->height;
    }
    if (is_given(asked->samples))
        view->sample_count = (uint32_t)asked->samples;
    if (is_given(asked->particles))
        view->particle_count = (uint32_t)asked->particles;
    if (is_given(asked->fov_deg))
        view->vertical_fov_rad = (float)(asked->fov_deg * M_PI / 180);

    if (is_given(asked->camera_m[0])) {
        for (int axis = 0; axis < 3; axis++) {
            view->eye_m[axis] = asked->camera_m[axis];
            view->target_m[axis] = asked->camera_m[3 + axis];
        }
    } else if (state->example) {
        place_point(state, state->example->eye_m, view->eye_m);
        place_point(state, state->example->target_m, view->target_m);
    } else {
        return succeeded(eaves_view_frame_world(view, state->world, &state->error), &state->error);
    }
    return true;
}

static bool write_picture(run *state, const char *path)
{
    eaves_error *error = &state->error;
    eaves_view_def view = eaves_view_def_default();
    if (!choose_view(state, &view))
        return false;
    eaves_image_def image = eaves_image_def_default();
    uint8_t *rgba = calloc((size_t)view.width * view.height, 4);
    image.width = view.width;
    image.height = view.height;
    image.rgba = rgba;
    eaves_renderer *renderer = NULL;
    const bool is_written =
        (rgba || refuse("out of memory")) &&
        succeeded(eaves_renderer_create(state->device, state->world, &state->job, &renderer, error),
                  error) &&
        succeeded(eaves_renderer_draw(renderer, &view, &state->job, rgba, error), error) &&
        succeeded(eaves_image_write_png(&image, path, &state->job, error), error);
    eaves_renderer_destroy(renderer);
    free(rgba);

    return is_written;
}

/* Substances are known only once the scene is. */
static bool check_view(run *state)
{
    const char *view = state->asked->view;
    char known[1536] = "";
    for (uint32_t list = 0; view && list < 2; list++) {
        const char *name;
        for (uint32_t i = 0;
             (name = list ? eaves_scene_substance_name(state->scene, i) : eaves_diagnostic_name(i));
             i++) {
            if (strcmp(name, view) == 0)
                return true;
            snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s",
                     *known ? ", " : "", name);
        }
    }
    state->is_bad_usage = view != NULL;
    return !view || refuse("--view does not know '%s'; it knows %s", view, known);
}

bool run_render(run *state)
{
    return can_write(state) && load_scene(state) && check_view(state) &&
           weather_world(state, write_picture) && report_world(state);
}
