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
    return load_scene(state) && weather_world(state) && report_world(state);
}

static bool can_write(run *state)
{
    return succeeded(eaves_check_writable(state->asked->output, &state->error), &state->error);
}

bool run_bake(run *state)
{
    if (!can_write(state) || !load_scene(state) || !weather_world(state))
        return false;
    eaves_bake_def def = eaves_bake_def_default();
    if (is_given(state->asked->texture_size))
        def.texture_size = (uint32_t)state->asked->texture_size;
    const double start_s = clock_s();
    const eaves_status status =
        eaves_world_bake(state->world, &def, state->asked->output, &state->job, &state->error);
    state->seconds.output = clock_s() - start_s;
    return succeeded(status, &state->error) && report_world(state);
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

static bool write_picture(run *state)
{
    eaves_error *error = &state->error;
    eaves_view_def view = eaves_view_def_default();
    if (!choose_view(state, &view))
        return false;
    const double start_s = clock_s();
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
        succeeded(eaves_image_write_png(&image, state->asked->output, &state->job, error), error);
    eaves_renderer_destroy(renderer);
    free(rgba);
    state->seconds.output = clock_s() - start_s;
    return is_written;
}

bool run_render(run *state)
{
    return can_write(state) && load_scene(state) && weather_world(state) && write_picture(state) &&
           report_world(state);
}
