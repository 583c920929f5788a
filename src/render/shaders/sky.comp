#version 460
#extension GL_GOOGLE_include_directive : require
/* Paints all that lies beyond the scene: air, clouds and far country. With pass.index 0 it is
 * the map that lights the scene; with 1, the backdrop as the camera sees it. A vista is one of farmland. */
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

bool is_garden()
{
    return pass.index == 1u && frame.has_garden != 0u;
}

float dullness()
{
    return ea_smoothstep(0.6, 0.95, frame.cloud_cover);
}

vec3 with_clouds(vec3 air, vec3 horizon, vec3 direction)
{
    vec2 place = 0.55 * direction.xz / (direction.y + 0.16) - vec2(frame.cloud_drift_x, frame.cloud_drift_z);
    vec3 point = vec3(place.x, 0.6 * direction.y, place.y);
    float shape = billows(point, is_garden() ? 3 : 7);
    float toward_sun = billows(point + 0.09 * normalize(frame.sunward + vec3(0.0, 0.3, 0.0)) -
                               0.05 * vec3(direction.x, 0.0, direction.z), 4);
    float density = shape + 1.1 * (frame.cloud_cover - 0.42);
    /* A heap is seen from the side, so what has cloud above it in the picture is its shaded base. */
    float above = billows(point - vec3(0.11, -0.04, 0.11) * vec3(direction.x, 1.0, direction.z), 4) + density - shape;
    float lit = exp(-7.0 * max(above + 0.06, 0.0) - 1.5 * max(density, 0.0)) * ea_saturate(0.75 + 3.5 * (shape - toward_sun));
    float glare = forward_phase(dot(direction, frame.sunward), 0.55);
    vec3 heap = 1.15 * daylight.open_sky + 2.2 * daylight.town_glow + daylight.sun_on_clouds * (0.03 + lit * (0.2 + 0.4 * glare));
    vec3 fair = mix(air, heap, is_garden() ? ea_smoothstep(-0.08, 0.25, density) : ea_smoothstep(0.0, 0.13, density));

    float thickness = (0.6 + 1.3 * frame.gloom) * (shape - 1.3 * (shape - toward_sun));
    vec3 blanket = daylight.overcast * (0.36 + 0.66 * direction.y + 2.2 * glare) * exp(-thickness);
    return mix(horizon, mix(fair, blanket, dullness()), ea_smoothstep(0.0, 0.1, direction.y));
}

#include "render/shaders/sky_country.glsl"
#include "render/shaders/sky_farmland.glsl"
#include "render/shaders/sky_garden.glsl"

/* Alpha is how far the sun could show there. */
vec4 surroundings(vec3 direction)
{
    vec3 upward = normalize(vec3(direction.x, max(direction.y, 0.02), direction.z));
    vec3 air = daylight.exposure * clear_sky(upward) + daylight.town_glow * (1.6 - upward.y);
    vec3 horizon = mix(air, 0.52 * daylight.overcast, dullness());
    vec3 sky = with_clouds(air, horizon, upward);
    /* Rain and fog lie a few hundred metres deep. */
    sky = mix(horizon, sky, exp(-frame.extinction_per_m * 50.0 / (upward.y + 0.02)));
    if (HAS_VISTA && pass.index == 1u)
        return direction.y < 0.2 ? with_farmland(sky, horizon, direction) : vec4(sky, 1.0);
    if (direction.y < 0.08)
        sky = with_country(sky, horizon, direction);
    return vec4(is_garden() ? with_garden(sky, horizon, direction) : sky, 1.0);
}

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = pass.index == 0u ? imageSize(sky_image) : imageSize(backdrop_image);
    if (any(greaterThanEqual(texel, size)))
        return;
    vec2 uv = (vec2(texel) + 0.5) / vec2(size);
    vec3 direction = pass.index == 0u ? sky_direction(uv) : normalize(ray_through(uv * vec2(frame_size())));
    vec4 radiance = min(surroundings(direction), 100.0);
    if (pass.index == 0u)
        imageStore(sky_image, texel, radiance);
    else
        imageStore(backdrop_image, texel, radiance);
}
