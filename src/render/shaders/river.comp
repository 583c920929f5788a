#version 460
#extension GL_GOOGLE_include_directive : require
/* Fills the G-buffer where a river or a lake shows. What comes up from its bed counts as emission,
 * and then it is lit and mirrors like any other surface. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/labels.glsl"
#include "render/shaders/light_ggx.glsl"
#include "render/shaders/scene.glsl"
#include "render/shaders/surface.glsl"

layout(binding = EA_BIND_VISIBILITY) uniform usampler2D visibility_image;
layout(binding = EA_BIND_UNDER, rgba32f) uniform readonly image2D under_image;

/* Pure water's, and then what a little silt and peat add. */
const vec3 ABSORPTION_PER_M = vec3(0.35, 0.06, 0.01) + vec3(0.2, 0.3, 0.42);
const vec3 DEEP_COLOR = vec3(0.007, 0.021, 0.02);
const vec3 BUBBLE_COLOR = vec3(0.09, 0.15, 0.15);
const vec3 FOAM_COLOR = vec3(0.5, 0.54, 0.55);

struct water {
    vec3 point, normal, downstream;
    vec2 uv_m;
    float across, foam, speed_m_s, depth_m;
};

water read_water(uint draw, uint triangle, vec3 ray)
{
    mat3 corners = mat3(placed_corner(draw, 3u * triangle), placed_corner(draw, 3u * triangle + 1u), placed_corner(draw, 3u * triangle + 2u));
    vec3 weights = weights_on(corners, ray);
    vec3 normal = vec3(0.0);
    vec3 downstream = vec3(0.0);
    vec4 marks = vec4(0.0);
    vec2 flow = vec2(0.0);
    for (uint i = 0u; i < 3u; i++) {
        uint vertex = indices[draws[draw].first_index + 3u * triangle + i];
        normal += weights[i] * attribute3(draws[draw].normals, vertex);
        downstream += weights[i] * attribute4(draws[draw].tangents, vertex).xyz;
        marks += weights[i] * vec4(attribute2(draws[draw].uvs[0], vertex), attribute2(draws[draw].uvs[1], vertex));
        flow += weights[i] * attribute4(draws[draw].colors, vertex).xy;
    }
    return water(corners * weights, ea_normalize(linear_part(draw) * normal), ea_normalize(linear_part(draw) * downstream), marks.xy, marks.z, marks.w, flow.x, flow.y);
}

/* Down to what lies behind it in the picture. */
float depth_over(vec4 under, vec3 ray, water own)
{
    return min(under.a - dot(own.point - frame.eye, frame.forward), 1e4) * max(abs(dot(ray, own.normal)), 0.02);
}

