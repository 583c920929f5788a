/* Materials with relief at true scale, as functions that repeat over the unit square. */
#ifndef SAMPLES_PATTERNS_H
#define SAMPLES_PATTERNS_H

#include "vector.h"

typedef struct grain {
    vec color; /* Linear. */
    float roughness, height_m;
} grain;

typedef struct pattern {
    grain (*at)(float u, float v);
    float side_m;
    uint32_t texels;
} pattern;

extern const pattern setts_pattern, brick_pattern, plaster_pattern, stone_pattern, wood_pattern;
extern const pattern asphalt_pattern, flags_pattern, granite_pattern, road_paint_pattern,
    turf_pattern;
extern const pattern books_pattern;

/* Lamplit rooms behind curtains, two by two. */
enum { ROOM_COUNT = 4 };
extern const pattern rooms_pattern;

#endif
