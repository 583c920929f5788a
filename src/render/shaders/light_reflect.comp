#version 460
#extension GL_GOOGLE_include_directive : require
/* Finds each pixel's reflection, in the mirrored picture or else through the depth image; adds haze;
 * and sums the sample. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/light_ggx.glsl"
#include "render/shaders/light_movers.glsl"
#include "render/shaders/light_sky.glsl"
#include "render/shaders/haze.glsl"
#include "render/shaders/mirror.glsl"

layout(binding = EA_BIND_BACKDROP) uniform sampler2D backdrop_image;
layout(binding = EA_BIND_VISIBILITY) uniform usampler2D visibility_image;

#include "render/shaders/light_snow.glsl"

const float ROUGHEST_TRACED = 0.5;

/* z is one over the distance, which runs evenly along a line on the screen. */
vec3 on_screen(vec3 from_eye)
{
    vec3 position = to_screen(from_eye);
    return vec3(position.xy - vec2(frame.jitter_x, frame.jitter_y), 1.0 / position.z);
}

/* How far behind the visible surface a point is, as a share of its distance. */
float depth_behind(vec3 position)
{
    return 1.0 - distance_at(ivec2(position.xy)) * position.z;
}

/* Beside the picture, what a level surface mirrors is taken to go on as it is at the edge. */
vec3 within_sides(vec3 position)
{
    return vec3(clamp(position.x, 0.01, float(frame.width) - 0.01), position.yz);
}

/* The radiance along a ray, and how far to trust it. */
vec4 trace(vec3 origin, vec3 direction, float sky_visibility, bool is_level, float noise)
{
    const int steps = 20;
    float ahead_m = dot(origin, frame.forward);
    float closing = -dot(direction, frame.forward);
    vec3 start = on_screen(origin);
    vec3 span = on_screen(origin + direction * ahead_m * 0.9 / max(closing, 0.002)) - start;
    vec2 room = mix(start.xy - 0.01, vec2(frame_size()) - 0.01 - start.xy, step(0.0, span.xy));
    vec2 reach = max(room, 0.0) / max(abs(span.xy), 1e-6);
    float share = min(min(is_level ? 1.0 : reach.x, reach.y), 1.0);
    span *= share;

    float before = 0.0;
    float after = 0.0;
    bool has_hit = false;
    for (int i = 0; i < steps && !has_hit; i++) {
        before = after;
        after = pow((float(i) + noise + 0.2) / (steps + 0.2), 1.8);
        vec3 position = within_sides(start + span * after);
        float behind = depth_behind(position);
        has_hit = behind > 0.0 && behind < 0.03 + 1.5 * abs(span.z) * (after - before) / position.z;
    }
    if (!has_hit) {
        bool ends_in_sky = closing < 0.0 && distance_at(ivec2(within_sides(start + span).xy)) >= SKY_DISTANCE_M;
        /* In the open the guess is already the sky, and holds up to the picture's edge. */
        float trust = ends_in_sky ? 0.9 * ea_saturate(8.0 * (0.98 - sky_visibility)) : 0.0;
        return vec4(textureLod(sky_image, sky_uv(direction), 0.0).rgb, trust);
    }
    for (int i = 0; i < 4; i++) {
        float middle = 0.5 * (before + after);
        if (depth_behind(within_sides(start + span * middle)) > 0.0)
            after = middle;
        else
            before = middle;
    }
    vec3 hit = within_sides(start + span * after);
    ivec2 pixel = ivec2(hit.xy);
    vec2 border = min(hit.xy, vec2(frame_size()) - hit.xy) / float(frame.height);
    float trust = ea_saturate(25.0 * min(is_level ? 1.0 : border.x, border.y) + 0.3) * ea_saturate(2.0 - 25.0 * depth_behind(hit)) *
                  step(dot(face_normal_in(imageLoad(ambient_image, pixel)), direction), 0.1);
    /* Metal that metal mirrors is in a hollow, where its guess at the surroundings is too bright. */
    vec3 radiance = imageLoad(lit_image, pixel).rgb + imageLoad(gloss_image, pixel).rgb * (1.0 - 0.7 * max(imageLoad(color_image, pixel).a, 0.0) * ea_smoothstep(0.2, 0.05, after * length(span.xy) / float(frame.height)));
    if (HAS_VISTA) {
        float clearness = clearness_over(abs(distance_at(pixel) - ahead_m), 1.0);
        radiance = mix(haze_along(direction, clearness), radiance, clearness);
        /* What a ray over water passes behind is a better guess than the sky. */
        trust = max(trust, is_level ? 0.85 * ea_saturate(25.0 * border.y) : 0.0);
    }
    return vec4(radiance * min(5.0 / (luminance(radiance) + 1e-6), 1.0), trust);
}

