#version 460
#extension GL_GOOGLE_include_directive : require
/* Meters the light that falls on what is seen, not the light that leaves it, so that a wet or
 * aged surface is never brightened back. One group. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"

WRITE_BUFFER(EA_BIND_DAYLIGHT, ea_gpu_daylight daylight);

shared float sums[EA_GROUP_SIDE * EA_GROUP_SIDE];

void main()
{
    const uint side = 4u;
    float sum = 0.0;
    for (uint i = 0u; i < side * side; i++) {
        vec2 place = vec2(gl_LocalInvocationID.xy * side + uvec2(i % side, i / side)) + 0.5;
        ivec2 pixel = ivec2(place / float(side * EA_GROUP_SIDE) * vec2(frame_size()));
        sum += distance_at(pixel) >= SKY_DISTANCE_M ? 0.8 : imageLoad(gloss_image, pixel).a;
    }
    sums[gl_LocalInvocationIndex] = sum / float(side * side);
    barrier();
    if (gl_LocalInvocationIndex != 0u)
        return;
    float mean = 0.0;
    for (int i = 0; i < sums.length(); i++)
        mean += sums[i] / float(sums.length());
    daylight.metered_gain = clamp(pow(0.8 / max(mean, 1e-3), 0.75), 1.0, 8.0);
}
