/* Draws a picture with its labels and its clear twin, and unpacks the labels for the host. */
#include "base/def.h"
#include "base/parallel.h"
#include "render/frame.h"

EA_DEFINE_DEF(eaves_truth_def, .interval_s = 0)

enum {
    FALLEN = EAVES_EFFECT_PRECIPITATION | EAVES_EFFECT_SPLASHES | EAVES_EFFECT_HAZE |
             EAVES_EFFECT_WATER | EAVES_EFFECT_RIPPLES | EAVES_EFFECT_SNOW | EAVES_EFFECT_FILMS,
    FAINTEST_STREAK = 20 /* Of 1024: an optical depth of 2%. */
};

_Static_assert(EA_MASK_PUDDLE == EAVES_LABEL_PUDDLE &&
                   EA_MASK_REFLECTION == EAVES_LABEL_REFLECTION &&
                   EA_MASK_LENS == EAVES_LABEL_LENS_DROP &&
                   EA_MASK_OPEN_WATER == EAVES_LABEL_OPEN_WATER,
               "the shaders number masks as the API does");

typedef struct unpacker {
    const eaves_renderer *renderer;
    eaves_truth_def def;
    const ea_gpu_frame *now;
    ea_gpu_frame next;
    ea_affine *moves; /* By body: from where it is to where it will be. */
    uint8_t *kinds;   /* By material: one more than its built-in kind. */
} unpacker;

static bool find_moves(ea_job *job, ea_heap *heap, unpacker *state)
{
    const eaves_world *world = state->renderer->world;
    const eaves_truth_def *def = &state->def;
    if (def->move_count > 0 && (!def->moved || !def->next_transforms))
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "need moved and next_transforms");
    state->moves = EA_NEW(job, heap, ea_affine, ea_body_count(world));
    for (size_t body = 0; state->moves && body < ea_body_count(world); body++) {
        const ea_mover *mover = ea_body_mover(world, body);
        state->moves[body] = (ea_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
        for (size_t i = 0; mover && i < def->move_count; i++) {
            if (def->moved[i].index1 != mover->id + 1)
                continue;
            ea_matrix given;
            memcpy(given.at, def->next_transforms + 16 * i, sizeof given.at);
            ea_matrix next = given;
            ea_matrix_apply(&given, ea_instance_mesh(&mover->scene, 0)->origin, next.at + 12);
            ea_matrix present = mover->to_world;
            for (int axis = 0; axis < 3; axis++)
                present.at[12 + axis] -= world->placement.origin_m[axis];
            const ea_matrix to_mesh = ea_matrix_inverse(&present);
            const ea_matrix move = ea_matrix_product(&next, &to_mesh);
            state->moves[body] = ea_place_matrix(&world->placement, &move);
        }
    }
    return ea_ok(job);
}

static bool find_kinds(ea_job *job, ea_heap *heap, unpacker *state)
{
    const eaves_scene *scene = state->renderer->world->placement.scene;
    state->kinds = EA_NEW(job, heap, uint8_t, scene->materials.count);
    for (size_t i = 0; state->kinds && i < scene->materials.count; i++) {
        const ea_kind *kind = &scene->kinds.at[scene->materials.at[i].kind];
        for (uint32_t row = 0; eaves_kind_name(row); row++)
            if (strcmp(eaves_kind_name(row), kind->like ? kind->like : kind->name) == 0)
                state->kinds[i] = (uint8_t)(row + 1);
    }
    return ea_ok(job);
}

/* The sky is infinitely far, so only the camera's turn moves it. */
static ea_vec3 flow_px(const unpacker *state, const ea_label *label, const ea_draw *draw,
                       size_t pixel)
{
    const size_t row = pixel / state->now->width;
    const ea_vec3 position = {(float)(pixel % state->now->width) + 0.5f, (float)row + 0.5f, 0};
    ea_vec3 from_eye = ea_ray_through(state->now, position.x, position.y);
    if (draw) {
        const ea_vec3 swaying_m = {ea_from_half(label->sway_xy), ea_from_half(label->sway_xy >> 16),
                                   ea_from_half(label->sway_z_masks)};
        const ea_vec3 point = ea_madd(state->now->eye, from_eye, label->depth_m);
        const ea_vec3 moving_m =
            ea_add(ea_sub(ea_affine_point(&state->moves[draw->body], point), point), swaying_m);
        from_eye = ea_madd(ea_add(ea_sub(state->now->eye, state->next.eye), moving_m), from_eye,
                           label->depth_m);
    }
    const ea_vec3 seen = ea_to_screen(&state->next, from_eye);
    return seen.z > 0 ? ea_sub(seen, position) : ea_v3(NAN, NAN, 0);
}

static void unpack_identity(const unpacker *state, const ea_draw *draw, size_t pixel)
{
    const eaves_truth_def *def = &state->def;
    const eaves_world *world = state->renderer->world;
    const eaves_scene *scene = world->placement.scene;
    const ea_mover *mover = draw ? ea_body_mover(world, draw->body) : NULL;
    const uint32_t pattern = mover ? mover->pattern : draw ? draw->instance : EA_NONE;
    const uint8_t *classes = pattern == EA_NONE ? NULL : scene->instances.at[pattern].part_classes;
    if (def->instances)
        def->instances[pixel] = (mover ? mover->id : pattern) + 1;
    if (def->classes)
        def->classes[pixel] = classes ? classes[draw->part] : 0;
    if (def->kinds)
        def->kinds[pixel] = draw ? state->kinds[draw->material] : 0;
}

