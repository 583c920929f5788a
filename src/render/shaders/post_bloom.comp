#version 460
#extension GL_GOOGLE_include_directive : require
/* Writes one level of bloom: from the finer one on the way down, and with the coarser one mixed
 * in on the way back up, when pass.count is 1. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/post_bloom.glsl"

layout(binding = EA_BIND_BLOOM_OUT, rgba16f) uniform image2D levels_image;

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    uint level = pass.index;
    if (any(greaterThanEqual(texel, level_size(level))))
        return;
    ivec2 target = texel + ivec2(level_start(level), 0);
    vec3 glow = vec3(0.0);
    if (pass.count != 0u) {
        glow = mix(imageLoad(levels_image, target).rgb, read_level(level + 1u, 0.5 * (vec2(texel) + 0.5), 0.6), 0.7);
    } else if (level > 0u) {
        glow = read_level(level - 1u, 2.0 * vec2(texel) + 1.0, 0.85);
    } else {
        for (int i = 0; i < 4; i++)
            glow += imageLoad(lit_image, min(2 * texel + ivec2(i & 1, i >> 1), frame_size() - 1)).rgb / 4.0;
    }
    imageStore(levels_image, target, vec4(glow, 1.0));
}
