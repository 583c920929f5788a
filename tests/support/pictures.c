#include "support/pictures.h"

studio open_studio(const stage *set)
{
    studio room = {0};
    ASSERT_OK(eaves_device_create(NULL, &room.device, &last_error));
    ASSERT_OK(eaves_renderer_create(room.device, set->world, NULL, &room.renderer, &last_error));
    return room;
}

void close_studio(studio *room)
{
    eaves_renderer_destroy(room->renderer);
    eaves_device_destroy(room->device);
}

eaves_view_def view_from(vec eye, vec target)
{
    eaves_view_def view = eaves_view_def_default();
    view.width = PICTURE_WIDTH;
    view.height = PICTURE_HEIGHT;
    view.sample_count = 4;
    memcpy(view.eye_m, (double[]){eye.x, eye.y, eye.z}, sizeof view.eye_m);
    memcpy(view.target_m, (double[]){target.x, target.y, target.z}, sizeof view.target_m);
    return view;
}

picture draw(const studio *room, const eaves_view_def *view)
{
    picture drawn;
    ASSERT_OK(eaves_renderer_draw(room->renderer, view, NULL, drawn.rgba[0][0], &last_error));
    return drawn;
}

picture draw_once(const stage *set, const eaves_view_def *view)
{
    studio room = open_studio(set);
    const picture drawn = draw(&room, view);
    close_studio(&room);
    return drawn;
}

static vec to_vec(const double *point)
{
    return v3((float)point[0], (float)point[1], (float)point[2]);
}

vec pixel_of(const eaves_view_def *view, vec point)
{
    const vec forward = unit(plus(to_vec(view->target_m), to_vec(view->eye_m), -1));
    const vec right = unit(cross(forward, v3(0, 1, 0)));
    const vec offset = plus(point, to_vec(view->eye_m), -1);
    const float scale =
        PICTURE_HEIGHT / (2 * tanf(view->vertical_fov_rad / 2) * dot(offset, forward));
    return v3(PICTURE_WIDTH / 2.0f + scale * dot(offset, right),
              PICTURE_HEIGHT / 2.0f - scale * dot(offset, cross(right, forward)), 0);
}

vec color_at(const picture *drawn, const eaves_view_def *view, vec point)
{
    const vec centre = pixel_of(view, point);
    ASSERT_BETWEEN(centre.x, 2, PICTURE_WIDTH - 3);
    ASSERT_BETWEEN(centre.y, 2, PICTURE_HEIGHT - 3);
    vec mean = {0, 0, 0};
    for (int i = 0; i < 25; i++) {
        const uint8_t *rgb = drawn->rgba[(int)centre.y + i / 5 - 2][(int)centre.x + i % 5 - 2];
        mean = plus(mean, v3(rgb[0], rgb[1], rgb[2]), 1 / 25.0f);
    }
    return mean;
}

double psnr_db(const picture *one, const picture *other)
{
    const uint8_t *a = (const uint8_t *)one;
    const uint8_t *b = (const uint8_t *)other;
    double sum = 0;
    for (size_t i = 0; i < sizeof *one; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return 10 * log10(255.0 * 255 * 3 * PICTURE_WIDTH * PICTURE_HEIGHT / (sum + 1e-30));
}
