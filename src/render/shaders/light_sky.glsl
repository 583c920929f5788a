/* Reads the sky's light. */
#include "render/shaders/lamps.glsl"
#include "render/shaders/sky_map.glsl"

layout(binding = EA_BIND_SKY) uniform sampler2D sky_image;
layout(binding = EA_BIND_BLURRED_SKY) uniform sampler2DArray blurred_sky_image;

vec3 blurred_sky(vec2 uv, float layer)
{
    return textureLod(blurred_sky_image, vec3(uv, layer), 0.0).rgb;
}

vec3 mirrored_sky(vec3 direction, float roughness)
{
    vec2 uv = sky_uv(direction);
    float level = min(roughness, 0.999) * float(EA_SKY_BLUR_LEVELS);
    vec3 sharper = level < 1.0 ? textureLod(sky_image, uv, 0.0).rgb : blurred_sky(uv, floor(level) - 1.0);
    return mix(sharper, blurred_sky(uv, floor(level)), fract(level));
}

/* The radiance of unsheltered white, lit by the sky alone. */
vec3 skylight(vec3 normal)
{
    return blurred_sky(sky_uv(normal), float(EA_SKY_BLUR_LEVELS));
}
