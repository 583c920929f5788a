/* What is on screen, as the keys of a config. */
#ifndef VIEWER_SETTINGS_H
#define VIEWER_SETTINGS_H

#include "painter.h"

/* The scene's own config, then its flags, then the dials and the camera. state_name is that of a
 * saved state to start from, or NULL. The result is NULL if memory ran out. */
json_t *settings_of(const order *shown, double hour, const char *state_name);

#endif
