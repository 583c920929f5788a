/* Moves the clock, and with it an example's vehicle. */
#include "run.h"

/* Short enough for its wheels to count as rolling. */
static const double MOVE_EVERY_S = 0.2;

eaves_status place_vehicle(run *state)
{
    if (!state->example || state->example->drive_s == 0)
        return EAVES_OK;
    const double left_s =
        fmin(duration_s(state->asked) - state->elapsed_s, state->example->drive_s);
    double made_m[3];
    for (size_t axis = 0; axis < 3; axis++)
        made_m[axis] = -left_s * state->example->velocity_m_s[axis];
    double transform[16] = {[15] = 1};
    for (size_t axis = 0; axis < 3; axis++)
        place_point(state, (double[3]){axis == 0, axis == 1, axis == 2}, transform + 4 * axis);
    place_point(state, made_m, transform + 12);
    return eaves_world_move_instance(state->world, state->vehicle, transform, &state->error);
}

eaves_status advance_to(run *state, double elapsed_s)
{
    const double drive_s = state->example ? state->example->drive_s : 0;
    const double sets_off_s = duration_s(state->asked) - drive_s;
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
            status = place_vehicle(state);
    }
    return status;
}
