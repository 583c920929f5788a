#version 460
#extension GL_GOOGLE_include_directive : require
/* Paints all that lies beyond the scene: air, clouds and far country. With pass.index 0 it is
 * the map that lights the scene; with 1, the backdrop as the camera sees it. */
#include "render/shaders/common.glsl"
#include "render/shaders/sky_air.glsl"
#include "render/shaders/sky_map.glsl"

layout(local_size_x = EA_GROUP_SIDE, local_size_y = EA_GROUP_SIDE) in;
layout(binding = EA_BIND_SKY_OUT, rgba16f) uniform writeonly image2D sky_image;
layout(binding = EA_BIND_BACKDROP_OUT, rgba16f) uniform writeonly image2D backdrop_image;
READ_BUFFER(EA_BIND_DAYLIGHT, ea_gpu_daylight daylight);

float billows(vec3 point, int octaves)
{
    float sum = 0.0;
    float weight = 0.55;
    for (int i = 0; i < octaves; i++) {
        point = ea_skew(point) * 2.13 + 1.7;
        sum += weight * ea_value_noise(point).value;
        weight *= 0.52;
    }
    return sum;
}

float dullness()
{
    return ea_smoothstep(0.6, 0.95, frame.cloud_cover);
}

vec3 with_clouds(vec3 air, vec3 horizon, vec3 direction)
{
    vec2 place = 0.55 * direction.xz / (direction.y + 0.16) - vec2(frame.cloud_drift_x, frame.cloud_drift_z);
    vec3 point = vec3(place.x, 0.6 * direction.y, place.y);
    float shape = billows(point, 7);
    float toward_sun = billows(point + 0.09 * normalize(frame.sunward + vec3(0.0, 0.3, 0.0)) -
                               0.05 * vec3(direction.x, 0.0, direction.z), 4);
    float density = shape + 1.1 * (frame.cloud_cover - 0.42);
    /* A heap is seen from the side, so what has cloud above it in the picture is its shaded base. */
    float above = billows(point - vec3(0.11, -0.04, 0.11) * vec3(direction.x, 1.0, direction.z), 4) + density - shape;
    float lit = exp(-7.0 * max(above + 0.06, 0.0) - 1.5 * max(density, 0.0)) * ea_saturate(0.75 + 3.5 * (shape - toward_sun));
    float glare = forward_phase(dot(direction, frame.sunward), 0.55);
    vec3 heap = 1.15 * daylight.open_sky + 2.2 * daylight.town_glow + daylight.sun_on_clouds * (0.03 + lit * (0.2 + 0.4 * glare));
    vec3 fair = mix(air, heap, ea_smoothstep(0.0, 0.13, density));

    float thickness = (0.6 + 1.3 * frame.gloom) * (shape - 1.3 * (shape - toward_sun));
    vec3 blanket = daylight.overcast * (0.36 + 0.66 * direction.y + 2.2 * glare) * exp(-thickness);
    return mix(horizon, mix(fair, blanket, dullness()), ea_smoothstep(0.0, 0.1, direction.y));
}

/* By the scene's own law, so that the two meet. */
float country_clearness(float path_m)
{
    return exp(-(frame.extinction_per_m * (1.0 + min(path_m, frame.country_m + 100.0) * frame.thickening_per_m) + max(frame.clear_air_per_m, 1e-4)) * path_m);
}

