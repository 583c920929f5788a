#version 460
#extension GL_GOOGLE_include_directive : require
/* Fills the G-buffer for one texture set: the source's material, then its age, then its water. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/scene.glsl"
#include "render/shaders/material_cells.glsl"
#include "render/shaders/material_source.glsl"

layout(binding = EA_BIND_VISIBILITY) uniform usampler2D visibility_image;
READ_BUFFER(EA_BIND_SET_TILES, uint set_tiles[]);

vec3 diagnostic_color(surface_state state)
{
    if (state.nearest_cell == EA_NONE)
        return vec3(0.2);
    if (frame.diagnostic == EA_VIEW_CELLS)
        return 0.05 + 0.8 * unpackUnorm4x8(ea_hash32(state.nearest_cell)).rgb;
    return ea_diagnostic_ramp(state.water.w);
}

ea_look weather(source original, surface_state state, fragment at)
{
    ea_look look = original.look;
    look.porosity = state.water.z;
    float footprint_m = 1.5 * filter_width(length(at.edges * at.per_x), length(at.edges * at.per_y));
    vec3 rest_point = mat4x3(draws[at.draw].to_rest[0], draws[at.draw].to_rest[1], draws[at.draw].to_rest[2],
                             draws[at.draw].to_rest[3]) * vec4(at.mesh_point, 1.0);
    if (frame.substance_count > 0u) {
        ea_grain grain = ea_age_grain(rest_point, original.smooth_normal, look.normal, footprint_m);
        /* Few are present at any one place, and a software driver pays for a branch not taken. */
        uint present = uint(dot(step(1e-3, state.low_covers), vec4(1, 2, 4, 8)) +
                            dot(step(1e-3, state.high_covers), vec4(16, 32, 64, 128)));
        for (; present != 0u; present &= present - 1u) {
            int substance = findLSB(present);
            float cover = (substance < 4 ? state.low_covers : state.high_covers)[substance & 3];
            look = ea_apply_layer(look, frame.layers[substance], cover, grain);
        }
    }
    if (frame.shows_weather != 0u && state.water.y > 0.0)
        look = ea_apply_water(look, state.water.y, state.water.x, original.smooth_normal, rest_point, footprint_m);
    float lowness = ea_lowness(original.look.normal, original.smooth_normal);
    if (frame.shows_weather != 0u && state.pool_level_m > -1e29) {
        float height_m = at.point.y - state.depths_m.z * ea_hollowness(at.point, frame.relief_seed);
        look = ea_apply_pool(look, state.pool_level_m - height_m, lowness, at.point);
    }
    if (frame.shows_weather != 0u && state.depths_m.x + state.depths_m.y > 0.0)
        look = ea_apply_snow(look, state.depths_m.x, state.depths_m.y, lowness, original.smooth_normal, rest_point, footprint_m);
    return look;
}

void main()
{
    uint tile = set_tiles[pass.index * pass.count + gl_WorkGroupID.x];
    ivec2 pixel = ivec2(uvec2(tile & 0xFFFFu, tile >> 16) + gl_WorkGroupID.yz * EA_GROUP_SIDE + gl_LocalInvocationID.xy);
    if (!is_in_frame(pixel))
        return;
    uvec2 ids = texelFetch(visibility_image, pixel, 0).xy;
    if (ids.x == 0u || draws[ids.x - 1u].texture_set != pass.index)
        return;

    fragment at = find_fragment(ids.x - 1u, ids.y, sample_ray(pixel));
    source original = read_source(at);
    surface_state state = state_at(at.draw, ids.y, at.mesh_point, at.is_back, at.face_normal);
    ea_look look = weather(original, state, at);
    if (frame.diagnostic != EA_VIEW_FINAL)
        look.color = diagnostic_color(state);

    imageStore(color_image, pixel, vec4(clamp(look.color, 0.0, 1.0), look.metallic));
    imageStore(normal_image, pixel, vec4(look.normal, clamp(look.roughness, 0.03, 1.0)));
    imageStore(ambient_image, pixel, vec4(state.light, fold_normal(at.face_normal)));
    imageStore(lit_image, pixel, vec4(min(original.emissive, 1000.0), original.occlusion));
}
