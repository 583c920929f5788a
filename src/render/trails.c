/* Draws the paths of a few tons over a finished picture, coloured by their motion. */
#include "base/color.h"
#include "render/frame.h"

const ea_key ea_motion_keys[EA_MOTION_COUNT] = {[EA_STRAIGHT] = {"straight", {1, 0.8f, 0.12f}},
                                                [EA_BOUNCING] = {"parabola", {1, 0.08f, 0.45f}},
                                                [EA_FLOWING] = {"flowing", {0.03f, 0.62f, 1}},
                                                [EA_SETTLED] = {"settled", {1, 1, 1}}};

typedef struct canvas {
    const ea_gpu_frame *constants;
    uint8_t *rgba;
} canvas;

/* z is the distance ahead. */
static ea_vec3 to_pixels(const ea_gpu_frame *constants, ea_vec3 point)
{
    return ea_to_screen(constants, ea_sub(point, constants->eye));
}

static void dab(const canvas *picture, ea_vec3 at, float radius_px, ea_vec3 color)
{
    const float width = (float)picture->constants->width;
    const float height = (float)picture->constants->height;
    for (size_t y = (size_t)ea_clamp(at.y - radius_px, 0, height);
         (float)y < ea_min(at.y + radius_px, height); y++) {
        for (size_t x = (size_t)ea_clamp(at.x - radius_px, 0, width);
             (float)x < ea_min(at.x + radius_px, width); x++) {
            const float cover =
                ea_saturate(radius_px - hypotf((float)x + 0.5f - at.x, (float)y + 0.5f - at.y));
            uint8_t *pixel = picture->rgba + 4 * (y * picture->constants->width + x);
            for (uint32_t channel = 0; channel < 3; channel++)
                pixel[channel] = ea_unit_to_byte(ea_mix(
                    (float)pixel[channel] / 255, ea_component(color, channel), 0.8f * cover));
        }
    }
}

static void draw_trail(const canvas *picture, const eaves_world *world, const ea_trail *trail)
{
    const ea_gpu_frame *constants = picture->constants;
    const ea_vec3 from = to_pixels(constants, trail->from);
    const ea_vec3 to = to_pixels(constants, trail->to);
    if (ea_min(from.z, to.z) < constants->near_m)
        return;
    const ea_vec3 linear = ea_motion_keys[trail->motion].color;
    const ea_vec3 color = {ea_linear_to_srgb(linear.x), ea_linear_to_srgb(linear.y),
                           ea_linear_to_srgb(linear.z)};
    const uint32_t count = 1 + (uint32_t)ea_min(hypotf(to.x - from.x, to.y - from.y), 4096);
    for (uint32_t i = 0; i < count; i++) {
        const ea_vec3 point = ea_mix3(trail->from, trail->to, ((float)i + 0.5f) / (float)count);
        if (eaves_internal_is_in_sight(world, constants->eye, point))
            dab(picture, to_pixels(constants, point), trail->motion == EA_SETTLED ? 2 : 1, color);
    }
}

void ea_draw_trails(const eaves_world *world, const ea_gpu_frame *constants, uint8_t *rgba)
{
    for (size_t i = 0; i < (size_t)constants->width * constants->height * 4; i++)
        rgba[i] = i % 4 == 3 ? rgba[i] : rgba[i] / 2;
    for (size_t i = 0; i < world->age.trails.count; i++)
        draw_trail(&(canvas){constants, rgba}, world, &world->age.trails.at[i]);
}