/* Two ranges of low hills, a belt of trees and a plain, paler with distance. */
vec3 with_country(vec3 sky, vec3 horizon, vec3 direction)
{
    vec3 bearing = normalize(vec3(direction.x, 1e-6, direction.z));
    float snowed = ea_saturate(2.0 * frame.snow_cover);
    vec3 woods = mix(vec3(0.035, 0.05, 0.035), vec3(0.2, 0.22, 0.24), snowed) * daylight.ground;
    vec3 fields = mix(vec3(0.105, 0.11, 0.06), vec3(0.8, 0.83, 0.88), snowed) * daylight.ground;
    for (int range = 0; range < 2 && direction.y > -0.012; range++) {
        float crest = (0.028 - 0.016 * float(range)) * (1.0 + 1.5 * billows(bearing * (1.3 + 2.0 * float(range)), 5));
        float cleared = ea_smoothstep(-0.1, 0.3, billows(vec3(7.0, 60.0, 7.0) * direction + float(range), 3));
        /* Mist lies at its foot. */
        float path_m = (6500.0 - 3700.0 * float(range)) * (1.35 - 0.45 * ea_saturate(direction.y / max(crest, 0.002)));
        vec3 hill = mix(horizon, mix(woods, fields, cleared) * (1.0 + 0.5 * cleared * (1.0 - snowed)), country_clearness(1.8 * path_m));
        sky = mix(hill, sky, ea_smoothstep(-0.0012, 0.0012, direction.y - crest));
    }
    if (abs(direction.y) < 0.025) {
        float crowns = billows(48.0 * direction, 3);
        float crest = 0.011 * ea_smoothstep(-0.3, 0.25, billows(5.0 * bearing, 3)) * (1.0 + 0.8 * crowns) + 0.002 * (1.0 + crowns);
        vec3 trees = mix(horizon, woods * (1.0 + 1.2 * crowns), country_clearness(330.0 + 1.3 * frame.country_m));
        sky = mix(sky, trees, ea_smoothstep(0.001, -0.001, direction.y - crest) * (1.0 - frame.haze_blueness));
    }
    /* Nearer ground is the scene's to supply, so this is too blurred for anything to float above. */
    float dip = max(-direction.y, 0.0);
    float openness = ea_smoothstep(-0.45, 0.45, billows(vec3(1.5 * bearing.xz, 1.1 * log(dip + 0.012)) * 1.2, 3));
    vec3 land = mix(woods, fields, 0.15 + 0.5 * openness);
    /* Round a wide scene only a strip shows, and a dark one would outline it. */
    land = mix(land, fields * mix(vec3(1.5, 1.9, 1.0), vec3(1.0), snowed) * (0.6 + 0.4 * openness), ea_smoothstep(300.0, 900.0, frame.country_m) * ea_smoothstep(0.0, 0.012, dip));
    land = mix(horizon, land, country_clearness(60.0 + frame.country_m + 10.0 / (dip + 0.012)));
    /* Round a terrain it is lost in the air's own blue. */
    land = mix(land, horizon * mix(vec3(0.3, 0.38, 0.5), vec3(0.9), exp(6.0 * min(direction.y, 0.0))), frame.haze_blueness);
    return mix(land, sky, ea_smoothstep(-0.006, 0.0, direction.y));
}

vec3 surroundings(vec3 direction)
{
    vec3 upward = normalize(vec3(direction.x, max(direction.y, 0.02), direction.z));
    vec3 air = daylight.exposure * clear_sky(upward) + daylight.town_glow * (1.6 - upward.y);
    vec3 horizon = mix(air, 0.52 * daylight.overcast, dullness());
    vec3 sky = with_clouds(air, horizon, upward);
    /* Rain and fog lie a few hundred metres deep. */
    sky = mix(horizon, sky, exp(-frame.extinction_per_m * 50.0 / (upward.y + 0.02)));
    return direction.y < 0.08 ? with_country(sky, horizon, direction) : sky;
}

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = pass.index == 0u ? imageSize(sky_image) : imageSize(backdrop_image);
    if (any(greaterThanEqual(texel, size)))
        return;
    vec2 uv = (vec2(texel) + 0.5) / vec2(size);
    vec3 direction = pass.index == 0u ? sky_direction(uv) : normalize(ray_through(uv * vec2(frame_size())));
    vec4 radiance = vec4(min(surroundings(direction), 100.0), 1.0);
    if (pass.index == 0u)
        imageStore(sky_image, texel, radiance);
    else
        imageStore(backdrop_image, texel, radiance);
}
