#version 460
#extension GL_GOOGLE_include_directive : require
/* Draws one swarm of drops as streaks, an invocation a drop. Nothing here touches the ledger. */
#include "render/shaders/common.glsl"
#include "render/shaders/rain.glsl"

layout(local_size_x = EA_DROPS_A_GROUP) in;
layout(binding = EA_BIND_DEPTH) uniform sampler2D depth_image;
layout(binding = EA_BIND_DEPTH_MAPS) uniform sampler2DArray depth_maps;
WRITE_BUFFER(EA_BIND_STREAKS, uint streaks[]);

/* The share of a streak, from its start, that comes before whatever stops the drop. */
float share_in_the_open(vec3 start)
{
    vec3 position = project(EA_SHELTER_VIEW, frame.eye + start).xyz;
    float shelter = textureLod(depth_maps, vec3(0.5 * position.xy + 0.5, EA_SHELTER_VIEW), 0.0).r;
    float clearance_m = (position.z - shelter) * frame.views[EA_SHELTER_VIEW].depth_m;
    return shelter == 0.0 ? 1.0 : ea_saturate(clearance_m / length(pass.streak_m));
}

void add_to_pixel(ivec2 pixel, float nearness, float amount)
{
    if (is_in_frame(pixel) && nearness * frame.near_m > texelFetch(depth_image, pixel, 0).r)
        atomicAdd(streaks[uint(pixel.y) * frame.width + uint(pixel.x)], uint(amount * STREAK_UNITS + 0.5));
}

/* area_px is the drop's cross-section, which its motion smears along the line. */
void draw_streak(vec3 from, vec3 to, float area_px, float width_px, float flicker)
{
    vec2 span = to.xy - from.xy;
    bool is_steep = abs(span.y) >= abs(span.x);
    float run_px = max(max(abs(span.x), abs(span.y)), 1.0);
    ivec2 across = is_steep ? ivec2(1, 0) : ivec2(0, 1);
    int reach = int(ceil(width_px));
    float peak = min(area_px / (run_px * width_px), 130.0 * pass.drop_width_m);
    for (float along = 0.5; along < min(run_px, float(frame.height)); along += 1.0) {
        float t = along / run_px;
        vec2 centre = from.xy + span * t;
        float nearness = mix(1.0 / from.z, 1.0 / to.z, t);
        /* A falling drop wobbles, which beads its streak. */
        float strength = peak * min(6.0 * t * (1.0 - t), 1.2) * (1.0 + 0.35 * sin(flicker * (t + 3.0)));
        float middle = (is_steep ? centre.x : centre.y) - 0.5;
        ivec2 base = ivec2(floor(centre - 0.5 * vec2(across)));
        for (int side = 1 - reach; side <= reach; side++) {
            float profile = 1.0 - abs(float(side) - fract(middle)) / width_px;
            if (profile > 0.0)
                add_to_pixel(base + across * side, nearness, strength * profile);
        }
    }
}

void main()
{
    if (gl_GlobalInvocationID.x >= pass.count)
        return;
    uint key = ea_hash32(gl_GlobalInvocationID.x * 64u + pass.index) * 8u;
    vec3 seed = vec3(ea_hash_unit(key), ea_hash_unit(key + 1u), ea_hash_unit(key + 2u));
    vec3 start = pass.box_corner + pass.box_side_m * fract(seed + pass.box_phase);

    /* Swarms fade into one another by distance, so that no box shows. */
    vec3 inset = 0.5 - abs((start - pass.box_corner) / pass.box_side_m - 0.5);
    float presence = ea_smoothstep(0.0, 0.15, min(inset.x, min(inset.y, inset.z))) *
                     ea_smoothstep(0.5, 1.0, length(start) / pass.nearest_m);
    float open = share_in_the_open(start);
    vec3 from = to_screen(start);
    vec3 flutter = vec3(ea_hash_unit(key + 5u), ea_hash_unit(key + 6u), ea_hash_unit(key + 7u)) - 0.5;
    vec3 to = to_screen(start + open * (pass.streak_m + pass.flutter_m * flutter));
    bool is_outside = any(lessThan(max(from.xy, to.xy), vec2(0.0))) ||
                      any(greaterThan(min(from.xy, to.xy), vec2(frame_size())));
    if (presence * open == 0.0 || min(from.z, to.z) < 0.25 * pass.nearest_m || is_outside)
        return;

    float pixel_m = length(frame.right) * from.z;
    float size = 0.25 + 2.25 * square(ea_hash_unit(key + 3u));
    float area_px = pass.drop_area_m2 * size * presence * open / square(pixel_m);
    /* Too short a streak would read as sleet; the haze stands for such drops. */
    bool is_flake = pass.drop_width_m > 0.0025;
    area_px *= is_flake ? 1.0 : ea_smoothstep(1.0, 10.0, length(pass.streak_m) / pixel_m);
    float width_px = clamp(pass.drop_width_m / pixel_m, 1.0, 3.0);
    draw_streak(from, to, area_px * exp(-frame.extinction_per_m * from.z), width_px, 8.0 + 14.0 * ea_hash_unit(key + 4u));
}
