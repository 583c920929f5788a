/* Puts the simulation atlas on the device, and keeps its copy of the cells up to date. */
#include "base/color.h"
#include "base/parallel.h"
#include "render/renderer.h"
#include "scene/textures.h"

static void fill_texels(const void *source, void *bytes)
{
    const ea_surface *surface = source;
    for (uint32_t i = 0; i < surface->texel_count; i++) {
        const uint32_t cell = surface->texels[i];
        ((uint32_t *)bytes)[i] = cell == EA_NONE || surface->is_buried[cell] ? EA_NONE : cell;
    }
}

/* The colour that bounced light takes on. Empty ground counts for no more than the detail does. */
static ea_vec3 mean_albedo(const ea_surface *surface)
{
    const eaves_scene *scene = surface->placement->scene;
    ea_vec3 mean = {0, 0, 0};
    float total = 0;
    for (size_t index = 0; index < surface->patches.count; index++) {
        const ea_patch *patch = &surface->patches.at[index];
        const uint32_t *members = surface->members + patch->first_member;
        const ea_finish finish =
            eaves_internal_sample_material(scene, &scene->materials.at[patch->material],
                                           ea_instance_mesh(scene, patch->instance), members[0],
                                           (ea_barycentric){0.31f, 0.27f}, true)
                .finish;
        const float weight =
            ea_min(patch->area_m2 / (patch->cell_sizes_m[0] * patch->cell_sizes_m[0]), 3000) +
            1e-6f;
        total += weight;
        mean = ea_mix3(mean, finish.color, weight / total);
    }
    return ea_mix3(mean, ea_v3(0.2f, 0.19f, 0.17f), 0.5f);
}

bool ea_upload_atlas(ea_job *job, eaves_renderer *renderer)
{
    const ea_surface *surface = &renderer->world->surface;
    ea_owner *owner = &renderer->owner;
    renderer->mean_albedo = mean_albedo(surface);
    ea_bind_storage(job, renderer, EA_BIND_CHART_WORDS,
                    ea_upload_array(job, owner, "placed triangles", surface->triangle_charts,
                                    surface->placement->triangle_count * sizeof(uint32_t)));
    ea_bind_storage(job, renderer, EA_BIND_CHARTS,
                    ea_upload_array(job, owner, "charts", surface->charts,
                                    surface->patches.count * sizeof(ea_chart)));
    ea_bind_storage(job, renderer, EA_BIND_TILES,
                    ea_upload_array(job, owner, "tiles", surface->tiles,
                                    surface->tile_count * sizeof(ea_tile)));
    const ea_buffer texels =
        ea_device_buffer(job, owner, "atlas's texels", surface->texel_count * sizeof(uint32_t));
    renderer->cells =
        ea_device_buffer(job, owner, "cells", surface->cell_count * sizeof(ea_gpu_cell));
    return ea_upload(job, owner, &texels, fill_texels, surface) &&
           ea_bind_storage(job, renderer, EA_BIND_TEXELS, texels) &&
           ea_bind_storage(job, renderer, EA_BIND_CELLS, renderer->cells);
}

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
    float roots[EA_MOST_SUBSTANCES] = {0};
    for (uint32_t substance = 0; substance < world->age.chemistry.substance_count; substance++)
        roots[substance] = sqrtf(ea_cover(&world->age, substance, cell));
    const ea_wetness wetness = ea_cell_wetness(&world->water, surface, cell);
    const float shown = diagnostic->value_at ? diagnostic->value_at(world, cell) : 0;
    const float ice_m = ea_ice_depth_m(&world->water, cell);
    const float snow_m = ea_max(ea_snow_depth_m(&world->water, cell) - ice_m, 0);
    /* A face turned down has almost no sky to see, so what else it sees stands in. */
    const float bounce_view = surface->bounce_views[cell];
    const float visibility = (surface->sky_views[cell] + 0.02f * bounce_view) /
                             (0.51f + 0.49f * surface->normals[cell].y);
    return (ea_gpu_cell){
        pack_bytes(roots),
        pack_bytes(roots + 4),
        pack_bytes((float[]){wetness.film_cover, wetness.dampness,
                             ea_cell_kind(surface, cell)->porosity, shown}),
        pack_halves(visibility, bounce_view),
        pack_halves(sqrtf(snow_m / EA_DEEPEST_SNOW_M), sqrtf(ice_m / EA_DEEPEST_SNOW_M)),
        ea_pool_level_m(&world->water, surface, cell),
        ea_cell_relief_m(surface, cell)};
}

typedef struct describer {
    ea_job *job;
    const eaves_world *world;
    const ea_diagnostic *diagnostic;
    ea_gpu_cell *cells;
} describer;

static void describe_cells(void *data, ea_range range)
{
    const describer *state = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++)
        state->cells[cell] = describe(state->world, state->diagnostic, cell);
}

static void fill_cells(const void *source, void *bytes)
{
    describer state = *(const describer *)source;
    state.cells = bytes;
    ea_parallel_for(state.job, NULL, state.world->surface.cell_count, EA_CELL_BLOCK, describe_cells,
                    &state);
}

bool ea_update_cells(ea_job *job, eaves_renderer *renderer, const ea_diagnostic *diagnostic)
{
    const eaves_world *world = renderer->world;
    if (renderer->cells_diagnostic == diagnostic && renderer->cells_revision == world->revision)
        return true;
    const bool is_uploaded = ea_upload(job, &renderer->owner, &renderer->cells, fill_cells,
                                       &(describer){job, world, diagnostic, NULL});
    renderer->cells_revision = world->revision;
    renderer->cells_diagnostic = is_uploaded ? diagnostic : NULL;
    return is_uploaded;
}