/* Broken water glitters in sparks of a few pixels, carried downstream, with dark water between. */
float sparks_on(water own, float footprint_m)
{
    float size_m = exp2(ceil(log2(1.2 * footprint_m)));
    float sum = 0.0;
    for (int which = 0; which < 2 && own.foam > 0.0; which++) {
        vec3 phase = ea_flow_phase(own.uv_m, which);
        vec2 slid_m = vec2(own.uv_m.x - own.speed_m_s * phase.x, own.uv_m.y);
        sum += phase.y * (ea_wavelets(slid_m / size_m, ~0u, uint(phase.z)).z + 0.5 * ea_wavelets(slid_m / vec2(9.0, 1.7), ~0u, uint(phase.z)).z);
    }
    return 0.025 + 1.6 * square(ea_smoothstep(0.35, 1.5, sum));
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uvec2 ids = is_in_frame(pixel) ? texelFetch(visibility_image, pixel, 0).xy : uvec2(0u);
    if (ids.x == 0u)
        return;
    uint draw = ids.x - 1u;
    vec3 ray = sample_ray(pixel);
    vec3 eyeward = -normalize(ray);
    water own = read_water(draw, ids.y, ray);
    float pixel_m = length(frame.right) * distance(own.point, frame.eye);
    float footprint_m = pixel_m * pow(max(abs(dot(own.normal, eyeward)), 0.01), frame.sample_count > 2u ? -0.5 : -0.7);

    vec4 under = imageLoad(under_image, pixel);
    float middle = ea_saturate(1.0 - own.across * own.across);
    /* Where it has no bed, or none at this distance, its vertices give its depth. */
    bool is_in_bed = (draws[draw].traits & EA_IS_IN_BED) != 0u;
    float given_m = 1.5 * own.depth_m * middle * (!is_in_bed ? 1.0 : (draws[draw].traits & EA_IS_LAKE) != 0u ? 0.0 : ea_smoothstep(30.0, 12.0, draws[draw].river_width_m / pixel_m));
    float depth_m = max(depth_over(under, ray, own), given_m);
    float cover = ea_smoothstep(0.0, 0.12 * min(own.depth_m, 0.25) + 1e-4, depth_m) * (is_in_bed ? 1.0 : ea_smoothstep(0.0, 0.1, middle));

    eaves_ripples ripples = eaves_ripples(vec2(0.0), 0.0, 0.0);
    float foam = own.foam * own.foam;
    if ((ea_weather.shown_effects & EA_SHOWS_FLOW) != 0u) {
        ripples = eaves_flow_ripples(own.point.xz, own.downstream.xz * own.speed_m_s, own.foam, footprint_m);
        eaves_ripples blown = eaves_wind_ripples(own.point.xz, footprint_m);
        float openness = 1.0 / (1.0 + 4.0 * own.speed_m_s);
        ripples = eaves_ripples(ripples.slope + openness * blown.slope, ripples.height + openness * blown.height,
                                ripples.lost_variance + openness * openness * blown.lost_variance);
        foam = eaves_flow_foam(own.uv_m, own.speed_m_s, own.foam * (0.7 + 0.3 * middle), footprint_m);
    }
    float rain_kg_m2_s = (ea_weather.shown_effects & EA_SHOWS_RIPPLES) != 0u ? frame.open_kg_m2_s[0] : 0.0;
    if (rain_kg_m2_s > 0.0) {
        ripples.slope += eaves_ripple_slope(own.point, rain_kg_m2_s, footprint_m);
        ripples.lost_variance += 0.004 * ea_saturate(sqrt(100.0 * rain_kg_m2_s)) * (1.0 - ea_octave_weight(0.045, footprint_m));
    }
    foam *= cover;
    vec3 normal = normalize(own.normal - ea_flatten(vec3(ripples.slope.x, 0.0, ripples.slope.y), own.normal));

    /* Only the ripples' part of the refraction is followed, since the picture holds no other view. */
    vec3 bent = refract(-eyeward, normal, 0.75);
    vec3 shift_m = (bent - refract(-eyeward, own.normal, 0.75)) * min(depth_m, 2.0) * 1.5;
    vec2 shift_px = to_screen(own.point + shift_m - frame.eye).xy - to_screen(own.point - frame.eye).xy;
    vec4 shifted = imageLoad(under_image, clamp(pixel + ivec2(round(shift_px)), ivec2(0), frame_size() - 1));
    if (depth_over(shifted, ray, own) > 0.0) {
        under = shifted;
        depth_m = max(depth_over(under, ray, own), given_m);
    }
    /* Light goes down to the bed and comes back up, and the ripples focus it there. */
    vec3 clearness = exp(-ABSORPTION_PER_M * (1.0 + 2.0 * own.foam) * max(depth_m, 0.0) * (1.15 + 1.0 / max(-dot(bent, own.normal), 0.6)));
    float roughness = mix(max(sqrt(sqrt(ripples.lost_variance)), 0.035), 0.85, sqrt(foam));
    float passed = 1.0 - mirrored_share(vec3(0.02), roughness, max(dot(normal, eyeward), 0.02)).g;
    vec3 from_bed = under.rgb * mix(vec3(1.0), clearness * passed * (1.0 - foam) * (1.0 + 0.4 * clamp(ripples.height, -1.0, 1.0) * ea_saturate(4.0 * depth_m)), cover);
    vec3 color = mix((DEEP_COLOR + own.foam * own.foam * BUBBLE_COLOR) * (1.0 - clearness.g), FOAM_COLOR * (1.0 + 0.3 * clamp(ripples.height, -1.0, 1.0)), foam) * cover;

    /* Where the water thins to nothing, the wet bank's own gloss shows. */
    from_bed += under.a < SKY_DISTANCE_M ? imageLoad(gloss_image, pixel).rgb * (1.0 - cover) : vec3(0.0);
    if (keeps_labels())
        put_label(pixel, draw, EA_MASK_OPEN_WATER, own.normal, 1.0, vec2(is_in_bed ? max(depth_m, 0.0) : given_m, 0.0), vec3(0.0));

    imageStore(color_image, pixel, vec4(is_diagnostic() ? vec3(0.25) : color, -1.0));
    imageStore(normal_image, pixel, vec4(normal, roughness));
    imageStore(ambient_image, pixel, vec4(under.a < SKY_DISTANCE_M && !is_in_bed ? imageLoad(ambient_image, pixel).xy : vec2(0.9, 0.08), ea_fold(own.normal).xy));
    imageStore(lit_image, pixel, vec4(from_bed, 1.0));
    imageStore(gloss_image, pixel, vec4(cover - 1.0, 0.0, ea_saturate(4.0 * own.foam), (ea_weather.shown_effects & EA_SHOWS_FLOW) != 0u ? sparks_on(own, footprint_m) : 0.1));
}
