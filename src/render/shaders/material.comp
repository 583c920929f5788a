#version 460
#extension GL_GOOGLE_include_directive : require
/* Fills the G-buffer for one texture set: the source's material, then its age, then its weather. */
#include "render/shaders/common.glsl"
#include "render/shaders/gbuffer.glsl"
#include "render/shaders/labels.glsl"
#include "render/shaders/scene.glsl"
#include "render/shaders/snow_cap.glsl"
#include "render/shaders/surface.glsl"
#include "render/shaders/snow_loads.glsl"
#include "render/shaders/sway.glsl"
#include "render/shaders/material_source.glsl"
#include "laws/ground.h"
#include "render/shaders/material_snow.glsl"
#include "render/shaders/fields.glsl"
#include "render/shaders/material_ground.glsl"
#include "laws/layers.h"
#include "render/shaders/material_views.glsl"

layout(binding = EA_BIND_VISIBILITY) uniform usampler2D visibility_image;
READ_BUFFER(EA_BIND_SET_TILES, uint set_tiles[]);
READ_BUFFER(EA_BIND_COVERS, uint cover_words[]);
READ_BUFFER(EA_BIND_DAYLIGHT, ea_gpu_daylight daylight);

/* Scenery has no cells, and looks like the most open cell of its material. */
eaves_surface surface_of(fragment at, uint triangle)
{
    if (draws[at.draw].is_scenery == 0u)
        return ea_surface_at(draws[at.draw].first_chart_word, triangle, at.mesh_point, at.is_back, !HAS_VIEW && abs(at.face_normal.y) < EA_MOST_STRAYED_UPNESS);
    uint cell = draws[at.draw].stand_in_cell;
    vec4 unused;
    eaves_surface surface = ea_blend_cells(uvec4(cell == EA_NONE ? 0u : cell), vec4(cell != EA_NONE, 0.0, 0.0, 0.0), unused);
    surface.shown *= float((draws[at.draw].traits & EA_IS_AGELESS) == 0u);
    surface.sky_view = 1.0;
    surface.bounce_view = ea_saturate(0.5 - 0.5 * at.face_normal.y);
    surface.snow_m *= (draws[at.draw].traits & EA_IS_LEAFY) != 0u ? 1.0 : ea_smoothstep(0.1, 0.47, at.face_normal.y);
    surface.ice_m = surface.flow_kg_m_s = 0.0;
    surface.pool_level_m = -1e30;
    return surface;
}

ea_look age(ea_look look, eaves_surface surface, eaves_place at, mat3 turn)
{
    ea_grain grain = ea_age_grain(at.rest_point_m, at.normal * turn, look.normal * turn, at.footprint_m, frame.grain_scale);
    for (uint word = 0u; word < frame.cover_words; word++) {
        vec4 covers = vec4(0.0);
        for (uint corner = 0u; corner < 4u; corner++) {
            vec4 roots = unpackUnorm4x8(cover_words[surface.cells[corner] * frame.cover_words + word]);
            covers += surface.weights[corner] * roots * roots;
        }
        /* Few are present at any one place, and a software driver pays for a branch not taken. */
        for (uint present = uint(dot(step(2e-3, covers), vec4(1, 2, 4, 8))); present != 0u; present &= present - 1u) {
            ea_layer layer = frame.layers[4u * word + findLSB(present)];
            look = ea_apply_layer(look, layer, ea_break_up(layer, covers[findLSB(present)], grain), grain);
        }
    }
    look.normal = normalize(look.normal);
    return look;
}

void label(ivec2 pixel, fragment at, eaves_surface surface, vec3 normal, eaves_mask mask)
{
    float water_m = max(surface.pool_level_m - at.point.y + surface.relief_m * ea_hollowness(at.point, ea_weather.relief_seed), 0.0);
    for (int corner = 0; corner < 4 && EA_IS_SHOWN(EA_SHOWS_WATER); corner++)
        water_m += surface.weights[corner] * ea_depths_m(ea_state_of(surface.cells[corner])).z;
    vec3 rest = placed_point(at.draw, at.mesh_point);
    put_label(pixel, at.draw, mask.pool > 0.5 ? EA_MASK_PUDDLE : 0u, normal, mask.dampness, vec2(water_m, surface.snow_m + surface.ice_m),
              sways(at.draw) ? sway_m(at.draw, rest, frame.next_breeze) - sway_m(at.draw, rest, ea_present_breeze()) : vec3(0.0));
}

