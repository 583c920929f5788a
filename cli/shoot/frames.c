/* Steps the world from frame to frame, and draws those that are due. Every run takes every step
 * from frame 0, so that a frame is the same whichever run draws it. */
#include "movie.h"
#include "picture.h"
#include "report.h"
#include "writers.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* Water is slow to change, and a wheel's track in snow stays under its car for about this long. */
static const double USUAL_STEP_S = 0.25;
enum { SAMPLES_ON_A_GPU = 6, TONS_A_FRAME = 100000 };

typedef struct crew {
    run *state;
    shoot plan;
    eaves_job_def quiet_job;
    bool *is_due; /* By frame from the first, and then by camera. */
    uint32_t due_count, skipped_count, drawn_count;
    eaves_resident *resident;
    eaves_renderer *renderer;
    movie *movies; /* One a camera, or NULL. */
    writers pool;
} crew;

bool is_shoot(const options *asked)
{
    return is_film(asked) || asked->truth_path ||
           (json_array_size(json_object_get(asked->config.root, "cameras")) > 1 &&
            !asked->camera_name && !is_given(asked->camera_m[0]));
}

static bool choose_cameras(crew *team)
{
    const options *asked = team->state->asked;
    free_cameras(&team->plan.cameras);
    return (takes_flight(asked) ? list_flight : list_cameras)(team->state, &team->plan.cameras);
}

static void choose_frames(shoot *plan)
{
    const options *asked = plan->state->asked;
    double length_s = 0;
    for (const camera *own = plan->cameras.at; own < plan->cameras.at + plan->cameras.count;
         own++) {
        const timed_path *track =
            own->on_actor && own->track.count == 1 ? &own->on_actor->track : &own->track;
        length_s = fmax(length_s, track->keys[track->count - 1].time_s);
    }
    plan->fps = frames_per_s(asked);
    plan->weather_s = (is_given(asked->lapse_s) ? asked->lapse_s : 1) / plan->fps;
    plan->first = is_given(asked->frames[0]) ? (uint32_t)asked->frames[0] : 0;
    plan->last =
        is_given(asked->frames[0]) ? (uint32_t)asked->frames[1]
        : is_film(asked)
            ? (uint32_t)fmin(fmax(rint((length_s > 0 ? length_s : FLIGHT_S) * plan->fps) - 1, 0),
                             LAST_FRAME)
            : 0;
}

static bool find_due(crew *team)
{
    const shoot *plan = &team->plan;
    const options *asked = team->state->asked;
    const size_t count = (size_t)(plan->last - plan->first + 1) * plan->cameras.count;
    team->is_due = calloc(count, sizeof *team->is_due);
    for (size_t i = 0; team->is_due && i < count; i++) {
        const uint32_t frame = plan->first + (uint32_t)(i / plan->cameras.count);
        if (asked->shard_count > 0 && frame % asked->shard_count != asked->shard)
            continue;
        team->is_due[i] = is_movie(asked) ||
                          !is_take_written(plan, &plan->cameras.at[i % plan->cameras.count], frame);
        team->due_count += team->is_due[i];
        team->skipped_count += !team->is_due[i];
    }
    return team->is_due || refuse("out of memory");
}

static bool check_outputs(crew *team)
{
    run *state = team->state;
    char path[PATH_MAX];
    name_picture(&team->plan, team->plan.cameras.at, team->plan.first, path);
    return can_write(state, path) && (!is_movie(state->asked) || find_ffmpeg()) &&
           (!state->asked->truth_path ||
            succeeded(make_truth_folders(&team->plan, &state->error), &state->error));
}

static eaves_status step_to_frame(crew *team, uint32_t frame)
{
    run *state = team->state;
    const options *asked = state->asked;
    eaves_status status =
        eaves_world_advance(state->world, team->plan.weather_s, &team->quiet_job, &state->error);
    if (!status)
        status = place_cast(state, frame / team->plan.fps);
    if (status || !is_given(asked->lapse_years))
        return status;
    eaves_ageing_def def = eaves_ageing_def_default();
    def.duration_s = asked->lapse_years / team->plan.fps * EAVES_SECONDS_PER_YEAR;
    def.ton_count = is_given(asked->tons) ? (uint64_t)asked->tons : TONS_A_FRAME;
    def.iteration_count = 1;
    return eaves_world_age(state->world, &def, &state->climate, &team->quiet_job, &state->error);
}

static eaves_status draw_with_truth(crew *team, take *own)
{
    run *state = team->state;
    const double next_s = (own->frame + 1) / team->plan.fps;
    const eaves_view_def next_view = view_at(state, own->from, next_s);
    eaves_truth_def def = own->pixels;
    double *transforms = calloc((size_t)16 * state->cast->moving_count + 1, sizeof *transforms);
    if (!transforms)
        return fail_for_memory(&state->error);
    for (size_t i = 0; i < state->cast->moving_count; i++) {
        const eaves_instance_info pose = pose_at(state, state->cast->moving[i].index1 - 1, next_s);
        memcpy(transforms + 16 * i, pose.transform, sizeof pose.transform);
    }
    def.next_view = &next_view;
    def.interval_s = team->plan.weather_s;
    def.moved = state->cast->moving;
    def.move_count = state->cast->moving_count;
    def.next_transforms = transforms;
    eaves_status status = eaves_renderer_draw_truth(team->renderer, &own->view, &def,
                                                    &team->quiet_job, &state->error);
    free(transforms);
    if (!status)
        status =
            eaves_world_get_forcing(state->world, own->view.eye_m, 0, &own->forcing, &state->error);
    if (!status)
        status = eaves_world_get_info(state->world, &own->world, &state->error);
    return status ? status : eaves_world_get_ledger(state->world, &own->ledger, &state->error);
}

