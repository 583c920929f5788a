#version 460
#extension GL_GOOGLE_include_directive : require
/* Lifts each vertex of the snow's cap by the height that also gives the snow its normals. Cells can
 * hold a spike or a cliff of snow, so in the stages before that, pass.index, deep snow settles. */
#define WRITES_CAP
#include "render/shaders/common.glsl"
#include "render/shaders/scene.glsl"
#include "render/shaders/snow_cap.glsl"
#include "render/shaders/surface.glsl"
#include "render/shaders/sway.glsl"

layout(local_size_x = EA_DROPS_A_GROUP) in;
WRITE_BUFFER(EA_BIND_CAP_POINTS, ea_cap_point cap_points[]);

const float STEEPEST_DRIFT = 0.42, BANK_FADE_PER_M = 0.12;
/* Flakes flutter, so some land past the edge of a shelter that cells know only by straight paths:
 * a few under a roof, and many on an open ledge, in the eddy behind what stands on it. */
const float DUSTING_SHARE = 0.45, DEEPEST_DUSTING_M = 0.026, ROOFED_DUSTING_SHARE = 0.46;
const float ROOFED_FADE_M = 0.18, OPEN_FADE_M = 0.9;
/* It goes one edge a stage, and on a fine mesh must not end in a step. */
const float MOST_DUSTING_KEPT = 0.88;

float gathered_depth_m(uint index)
{
    vec4 weights = unpackUnorm4x8(cap_vertices[index].weights);
    float depth_m = 0.0;
    for (int i = 0; i < 4; i++)
        depth_m += weights[i] * dot(ea_depths_m(ea_state_of(cap_vertices[index].cells[i])).xy, vec2(1.0));
    depth_m /= cap_vertices[index].upness;
    /* A narrow ledge holds only so much. */
    return depth_m * inversesqrt(1.0 + square(depth_m / cap_vertices[index].ledge_height_m));
}

float last_depth_m(uint index)
{
    return cap_points[index].depths_m[pass.index - 1u & 1u];
}

struct drift {
    float depth_m, dusting_m, bank;
    vec2 slope;
};

/* Rounded toward its neighbours, and no steeper than snow can stand. The slope fits them best. */
drift settle(uint index)
{
    mat3 to_placed = linear_part(cap_vertices[index].draw);
    float own_m = last_depth_m(index);
    float highest_m = own_m;
    float dusting_m = cap_points[index].dustings_m[pass.index - 1u & 1u];
    float fade_m = mix(ROOFED_FADE_M, OPEN_FADE_M, cap_vertices[index].eddy_share) * square(frame.grain_scale);
    float own_bank = cap_points[index].banks[pass.index - 1u & 1u];
    float bank = own_bank;
    vec2 mean = vec2(0.0, 50.0);
    vec2 rises = vec2(0.0);
    mat2 spread = mat2(0.05 * square(square(frame.grain_scale)));
    for (uint i = 0u; i < EA_CAP_NEIGHBOURS && cap_vertices[index].neighbours[i] != EA_NONE; i++) {
        uint other = cap_vertices[index].neighbours[i];
        vec3 offset = to_placed * (cap_vertices[other].mesh_point - cap_vertices[index].mesh_point);
        float rise_m = last_depth_m(other) - own_m;
        float weight = 1.0 / (dot(offset, offset) + 0.01);
        highest_m = min(highest_m, max(own_m + rise_m, 0.05) + STEEPEST_DRIFT * length(offset));
        dusting_m = max(dusting_m, cap_points[other].dustings_m[pass.index - 1u & 1u] * min(exp(-length(offset) / fade_m), MOST_DUSTING_KEPT));
        float other_bank = cap_points[other].banks[pass.index - 1u & 1u];
        /* A bank fades slowly along its step, or the lee of each post would be a hole in it. */
        bank = own_bank < 0.0 ? own_bank : max(bank, other_bank - BANK_FADE_PER_M * length(offset) / square(frame.grain_scale));
        /* Shallow snow only loses its peaks, so that ruts and shelters stay clear. */
        mean += weight * vec2(rise_m * max(ea_smoothstep(0.14, 0.26, own_m + max(rise_m, 0.0)), max(cap_vertices[index].draped, rise_m < 0.0 ? 0.35 : 0.0)), 1.0);
        rises += weight * rise_m * offset.xz;
        spread += weight * outerProduct(offset.xz, offset.xz);
    }
    return drift(min(own_m + mean.x / mean.y, highest_m), dusting_m, bank, inverse(spread) * rises);
}

