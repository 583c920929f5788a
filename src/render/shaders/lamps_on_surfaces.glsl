/* The local lights on a surface, with their shadows. */
#include "render/shaders/light_movers.glsl"

/* Stands for the light that has bounced once. */
const float BOUNCED_SHARE = 0.07;

float lit_share(ea_gpu_light lamp, vec3 offset, vec3 face_normal, vec2 noise)
{
    float texel_m = 4.0 * length(offset) / float(lamp.shadow_side);
    offset += 1.7 * texel_m * face_normal;
    vec2 place = in_shadow_map(lamp, offset) + (noise - 0.5) * (frame.sample_count > 4u ? 2.2 : 1.0) - 0.5;
    ivec2 texel = ivec2(floor(place));
    float share_of_range = (length(offset) - 0.5 * texel_m) / lamp.range_m;
    vec2 low = vec2(is_lit_in(lamp, texel, share_of_range), is_lit_in(lamp, texel + ivec2(0, 1), share_of_range));
    vec2 high = vec2(is_lit_in(lamp, texel + ivec2(1, 0), share_of_range), is_lit_in(lamp, texel + 1, share_of_range));
    vec2 rows = mix(low, high, fract(place.x));
    return mix(rows.x, rows.y, fract(place.y));
}

struct lamplight {
    vec3 diffuse; /* The radiance of white. */
    vec3 specular;
};

/* An emissive surface is seen in reflections as it is, so its light makes only broad highlights. */
lamplight lamps_on(vec3 point, vec3 normal, vec3 face_normal, vec3 eyeward, vec3 f0, float roughness, vec2 noise)
{
    lamplight sum = lamplight(vec3(0.0), vec3(0.0));
    uvec2 list = lamps_near(point);
    noise = frame.sample_count > 2u ? noise : vec2(0.5);
    for (uint turn = 0u; turn < list.y; turn++) {
        uint index = lamp_index(list, turn);
        vec4 reach = vec4(lights[index].position, lights[index].range_m);
        vec3 offset = point - reach.xyz;
        float distance_m = length(offset) + 1e-6;
        if (distance_m >= reach.w)
            continue;
        ea_gpu_light lamp = lights[index];
        vec3 lightward = -offset / distance_m;
        vec3 light = lamp_intensity(lamp, -lightward, distance_m) / (square(distance_m) + square(lamp.radius_m));
        if (luminance(light) < 5e-4)
            continue;
        float lit = lamp.shadow_side == 0u ? 1.0 : lit_share(lamp, offset, face_normal, noise);
        lit *= ea_saturate(20.0 * dot(face_normal, lightward) + 2.0);
        bool is_emissive = lamp.gain != EA_LIGHT_IN_CANDELAS;
        if (!is_emissive && turn >= frame.moving_light_count)
            lit *= past_movers(point, -offset);
        sum.diffuse += light * (lit * max(dot(normal, lightward), 0.0) + BOUNCED_SHARE * (0.4 + 0.6 * lit)) / EA_PI;
        lit *= is_emissive ? ea_smoothstep(0.35, 0.5, roughness) : 1.0;
        sum.specular += light * lit * specular(f0, roughness, normal, eyeward, lightward, lamp.radius_m / distance_m);
    }
    sum.specular *= min(16.0 / (luminance(sum.specular) + 1e-6), 1.0);
    return sum;
}
