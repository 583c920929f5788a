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
    if (frame.diagnostic == EA_VIEW_KINDS)
        return ea_category_color(cells[state.nearest_cell].water >> 24);
    return ea_diagnostic_ramp(state.water.w);
}

ea_look weather(source original, surface_state state, fragment at)
{
    ea_look look = original.look;
    look.porosity = state.water.z;
    float footprint_m = 1.5 * filter_width(length(at.edges * at.per_x), length(at.edges * at.per_y));
    vec3 rest_point = mat4x3(draws[at.draw].to_rest[0], draws[at.draw].to_rest[1], draws[at.draw].to_rest[2],
                             draws[at.draw].to_rest[3]) * vec4(at.mesh_point, 1.0);
    if (frame.cover_words > 0u) {
        ea_grain grain = ea_age_grain(rest_point, original.smooth_normal, look.normal, footprint_m, frame.grain_scale);
        for (uint word = 0u; word < frame.cover_words; word++) {
            vec4 covers = covers_at(state, word);
            /* Few are present at any one place, and a software driver pays for a branch not taken. */
            for (uint present = uint(dot(step(2e-3, covers), vec4(1, 2, 4, 8))); present != 0u; present &= present - 1u) {
                ea_layer layer = frame.layers[4u * word + findLSB(present)];
                look = ea_apply_layer(look, layer, ea_break_up(layer, covers[findLSB(present)], grain), grain);
            }
        }
        look.normal = normalize(look.normal);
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
