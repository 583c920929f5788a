#version 460
#extension GL_GOOGLE_include_directive : require
/* Lifts each vertex of the snow's cap by the height that also gives the snow its normals. */
#define WRITES_CAP
#include "render/shaders/common.glsl"
#include "render/shaders/scene.glsl"
#include "render/shaders/snow_cap.glsl"
#include "render/shaders/surface.glsl"

layout(local_size_x = EA_DROPS_A_GROUP) in;
WRITE_BUFFER(EA_BIND_CAP_POINTS, vec4 cap_points[]);

void main()
{
    uint index = linear_index();
    if (index >= pass.count)
        return;
    ea_cap_vertex own = cap_vertices[index];
    vec4 weights = unpackUnorm4x8(own.weights);
    float depth_m = 0.0;
    for (int i = 0; i < 4; i++)
        depth_m += weights[i] * dot(ea_depths_m(ea_state_of(own.cells[i])).xy, vec2(1.0));
    float height_m = ea_snow_height(depth_m, rest_point(own.draw, own.mesh_point)).value / own.upness;
    /* A narrow ledge holds only so much. */
    height_m *= inversesqrt(1.0 + square(height_m / own.most_height_m));
    vec4 profile = cap_profile(own.ring);
    float out_m = profile.y * height_m - profile.x * min(0.6 * height_m, own.most_inset_m);

    /* Where other ground goes on, the rim slopes in under its snow: down a step, once it is deep enough. */
    float banked = ea_smoothstep(0.1, 0.35, height_m / (own.sink_m + 1e-6));
    float reach_m = length(linear_part(own.draw) * own.onward) + 1e-9;
    float spread = banked * min((2.0 * height_m + 0.5 * own.sink_m) / reach_m, 1.0) * float(own.ring) / 3.0;
    float rise_m = profile.z * (height_m + min(own.fill_m, 0.5 * height_m)) - square(1.0 - profile.z) * banked * own.sink_m;
    vec3 point = placed_point(own.draw, own.mesh_point + out_m * own.outward + spread * own.onward);
    /* What reads the height asks whether it is thick, which on a prop is judged at the prop's scale. */
    cap_points[index] = vec4(point + vec3(0.0, rise_m, 0.0), height_m / square(frame.grain_scale));
}
