/* Keeps the device's copy of the cells up to date. */
#include "base/color.h"
#include "base/parallel.h"
#include "render/renderer.h"

#include <string.h>

static uint32_t pack_bytes(const float units[4])
{
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word |= (uint32_t)ea_unit_to_byte(units[i]) << 8 * i;
    return word;
}

static uint32_t pack_halves(float low, float high)
{
    return (uint32_t)(ea_saturate(low) * 65535) | (uint32_t)(ea_saturate(high) * 65535) << 16;
}

static ea_gpu_cell describe(const eaves_world *world, const ea_diagnostic *diagnostic,
                            uint32_t cell)
{
    const ea_surface *surface = &world->surface;
    const ea_wetness wetness = ea_cell_wetness(&world->water, surface, cell);
    const float shown = ea_diagnostic_value(diagnostic, world, cell);
    const float ice_m = ea_ice_depth_m(&world->water, cell);
    const float snow_m = ea_max(ea_snow_depth_m(&world->water, cell) - ice_m, 0);
    /* A face turned down has almost no sky to see, so what else it sees stands in. */
    const float bounce_view = surface->bounce_views[cell];
    const float visibility = (surface->sky_views[cell] + 0.02f * bounce_view) /
                             (0.51f + 0.49f * surface->normals[cell].y);
    return (ea_gpu_cell){

        pack_bytes((float[]){wetness.film_cover, wetness.dampness,
                             ea_cell_kind(surface, cell)->porosity, shown}),
        pack_halves(visibility, bounce_view),
        pack_halves(sqrtf(snow_m / EA_DEEPEST_SNOW_M), sqrtf(ice_m / EA_DEEPEST_SNOW_M)),
        ea_pool_level_m(&world->water, surface, cell), ea_cell_relief_m(surface, cell)};
}

typedef struct describer {
    ea_job *job;
    const eaves_world *world;
    const ea_diagnostic *diagnostic;
    const ea_mover *mover;
    ea_range_fn *work;
    size_t cell_bytes;
    void *cells;
} describer;

static void describe_cells(void *data, ea_range range)
{
    const describer *state = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        ea_gpu_cell described = describe(state->world, state->diagnostic, cell);
        const ea_vec3 position = state->world->surface.positions[cell];
        if (state->mover)
            described.pool_level_m +=
                ea_affine_point(&state->mover->to_parent, position).y - position.y;
        ((ea_gpu_cell *)state->cells)[cell] = described;
    }
}

static void describe_covers(void *data, ea_range range)
{
    const describer *state = data;
    const ea_age *age = &state->world->age;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        uint8_t roots[EAVES_MOST_SUBSTANCES] = {0};
        for (uint32_t substance = 0; substance < age->chemistry->substance_count; substance++)
            roots[substance] =
                ea_unit_to_byte(sqrtf(ea_cover(age, &state->world->surface, substance, cell)));
        memcpy((uint8_t *)state->cells + cell * state->cell_bytes, roots, state->cell_bytes);
    }
}

static void fill_cells(const void *source, void *bytes)
{
    const describer *whole = source;
    describer state = *whole;
    state.cells = bytes;
    for (size_t body = 0; body < ea_body_count(whole->world); body++) {
        state.world = ea_body(whole->world, body);
        state.mover = ea_body_mover(whole->world, body);
        ea_parallel_for(state.job, NULL, state.world->surface.cell_count, EA_CELL_BLOCK, state.work,
                        &state);
        state.cells = (uint8_t *)state.cells + state.world->surface.cell_count * state.cell_bytes;
    }
}

bool ea_update_cells(ea_job *job, eaves_renderer *renderer, const ea_diagnostic *diagnostic)
{
    const eaves_world *world = renderer->world;
    ea_bodies *bodies = &renderer->bodies;
    if (bodies->cells_diagnostic == diagnostic->name && bodies->cells_revision == world->revision)
        return true;
    const describer cells = {job, world, diagnostic, NULL, describe_cells, sizeof(ea_gpu_cell),
                             NULL};
    const describer covers = {job,  world,           diagnostic,
                              NULL, describe_covers, ea_cover_words(world) * sizeof(uint32_t),
                              NULL};
    const bool is_uploaded = ea_upload(job, &bodies->owner, &bodies->cells, fill_cells, &cells) &&
                             (world->age.years == 0 ||
                              ea_upload(job, &bodies->owner, &bodies->covers, fill_cells, &covers));
    bodies->cells_revision = world->revision;
    bodies->cells_diagnostic = is_uploaded ? diagnostic->name : NULL;
    return is_uploaded;
}
