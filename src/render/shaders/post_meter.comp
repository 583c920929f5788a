#version 460
#extension GL_GOOGLE_include_directive : require
/* Meters the light that falls on what is seen, not the light that leaves it, so that a dark, wet
 * or aged surface is never brightened back. Only a very pale scene is held down. One group. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"

WRITE_BUFFER(EA_BIND_DAYLIGHT, ea_gpu_daylight daylight);

shared vec3 sums[EA_GROUP_SIDE * EA_GROUP_SIDE]; /* Light, squared albedo, and points not in the sky. */

void main()
{
    const uint side = 6u;
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < side * side; i++) {
        vec2 place = vec2(gl_LocalInvocationID.xy * side + uvec2(i % side, i / side)) + 0.5;
        ivec2 pixel = ivec2(place / float(side * EA_GROUP_SIDE) * vec2(frame_size()));
        sum += distance_at(pixel) >= SKY_DISTANCE_M
                   ? vec3(0.8, 0.0, 0.0)
                   : vec3(imageLoad(gloss_image, pixel).a, square(luminance(imageLoad(color_image, pixel).rgb)), 1.0);
    }
    sums[gl_LocalInvocationIndex] = sum / float(side * side);
    barrier();
    if (gl_LocalInvocationIndex != 0u)
        return;
    vec3 mean = vec3(0.0);
    for (int i = 0; i < sums.length(); i++)
        mean += sums[i] / float(sums.length());
    /* Sunshine burns pale things out, but under cloud snow must still look white. */
    float dull = ea_smoothstep(0.6, 0.95, frame.cloud_cover);
    float paleness = max(sqrt(mean.y / (mean.z + 0.02)) / mix(0.29, 0.47, dull), 1.0);
    float gain = clamp(pow(0.85 / max(mean.x, 1e-3), 0.85), 1.0 - 0.8 * daylight.night, 8.0 - 5.0 * daylight.night);
    daylight.metered_gain = frame.fixed_exposure > 0.0 || is_diagnostic() ? 1.0 : gain * pow(paleness, mix(-0.9, -0.25, dull));
}
