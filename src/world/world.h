/* A world holds the owners of each kind of state. The rooms above it only read. */
#ifndef EA_WORLD_WORLD_H
#define EA_WORLD_WORLD_H

#include "ageing/ageing.h"
#include "surface/shade.h"
#include "world/movers.h"

/* Takes the water's steps somewhere else. Each run of steps lies between a begin and an end. */
typedef struct ea_backend {
    void *self; /* NULL while the CPU takes them. */
    bool (*begin)(ea_job *job, void *self);
    bool (*step)(ea_job *job, void *self, const ea_forcing *forcing, const ea_shelters *shelters);
    void (*end)(ea_job *job, void *self);
} ea_backend;

/* The artist's wetness, on its way from one value to another. */
typedef struct ea_dial {
    float from, to;
    ea_ticks since;
    bool *is_under_sky; /* By cell; NULL until it is first turned up. */
} ea_dial;

struct eaves_world {
    ea_heap heap;
    uint64_t seed;
    ea_surface_options options;
    ea_placement placement;
    ea_rays rays;
    ea_surface surface;
    ea_shelter_cache shelter;
    ea_shade shade;
    ea_movers movers;
    ea_weather weather;
    ea_water water;
    ea_forcing last_forcing; /* And its shelters; both are empty before the first step. */
    ea_shelters last_shelters;
    ea_dial dial;
    ea_backend backend;
    uint64_t backend_revision;
    ea_age age;
    ea_survey survey;

    ea_ticks step;
    ea_ticks now;
    ea_ticks committed; /* The time that the water's state stands for; at most a step ago. */
    bool *is_drain;     /* By cell, or NULL. */
    /* Counts changes of state, so that a copy of it can tell that it is stale. */
    uint64_t revision;
    uint32_t restore_count; /* Tells a new source's id from one that a restore took away. */
};

#define EA_NOT_WHILE_RESIDENT "need a world that is not resident on a device"

/* How much finer than life a small scene's grain is. */
static inline float ea_grain_scale(const eaves_world *world)
{
    return ea_clamp(sqrtf(ea_length(ea_box_size(world->surface.detail_bounds)) / 3), 0.15f, 1);
}

/* How much of the dial a cell gets. A mover's shelter changes, so it goes by its view of
 * the sky. */
static inline float ea_dial_share(const eaves_world *body, uint32_t cell)
{
    const float open = body->dial.is_under_sky
                           ? (float)body->dial.is_under_sky[cell]
                           : ea_smoothstep(0.25f, 0.6f, body->surface.sky_views[cell]);
    return open * ea_smoothstep(0.05f, 0.5f, body->surface.normals[cell].y);
}

EA_SHARED float eaves_internal_dialled_wetness(const eaves_world *world);
EA_SHARED ea_cell_state eaves_internal_cell_state(const eaves_world *body, uint32_t cell);
/* EA_NONE if it is in the air. */
EA_SHARED uint32_t eaves_internal_cell_under_wheel(const eaves_world *world, ea_vec3 hub,
                                                   float radius_m);
EA_SHARED bool eaves_internal_is_in_sight(const eaves_world *world, ea_vec3 eye, ea_vec3 point);
EA_SHARED bool eaves_internal_check_query(ea_job *job, const eaves_query_def *def);
EA_SHARED eaves_cell_blend eaves_internal_cells_under(const eaves_world *world,
                                                      const eaves_query_def *def, uint32_t index,
                                                      const eaves_world **body);

/* Without its movers. saved_surface may be NULL, to build it. */
eaves_world *ea_create_world(ea_job *job, const ea_heap *allocator, const eaves_scene *scene,
                             ea_surface_options options, const void *saved_surface,
                             size_t saved_size);

/* Body 0 is the world's own surface, and the rest are its movers'. The API numbers their cells one
 * body after another. */
static inline size_t ea_body_count(const eaves_world *world)
{
    return 1 + world->movers.list.count;
}

static inline const ea_mover *ea_body_mover(const eaves_world *world, size_t body)
{
    return body ? world->movers.list.at[body - 1] : NULL;
}

static inline const eaves_world *ea_body(const eaves_world *world, size_t body)
{
    return body ? world->movers.list.at[body - 1]->world : world;
}

static inline eaves_world *ea_own_body(eaves_world *world, size_t body)
{
    return body ? world->movers.list.at[body - 1]->world : world;
}

/* Takes one age for each body, in a block of the world's heap. They replace the bodies' own, or are
 * released if the job has failed. */
void ea_commit_ages(const ea_job *job, eaves_world *world, ea_age *ages);

uint32_t ea_shower_count(const eaves_world *world);

/* A hash of all that the build of its surface reads. */
bool ea_find_surface_key(ea_job *job, const eaves_world *world, uint64_t *key);
bool ea_load_surface(ea_job *job, eaves_world *world, const void *bytes, size_t size);

#endif
