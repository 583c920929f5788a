/* The commands. Each complains and returns false if it fails. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "run.h"

bool run_info(run *state);
bool run_sim(run *state);
bool run_bake(run *state);
bool run_render(run *state);
bool run_rivers(run *state);
bool run_view(run *state);
bool run_bench(run *state);
bool run_gate(run *state);
bool describe_water_file(run *state);

/* Moves the water to the device, and says how many frames to time. The caller destroys both, even
 * after a failure. */
eaves_status begin_timing(run *state, double frame_s, eaves_resident **resident,
                          eaves_renderer **renderer, size_t *count);

#endif
