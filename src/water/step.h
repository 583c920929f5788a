/* The stages of a step on the CPU, in order. None allocates or fails. */
#ifndef EA_WATER_STEP_H
#define EA_WATER_STEP_H

#include "base/parallel.h"
#include "laws/pools.h"
#include "water/water.h"

typedef struct ea_step {
    ea_job *job;
    ea_water *water;
    const ea_surface *surface;
    const ea_forcing *forcing;
    const ea_shelters *shelters;
    ea_handover handover;
    ea_air air;
} ea_step;

static inline bool ea_hand_over(const ea_step *step, ea_fall fall)
{
    return step->handover.pass && fall.kg > 0 && step->handover.pass(step->handover.user, fall);
}

/* Falls, slides, drifts, settles, and melts into the film. */
void ea_step_snow(ea_step *step);

/* Rain and sources; the run downhill and the pools; then soaking, freezing and drying. */
void ea_step_liquid(ea_step *step);

/* Carries moving_kg down the routes. Each cell keeps what it cannot pass on in the time. */
void ea_sweep(const ea_step *step);

/* Runs work over all cells, and adds the flows that it left for each block to the totals. */
void ea_for_cells(ea_step *step, ea_range_fn *work, void *data);

static inline float ea_sun_on_cell_w_m2(const ea_step *step, uint32_t cell)
{
    return ea_sun_on_w_m2(step->air, ea_exposure_at(&step->shelters->sun, step->surface, cell),
                          step->surface->sky_views[cell]);
}

#endif
