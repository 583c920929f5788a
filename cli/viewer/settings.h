/* What is on screen, as the keys of a config. */
#ifndef VIEWER_SETTINGS_H
#define VIEWER_SETTINGS_H

#include "painter.h"

/* The scene's own config, then its flags, then the dials and the camera. NULL if memory ran out. */
json_t *settings_of(const order *shown, const sight *seen, VkExtent2D size);

#endif
