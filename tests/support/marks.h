/* The marks of the diagnostic views, which do not depend on how bright rain or snow is drawn. */
#ifndef TESTS_MARKS_H
#define TESTS_MARKS_H

#include "support/pictures.h"

enum { PIXEL_COUNT = PICTURE_WIDTH * PICTURE_HEIGHT };

/* So short that a drop's mark is a dot. */
static const float INSTANT_S = 1e-4f;
/* Far above the scene, which then hides and shelters nothing. */
static const vec ALOFT = {0, 200, 0};

/* A diagnostic picture less its grey, which leaves the marks: all else in these views is grey. */
typedef struct marks {
    vec at[PICTURE_HEIGHT][PICTURE_WIDTH];
} marks;

typedef struct patch {
    int count;        /* Of marked pixels. */
    vec centre, size; /* In pixels. */
} patch;

marks marks_in(const studio *room, eaves_view_def view, const char *diagnostic);
float strength_of(vec mark);
patch patch_in(const marks *found, int left, int top, int right, int bottom);
patch whole_patch(const marks *found);

/* 1 for the same marks, and about 0 for unrelated ones. */
double correlation(const marks *one, const marks *other);

/* A world with nothing near the origin, or above it. */
stage begin_open_air(void);
eaves_view_def looking_north(vec eye, uint32_t particle_count);
float focal_px(const eaves_view_def *view);

/* The mark of the one drop or flake of a picture that draws no other, and where that is. */
patch lone_mark(const studio *room, eaves_view_def view, float shutter_s);
vec find_lone_drop(const studio *room);

#endif
