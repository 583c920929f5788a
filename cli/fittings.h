/* A config's lights and films. */
#ifndef CLI_FITTINGS_H
#define CLI_FITTINGS_H

#include "run.h"

/* Each takes one entry of its list, and complains and returns false if it fails. */
bool add_listed_light(run *state, json_t *entry);
bool add_listed_film(run *state, json_t *entry);

#endif
