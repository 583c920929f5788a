#include "support/radiance.h"

eaves_view_def plain_view(vec eye, vec target, const char *diagnostic)
{
    eaves_view_def view = view_from(eye, target);
    view.diagnostic = diagnostic;
    view.sample_count = 1;
    view.particle_count = 0;
    view.bloom = 0;
    return view;
}

radiance draw_radiance(const studio *room, const eaves_view_def *view)
{
    static float rgba[PICTURE_HEIGHT][PICTURE_WIDTH][4];
    ASSERT_OK(eaves_renderer_draw_linear(room->renderer, view, NULL, rgba[0][0], &last_error));
    radiance drawn;
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        for (int x = 0; x < PICTURE_WIDTH; x++)
            drawn.rgb[y][x] = v3(rgba[y][x][0], rgba[y][x][1], rgba[y][x][2]);
    return drawn;
}

vec radiance_at(const radiance *drawn, const eaves_view_def *view, vec point)
{
    const vec pixel = pixel_of(view, point);
    ASSERT_BETWEEN(pixel.x, 0, PICTURE_WIDTH - 1);
    ASSERT_BETWEEN(pixel.y, 0, PICTURE_HEIGHT - 1);
    return drawn->rgb[(int)pixel.y][(int)pixel.x];
}

double cosine_from_above(const eaves_view_def *view, vec point)
{
    const vec eye = {(float)view->eye_m[0], (float)view->eye_m[1], (float)view->eye_m[2]};
    return unit(plus(eye, point, -1)).y;
}
