/* Keeps the device's copy of the cells, their ages and their states up to date. */
#include "base/color.h"
#include "base/parallel.h"
#include "render/frame.h"

typedef struct describer {
    ea_job *job;
    const eaves_world *world;
    const ea_diagnostic *diagnostic;
    ea_range_fn *work;
    size_t cell_bytes;
    void *cells;
} describer;

static void describe_cells(void *data, ea_range range)
{
    const describer *state = data;
    const ea_surface *surface = &state->world->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        /* A face turned down has almost no sky to see, so what else it sees stands in. */
        const float bounce_view = surface->bounce_views[cell];
        const float visibility = (surface->sky_views[cell] + 0.02f * bounce_view) /
                                 (0.51f + 0.49f * surface->normals[cell].y);
        ((ea_gpu_cell *)state->cells)[cell] = (ea_gpu_cell){
            ea_unit_byte(sqrtf(visibility)) | ea_unit_byte(sqrtf(bounce_view)) << 8 |
                ea_unit_byte(ea_cell_kind(surface, cell)->porosity) << 16 |
                ea_unit_byte(ea_dial_share(state->world, cell)) << 24,
            (uint32_t)(ea_saturate(ea_cell_relief_m(surface, cell) / EA_DEEPEST_RELIEF_M) * 65535) |
                ea_unit_byte(ea_diagnostic_value(state->diagnostic, state->world, cell)) << 16};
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

static void describe_states(void *data, ea_range range)
{
    const describer *state = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++)
        ((ea_cell_state *)state->cells)[cell] = eaves_internal_cell_state(state->world, cell);
}

static void describe_body(describer state, size_t body)
{
    state.world = ea_body(state.world, body);
    ea_parallel_for(state.job, NULL, state.world->surface.cell_count, EA_CELL_BLOCK, state.work,
                    &state);
}

static void fill_cells(const void *source, void *bytes)
{
    describer state = *(const describer *)source;
    for (size_t body = 0; body < ea_body_count(state.world); body++) {
        state.cells = (uint8_t *)bytes + ea_first_cell(state.world, body) * state.cell_bytes;
        describe_body(state, body);
    }
}

bool ea_upload_cells(ea_job *job, eaves_renderer *renderer, const ea_diagnostic *diagnostic)
{
    const describer cells = {job, renderer->world, diagnostic, describe_cells, sizeof(ea_gpu_cell),
                             NULL};
    return ea_upload(job, &renderer->bodies.owner, &renderer->bodies.cells, fill_cells, &cells);
}

bool ea_upload_covers(ea_job *job, eaves_renderer *renderer)
{
    const describer covers = {job,
                              renderer->world,
                              NULL,
                              describe_covers,
                              ea_cover_words(renderer->world) * sizeof(uint32_t),
                              NULL};
    return ea_upload(job, &renderer->bodies.owner, &renderer->bodies.covers, fill_cells, &covers);
}

static void record_body(const ea_frame *frame, size_t body, ea_range_fn *work, size_t cell_bytes,
                        const ea_buffer *buffer, uint32_t first_cell)
{
    const eaves_renderer *renderer = frame->renderer;
    describe_body((describer){frame->job, renderer->world, frame->diagnostic, work, cell_bytes,
                              renderer->bodies.described},
                  body);
    ea_record_update(renderer->device, frame->commands, buffer->handle, first_cell * cell_bytes,
                     renderer->bodies.described,
                     ea_body(renderer->world, body)->surface.cell_count * cell_bytes);
}

/* Of each body that the CPU has stepped since it was last sent. A tilt changes a mover's light too.
 */
void ea_record_states(const ea_frame *frame)
{
    const eaves_world *world = frame->renderer->world;
    const ea_bodies *bodies = &frame->renderer->bodies;
    const bool is_needed = frame->weather.shown_effects != 0 || frame->has_splashes;
    for (size_t body = ea_resident_of(frame->renderer) ? 1 : 0; body < ea_body_count(world);
         body++) {
        const uint32_t first_cell = ea_first_cell(world, body);
        if (bodies->state_revisions[body] == ea_body(world, body)->revision + 1 ||
            (body == 0 && !is_needed))
            continue;
        bodies->state_revisions[body] = ea_body(world, body)->revision + 1;
        record_body(frame, body, describe_states, sizeof(ea_cell_state),
                    body ? &bodies->mover_states : &bodies->states,
                    body ? first_cell - world->surface.cell_count : 0);
        if (body &&
            ea_body(world, body)->surface.sky_views != ea_rest_surface(world, body)->sky_views)
            record_body(frame, body, describe_cells, sizeof(ea_gpu_cell), &bodies->cells,
                        first_cell);
    }
}
