#include "picture.h"

#include "land.h"

#include <stdlib.h>
#include <string.h>

bool choose_view(run *state, eaves_view_def *view)
{
    const options *asked = state->asked;
    view->diagnostic = asked->view;
    view->shows_weather = !asked->hides_weather;
    view->hidden_effects = asked->hidden_effects;
    view->exposure = asked->exposure;
    view->planar = asked->planar;
    view->plane_y_m = asked->plane_y_m;
    override(&view->exposure_ev, asked->exposure_ev);
    override(&view->sway_reach_m, asked->sway_reach_m);
    override(&view->bloom, asked->bloom);
    override(&view->visibility_m, asked->visibility_m);
    override(&view->shutter_s, asked->shutter_s);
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
    } else if (state->terrain) {
        choose_land_camera(state, view->eye_m, view->target_m);
    } else {
        return succeeded(eaves_view_frame_world(view, state->world, &state->error), &state->error);
    }
    return true;
}

static eaves_status draw_to_file(run *state, eaves_renderer *renderer, const eaves_view_def *view,
                                 void *pixels, const char *path)
{
    const eaves_job_def *job = &state->job;
    eaves_error *error = &state->error;
    if (has_suffix(path, ".exr")) {
        const eaves_status status = eaves_renderer_draw_linear(renderer, view, job, pixels, error);
        return status ? status
                      : eaves_image_write_exr(pixels, view->width, view->height, path, job, error);
    }
    eaves_image_def image = eaves_image_def_default();
    image.width = view->width;
    image.height = view->height;
    image.rgba = pixels;
    const eaves_status status = eaves_renderer_draw(renderer, view, job, pixels, error);
    return status ? status : eaves_image_write_png(&image, path, job, error);
}

bool write_picture(run *state, const char *path)
{
    eaves_error *error = &state->error;
    eaves_view_def view = eaves_view_def_default();
    if (!choose_view(state, &view))
        return false;
    void *pixels =
        calloc((size_t)view.width * view.height, has_suffix(path, ".exr") ? 4 * sizeof(float) : 4);
    eaves_renderer *renderer = NULL;
    const bool is_written =
        (pixels || refuse("out of memory")) &&
        succeeded(eaves_renderer_create(state->device, state->world, &state->job, &renderer, error),
                  error) &&
        succeeded(draw_to_file(state, renderer, &view, pixels, path), error);
    eaves_renderer_destroy(renderer);
    free(pixels);
    return is_written;
}

/* Substances are known only once the scene is. */
bool check_view(run *state)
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