void main()
{
    uint tile = set_tiles[pass.index % frame.sets_a_batch * pass.count + gl_WorkGroupID.x];
    ivec2 pixel = ivec2(uvec2(tile & 0xFFFFu, tile >> 16) + gl_WorkGroupID.yz * EA_GROUP_SIDE + gl_LocalInvocationID.xy);
    if (!is_in_frame(pixel))
        return;
    uvec2 ids = texelFetch(visibility_image, pixel, 0).xy;
    uint draw = ids.x - 1u;
    if (ids.x == 0u || draws[draw].texture_set != pass.index)
        return;

    vec3 ray = sample_ray(pixel);
    uint triangle = ids.y;
    bool is_cap = HAS_SNOW && triangle >= EA_CAP_TRIANGLE;
    cap_hit cap = cap_hit(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, 0.0);
    if (is_cap) {
        uvec4 own = cap_triangles[triangle - EA_CAP_TRIANGLE];
        cap = hit_cap(own.xyz, draw, ray);
        ray = (cap.base - frame.eye) / max(dot(cap.base - frame.eye, frame.forward), frame.near_m);
        triangle = own.w;
    }
    fragment at = find_fragment(draw, triangle, ray, is_cap);
    source original = read_source(at);
    bool is_ground = HAS_GROUND && (draws[draw].traits & EA_IS_GROUND) != 0u;
    bool is_soil = HAS_SOIL && (draws[draw].traits & EA_IS_SOIL) != 0u;
    bool is_leafy = (draws[draw].traits & EA_IS_LEAFY) != 0u;
    bool is_scenery = draws[draw].is_scenery != 0u;
    at.is_back = at.is_back && !is_ground;
    eaves_surface surface = surface_of(at, is_ground ? 0u : triangle);
    surface.pool_level_m += draws[draw].pool_shift_m;
    float footprint_m = 1.5 * filter_width(length(at.edges * at.per_x), length(at.edges * at.per_y));
    snow_lip lip = is_cap ? lip_of(cap, footprint_m) : NO_LIP;
    if (is_ground)
        lip = dress_ground(at, footprint_m, original, surface);
    else if (HAS_SNOW && is_scenery && !is_leafy)
        lip = cut_scenery_snow(at.point, original.smooth_normal, footprint_m, surface.snow_m);
    if (is_cap) {
        footprint_m = min(footprint_m, 2.2 * length(frame.right) * distance_at(pixel));
        bridge_over(cap, at, surface, original.smooth_normal);
        /* Where a ledge holds less than has landed, the slopes shrink with the height. */
        float held = ea_saturate(max(cap.height_m, 0.03) / (surface.snow_m + 1e-9));
        surface.snow_m *= held;
        /* Nor do they shape a dusting that lies deeper than they do. */
        surface.snow_slope *= held * held * held * ea_smoothstep(0.6, 1.0, surface.snow_m / (cap.height_m + 1e-6));
        /* A rim or a dusting is snow even where its cells are bare, and it faces the lit ground that a top cannot see. */
        surface.snow_m = max(surface.snow_m, min(cap.height_m - surface.ice_m, 0.03));
        surface.bounce_view = max(surface.bounce_view, 0.6 * length(cap.rim) * surface.sky_view);
    }
    eaves_place place = eaves_place(at.point, rest_point(draw, at.mesh_point), original.smooth_normal,
                                    surface.snow_slope * inverse(linear_part(draw) + mat3(1e-9)), footprint_m, materials[at.material].is_dry != 0u);
    /* A rut is as soft on fine cells as on coarse ones beside them. */
    place.snow_slope *= is_cap ? inversesqrt(1.0 + 10.0 * dot(place.snow_slope, place.snow_slope)) : 1.0;
    /* A drift has settled out of the shape that its cells give it, and their gentle slopes would show as squares; as would all, from afar. */
    float settled = max(max(ea_smoothstep(0.1, 0.22, cap.height_m / frame.grain_scale), ea_smoothstep(0.03, 0.07, footprint_m)), ea_smoothstep(0.24, 0.1, length(place.snow_slope)));
    place.snow_slope = mix(place.snow_slope, cap.slope, is_cap ? settled : 0.0);
    ea_look look = original.look;
    look.porosity = surface.porosity;
    if (HAS_AGE && (draws[draw].traits & EA_IS_AGELESS) == 0u)
        look = age(look, surface, place, turn_from_rest(draw));
    /* Or a rim's grain would be drawn out into upright lines. */
    place.rest_point_m += cap.off_top_m * turn_from_rest(draw);
    eaves_surface shown = surface;
    vec3 load_normal = vec3(0.0);
    if (HAS_SNOW && !is_scenery && !is_ground) {
        shown.snow_m = snow_on_slope_m(surface, place.normal.y, at.face_normal.y, is_cap ? crumbled_m(cap, place) : 0.0);
        if (is_leafy && !is_cap)
            shown.snow_m = snow_on_leaf_m(shown.snow_m, place);
    } else if (HAS_SNOW && is_leafy) {
        shown.snow_m = surface.snow_m = carries_loads(draw) ? load_tree(surface.snow_m, place.rest_point_m, load_normal) : 0.0;
        /* Green is dull beside snow, and in its shade. */
        look.color = mix(look.color, 0.55 * mix(look.color, vec3(luminance(look.color)), 0.5), snowed_share());
    }
    if (is_soil) {
        look.color *= meadow_tint(place);
        if (EA_IS_SHOWN(EA_SHOWS_WATER | EA_SHOWS_SNOW))
            dress_soil(at, place, shown, look.color);
    }
    eaves_mask mask = eaves_weather(look, shown, place, turn_from_rest(draw));
    if (HAS_VISTA && !is_ground)
        look.color *= sodden_tint(place, mask.dampness * look.porosity * (1.0 - mask.snow));
    /* A wet leaf mirrors mostly other leaves, and a sharp image of the sky would frost the crown. */
    if (is_leafy)
        look.roughness = max(look.roughness, min(original.look.roughness, 0.5));
    if (HAS_SNOW && load_normal != vec3(0.0)) {
        look.normal = normalize(look.normal + 6.0 * mask.snow * load_normal);
        look.color *= mix(vec3(1.0), 0.6 * DEEP_IN_SNOW, mask.snow * ea_smoothstep(0.95, -0.1, load_normal.y));
    }
    vec3 shape_normal = original.smooth_normal;
    /* Snow follows a terrain's finer shape, and lies in shade where the ground is dark with woods. */
    if (HAS_SNOW && is_ground) {
        look.normal = normalize(look.normal + 1.2 * mask.snow * (original.look.normal - original.smooth_normal));
        look.color *= mix(1.0, mix(0.62, 1.0, ea_smoothstep(0.025, 0.075, luminance(original.look.color))), mask.snow * ea_smoothstep(0.02, 0.15, footprint_m));
    }
    if (HAS_SNOW && (is_cap || lip != NO_LIP)) {
        look.normal = leant_over(lip.rim, look.normal);
        look.color *= mix(vec3(1.0), lip.tint, is_cap ? mask.snow : 1.0);
        shape_normal = leant_over(cap.rim, shape_normal);
    }
    if (HAS_LABELS && keeps_labels())
        label(pixel, at, surface, shape_normal, mask);
    if (HAS_VIEW)
        look.color = diagnostic_color(original, look, surface, mask);

    float gain = materials[at.material].is_lit_at_dusk != 0u ? daylight.gains[EA_LIGHT_EMISSIVE_AT_DUSK] : daylight.gains[EA_LIGHT_EMISSIVE];
    imageStore(color_image, pixel, vec4(clamp(look.color, 0.0, 1.0), mask.pool > 0.5 ? -mask.pool : mask.snow > 0.7 ? -SNOW_MARK : look.metallic));
    imageStore(normal_image, pixel, vec4(look.normal, clamp(look.roughness, 0.03, 1.0)));
    /* Light spreads inside snow, so it shows no facets. */
    imageStore(ambient_image, pixel, vec4(surface.sky_view, surface.bounce_view, ea_fold(is_cap ? ea_normalize(mix(cap.face_normal, shape_normal, 0.8)) : at.face_normal).xy));
    imageStore(lit_image, pixel, vec4(min(gain * original.emissive, 1000.0) * (1.0 - 0.9 * mask.snow), mix(original.occlusion, 1.0, mask.snow)));
    float glint = HAS_SNOW ? mask.snow * (SNOW_MARK + glint_of_snow(place.rest_point_m, ray, length(frame.right) * distance_at(pixel))) : 0.0;
    imageStore(gloss_image, pixel, vec4(vec3(mask.dampness, is_leafy, is_ground || (is_soil && mask.pool < 0.5)) * (1.0 - mask.snow), glint));
}
