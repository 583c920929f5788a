#version 460
#extension GL_GOOGLE_include_directive : require
/* The one tone map, and sRGB. Diagnostics skip the former. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/post_bloom.glsl"

READ_BUFFER(EA_BIND_DAYLIGHT, ea_gpu_daylight daylight);
WRITE_BUFFER(EA_BIND_PICTURE, uint picture[]);

const float BLOOM_SHARE = 0.03;

/* A sigmoid in log exposure that leaves 18% grey alone. Channels leak into each other first, as
 * film's layers do, so that a bright colour goes to white. */
vec3 tone_map(vec3 radiance)
{
    const float contrast = 1.48;
    const float leak = 0.1;
    vec3 mixed = mix(radiance, vec3(luminance(radiance)), leak);
    vec3 raised = pow(max(mixed, 1e-9) / 0.18, vec3(contrast));
    vec3 shown = raised / (raised + 1.0 / 0.18 - 1.0);
    return clamp(mix(shown, vec3(luminance(shown)), -0.2 * leak), 0.0, 1.0);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_frame(pixel))
        return;
    vec3 color = imageLoad(lit_image, pixel).rgb;
    float dither = 0.0;
    if (frame.diagnostic == EA_VIEW_FINAL) {
        vec3 glow = read_level(0u, 0.5 * (vec2(pixel) + 0.5), 0.5);
        color = tone_map(mix(color, glow, BLOOM_SHARE + min(10.0 * frame.extinction_per_m, 0.12)) * daylight.metered_gain);
        dither = (ea_hash_unit(uint(pixel.y) << 16 | uint(pixel.x)) - 0.5) / 255.0;
    }
    vec3 encoded = mix(12.92 * color, 1.055 * pow(max(color, 1e-9), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
    picture[uint(pixel.y) * frame.width + uint(pixel.x)] = packUnorm4x8(vec4(encoded + dither, 1.0));
}
