/* The one owner of water and snow on the surface, and its ledger. */
#ifndef EA_WATER_WATER_H
#define EA_WATER_WATER_H

#include "laws/balance.h"
#include "laws/cell_state.h"
#include "surface/exposure.h"
#include "weather/weather.h"

#include <eaves/world.h>

typedef struct ea_water_flows {
    double fallen_kg, sourced_kg, evaporated_kg, drained_kg;
} ea_water_flows;

typedef struct ea_source {
    uint32_t cell;
    float kg_s;
    float height_m;       /* That it falls from. */
    uint32_t generation;  /* Of its id. */
    double position_m[3]; /* As it was given. */
} ea_source;

/* Made when the weather first turns cold. */
typedef struct ea_snow {
    int64_t *mass;
    int64_t *volume;    /* In the same units: the water that would fill as much room. */
    uint32_t *landings; /* Where what slides off a cell comes to rest: a cell, or EA_OFF_SCENE. */
} ea_snow;

/* What another body has let fall on a cell. */
typedef struct ea_arrival {
    uint32_t cell;
    float snow_kg_m3; /* 0 for water. */
    double kg;        /* With none, the cell's own snow is packed to that density. */
} ea_arrival;

/* What drips, slides or is poured from a height over one cell to another, or to EA_OFF_SCENE. */
typedef struct ea_fall {
    uint32_t from, to;
    float height_m, snow_kg_m3;
    double kg;
} ea_fall;

/* Is offered each fall, and returns whether another body caught it on the way. */
typedef struct ea_handover {
    void *user;
    bool (*pass)(void *user, ea_fall fall); /* Or NULL. */
} ea_handover;

typedef struct ea_water {
    int64_t *film, *absorbed;
    double *received_kg_m2;
    ea_snow snow;
    ea_pool *pools; /* One a hollow. */
    EA_LIST(ea_source) sources;
    EA_LIST(ea_arrival) arrivals; /* For the next step. */
    ea_water_flows totals;
    double lent_kg[2]; /* Arrivals, of water and of snow, that another back end has not reported. */
    bool has_tilted;   /* Snow may now lie where it cannot stay. */
    bool has_been_wet; /* The totals may lag behind another back end. */
    double open_fall_kg_m2; /* On level ground in the open. */

    double *moving_kg; /* Scratch for a step. */
    ea_water_flows *block_flows;
} ea_water;

enum { EA_SHELTER_COUNT = 4 };

/* The shelter of a step. An exposure that it does not need has a count of 0. */
typedef union ea_shelters {
    struct {
        ea_exposure rain, snow, sun, wind;
    };
    ea_exposure all[EA_SHELTER_COUNT];
} ea_shelters;

/* Of snow or of rain, per true area. */
static inline double ea_caught_kg_m2_s(const ea_forcing *forcing, const ea_shelters *shelters,
                                       const ea_surface *surface, uint32_t cell, bool is_snow)
{
    const float exposure =
        ea_exposure_at(is_snow ? &shelters->snow : &shelters->rain, surface, cell);
    double flux = is_snow ? forcing->snow_kg_m2_s : forcing->rain_kg_m2_s;
    for (uint32_t i = 0; i < forcing->shower_count && exposure > 0; i++)
        if (forcing->showers[i].is_snow == is_snow)
            flux += ea_shower_kg_m2_s(forcing->showers[i], surface->positions[cell],
                                      (float)forcing->step_s);
    return flux * exposure;
}

/* The way that each of them travels. */
void ea_shelter_directions(const ea_forcing *forcing, ea_vec3 falling[EA_SHELTER_COUNT]);

bool ea_water_create(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_water *water);

/* Does all that can fail in a step, and changes no water. */
bool ea_water_prepare(ea_job *job, ea_heap *heap, ea_water *water, const ea_surface *surface,
                      ea_shelter_cache *cache, const ea_forcing *forcing, ea_shelters *shelters);

void ea_water_step(ea_job *job, ea_water *water, const ea_surface *surface,
                   const ea_forcing *forcing, const ea_shelters *shelters, ea_handover handover);
bool ea_snow_create(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_snow *snow);

/* False if there is no room reserved for it. */
static inline bool ea_water_arrive(ea_water *water, ea_arrival arrival)
{
    const bool has_room = water->arrivals.count < water->arrivals.capacity &&
                          (arrival.snow_kg_m3 == 0 || water->snow.mass);
    if (has_room)
        water->arrivals.at[water->arrivals.count++] = arrival;
    return has_room;
}

