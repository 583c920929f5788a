/* How much of the rain, snow, sun or wind reaches each cell. Shelter is ray-traced along a fixed
 * set of directions and blended, so a gust traces nothing new and the cache never changes a result.
 */
#ifndef EA_SURFACE_EXPOSURE_H
#define EA_SURFACE_EXPOSURE_H

#include "laws/noise.h"
#include "laws/water.h"
#include "surface/surface.h"

enum { EA_CACHED_DIRECTIONS = 20, EA_FULLY_OPEN = 16, EA_FACES_AWAY = 255 };

typedef struct ea_shelter_cache {
    struct ea_cached_direction {
        uint32_t direction;
        uint64_t last_use;
        uint8_t *openness; /* 0 to EA_FULLY_OPEN, or EA_FACES_AWAY. */
    } slots[EA_CACHED_DIRECTIONS];
    uint64_t use_count;
} ea_shelter_cache;

static inline void ea_forget_shelter(ea_shelter_cache *cache)
{
    for (int slot = 0; slot < EA_CACHED_DIRECTIONS; slot++)
        cache->slots[slot].direction = 0;
}

/* Each cell differently, so that slats in step with the cells make neighbours disagree. */
static inline ea_vec3 ea_somewhere_on(const ea_surface *surface, uint32_t cell, uint32_t draw)
{
    const ea_vec3 across =
        ea_scale(ea_tangent(surface->normals[cell]), ea_cell_size_m(surface, cell));
    const ea_vec3 shifted =
        ea_madd(ea_lifted(surface, cell), across, ea_even_unit(cell + draw, 0) - 0.5f);
    return ea_madd(shifted, ea_cross(surface->normals[cell], across),
                   ea_even_unit(cell + draw, 1) - 0.5f);
}

/* Valid until the cache is next asked. */
typedef struct ea_exposure {
    ea_vec3 rain_velocity_m_s;
    uint32_t count;
    const uint8_t *openness[4];
    float weights[4];
    const uint8_t *marks; /* A shade's, or NULL. A cell with this mark is sheltered. */
    uint8_t mark;
} ea_exposure;

bool ea_find_exposure(ea_job *job, ea_heap *heap, const ea_surface *surface,
                      ea_shelter_cache *cache, ea_vec3 rain_velocity_m_s, ea_exposure *exposure);

/* The share of a cell that nothing shelters. */
static inline float ea_openness_at(const ea_exposure *exposure, uint32_t cell)
{
    if (exposure->marks && exposure->marks[cell] & exposure->mark)
        return 0;
    float open = 0;
    float total = 0;
    for (uint32_t i = 0; i < exposure->count; i++) {
        const uint8_t openness = exposure->openness[i][cell];
        if (openness != EA_FACES_AWAY) {
            open += exposure->weights[i] * (float)openness;
            total += exposure->weights[i] * EA_FULLY_OPEN;
        }
    }
    return total > 0 ? open / total : 0;
}

/* What arrives per true area, as a share of that through a level plane. */
static inline float ea_exposure_at(const ea_exposure *exposure, const ea_surface *surface,
                                   uint32_t cell)
{
    const float caught =
        exposure->count ? ea_rain_catch(surface->normals[cell], exposure->rain_velocity_m_s) : 0;
    return caught > 0 ? caught * ea_openness_at(exposure, cell) : 0;
}

#endif
