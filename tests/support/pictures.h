/* Draws worlds, and measures the pictures. */
#ifndef TESTS_PICTURES_H
#define TESTS_PICTURES_H

#include "support/scenes.h"

#include <eaves/gpu.h>

enum { PICTURE_WIDTH = 203, PICTURE_HEIGHT = 150 }; /* No multiple of a tile. */

typedef struct picture {
    uint8_t rgba[PICTURE_HEIGHT][PICTURE_WIDTH][4];
} picture;

typedef struct studio {
    eaves_device *device;
    eaves_renderer *renderer;
} studio;

studio open_studio(const stage *set);
void close_studio(studio *room);

eaves_view_def view_from(vec eye, vec target);
picture draw(const studio *room, const eaves_view_def *view);
picture draw_once(const stage *set, const eaves_view_def *view);

/* Where a pinhole camera puts a point, worked out apart from the renderer. */
vec pixel_of(const eaves_view_def *view, vec point);

/* Red, green and blue from 0 to 255, averaged over 5 by 5 pixels round a point of the scene. */
vec color_at(const picture *drawn, const eaves_view_def *view, vec point);

double psnr_db(const picture *one, const picture *other);

#endif
