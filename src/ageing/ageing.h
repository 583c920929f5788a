/* The owner of age: what the years have left on each cell. */
#ifndef EA_AGEING_AGEING_H
#define EA_AGEING_AGEING_H

#include "ageing/survey.h"

#include <eaves/world.h>

typedef enum ea_motion { EA_STRAIGHT, EA_BOUNCING, EA_FLOWING, EA_SETTLED } ea_motion;

/* A stretch of a ton's path. */
typedef struct ea_trail {
    ea_vec3 from, to;
    uint32_t motion; /* ea_motion. */
} ea_trail;

typedef struct ea_age {
    const ea_chemistry *chemistry; /* The scene's. */
    double years;
    uint64_t ton_count, interaction_count, ray_count;
    float *metal_lost_um;                       /* NULL until some time has passed. */
    float *stocks_kg_m2[EAVES_MOST_SUBSTANCES]; /* NULL for what nothing has made. */
    /* What was made equals what the stocks hold plus what was lost. */
    double made_kg[EAVES_MOST_SUBSTANCES], lost_kg[EAVES_MOST_SUBSTANCES];

    /* Upstream area per width, averaged over the tons of the last climate. */
    float *catchments_m;
    uint64_t climate_key, climate_ton_count;

    EA_LIST(ea_trail) trails; /* Of a few of the last tons. */
} ea_age;

/* Fills *older, on the heap, and leaves *age as it was. Release one of the two, even on failure. */
bool ea_age_surface(ea_job *job, ea_heap *heap, const ea_survey *survey,
                    const eaves_ageing_def *def, uint64_t seed, const ea_age *age, ea_age *older);
void ea_release_age(ea_heap *heap, const ea_age *age);

/* What runs lies in streaks that a coarse cell cannot show, and so hides less of it than an even
 * coat would. This gives the even coat that hides as much as a gamma distribution, whose variance
 * grows with each doubling of the cell. That keeps mean masks the same at any cell size. */
static inline float ea_even_coats(float coats, float streakiness, float cell_m2)
{
    const float finest_streak_m2 = 0.008f * 0.008f;
    if (streakiness <= 0 || cell_m2 <= 1.01f * finest_streak_m2)
        return coats;
    const float variance = 0.8f * streakiness * logf(cell_m2 / finest_streak_m2);
    return log1pf(coats * variance) / variance;
}

/* 0 to 1. */
static inline float ea_cover(const ea_age *age, const ea_surface *surface, uint32_t substance,
                             uint32_t cell)
{

    const ea_substance *row = &age->chemistry->substances[substance];
    if (!age->stocks_kg_m2[substance] || age->stocks_kg_m2[substance][cell] == 0)
        return 0;
    const float coats = age->stocks_kg_m2[substance][cell] / row->cover_kg_m2;
    const float streakiness = row->travel_m > 0 ? 2 * row->layer.streaking - 1 : 0;
    return 1 -
           ea_decayed(row->strength * ea_even_coats(coats, streakiness, surface->areas_m2[cell]));
}

#endif
