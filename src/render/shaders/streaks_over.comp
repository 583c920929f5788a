#version 460
#extension GL_GOOGLE_include_directive : require
/* Lays the streaks over a host's own picture. */
#include "render/shaders/common.glsl"
#include "render/shaders/streaks_over.glsl"

layout(local_size_x = EA_GROUP_SIDE, local_size_y = EA_GROUP_SIDE) in;
layout(binding = EA_BIND_LIT, rgba16f) uniform image2D host_image;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_frame(pixel))
        return;
    vec4 behind = imageLoad(host_image, pixel);
    imageStore(host_image, pixel, vec4(with_streaks(behind.rgb, pixel), behind.a));
}
