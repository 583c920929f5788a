#version 460
#extension GL_GOOGLE_include_directive : require
/* The strength and colour of the day, and an exposure to suit it. One invocation. */
#include "render/shaders/common.glsl"
#include "render/shaders/sky_air.glsl"

layout(local_size_x = 1) in;
WRITE_BUFFER(EA_BIND_DAYLIGHT, ea_gpu_daylight daylight);

const float NOON_RADIANCE = 0.2;
const float LEAST_PER_LUX = 0.003;
const float DIMMEST_SHOWN = 0.19; /* White ground on a night without lamps. */

void main()
{
    vec3 open_sky = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        float outward = (float(i) + 0.5) / 8.0;
        vec2 level = sqrt(outward) * on_circle(0.618 * float(i));
        open_sky += clear_sky(vec3(level.x, sqrt(1.0 - outward), level.y)) / 8.0;
    }
    float rise = max(frame.sunward.y, 0.0);
    float dull = ea_smoothstep(0.6, 0.95, frame.cloud_cover);
    vec3 sun = sunlight_at(0.0, rise) * ea_smoothstep(-0.01, 0.02, frame.sunward.y) * (1.0 - dull);
    vec3 sun_on_clouds = sunlight_at(2.5, frame.sunward.y);

    /* Cloud mixes the sun's light with the sky's, and the more of it there is, the bluer. */
    vec3 above = open_sky + sunlight_at(6.0, frame.sunward.y) * rise / EA_PI;
    above = mix(above, vec3(luminance(above)), 0.45);
    vec3 overcast = 0.35 * above * mix(vec3(0.9, 1.0, 1.15), vec3(0.76, 1.02, 1.4), frame.gloom);
    overcast *= mix(vec3(0.86, 0.98, 1.22), vec3(1.0), ea_smoothstep(0.0, 0.3, frame.sunward.y));
    /* By night the eye sees little colour, and so deep a blue would leave no red or green to see by. */
    float unlit = (1.0 - ea_smoothstep(-19.0, -12.0, log2(luminance(above)))) / (1.0 + frame.lamp_level / luminance(above));
    overcast = mix(overcast, luminance(overcast) * vec3(0.7, 1.03, 1.6), unlit);
    vec3 sky = mix(open_sky * (1.0 + 1.6 * frame.cloud_cover), overcast, dull);

    /* Lamps light the cloud over a town, and its haze a little. */
    float daytime = luminance(sky + sun * (0.3 + 0.55 * rise) / EA_PI);
    vec3 town_glow = frame.lamp_level * mix(vec3(0.022, 0.04, 0.085), vec3(0.085, 0.115, 0.165), dull);
    /* Lying snow sends far more of it up. */
    town_glow *= 1.0 + 1.4 * ea_smoothstep(0.3, 0.55, luminance(frame.mean_albedo)) * vec3(0.7, 1.0, 1.35);
    sky += town_glow;

    /* The eye adapts, but not wholly: dusk and heavy rain stay darker than noon. */
    float level = daytime + 0.8 * frame.lamp_level;
    float night = 0.8 * frame.lamp_level / level;
    float dimness = min(level / NOON_RADIANCE, 1.0);
    float adapted = mix(mix(1.5, 1.25 - 0.7 * frame.gloom, dull), 1.7, night) * pow(dimness, 0.14);
    adapted = max(adapted, DIMMEST_SHOWN * (1.0 - night)) / level;
    float exposure = frame.fixed_exposure > 0.0 ? frame.fixed_exposure : adapted;
    float emissive = frame.fixed_exposure > 0.0 ? 1.0 : min(pow(dimness, -0.12), 2.0);
    /* A lamp's glass glows on a dull day too, so it must light what is next to it. */
    float per_lux = max(exposure / EA_LUX_OF_THE_SUN, frame.fixed_exposure > 0.0 ? 0.0 : LEAST_PER_LUX * dull);
    vec3 gains = vec3(per_lux, emissive, emissive * (1.0 - ea_smoothstep(0.004, 0.012, daytime)));
    vec3 ground = exposure * (sky + sun * rise / EA_PI + frame.lamp_level * vec3(0.3, 0.24, 0.17));
    /* With no lamp to show it, rain is lit as a film would light it. */
    vec3 on_drops = exposure * (sky + 0.25 * sun / EA_PI) * (1.0 + 0.8 * unlit);
    float veiled_share = 0.42 * dull * (1.0 - night) * ea_smoothstep(-0.12, 0.1, frame.sunward.y);
    daylight = ea_gpu_daylight(exposure, gains, frame.keeps_gain != 0u ? daylight.metered_gain : 1.0, night, exposure * sun, exposure * sun_on_clouds, veiled_share, exposure * open_sky,
                               exposure * (overcast + town_glow), exposure * town_glow, ground,
                               frame.is_hosted != 0u ? frame.host_sky : on_drops);
}
