/* What the air takes from a view, and what it adds. */
#include "render/shaders/haze_slabs.glsl"

layout(binding = EA_BIND_GLOW) uniform sampler2DArray glow_image;

float clearness_over(float path_m)
{
    return exp(-(frame.extinction_per_m * (1.0 + path_m * frame.thickening_per_m) + frame.clear_air_per_m) * path_m);
}

vec3 haze_along(vec3 ray, float clearness)
{
    vec3 horizon = mirrored_sky(normalize(vec3(ray.x, 0.035 * length(ray.xz) + 1e-6, ray.z)), 0.25 * clearness);
    /* Clear air scatters blue first, and only a long way of it whitens. */
    vec3 nearby = vec3(0.42, 0.64, 1.05) * luminance(horizon) * min(1.6 * luminance(daylight.open_sky) / (luminance(horizon) + 1e-9) + 0.25, 1.0);
    return mix(horizon, nearby, frame.haze_blueness * ea_saturate(1.3 * clearness));
}

/* The lamps' light, scattered toward the eye by the air up to that distance. */
vec3 glow_before(ivec2 pixel, float ahead_m)
{
    if (frame.has_glow == 0u)
        return vec3(0.0);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(EA_GLOW_SIDE_PX * textureSize(glow_image, 0).xy);
    float slab = clamp(slab_at(ahead_m), 0.0, float(EA_GLOW_SLABS) - 1.001);
    return mix(textureLod(glow_image, vec3(uv, floor(slab)), 0.0).rgb, textureLod(glow_image, vec3(uv, floor(slab) + 1.0), 0.0).rgb, fract(slab));
}
