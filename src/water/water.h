/* The one owner of water on the surface, and its ledger. */
#ifndef EA_WATER_WATER_H
#define EA_WATER_WATER_H

#include "surface/exposure.h"
#include "weather/weather.h"

#include <eaves/world.h>

/* Stores are integers per unit of area, so that one frame's drizzle is not lost in a deep store
 * and a cell of a millimetre is as exact as one of 100 m. They hold 8 km of water. */
#define EA_UNITS_PER_KG_M2 0x1p40

typedef struct ea_water_flows {
    double fallen_kg, evaporated_kg, drained_kg;
} ea_water_flows;

typedef struct ea_water {
    int64_t *film, *absorbed;
    double *received_kg_m2;
    ea_water_flows totals;
    ea_water_flows *block_flows;
} ea_water;

bool ea_water_create(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_water *water);

/* Deposits, soaks, dries and sheds. Never allocates and cannot fail. */
void ea_water_step(ea_job *job, ea_water *water, const ea_surface *surface,
                   const ea_forcing *forcing, const ea_exposure *exposure);

eaves_ledger ea_water_ledger(const ea_water *water, const ea_surface *surface);

static inline double ea_store_kg_m2(int64_t units)
{
    return (double)units / EA_UNITS_PER_KG_M2;
}

/* A wall keeps a thinner film than a floor does. */
static inline float ea_cell_retention_kg_m2(const ea_surface *surface, uint32_t cell)
{
    return ea_cell_kind(surface, cell)->retention_kg_m2 *
           (0.5f + 0.5f * ea_max(surface->normals[cell].y, 0));
}

typedef struct ea_wetness {
    float film_cover, dampness;
} ea_wetness;

static inline ea_wetness ea_cell_wetness(const ea_water *water, const ea_surface *surface,
                                         uint32_t cell)
{
    const float cover = ea_film_cover((float)ea_store_kg_m2(water->film[cell]),
                                      ea_cell_retention_kg_m2(surface, cell));
    return (ea_wetness){cover, ea_dampness(cover, (float)ea_store_kg_m2(water->absorbed[cell]))};
}

#endif
