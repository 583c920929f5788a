#include "painter.h"

#include "saving.h"

#include <stdlib.h>

/* Legends and trails are drawn by the CPU, so a diagnostic comes back to it first. */
static eaves_status make_ready(painter *artist)
{
    const order *asked = &artist->asked;
    stage *scene = asked->scene;
    const eaves_job_def *job = &artist->hand.job;
    eaves_error *error = &scene->state.error;
    pthread_mutex_lock(&artist->gpu->queue_lock);
    eaves_status status = scene->renderer
                              ? EAVES_OK
                              : eaves_renderer_create(artist->gpu->device, scene->state.world, job,
                                                      &scene->renderer, error);
    if (!status)
        status = asked->view.diagnostic
                     ? eaves_renderer_draw(scene->renderer, &asked->view, job,
                                           asked->sheet->staged_rgba, error)
                     : eaves_renderer_prepare(scene->renderer, &asked->view, NULL, job, error);
    pthread_mutex_unlock(&artist->gpu->queue_lock);
    return status;
}

static bool draw_picture(painter *artist)
{
    const order *asked = &artist->asked;
    eaves_error *error = &asked->scene->state.error;
    canvas *sheet = asked->sheet;
    VkCommandBuffer commands = artist->own.commands;
    if (!size_canvas(artist->gpu, sheet, (VkExtent2D){asked->view.width, asked->view.height}) ||
        (asked->view.diagnostic && !give_canvas_staging(artist->gpu, sheet)) ||
        !succeeded(make_ready(artist), error) || !begin_lane(artist->gpu, &artist->own))
        return false;
    record_layout(commands, sheet->image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    if (asked->view.diagnostic)
        record_staged_picture(commands, sheet);
    else if (!succeeded(eaves_renderer_record_picture(asked->scene->renderer, commands,
                                                      &asked->view, sheet->image, error),
                        error))
        return false;
    return run_lane(artist->gpu, &artist->own);
}

/* At the window's size, with the samples and particles that 'eaves render' would use. */
static bool take_screenshot(painter *artist)
{
    const order *asked = &artist->asked;
    eaves_error *error = &asked->scene->state.error;
    eaves_view_def view = asked->view;
    eaves_image_def image = eaves_image_def_default();
    view.width = image.width = asked->window_size.width;
    view.height = image.height = asked->window_size.height;
    view.sample_count = asked->scene->first_view.sample_count;
    view.particle_count = asked->scene->first_view.particle_count;
    uint8_t *rgba = calloc((size_t)view.width * view.height, 4);
    if (!rgba)
        return refuse("out of memory");
    pthread_mutex_lock(&artist->gpu->queue_lock);
    const eaves_status status =
        eaves_renderer_draw(asked->scene->renderer, &view, &artist->hand.job, rgba, error);
    pthread_mutex_unlock(&artist->gpu->queue_lock);
    image.rgba = rgba;
    const bool is_saved = succeeded(status, error) &&
                          save_screenshot(&image, &artist->hand.job, artist->seen.screenshot);
    free(rgba);
    return is_saved;
}

/* False for the sky, and for scenery, which has no cells. */
static bool read_probe_along(const eaves_world *world, const probe_ray *ray, eaves_probe *probe)
{
    double distance_m = INFINITY;
    double point_m[3];
    eaves_world_cast_ray(world, ray->origin_m, ray->direction, &distance_m, NULL);
    /* From just short of the surface, so that it reads the side that shows. */
    for (int axis = 0; axis < 3; axis++)
        point_m[axis] = ray->origin_m[axis] + (1 - 1e-4) * distance_m * ray->direction[axis];
    *probe = eaves_probe_default();
    return isfinite(distance_m) && eaves_world_probe(world, point_m, 0, probe, NULL) == EAVES_OK &&
           hypot(hypot(probe->position_m[0] - point_m[0], probe->position_m[1] - point_m[1]),
                 probe->position_m[2] - point_m[2]) < 0.01 * distance_m;
}

static void look(const order *asked, sight *seen)
{
    const stage *scene = asked->scene;
    eaves_calendar_def calendar = eaves_calendar_def_default();
    seen->weather = eaves_weather_def_default();
    eaves_world_get_weather(scene->state.world, &seen->weather, NULL);
    eaves_world_get_calendar(scene->state.world, &calendar, NULL);
    seen->hour = calendar.time_of_day_s / 3600;

    seen->is_resident = scene->resident != NULL;
    seen->has_probe =
        asked->ray.is_cast && read_probe_along(scene->state.world, &asked->ray, &seen->probe);
}

static void save_what_is_asked(painter *artist)
{
    const order *asked = &artist->asked;
    sight *seen = &artist->seen;
    const bool has_config = asked->saves & SAVES_CONFIG &&
                            save_config(asked, seen->hour, &artist->hand.job, seen->config);
    const bool has_screenshot = asked->saves & SAVES_SCREENSHOT && take_screenshot(artist);
    if (!has_config)
        *seen->config = 0;
    if (!has_screenshot)
        *seen->screenshot = 0;
    seen->has_save_failed = (asked->saves & SAVES_CONFIG && !has_config) ||
                            (asked->saves & SAVES_SCREENSHOT && !has_screenshot);
    seen->omits_water = asked->scene->has_earlier_fall && !(asked->saves & SAVES_STATE);
}

bool paint(void *data)
{
    painter *artist = data;
    sight *seen = &artist->seen;
    const double start_s = clock_s();
    if (!run_weather(artist))
        return false;
    seen->water_s = clock_s() - start_s;
    if (!artist->asked.keeps_picture && !draw_picture(artist))
        return false;
    seen->picture_s = clock_s() - start_s - seen->water_s;
    look(&artist->asked, seen);
    save_what_is_asked(artist);
    return true;
}
