/* The default camera. It looks at where the scene's detail is thickest, from the south-west of
 * south, which is a model's front and the side that the afternoon sun and the rain reach. */
#include "base/def.h"
#include "render/frame.h"

#include <stdlib.h>

enum { MOST_MARKS = 4096 };

static const float BEARING_RAD = 0.5f;
static const float FILL = 0.88f;
/* A scene wider than this is a place, whose outskirts may be cut off; a prop is shown whole. */
static const float PLACE_SIZE_M = 40;

typedef struct marks {
    ea_vec3 at[MOST_MARKS];
    uint32_t count;
} marks;

static bool is_within(ea_box box, ea_vec3 point)
{
    const ea_box before = box;
    ea_box_include(&box, point);
    return ea_distance(box.min, before.min) + ea_distance(box.max, before.max) <=
           1e-3f * ea_length(ea_box_size(before));
}

/* A prop's cells, evenly; or a place's patches, which crowd where it is built up. */
static void choose_marks(const ea_surface *surface, bool is_place, marks *chosen)
{
    const size_t total = is_place ? surface->patches.count : surface->cell_count;
    const size_t stride = total / MOST_MARKS + 1;
    for (size_t i = 0; i < total; i += stride) {
        const ea_vec3 point =
            is_place ? ea_box_centre(surface->patches.at[i].bounds) : surface->positions[i];
        if (is_within(surface->detail_bounds, point))
            chosen->at[chosen->count++] = point;
    }
    for (uint32_t corner = 0; corner < 8 && chosen->count < 64; corner++)
        chosen->at[chosen->count++] = ea_box_corner(surface->detail_bounds, corner);
}

static int compare_floats(const void *left, const void *right)
{
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

/* The value of dot(axis, mark) that all but a share of the marks stay below. */
static float reach_along(const marks *chosen, ea_vec3 axis, float left_out)
{
    float reaches[MOST_MARKS];
    for (uint32_t i = 0; i < chosen->count; i++)
        reaches[i] = ea_dot(axis, chosen->at[i]);
    qsort(reaches, chosen->count, sizeof *reaches, compare_floats);
    return reaches[(uint32_t)((float)(chosen->count - 1) * (1 - left_out))];
}

typedef struct fit {
    float centre, back; /* The eye's place along the axis, and the least distance back. */
} fit;

/* Pushes two opposite sides of the view against the marks, and finds where they meet. */
static fit fit_between(const marks *chosen, ea_vec3 axis, ea_vec3 backward, float slope,
                       float left_out)
{
    const float one = reach_along(chosen, ea_madd(axis, backward, slope), left_out);
    const float other = reach_along(chosen, ea_madd(ea_scale(axis, -1), backward, slope), left_out);
    return (fit){(one - other) / 2, (one + other) / (2 * slope)};
}

eaves_status eaves_view_frame_world(eaves_view_def *their_view, const eaves_world *world,
                                    eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    eaves_view_def view;
    if (!world)
        return ea_refuse(&job, "need a world");
    if (!ea_read_view(&job, their_view, &view))
        return job.status;

    const ea_vec3 size_m = ea_box_size(world->surface.detail_bounds);
    const float breadth_m = ea_max(size_m.x, size_m.z);
    const bool is_place = breadth_m > PLACE_SIZE_M && size_m.y < breadth_m / 2;
    marks chosen = {.count = 0};
    choose_marks(&world->surface, is_place, &chosen);

    /* Low for what stands up, so that the sky is behind it; higher for what lies flat. */
    const float elevation_rad =
        is_place ? 0.2f : ea_mix(0.6f, 0.12f, ea_saturate(1.6f * size_m.y / (breadth_m + 1e-9f)));
    const ea_vec3 right = {cosf(BEARING_RAD), 0, sinf(BEARING_RAD)};
    const ea_vec3 backward =
        ea_madd(ea_v3(0, sinf(elevation_rad), 0), ea_v3(-right.z, 0, right.x), cosf(elevation_rad));
    const ea_vec3 up = ea_cross(backward, right);
    const float slope = FILL * tanf(view.vertical_fov_rad / 2);
    const float left_out = is_place ? 0.07f : 0;
    const fit across = fit_between(&chosen, right, backward,
                                   slope * (float)view.width / (float)view.height, left_out);
    const fit down = fit_between(&chosen, up, backward, slope, left_out);

    const float nearest = reach_along(&chosen, backward, left_out);
    const float back = ea_max(ea_max(across.back, down.back), nearest + 0.05f * ea_length(size_m));
    const float middle = reach_along(&chosen, backward, 0.5f);
    const float rise = down.centre + (is_place ? 0.35f * slope * (back - down.back) : 0);
    const ea_vec3 on_axis = ea_madd(ea_scale(right, across.centre), up, rise);
    ea_to_world(&world->placement, ea_madd(on_axis, backward, back), view.eye_m);
    ea_to_world(&world->placement, ea_madd(on_axis, backward, middle), view.target_m);
    EA_WRITE_DEF(&job, eaves_view_def, &view, their_view);
    return job.status;
}
