/* What the air takes from a view, and what it adds. */
#include "render/shaders/haze_slabs.glsl"

layout(binding = EA_BIND_GLOW) uniform sampler2DArray glow_image;

/* Rain comes in curtains, which lean with the wind, and cloud hangs in level banks on far slopes. The
 * eye is put between curtains, so that what is near keeps its form. */
float haze_density(vec3 direction, float path_m)
{
    vec3 drift_m = EA_CLOUD_SCALE_M * vec3(frame.cloud_drift_x, 0.0, frame.cloud_drift_z);
    vec3 lean = vec3(frame.fall_m_s.x, 0.0, frame.fall_m_s.z) / min(frame.fall_m_s.y, -3.0);
    float curtains = 0.0;
    for (int i = 0; i < 2; i++) {
        vec3 point = frame.eye + direction * min(0.8 * path_m, 70.0 + 190.0 * float(i));
        curtains += ea_value_noise((point - drift_m - lean * point.y) / vec3(1.0, 9.0, 1.0) / (11.0 + 26.0 * float(i))).value;
    }
    /* Not where the ray ends, or a bank would be painted on the slope there. */
    vec3 place = ea_skew((frame.eye + direction * path_m * inversesqrt(1.0 + square(path_m / 450.0)) - drift_m) / vec3(330.0, 85.0, 330.0));
    float banks = ea_value_noise(place).value + 0.4 * ea_value_noise(3.3 * place).value;
    return mix(1.0, exp(0.6 * curtains + 0.6 * banks * ea_smoothstep(150.0, 600.0, path_m) - 0.1 - 0.5 * ea_smoothstep(700.0, 150.0, path_m)), frame.haze_unevenness);
}

vec3 haze_along(vec3 ray, float clearness)
{
    vec3 horizon = mirrored_sky(normalize(vec3(ray.x, 0.035 * length(ray.xz) + 1e-6, ray.z)), 0.25 * clearness);
    /* What the haze hides altogether must match the sky behind it, or its outline would show. */
    if (ray.y > 0.035 * length(ray.xz) && clearness < 0.25)
        horizon = mix(horizon, mirrored_sky(normalize(ray), 0.0), square(square(1.0 - 4.0 * clearness)));
    /* Clear air scatters blue first, and only a long way of it whitens. */
    vec3 nearby = vec3(0.42, 0.64, 1.05) * luminance(horizon) * min(1.6 * luminance(daylight.open_sky) / (luminance(horizon) + 1e-9) + 0.25, 1.0);
    /* Under cloud, near air lies over dark ground and has less light than the horizon's. */
    horizon *= mix(vec3(1.0), vec3(0.42, 0.48, 0.54), clearness * ea_smoothstep(0.6, 0.95, frame.cloud_cover));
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