vec4 weighted_reflection(ivec2 pixel, vec3 from_eye)
{
    vec3 eyeward = -normalize(from_eye);
    vec4 shape = imageLoad(normal_image, pixel);
    vec3 normal = facing_normal(normalize(shape.xyz), eyeward);
    vec3 mirrored = mirrored_share(reflectance_at_normal(imageLoad(color_image, pixel)), shape.w, dot(normal, eyeward));
    vec3 reflection = imageLoad(gloss_image, pixel).rgb;
    vec2 noise = sample_noise(pixel);
    vec4 ambient = imageLoad(ambient_image, pixel);
    vec3 face_normal = face_normal_in(ambient);
    float glossiness = 1.0 - ea_smoothstep(0.7 * ROUGHEST_TRACED, ROUGHEST_TRACED, shape.w);
    if (glossiness > 0.0 && face_normal.y > 0.95 && abs(frame.eye.y + from_eye.y - frame.plane_m) < frame.plane_tolerance_m * (1.0 - 0.004 * from_eye.y)) {
        reflection = mix(reflection, planar_reflection(from_eye, normal, shape.w, noise) * mirrored * clear_of_movers(frame.eye + from_eye), glossiness);
    } else if (glossiness > 0.0) {
        /* The lobe's far tail is left out: it would be all noise. */
        vec3 direction = reflect(-eyeward, visible_facet(normal, eyeward, shape.w, vec2(0.8 * noise.x, noise.y)));
        direction = normalize(direction + face_normal * max(0.02 - dot(direction, face_normal), 0.0) * 1.5);
        float lift_m = 1.5 * length(frame.right) * length(from_eye);
        vec4 traced = trace(from_eye + face_normal * lift_m, direction, ambient.x, face_normal.y > 0.95,
                            fract(noise.x * 7.0 + noise.y * 3.0));
        reflection = mix(reflection, traced.rgb * mirrored, traced.a * glossiness);
    }
    return vec4(reflection, luminance(mirrored));
}

vec3 backdrop(ivec2 pixel, vec3 direction)
{
    const float sun_radius_rad = 0.0055;
    float disc = 1.0 - ea_smoothstep(0.8, 1.2, distance(direction, frame.sunward) / sun_radius_rad);
    vec4 painted = textureLod(backdrop_image, (vec2(pixel) + 0.5) / vec2(frame_size()), 0.0);
    return painted.rgb + daylight.sun * 40.0 * disc * ea_smoothstep(0.02, 1.0, painted.a);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_frame(pixel))
        return;
    vec3 ray = sample_ray(pixel);
    float ahead_m = distance_at(pixel);
    vec3 lit = vec3(0.02);
    vec4 gloss = vec4(0.0);
    vec4 surface = imageLoad(lit_image, pixel);
    if (is_diagnostic()) {
        lit = ahead_m < SKY_DISTANCE_M ? surface.rgb : lit;
    } else if (frame.diagnostic == EA_VIEW_REFLECTION) {
        lit = frame.plane_tolerance_m > 0.0 ? mirror_at(vec2(pixel) + 0.5).rgb : vec3(0.0);
    } else if (ahead_m >= SKY_DISTANCE_M) {
        vec4 film = frame.film_count > 0u ? surface : vec4(0.0, 0.0, 0.0, 1.0);
        lit = film.rgb + film.a * backdrop(pixel, normalize(ray)) + glow_before(pixel, ahead_m);
    } else {
        float path_m = ahead_m * length(ray);
        float clearness = clearness_over(path_m, HAS_VISTA && frame.extinction_per_m > 0.0 ? haze_density(normalize(ray), path_m) : 1.0);
        vec2 views = imageLoad(ambient_image, pixel).xy;
        float lit_air = mix(ea_saturate(0.4 + views.x + views.y), 1.0, ea_saturate(path_m / 60.0));
        vec3 shade = HAS_SNOW ? shape_snow(pixel, ray * ahead_m, surface.rgb) : vec3(1.0);
        lit = mix(lit_air * haze_along(ray, clearness), surface.rgb, clearness) + glow_before(pixel, ahead_m);
        gloss = weighted_reflection(pixel, ray * ahead_m) * vec4(shade, 1.0) * clearness * (1.0 - max(surface.a, 0.0));
    }

    /* One degenerate triangle must not poison the bloom. */
    if (!(luminance(lit + gloss.rgb) + gloss.a < 1e9)) {
        lit = vec3(0.0);
        gloss = vec4(0.0);
    }
    /* Very bright samples count for less, or one would make a whole edge pixel white. */
    float weight = is_diagnostic() ? 1.0 : 1.0 / (1.0 + 0.25 * luminance(lit));
    vec4 lit_sum = vec4(lit, 1.0) * weight;
    vec4 gloss_sum = gloss * weight;
    if (frame.sample_index > 0u) {
        lit_sum += imageLoad(lit_sum_image, pixel);
        gloss_sum += imageLoad(gloss_sum_image, pixel);
    }
    imageStore(lit_sum_image, pixel, lit_sum);
    imageStore(gloss_sum_image, pixel, gloss_sum);
}
