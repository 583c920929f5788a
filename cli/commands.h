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

#endif
