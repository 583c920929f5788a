/* The owner of age: what the years have left on each cell. */
#ifndef EA_AGEING_AGEING_H
#define EA_AGEING_AGEING_H

#include "ageing/chemistry.h"
#include "surface/surface.h"

#include <eaves/world.h>

typedef struct ea_age {
    ea_chemistry chemistry;
    double years;
    uint64_t ton_count, interaction_count, ray_count;
    float *metal_lost_um; /* NULL, like the stocks, until some time has passed. */
    float *stocks_kg_m2[EA_MOST_SUBSTANCES];
    /* What was made equals what the stocks hold plus what was lost. */
    double made_kg[EA_MOST_SUBSTANCES], lost_kg[EA_MOST_SUBSTANCES];
} ea_age;

/* Failure leaves *age as it was. */
bool ea_age_surface(ea_job *job, ea_heap *heap, const ea_surface *surface,
                    const eaves_ageing_def *def, const eaves_climate_def *climate, uint64_t seed,
                    ea_age *age);

/* 0 to 1. */
static inline float ea_cover(const ea_age *age, uint32_t substance, uint32_t cell)
{
    if (!age->metal_lost_um || age->stocks_kg_m2[substance][cell] == 0)
        return 0;
    return 1 - expf(-age->stocks_kg_m2[substance][cell] /
                    age->chemistry.substances[substance].cover_kg_m2);
}

#endif
