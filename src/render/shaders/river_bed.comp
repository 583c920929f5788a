#version 460
#extension GL_GOOGLE_include_directive : require
/* Keeps the lit world and its distance ahead, before rivers and lakes are drawn over them. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"

layout(binding = EA_BIND_UNDER, rgba32f) uniform writeonly image2D under_image;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_frame(pixel))
        return;
    float ahead_m = distance_at(pixel);
    imageStore(under_image, pixel, vec4(ahead_m < SKY_DISTANCE_M ? imageLoad(lit_image, pixel).rgb : vec3(0.0), ahead_m));
}
