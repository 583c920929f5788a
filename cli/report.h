/* What a command prints on standard output: JSON, or the same facts for a reader. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "run.h"

bool report_scene(run *state);
bool report_world(run *state);

#endif
