#version 460
#extension GL_GOOGLE_include_directive : require
/* Turns the sums into one linear picture: smooths the traced reflections and lays the rain over,
 * if pass.count says that there is any. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/labels.glsl"
#include "render/shaders/streaks_over.glsl"

/* The samples of such a pixel saw two faces, and its neighbours on either would undo that mix. */
bool is_on_crease(ivec2 pixel, vec3 face_normal)
{
    float least_cosine = 1.0;
    for (int i = 0; i < 4; i++) {
        ivec2 other = pixel_beside(pixel, on_circle(0.25 * float(i)));
        least_cosine = min(least_cosine, distance_at(other) < SKY_DISTANCE_M ? dot(face_normal_in(imageLoad(ambient_image, other)), face_normal) : 0.0);
    }
    return least_cosine < 0.85;
}

vec3 mixed_across(ivec2 pixel, vec4 own)
{
    vec4 sum = 2.0 * own;
    for (int i = 0; i < 4; i++)
        sum += imageLoad(gloss_sum_image, pixel_beside(pixel, on_circle(0.25 * float(i))));
    return sum.rgb * own.a / max(sum.a, 1e-9);
}

/* Only what is mirrored is smoothed, not how strongly, so texture and edges stay sharp. */
vec3 smoothed_reflection(ivec2 pixel)
{
    vec4 own = imageLoad(gloss_sum_image, pixel);
    vec4 shape = imageLoad(normal_image, pixel);
    float ahead_m = distance_at(pixel);
    if (ahead_m >= SKY_DISTANCE_M || shape.w > 0.6)
        return own.rgb;
    if (frame.sample_count > 3u && is_on_crease(pixel, face_normal_in(imageLoad(ambient_image, pixel))))
        return mixed_across(pixel, own);
    float radius_px = (1.0 + 10.0 * ea_saturate(4.0 * shape.w - 0.2)) * min(sqrt(8.0 / float(frame.sample_count)), 1.5);
    float metallic = imageLoad(color_image, pixel).a;
    vec4 sum = own;
    const int taps = 10;
    float turn = sample_noise(pixel).y;
    for (int i = 0; i < taps; i++) {
        /* A rough floor smears what it mirrors upright. */
        vec2 offset = radius_px * pow((float(i) + 0.7) / taps, 0.7) * on_circle(turn + 0.382 * float(i)) * vec2(0.4, 1.0);
        ivec2 other = pixel_beside(pixel, offset);
        vec4 difference = imageLoad(normal_image, other) - shape;
        float likeness = ea_saturate(1.0 - 20.0 * dot(difference, difference) -
                                     3.0 * abs(imageLoad(color_image, other).a - metallic) -
                                     15.0 * abs(distance_at(other) / ahead_m - 1.0));
        sum += likeness > 0.0 ? likeness * imageLoad(gloss_sum_image, other) : vec4(0.0);
    }
    return sum.rgb * own.a / max(sum.a, 1e-9);
}

/* By the surface and the angle, so that the image of a dark thing counts too. */
bool is_mirror_like(ivec2 pixel, float weight)
{
    vec4 color = imageLoad(color_image, pixel);
    return distance_at(pixel) < SKY_DISTANCE_M && imageLoad(normal_image, pixel).w < 0.35 &&
           3.0 * imageLoad(gloss_sum_image, pixel).a > weight * luminance(color.rgb) * (1.0 - max(color.a, 0.0));
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_frame(pixel))
        return;
    vec4 sum = imageLoad(lit_sum_image, pixel);
    vec3 radiance = (sum.rgb + smoothed_reflection(pixel)) / sum.a;
    if (keeps_labels() && is_mirror_like(pixel, sum.a))
        labels[label_of(pixel)].sway_z_masks |= EA_MASK_REFLECTION << 16;
    imageStore(lit_image, pixel, vec4(pass.count != 0u ? with_streaks(radiance, pixel) : radiance, 1.0));
}
