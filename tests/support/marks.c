#include "support/marks.h"

marks marks_in(const studio *room, eaves_view_def view, const char *diagnostic)
{
    static float rgba[PIXEL_COUNT][4];
    view.diagnostic = diagnostic;
    view.sample_count = 1;
    ASSERT_OK(eaves_renderer_draw_linear(room->renderer, &view, NULL, rgba[0], &last_error));
    marks found;
    for (int i = 0; i < PIXEL_COUNT; i++) {
        const vec color = {rgba[i][0], rgba[i][1], rgba[i][2]};
        found.at[i / PICTURE_WIDTH][i % PICTURE_WIDTH] =
            plus(color, v3(1, 1, 1), -fminf(color.x, fminf(color.y, color.z)));
    }
    return found;
}

float strength_of(vec mark)
{
    return sqrtf(dot(mark, mark));
}

patch patch_in(const marks *found, int left, int top, int right, int bottom)
{
    patch own = {0};
    vec low = {INFINITY, INFINITY, 0};
    vec high = {0, 0, 0};
    float total = 0;
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            const float strength = strength_of(found->at[y][x]);
            if (strength < 1e-3f)
                continue;
            own.count++;
            total += strength;
            own.centre = plus(own.centre, v3((float)x + 0.5f, (float)y + 0.5f, 0), strength);
            low = v3(fminf(low.x, (float)x), fminf(low.y, (float)y), 0);
            high = v3(fmaxf(high.x, (float)x + 1), fmaxf(high.y, (float)y + 1), 0);
        }
    }
    own.centre = plus(v3(0, 0, 0), own.centre, 1 / fmaxf(total, 1e-9f));
    own.size = plus(high, low, -1);
    return own;
}

patch whole_patch(const marks *found)
{
    return patch_in(found, 0, 0, PICTURE_WIDTH, PICTURE_HEIGHT);
}

double correlation(const marks *one, const marks *other)
{
    double sums[5] = {0};
    for (int i = 0; i < PIXEL_COUNT; i++) {
        const double a = strength_of(one->at[i / PICTURE_WIDTH][i % PICTURE_WIDTH]);
        const double b = strength_of(other->at[i / PICTURE_WIDTH][i % PICTURE_WIDTH]);
        const double terms[] = {a, b, a * a, b * b, a * b};
        for (int term = 0; term < 5; term++)
            sums[term] += terms[term] / PIXEL_COUNT;
    }
    REQUIRE(sums[0] > 0 && sums[1] > 0, "a picture has no marks");
    return (sums[4] - sums[0] * sums[1]) /
           sqrt((sums[2] - sums[0] * sums[0]) * (sums[3] - sums[1] * sums[1]));
}

stage begin_open_air(void)
{
    stage set = begin_stage();
    put_sheet(&set, "glass", v3(500, 0, 500), v3(1, 0, 0), v3(0, 0, -1));
    make_world(&set, 0.5f, NULL);
    return set;
}

eaves_view_def looking_north(vec eye, uint32_t particle_count)
{
    eaves_view_def view = view_from(eye, plus(eye, v3(0, 0, -1), 10));
    view.particle_count = particle_count;
    view.shutter_s = INSTANT_S;
    return view;
}

float focal_px(const eaves_view_def *view)
{
    return PICTURE_HEIGHT / (2 * tanf(view->vertical_fov_rad / 2));
}

patch lone_mark(const studio *room, eaves_view_def view, float shutter_s)
{
    view.particle_count = 1;
    view.shutter_s = shutter_s;
    const marks found = marks_in(room, view, "motion");
    return whole_patch(&found);
}

/* Searches the air aloft, until two eyes side by side both see the drop. */
static vec place_by_parallax(const studio *room)
{
    const float baseline_m = 8;
    for (int i = 0; i < 125; i++) {
        const int steps[] = {i % 5, i / 5 % 5, i / 25};
        const vec eye = plus(ALOFT, v3((float)steps[0], (float)steps[2], (float)steps[1]), 15);
        const eaves_view_def view = looking_north(eye, 1);
        const patch one = lone_mark(room, view, INSTANT_S);
        if (one.count == 0)
            continue;
        const patch other =
            lone_mark(room, looking_north(plus(eye, v3(1, 0, 0), baseline_m), 1), INSTANT_S);
        if (other.count == 0)
            continue;
        ASSERT_BETWEEN(one.centre.y - other.centre.y, -0.5, 0.5);
        const vec ray = {one.centre.x - PICTURE_WIDTH / 2.0f, PICTURE_HEIGHT / 2.0f - one.centre.y,
                         -focal_px(&view)};
        return plus(eye, ray, baseline_m / (one.centre.x - other.centre.x));
    }
    fail_at(__FILE__, __LINE__, "no drop was seen");
}

/* A parallax that is good to half a pixel in 25 places a drop 60 m off only to a metre or so. Two
 * more looks, at right angles, place it to a tenth of that. */
static vec place_closely(const studio *room, vec drop)
{
    const vec backs[] = {{1, 0, 0}, {0, 0, 1}};
    for (int i = 0; i < 2; i++) {
        const eaves_view_def view = view_from(plus(drop, backs[i], 30), drop);
        const patch seen = lone_mark(room, view, INSTANT_S);
        ASSERT_BETWEEN(seen.count, 1, 9);
        const float pixel_m = 30 / focal_px(&view);
        drop = plus(drop, cross(v3(0, 1, 0), backs[i]),
                    (seen.centre.x - PICTURE_WIDTH / 2.0f) * pixel_m);
        drop.y -= (seen.centre.y - PICTURE_HEIGHT / 2.0f) * pixel_m;
    }
    return drop;
}

vec find_lone_drop(const studio *room)
{
    return place_closely(room, place_by_parallax(room));
}