static bool draw_take(crew *team, size_t index, uint32_t frame)
{
    run *state = team->state;
    take *own = new_take(&team->plan, &team->plan.cameras.at[index], frame);
    if (!own)
        return refuse("out of memory");
    const eaves_status status =
        state->asked->truth_path ? draw_with_truth(team, own)
        : own->pixels.is_linear
            ? eaves_renderer_draw_linear(team->renderer, &own->view, &team->quiet_job,
                                         own->pixels.picture, &state->error)
            : eaves_renderer_draw(team->renderer, &own->view, &team->quiet_job, own->pixels.picture,
                                  &state->error);
    if (!succeeded(status, &state->error) ||
        (team->movies && !add_to_movie(&team->movies[index], own))) {
        free_take(own);
        return false;
    }
    team->drawn_count++;
    return hand_to_writers(&team->pool, own);
}

static bool set_up(crew *team)
{
    run *state = team->state;
    const options *asked = state->asked;
    camera_list *cameras = &team->plan.cameras;
    eaves_error *error = &state->error;
    eaves_device_info device = eaves_device_info_default();
    eaves_device_get_info(state->device, &device, NULL);
    for (camera *own = cameras->at; own < cameras->at + cameras->count; own++)
        if (own->view.sample_count == 0 && !device.is_software && is_film(asked))
            own->view.sample_count = SAMPLES_ON_A_GPU;
    const double frame_step_s = is_given(asked->step_s)
                                    ? asked->step_s
                                    : fmin(fmax(USUAL_STEP_S, team->plan.weather_s), 3600);
    if (!succeeded(eaves_world_set_step(state->world, frame_step_s, error), error) ||
        !succeeded(place_cast(state, 0), error) ||
        (asked->steps_on_gpu &&
         !succeeded(eaves_resident_create(state->device, state->world, &state->job, &team->resident,
                                          error),
                    error)) ||
        !make_renderer(state, &team->renderer))
        return false;
    if (is_movie(asked) && !(team->movies = calloc(cameras->count, sizeof *team->movies)))
        return refuse("out of memory");
    for (size_t i = 0; team->movies && i < cameras->count; i++)
        if (!begin_movie(&team->plan, &cameras->at[i], &team->movies[i]))
            return false;
    return true;
}

static bool roll(crew *team)
{
    run *state = team->state;
    const shoot *plan = &team->plan;
    for (uint32_t frame = 0; team->drawn_count < team->due_count; frame++) {
        if (frame > 0 && !succeeded(step_to_frame(team, frame), &state->error))
            return false;
        for (size_t i = 0; frame >= plan->first && i < plan->cameras.count; i++)
            if (team->is_due[(frame - plan->first) * plan->cameras.count + i] &&
                !draw_take(team, i, frame))
                return false;
        if (!state->job.progress(state->job.user, team->drawn_count ? "frames" : "catching up",
                                 team->drawn_count ? team->drawn_count / (double)team->due_count
                                                   : frame / (plan->last + 1.0)))
            return false;
    }
    return true;
}

static bool draw_all(crew *team)
{
    /* Otherwise each frame's memory goes back to the system, and is faulted in again. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    open_writers(&team->pool, team->state->job.thread_count, write_take);
    bool is_done = roll(team);
    is_done = close_writers(&team->pool) && is_done;
    for (size_t i = 0; is_done && team->movies && i < team->plan.cameras.count; i++)
        is_done = finish_movie(&team->movies[i]);
    return is_done;
}

/* The report is of the world at frame 0, as for one picture. */
static bool direct(crew *team)
{
    run *state = team->state;
    const options *asked = state->asked;
    if (!load_scene(state) || !choose_cameras(team))
        return false;
    const eaves_view_def opening = view_at(state, team->plan.cameras.at, 0);
    if (!check_chosen_view(state, &opening))
        return false;
    choose_frames(&team->plan);
    stamp_shoot(&team->plan);
    state->after_s = (team->plan.last + 1) * team->plan.weather_s;
    if (!check_outputs(team) || !find_due(team))
        return false;
    if (team->due_count == 0 && !has_report(asked) && !asked->save_path && !asked->csv_path)
        return true;
    json_t *report = NULL;
    /* A camera that frames the scene can be placed only once there is a world. */
    bool is_done = weather_world(state, NULL) && choose_cameras(team) &&
                   (!has_report(asked) || (report = describe_world(state))) &&
                   (team->due_count == 0 || set_up(team));
    const double start_s = clock_s();
    is_done = is_done && draw_all(team);
    if (!is_done || !report) {
        json_decref(report);
        return is_done;
    }
    json_object_set_new(json_object_get(report, "seconds"), "output",
                        json_real(clock_s() - start_s));
    json_object_set_new(report, "frames",
                        json_pack("{sIsIsf}", "drawn", (json_int_t)team->drawn_count, "skipped",
                                  (json_int_t)team->skipped_count, "per_second",
                                  team->drawn_count / (clock_s() - start_s + 1e-9)));
    return print_report(state, report);
}

bool run_shoot(run *state)
{
    crew team = {state, {.state = state}, .quiet_job = state->job};
    team.quiet_job.progress = keep_going;
    const bool is_done = direct(&team);
    for (size_t i = 0; team.movies && i < team.plan.cameras.count; i++)
        drop_movie(&team.movies[i]);
    free(team.movies);
    free(team.is_due);
    eaves_renderer_destroy(team.renderer);
    eaves_resident_destroy(team.resident);
    free_cameras(&team.plan.cameras);
    return is_done;
}