/* Moves the pools' water onto the same cells with other routes, which then replace the surface. */
bool ea_water_reroute(ea_job *job, ea_heap *heap, ea_water *water, ea_surface *surface,
                      const ea_surface *rerouted);

/* Replaces the pools with those that this water, by cell, makes on the surface. */
bool ea_refill_pools(ea_job *job, ea_heap *heap, ea_water *water, const ea_surface *surface,
                     const double *cells_kg);
double ea_pooled_kg(const ea_water *water, const ea_routes *routes);

/* Without the residual, which only all bodies together have. */
eaves_ledger ea_water_ledger(const ea_water *water, const ea_surface *surface);

EA_SHARED void eaves_internal_find_landings(const ea_surface *surface, uint32_t *landings);

#define EA_REPOSE_SLOPE 0.6f

/* The most by which snow on a cell can be deeper than across a link, before it slumps. */
static inline float ea_bearable_snow_m(const ea_surface *surface, uint32_t cell,
                                       const ea_link *link)
{
    if (surface->normals[link->to].y < 0.6f || surface->normals[cell].y < 0)
        return FLT_MAX;
    return ea_max(surface->positions[link->to].y - surface->positions[cell].y, 0) +
           EA_REPOSE_SLOPE * link->length_m;
}

static inline ea_air ea_air_of(const ea_forcing *forcing)
{
    const float sea_level_pa = 101300;
    const float deficit_pa =
        ea_saturation_pressure_pa(forcing->temperature_k) * (1 - forcing->relative_humidity);
    return (ea_air){
        (float)forcing->step_s,
        forcing->temperature_k,
        forcing->direct_w_m2,
        forcing->diffuse_w_m2,
        forcing->sky_loss_w_m2,
        ea_open_water_drying(forcing->temperature_k, deficit_pa, forcing->wind_m_s, sea_level_pa),
        ea_soaked_drying(forcing->temperature_k, deficit_pa, forcing->wind_m_s, sea_level_pa)};
}

static inline double ea_store_kg_m2(int64_t units)
{
    return (double)units * (1.0 / EA_UNITS_PER_KG_M2);
}

static inline float ea_cell_retention_kg_m2(const ea_surface *surface, uint32_t cell)
{
    return ea_retention_kg_m2(ea_cell_kind(surface, cell)->soaking, surface->normals[cell].y);
}

/* Of the pool in the cell's hollow, whether or not that reaches the cell; or EA_NO_POOL_M. */
static inline float ea_pool_level_m(const ea_water *water, const ea_surface *surface, uint32_t cell)
{
    const uint32_t leaf = surface->routes.leaves[cell];
    return leaf == EA_NONE ? EA_NO_POOL_M : water->pools[leaf].level_m;
}

static inline float ea_pool_depth_m(const ea_water *water, const ea_surface *surface, uint32_t cell)
{
    return ea_max(ea_pool_level_m(water, surface, cell) - surface->heights_m[cell], 0);
}

static inline float ea_snow_kg_m2(const ea_water *water, uint32_t cell)
{
    return water->snow.mass ? ea_from_units(water->snow.mass[cell]) : 0;
}

/* Along the normal. */
static inline float ea_snow_depth_m(const ea_water *water, uint32_t cell)
{
    return water->snow.mass ? ea_from_units(water->snow.volume[cell]) / EA_WATER_KG_M3 : 0;
}

static inline float ea_ice_depth_m(const ea_water *water, uint32_t cell)
{
    return ea_icy_depth_m(ea_snow_kg_m2(water, cell), ea_snow_depth_m(water, cell));
}

typedef struct ea_wetness {
    float film_cover, dampness;
} ea_wetness;

static inline ea_wetness ea_cell_wetness(const ea_water *water, const ea_surface *surface,
                                         uint32_t cell)
{
    const float film_kg_m2 =
        ea_from_units(water->film[cell]) + EA_WATER_KG_M3 * ea_pool_depth_m(water, surface, cell);
    const float cover = ea_film_cover(film_kg_m2, ea_cell_retention_kg_m2(surface, cell));
    return (ea_wetness){cover, ea_dampness(cover, ea_from_units(water->absorbed[cell]))};
}

#endif
