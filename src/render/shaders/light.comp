#version 460
#extension GL_GOOGLE_include_directive : require
/* Lights the G-buffer by sun, sky and lamps. The cells know, from rays, how much sky each place sees;
 * the depth image adds only what is too small for them. With pass.count it lights the rivers alone. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/light_ggx.glsl"
#include "render/shaders/light_shadows.glsl"
#include "render/shaders/light_sky.glsl"
#include "render/shaders/light_clouds.glsl"
#include "render/shaders/cloud_shadows.glsl"
#include "render/shaders/lamps_on_surfaces.glsl"

layout(binding = EA_BIND_VISIBILITY) uniform usampler2D visibility_image;

float crevice_openness(ivec2 pixel, vec3 from_eye, vec3 face_normal, vec2 noise)
{
    const int taps = 6;
    float reach_px = 0.035 * float(frame.height) + 2.0;
    float reach_m = reach_px * length(frame.right) * dot(from_eye, frame.forward);
    float hidden = 0.0;
    for (int i = 0; i < taps; i++) {
        float outward = (float(i) + noise.x) / taps;
        vec2 offset = (1.0 + reach_px * outward * outward) * on_circle(noise.y + 0.382 * float(i));
        ivec2 other = pixel_beside(pixel, offset);
        vec3 toward = sample_ray(other) * min(distance_at(other), 1e7) - from_eye;
        float gap_m = length(toward) + 1e-3 * reach_m;
        hidden += max(dot(toward, face_normal) / gap_m - 0.12, 0.0) * ea_saturate(2.0 - gap_m / reach_m);
    }
    return 1.0 - 2.6 * hidden / taps;
}

/* What a mirror would show, guessed from how much of the sky and of lit things the place sees. */
vec3 guess_reflection(vec3 direction, float roughness, vec2 views, vec3 face_normal, vec3 bounced)
{
    float sky_share = pow(views.x, 2.5 - 1.5 * max(direction.y, 0.0));
    float ground_share = ea_saturate(views.y / (0.55 - 0.5 * face_normal.y));
    float open = mix(ground_share, sky_share, ea_smoothstep(-0.15, 0.1, direction.y));
    return mix(bounced * ea_saturate(0.45 * views.x + views.y), mirrored_sky(direction, roughness), open);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_frame(pixel) || distance_at(pixel) >= SKY_DISTANCE_M || (pass.count != 0u && texelFetch(visibility_image, pixel, 0).x == 0u))
        return;
    vec3 from_eye = sample_ray(pixel) * distance_at(pixel);
    vec3 eyeward = -normalize(from_eye);
    vec4 color = imageLoad(color_image, pixel);
    vec4 shape = imageLoad(normal_image, pixel);
    vec4 ambient = imageLoad(ambient_image, pixel);
    vec4 glow = imageLoad(lit_image, pixel);
    vec3 face_normal = face_normal_in(ambient);
    vec3 normal = facing_normal(normalize(shape.xyz), eyeward);
    vec2 noise = sample_noise(pixel);
    if (is_diagnostic()) {
        bool is_exact = frame.diagnostic >= EA_VIEW_SNOW_NORMALS && frame.diagnostic <= EA_VIEW_DATA;
        imageStore(lit_image, pixel, vec4(color.rgb * (is_exact ? 1.0 : 0.7 + 0.3 * dot(face_normal, eyeward)), 0.0));
        return;
    }

    vec3 point = frame.eye + from_eye;
    vec4 marks = imageLoad(gloss_image, pixel);
    /* The walls of a crevice in snow give back most of what they hide. */
    float whiteness = pass.count == 0u ? 0.45 * ea_saturate(marks.w / SNOW_MARK) : 0.0;
    float openness = min(glow.a, mix(max(crevice_openness(pixel, from_eye, face_normal, noise), 0.0), 1.0, whiteness)) * clear_of_movers(point);
    vec3 bounced = daylight.ground * frame.mean_albedo / (1.0 - 0.7 * frame.mean_albedo);
    float sun_openness = veiled_sun_openness(from_eye, face_normal, noise);
    vec3 from_sky = light_from_sky(normal, shape.w, ambient.x, sun_openness);
    if (HAS_VISTA && !HAS_SUN)
        from_sky *= 1.0 - 0.9 * daylight.veiled_share * cloud_before_sun(point, 55.0);
    vec3 arriving = (from_sky + bounced * pow(ambient.y, 0.7 + 0.45 * snowed_share()) + 0.025 * daylight.ground) * openness;
    vec3 f0 = reflectance_at_normal(color);
    vec3 mirrored = mirrored_share(f0, shape.w, dot(normal, eyeward));
    vec3 radiance = glow.rgb;

    vec3 on_crystals = 0.3 * daylight.veiled_share * from_sky;
    /* Leaves, turf and broken water shade their own highlights. */
    float shine = 1.0 - 0.8 * max(marks.y, marks.z * ea_smoothstep(0.3, 0.65, shape.w));
    float toward_sun = dot(normal, frame.sunward);
    if (HAS_SUN && toward_sun + 2.0 * marks.y > 0.0) {
        vec3 sun = daylight.sun * sunlit_share(point, marks.y > 0.0 ? frame.sunward : face_normal, noise);
        sun *= HAS_VISTA ? clear_of_clouds(point) : 1.0;
        on_crystals += 0.25 * sun * max(toward_sun, 0.0);
        /* Light comes through leaves too, and yellower. */
        vec3 through = vec3(1.2, 1.1, 0.45) * (0.2 + 0.75 * pow(max(-dot(eyeward, frame.sunward), 0.0), 3.0));
        /* From afar, one card stands for a whole crown, which lets less through. */
        through *= 1.0 - 0.55 * ea_smoothstep(0.03, 0.25, length(frame.right) * length(from_eye));
        arriving += sun * (max(toward_sun, 0.0) * (1.0 - 0.15 * marks.y) + marks.y * through) / EA_PI;
        float glitter = pass.count != 0u ? glitter_share(shape.w, normal, normalize(eyeward + frame.sunward), 0.01) : 1.0;
        vec3 highlight = sun * glitter * specular(f0, shape.w, normal, eyeward, frame.sunward, 0.01);
        /* Glitter too fine to see is sparks with dark water between, which no eye takes for a white sheet. */
        float brightest = pass.count != 0u || marks.z > 0.0 ? mix(24.0, 1.1, ea_smoothstep(0.08, 0.24, shape.w)) * mix(1.0, pass.count != 0u ? marks.w : 0.1, marks.z) : 24.0;
        radiance += highlight * inversesqrt(1.0 + square(luminance(highlight) / brightest)) * (1.0 + min(marks.x, 0.0)) * shine;
    }
    lamplight lamps = lamps_on(point, normal, face_normal, eyeward, f0, shape.w, noise);
    arriving += lamps.diffuse * (0.5 + 0.5 * openness);
    radiance += lamps.specular * (0.5 + 0.5 * openness) + (pass.count != 0u ? 0.0 : marks.w) * (on_crystals + lamps.diffuse);
    radiance += color.rgb * (1.0 - max(color.a, 0.0)) * (1.0 - mirrored) * arriving;

    vec3 direction = normalize(mix(reflect(-eyeward, normal), normal, square(square(shape.w))));
    vec3 guess = guess_reflection(direction, shape.w, ambient.xy, face_normal, bounced) * openness * shine;
    /* Metal shows nothing but its surroundings, and in an even haze would look like clay. */
    float toward_glow = max(dot(direction, toward_veiled_sun()), 0.0);
    guess *= mix(1.0, mix(0.25, 0.9, ea_smoothstep(-0.35, 0.25, direction.y)) + 2.6 * pow(toward_glow, 10.0) * sun_openness,
                 max(color.a, 0.0) * ea_saturate(2.4 * daylight.veiled_share));
    imageStore(lit_image, pixel, vec4(radiance, -marks.x));
    imageStore(gloss_image, pixel, vec4(guess * mirrored, luminance(arriving) / luminance(daylight.ground)));
}
