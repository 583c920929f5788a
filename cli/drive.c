/* Moves the clock, and with it the cast. */
#include "cast.h"

#include <stdlib.h>

/* Short enough for wheels to count as rolling. */
static const double MOVE_EVERY_S = 0.2;
static const double GROUND_REACH_M = 3;

eaves_status place_cast(run *state, double time_s)
{
    eaves_status status = EAVES_OK;
    for (uint32_t i = 0; !status && i < state->cast->moving_count; i++) {
        const eaves_instance_id id = state->cast->moving[i];
        const eaves_instance_info pose = pose_at(state, id.index1 - 1, time_s);
        status = eaves_world_move_instance(state->world, id, pose.transform, &state->error);
    }
    return status;
}

/* Feels for it at both ends of a car's length, from a little above, so that bridges overhead are
 * missed. */
static double ground_height_m(const run *state, matrix frame)
{
    static const double DOWN[3] = {0, -1, 0};
    double sum_m = 0;
    for (int end = -1; end <= 1; end += 2) {
        double from_m[3] = {0, 0, end * GROUND_REACH_M / 2};
        double distance_m = INFINITY;
        apply(&frame, from_m, 1, from_m);
        from_m[1] += GROUND_REACH_M;
        eaves_world_cast_ray(state->world, from_m, DOWN, &distance_m, NULL);
        sum_m += from_m[1] - (isinf(distance_m) ? GROUND_REACH_M : distance_m);
    }
    return sum_m / 2;
}

static eaves_status lay_on_ground(run *state, actor *own)
{
    const double first_s = own->track.keys->time_s;
    const double span_s = own->track.keys[own->track.count - 1].time_s - first_s;
    const size_t count = (size_t)fmin(ceil(span_s / MOVE_EVERY_S), 1e5) + 1;
    path_key *keys = calloc(count, sizeof *keys);
    if (!keys)
        return fail_for_memory(&state->error);
    for (size_t i = 0; i < count; i++) {
        const double time_s = first_s + span_s * (double)i / fmax((double)count - 1, 1);
        keys[i] = follow_path(&own->track, time_s);
        keys[i].time_s = time_s;
        keys[i].values[1] = ground_height_m(state, actor_frame(own, time_s));
    }
    free(own->track.keys);
    own->track = (timed_path){keys, count};
    own->seeks_ground = false;
    return EAVES_OK;
}

eaves_status ground_cast(run *state)
{
    cast *all = state->cast;
    eaves_status status = EAVES_OK;
    for (actor *own = all->actors; !status && own < all->actors + all->actor_count; own++) {
        /* All that moves is lifted out of the rays' way. */
        for (uint32_t i = 0; !status && own->seeks_ground && i < all->moving_count; i++) {
            eaves_instance_info pose = pose_at(state, all->moving[i].index1 - 1, 0);
            pose.transform[13] += 1e5;
            status = eaves_world_move_instance(state->world, all->moving[i], pose.transform,
                                               &state->error);
        }
        if (!status && own->seeks_ground)
            status = lay_on_ground(state, own);
    }
    return status;
}

eaves_status advance_to(run *state, double elapsed_s)
{
    const double whole_s = duration_s(state->asked);
    const double sets_off_s =
        whole_s - MOVE_EVERY_S * ceil(-state->cast->first_move_s / MOVE_EVERY_S - 1e-3);
    eaves_status status = EAVES_OK;
    while (!status && state->elapsed_s < elapsed_s) {
        /* Moves keep to their own grid, so that stopping on the way changes nothing. */
        const double moves =
            fmax(floor((state->elapsed_s - sets_off_s) / MOVE_EVERY_S + 1e-3) + 1, 0);
        const double move_s = sets_off_s + moves * MOVE_EVERY_S;
        const double reached_s = move_s > elapsed_s - 1e-6 ? elapsed_s : move_s;
        status = eaves_world_advance(state->world, reached_s - state->elapsed_s, &state->job,
                                     &state->error);
        state->elapsed_s = reached_s;
        if (!status && reached_s > move_s - 1e-6)
            status = place_cast(state, reached_s - whole_s);
    }
    return status;
}
