#version 460
#extension GL_GOOGLE_include_directive : require
/* Blends the films that were placed by hand over the lit world. The sky comes later, so over it
 * they leave their own light, and in alpha how much of it passes. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/light_ggx.glsl"
#include "render/shaders/light_sky.glsl"
#include "render/shaders/lamps_on_surfaces.glsl"
#include "render/shaders/mirror.glsl"
#include "render/shaders/scene.glsl"
#include "render/shaders/surface.glsl"

layout(binding = EA_BIND_FILMS) uniform sampler2D film_image;

const float SAME_PLANE_M = 0.02;
const float OPACITY = 0.65;

/* Light from a skin of oil interferes with light from the water under it. Its mean is 1. */
vec3 iridescence(vec3 point, float to_eye)
{
    vec3 skewed = ea_skew(point);
    ea_noise swirl = ea_value_noise(1.3 * skewed);
    float thickness_nm = 520.0 + 260.0 * swirl.value + 110.0 * ea_value_noise(4.0 * skewed + 0.8 * swirl.gradient).value;
    float path_nm = 2.0 * thickness_nm * sqrt(1.45 * 1.45 - 1.0 + to_eye * to_eye);
    /* White light washes the higher orders out. */
    return 1.0 - exp(-path_nm / 2000.0) * cos(2.0 * EA_PI * path_nm / vec3(620.0, 540.0, 455.0));
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_frame(pixel))
        return;
    uint bits = floatBitsToUint(texelFetch(film_image, pixel, 0).r);
    bool is_over_sky = distance_at(pixel) >= SKY_DISTANCE_M;
    if (is_over_sky)
        imageStore(lit_image, pixel, vec4(0.0, 0.0, 0.0, 1.0));
    if (bits == 0u)
        return;
    uint draw = frame.first_film;
    while (draw + 1u < frame.first_film + frame.film_count && draws[draw + 1u].first_film_triangle <= (bits & 0x1FFFFFu))
        draw++;
    uint corner = 3u * ((bits & 0x1FFFFFu) - draws[draw].first_film_triangle);
    mat3 corners = mat3(placed_corner(draw, corner), placed_corner(draw, corner + 1u), placed_corner(draw, corner + 2u));
    vec3 weights = weights_on(corners, sample_ray(pixel));
    vec3 point = corners * weights;
    vec3 eyeward = normalize(frame.eye - point);
    vec3 face_normal = ea_normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    face_normal *= dot(face_normal, eyeward) < 0.0 ? -1.0 : 1.0;
    vec3 color = draws[draw].colors == EA_NONE ? materials[draws[draw].material].color : vec3(0.0);
    for (uint i = 0u; i < 3u && draws[draw].colors != EA_NONE; i++)
        color += weights[i] * attribute4(draws[draw].colors, indices[draws[draw].first_index + corner + i]).rgb;

    /* With no ground behind it, a film of water is there while it rains. */
    vec4 under = is_over_sky ? vec4(vec3(0.0), -ea_saturate(frame.open_kg_m2_s[0] * EA_MM_H_PER_KG_M2_S)) : imageLoad(lit_image, pixel);
    vec4 ambient = is_over_sky ? vec4(1.0) : imageLoad(ambient_image, pixel);
    float coverage = float((bits >> 21 & 255u) - 1u) / 254.0;
    /* It dries from its rim inward. */
    coverage = draws[draw].is_water != 0u ? ea_saturate(coverage - 1.0 - under.a * (1.0 + 0.3 * coverage)) : coverage;
    if (coverage == 0.0)
        return;

    float footprint_m = length(frame.right) * distance(point, frame.eye) * inversesqrt(max(dot(face_normal, eyeward), 0.02));
    float seen = ea_octave_weight(1.0 / draws[draw].cycles_per_m, footprint_m);
    vec3 slope = 0.3 * draws[draw].roughness * seen * ea_value_noise(point * draws[draw].cycles_per_m).gradient;
    if ((ea_weather.shown_effects & EA_SHOWS_RIPPLES) != 0u)
        slope.xz += eaves_ripple_slope(point, frame.open_kg_m2_s[0] * ea_smoothstep(0.2, 0.4, ambient.x), footprint_m);
    vec3 normal = facing_normal(normalize(face_normal - ea_flatten(slope, face_normal)), eyeward);
    float roughness = max(draws[draw].roughness * (1.0 - 0.4 * seen), 0.03);

    vec2 noise = sample_noise(pixel);
    vec3 reflection = mirrored_sky(reflect(-eyeward, normal), roughness) * ambient.x;
    if (frame.plane_tolerance_m > 0.0 && abs(draws[draw].plane_m - frame.plane_m) < SAME_PLANE_M && face_normal.y > 0.9)
        reflection = planar_reflection(point - frame.eye, normal, roughness, noise);
    float sheen = draws[draw].sheen;
    vec3 bands = iridescence(point, dot(normal, eyeward));
    vec3 f0 = 0.02 + 0.1 * sheen * bands;
    vec3 tint = mix(vec3(1.0), bands, min(0.7 * sheen, 0.4));
    vec3 fresnel = f0 + (1.0 - f0) * pow(1.0 - ea_saturate(dot(normal, eyeward)), 5.0) * (1.0 - roughness);
    lamplight lamps = lamps_on(point, normal, face_normal, eyeward, f0, roughness, noise);

    vec3 body = mix(under.rgb, color * (is_over_sky ? 1.0 : imageLoad(gloss_image, pixel).a) * daylight.ground, OPACITY);
    float strength = draws[draw].reflection_strength;
    vec3 radiance = body * (1.0 - strength * fresnel) + strength * tint * (fresnel * reflection + lamps.specular);
    float passed = mix(1.0, (1.0 - OPACITY) * (1.0 - strength * luminance(fresnel)), coverage);
    imageStore(lit_image, pixel, vec4(mix(under.rgb, radiance, coverage), is_over_sky ? passed : coverage));
}