static void unpack(void *data, ea_range range)
{
    const unpacker *state = data;
    const eaves_truth_def *def = &state->def;
    for (size_t pixel = range.begin; pixel < range.end; pixel++) {
        const ea_label label = ((const ea_label *)state->renderer->labels_copy.mapped)[pixel];
        const ea_draw *draw =
            label.draw1 ? &state->renderer->bodies.draws.at[label.draw1 - 1] : NULL;
        const ea_vec3 normal = ea_scale(ea_unfold((float)(int16_t)label.normal / 32767,
                                                  (float)(int16_t)(label.normal >> 16) / 32767),
                                        draw ? 1 : 0);
        unpack_identity(state, draw, pixel);
        if (def->depths_m)
            def->depths_m[pixel] = label.depth_m;
        if (def->normals)
            memcpy(def->normals + 3 * pixel, &normal, sizeof normal);
        if (def->flows_px)
            memcpy(def->flows_px + 2 * pixel, (ea_vec3[]){flow_px(state, &label, draw, pixel)},
                   sizeof(float[2]));
        if (def->wetness)
            def->wetness[pixel] = ea_from_half(label.snow_wetness >> 16);
        if (def->water_depths_m)
            def->water_depths_m[pixel] = label.water_m;
        if (def->snow_depths_m)
            def->snow_depths_m[pixel] = ea_from_half(label.snow_wetness);
        if (def->masks)
            def->masks[pixel] =
                (uint8_t)(label.sway_z_masks >> 16 |
                          ((label.streaks & 0xFFFF) >= FAINTEST_STREAK ? EAVES_LABEL_AIRBORNE : 0) |
                          (label.streaks >> 16 >= FAINTEST_STREAK ? EAVES_LABEL_SPRAY : 0));
    }
}

static bool make_room_for_labels(ea_job *job, eaves_renderer *renderer, size_t bytes)
{
    if (renderer->labels_copy.mapped && renderer->labels.bytes == bytes)
        return true;
    ea_bind_storage(job, renderer, EA_BIND_LABELS, renderer->no_labels);
    ea_owner_clear(&renderer->label_owner);
    renderer->labels = ea_device_buffer(job, &renderer->label_owner, "picture's labels", bytes);
    renderer->labels_copy = ea_host_buffer(job, &renderer->label_owner, bytes);
    return ea_bind_storage(job, renderer, EA_BIND_LABELS, renderer->labels);
}

static bool draw_twin(ea_job *job, eaves_renderer *renderer, eaves_view_def view,
                      const eaves_truth_def *def)
{
    ea_diagnostic diagnostic;
    ea_frame frame;
    view.hidden_effects |= FALLEN;
    if (!ea_plan_frame(job, renderer, &view, NULL, &diagnostic, &frame))
        return false;
    frame.constants.keeps_gain = true;
    return ea_draw_frame(&frame, def->clear_picture, def->is_linear);
}

eaves_status eaves_renderer_draw_truth(eaves_renderer *renderer, const eaves_view_def *their_view,
                                       const eaves_truth_def *their_def,
                                       const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    ea_diagnostic diagnostic;
    ea_frame frame;
    eaves_view_def view;
    eaves_view_def next_view;
    unpacker state = {.renderer = renderer, .now = &frame.constants};
    const eaves_truth_def *def = &state.def;
    if (!ea_job_begin(&job, job_def, error) ||
        !EA_READ_DEF(&job, eaves_truth_def, &state.def, their_def))
        return job.status;
    if (!renderer || !def->picture)
        return ea_refuse(&job, "need a renderer and somewhere to put the picture");
    if (!ea_read_view(&job, their_view, &view) ||
        !ea_read_view(&job, def->next_view ? def->next_view : &view, &next_view) ||
        !ea_check_range(&job, "interval_s", def->interval_s, 0, 1e9) ||
        !ea_plan_frame(&job, renderer, &view, NULL, &diagnostic, &frame))
        return job.status;
    const size_t count = (size_t)view.width * view.height;
    frame.constants.keeps_labels = true;
    frame.needs |= EA_NEEDS_LABELS;
    ea_aim_camera(&renderer->world->placement, &next_view, &state.next);
    const ea_gpu_weather later = ea_describe_weather(renderer->world, &view, def->interval_s);
    frame.constants.next_breeze = (ea_breeze){later.wind_m_s, later.air_travel_m, later.clock_s};
    ea_heap scratch = ea_heap_for(&job);
    if (find_moves(&job, &scratch, &state) && find_kinds(&job, &scratch, &state) &&
        make_room_for_labels(&job, renderer, count * sizeof(ea_label)) &&
        ea_draw_frame(&frame, def->picture, def->is_linear) &&
        ea_parallel_for(&job, NULL, count, 8 * EA_CELL_BLOCK, unpack, &state) && def->clear_picture)
        draw_twin(&job, renderer, view, def);
    ea_heap_clear(&scratch);
    return job.status;
}
