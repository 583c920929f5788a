/* Applies the dials to the world, and moves its clock and its water on. */
#include "painter.h"

static const double BLEND_S = 3;
/* The device's sub-steps stay under a second, so beyond this the CPU's long sweeps are cheaper. */
static const double FASTEST_RESIDENT = 10;
static const double CPU_STEP_S = 0.1; /* Of the user's time. */
/* The CPU's copy of resident water feeds the probe, and the light that bounces off snow. */
static const double READ_EVERY_S = 2, PROBE_EVERY_S = 0.25;

static bool falls_alike(const dials *one, const dials *other)
{
    return (one->rain_mm_h > 0) == (other->rain_mm_h > 0) &&
           (one->snow_mm_h > 0) == (other->snow_mm_h > 0);
}

/* No blend would ever end while the clock stands, so then changes show at once. */
static eaves_status apply_dials(stage *scene, const dials *set, const eaves_job_def *job)
{
    eaves_world *world = scene->state.world;
    eaves_error *error = &scene->state.error;
    eaves_status status = EAVES_OK;
    if (set->weather_turns != scene->applied.weather_turns) {
        eaves_weather_def weather = weather_of(set);
        weather.blend_s = set->is_paused ? 0 : (float)(BLEND_S * time_speeds[set->speed].factor);
        status = eaves_world_set_weather(world, &weather, error);
        if (!falls_alike(set, &scene->applied)) {
            scene->has_earlier_fall |= scene->applied.rain_mm_h + scene->applied.snow_mm_h > 0;
            scene->falling_for_s = 0;
        }
        scene->has_earlier_fall |= scene->applied.follows_plan;
    }
    if (!status && set->hour_turns != scene->applied.hour_turns) {
        eaves_calendar_def calendar = eaves_calendar_def_default();
        eaves_world_get_calendar(world, &calendar, NULL);
        calendar.time_of_day_s = 3600 * fmod(set->hour, 24);
        status = eaves_world_set_calendar(world, &calendar, error);
    }
    if (!status && set->wetness != scene->applied.wetness)
        status = eaves_world_set_wetness(world, (float)set->wetness, !set->is_paused, job, error);
    scene->applied = *set;
    return status;
}

static bool step_on_device(painter *artist, double span_s, bool reads_back)
{
    stage *scene = artist->asked.scene;
    eaves_error *error = &scene->state.error;
    VkCommandBuffer commands = artist->own.commands;
    if (!begin_lane(artist->gpu, &artist->own))
        return false;
    eaves_status status =
        eaves_resident_record_advance(scene->resident, commands, span_s, &artist->hand.job, error);
    if (!status && reads_back)
        status = eaves_resident_record_readback(scene->resident, commands, error);
    if (!run_lane(artist->gpu, &artist->own))
        return false;
    if (!status && reads_back)
        status = eaves_resident_collect(scene->resident, error);
    scene->unread_for_s = reads_back ? 0 : scene->unread_for_s;
    return succeeded(status, error);
}

/* A software driver is the CPU already, and takes many times as long over the same water. */
static bool choose_backend(painter *artist)
{
    stage *scene = artist->asked.scene;
    const bool suits_device = time_speeds[artist->asked.set.speed].factor <= FASTEST_RESIDENT &&
                              (!artist->gpu->is_software || scene->typed.steps_on_gpu);
    if (scene->resident && !suits_device) {
        if (!step_on_device(artist, 0, true))
            return false;
        eaves_resident_destroy(scene->resident);
        scene->resident = NULL;
    } else if (!scene->resident && suits_device && !scene->refuses_resident) {
        run *state = &scene->state;
        /* What is left of a long step would be thousands of sub-steps there. */
        if (!succeeded(eaves_world_flush(state->world, &artist->hand.job, &state->error),
                       &state->error))
            return false;
        scene->refuses_resident =
            eaves_resident_create(artist->gpu->device, state->world, &artist->hand.job,
                                  &scene->resident, &state->error) != EAVES_OK;
        if (scene->refuses_resident)
            complain("warning: the water stays on the CPU: %s", state->error.message);
    }
    return true;
}

bool run_weather(painter *artist)
{
    const order *asked = &artist->asked;
    stage *scene = asked->scene;
    run *state = &scene->state;
    eaves_error *error = &state->error;
    if (!succeeded(apply_dials(scene, &asked->set, &artist->hand.job), error) ||
        !choose_backend(artist))
        return false;
    const double factor = time_speeds[asked->set.speed].factor;
    const double span_s = asked->set.is_paused ? 0 : factor * asked->elapsed_s;
    /* About a step a frame at any speed. Powers of two keep the grid still as frame times vary. */
    const double step_s = scene->resident ? exp2(floor(log2(fmax(span_s, 1 / 256.0))))
                                          : exp2(ceil(log2(fmax(span_s, factor * CPU_STEP_S))));
    scene->falling_for_s += span_s;
    scene->shown_for_s += span_s;
    scene->unread_for_s += asked->ray.turns == scene->probe_turns ? asked->elapsed_s : INFINITY;
    scene->probe_turns = asked->ray.turns;
    if (span_s > 0 && !succeeded(eaves_world_set_step(state->world, step_s, error), error))
        return false;
    if (!scene->resident)
        return succeeded(eaves_world_advance(state->world, span_s, &artist->hand.job, error),
                         error);
    const bool needs_state = asked->set.is_paused || asked->view.diagnostic || asked->saves;
    const double stale_after_s = needs_state          ? 0
                                 : asked->ray.is_cast ? PROBE_EVERY_S
                                                      : READ_EVERY_S;
    return step_on_device(artist, span_s, scene->unread_for_s > stale_after_s);
}
