/* What every shader starts with: the frame, and the way from pixels to points and back. */
#extension GL_EXT_scalar_block_layout : require

#include "render/shaders/layout.h"

#define READ_BUFFER(slot, declaration) \
    layout(binding = slot, scalar) readonly buffer Block##slot { declaration; }
#define WRITE_BUFFER(slot, declaration) \
    layout(binding = slot, scalar) buffer Block##slot { declaration; }

layout(binding = EA_BIND_FRAME, scalar) uniform Frame { ea_gpu_frame frame; };
layout(binding = EA_BIND_WEATHER, scalar) uniform Weather { ea_gpu_weather ea_weather; };
#define EA_HAS_WEATHER

#ifndef PUSHED
#define PUSHED ea_gpu_pass pass
#endif
layout(push_constant, scalar) uniform Pushed { PUSHED; };

/* A software driver pays for code that it does not run, so pipelines are made for each need. */
layout(constant_id = 0) const uint NEEDS = 0u;
const bool HAS_AGE = (NEEDS & EA_NEEDS_AGE) != 0u;
const bool HAS_VIEW = (NEEDS & EA_NEEDS_VIEW) != 0u;
const bool HAS_GROUND = (NEEDS & EA_NEEDS_GROUND) != 0u;
const bool HAS_LABELS = (NEEDS & EA_NEEDS_LABELS) != 0u;
const bool HAS_SUN = (NEEDS & EA_NEEDS_SUN) != 0u;
const bool HAS_SOIL = (NEEDS & EA_NEEDS_SOIL) != 0u;
const bool HAS_VISTA = (NEEDS & EA_NEEDS_VISTA) != 0u;
const bool HAS_SNOW = (NEEDS & EA_SHOWS_SNOW) != 0u;
#define EA_POSSIBLE_EFFECTS NEEDS

bool is_diagnostic()
{
    return frame.diagnostic > EA_VIEW_REFLECTION;
}

ivec2 frame_size()
{
    return ivec2(frame.width, frame.height);
}

bool is_in_frame(ivec2 pixel)
{
    return all(lessThan(uvec2(pixel), uvec2(frame_size())));
}

/* Held within the frame. */
ivec2 pixel_beside(ivec2 pixel, vec2 offset_px)
{
    return clamp(pixel + ivec2(round(offset_px)), ivec2(0), frame_size() - 1);
}

/* Reaches a metre along the camera's axis. */
vec3 ray_through(vec2 position)
{
    vec2 from_centre = position - vec2(frame.centre_x, frame.centre_y);
    return frame.forward + from_centre.x * frame.right + from_centre.y * frame.down;
}

vec3 sample_ray(ivec2 pixel)
{
    return ray_through(vec2(pixel) + 0.5 + vec2(frame.jitter_x, frame.jitter_y));
}

/* The position in the picture, and the distance along the camera's axis. */
vec3 to_screen(vec3 from_eye)
{
    float ahead_m = dot(from_eye, frame.forward);
    vec2 across = vec2(dot(from_eye, frame.right), dot(from_eye, frame.down));
    return vec3(across / (dot(frame.right, frame.right) * ahead_m) + vec2(frame.centre_x, frame.centre_y), ahead_m);
}

vec4 project(uint view, vec3 point)
{
    vec3 d = point - frame.views[view].origin;
    return vec4(dot(frame.views[view].x, d), dot(frame.views[view].y, d),
                dot(frame.views[view].z, d) + frame.views[view].z_offset,
                dot(frame.views[view].w, d) + frame.views[view].w_offset);
}

/* Groups are laid out in rows, since a device may allow only 65535 along one axis. */
#define group_index() (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define linear_index() (group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x)

float luminance(vec3 color)
{
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

float square(float value)
{
    return value * value;
}

/* Two numbers in [0, 1) for a pixel, spread evenly among its neighbours and over the samples. */
vec2 sample_noise(ivec2 pixel)
{
    uvec2 at = uvec2(pixel);
    uvec2 bits = uvec2(at.x * 3242174889u + at.y * 2447445413u, at.x * 1779033703u + at.y * 2654435769u);
    bits += frame.sample_index * uvec2(0xFFFFFFFFu / frame.sample_count, 2654435769u);
    return vec2(bits >> 8) / 16777216.0;
}

vec2 on_circle(float turns)
{
    return vec2(cos(2.0 * EA_PI * turns), sin(2.0 * EA_PI * turns));
}

/* density is of the weather's haze, against its mean. */
float clearness_over(float path_m, float density)
{
    return exp(-(frame.extinction_per_m * (density + path_m * frame.thickening_per_m) + frame.clear_air_per_m) * path_m);
}

/* How wintry the country looks. Walls count in the cover, so a third of it is all the ground. */
float snowed_share()
{
    return ea_saturate(3.0 * frame.snow_cover);
}