drift gather(uint index)
{
    float depth_m = gathered_depth_m(index);
    uint below = cap_vertices[index].sink_cell;
    float bank = below != EA_NONE ? min(min(depth_m, ea_depths_m(ea_state_of(below)).x) / (cap_vertices[index].sink_m + 1e-6), 1.0)
                                  : cap_vertices[index].outward != vec3(0.0) ? 0.0 : -1.0;
    return drift(depth_m, min(DUSTING_SHARE * depth_m, DEEPEST_DUSTING_M), bank, vec2(0.0));
}

void main()
{
    uint index = linear_index();
    if (index >= pass.count)
        return;
    ea_cap_vertex own = cap_vertices[index];
    bool is_last = pass.index + 1u == EA_CAP_STAGES;
    if (own.ring != 0u && !is_last)
        return;
    drift settled = pass.index == 0u ? gather(index) : settle(own.ring == 0u ? index : own.neighbours[0]);
    if (!is_last) {
        cap_points[index].depths_m[pass.index & 1u] = settled.depth_m;
        cap_points[index].dustings_m[pass.index & 1u] = settled.dusting_m;
        cap_points[index].banks[pass.index & 1u] = settled.bank;
        return;
    }
    float dusted = mix(ROOFED_DUSTING_SHARE * ea_smoothstep(0.02, 0.12, own.sky_view), 1.0, own.eddy_share) * ea_smoothstep(0.7, 0.95, own.upness);
    float height_m = min(ea_snow_height(max(settled.depth_m, dusted * settled.dusting_m), rest_point(own.draw, own.mesh_point)).value, own.most_height_m);
    vec4 profile = cap_profile(own.ring);
    float out_m = profile.y * height_m - profile.x * min(0.6 * height_m, own.most_inset_m);

    /* Where other ground goes on, the rim slopes in under its snow: down a step, once that comes most of the way up. */
    float banked = ea_smoothstep(0.5, 0.58, own.sink_cell != EA_NONE ? settled.bank : height_m / (own.sink_m + 1e-6));
    float reach_m = length(linear_part(own.draw) * own.onward) + 1e-9;
    float spread = banked * min((2.0 * height_m + 0.5 * own.sink_m) / reach_m, 1.0) * float(own.ring) / 3.0;
    float rise_m = profile.z * (height_m + clamp(own.fill_m, -0.45 * height_m, (0.5 + own.draped) * height_m)) - square(1.0 - profile.z) * banked * own.sink_m;
    vec3 point = placed_point(own.draw, own.mesh_point + out_m * own.outward + spread * own.onward);
    if (sways(own.draw))
        point = swayed(own.draw, point);
    /* What reads the height asks whether it is thick, which on a prop is judged at the prop's scale. */
    cap_points[index].height_m = height_m / square(frame.grain_scale);
    cap_points[index].position = point + vec3(0.0, rise_m, 0.0);
    /* Where a limit holds the snow down, the depth's slope is not the cap's. */
    vec2 slope = settled.slope * mix(1.0, ea_smoothstep(0.8, 1.0, height_m / (settled.depth_m + 1e-6)), own.draped);
    cap_points[index].slope_x = slope.x;
    cap_points[index].slope_z = slope.y;
}
