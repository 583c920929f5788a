/* Pictures of linear light, before the display transform. */
#ifndef TESTS_RADIANCE_H
#define TESTS_RADIANCE_H

#include "support/pictures.h"

typedef struct radiance {
    vec rgb[PICTURE_HEIGHT][PICTURE_WIDTH];
} radiance;

/* One sample a pixel, with no particles and no bloom. */
eaves_view_def plain_view(vec eye, vec target, const char *diagnostic);

radiance draw_radiance(const studio *room, const eaves_view_def *view);

/* Of the one pixel that shows a point of the scene. */
vec radiance_at(const radiance *drawn, const eaves_view_def *view, vec point);

/* Of the angle between the vertical and the line from a point to the eye. */
double cosine_from_above(const eaves_view_def *view, vec point);

#endif
