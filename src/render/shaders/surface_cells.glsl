/* The committed state at a point of a triangle, blended from its cells. */
#ifndef EAVES_SET
#define EAVES_SET 0
#endif
#include "render/shaders/surface_layout.h"

#define EA_SURFACE_BUFFER(slot, declaration) \
    layout(set = EAVES_SET, binding = slot, scalar) readonly buffer EaSurface##slot { declaration; }

#ifndef EA_HAS_WEATHER
layout(set = EAVES_SET, binding = EA_BIND_WEATHER, scalar) uniform EaWeather { ea_gpu_weather ea_weather; };
#endif
EA_SURFACE_BUFFER(EA_BIND_CHART_WORDS, uint ea_chart_words[]);
EA_SURFACE_BUFFER(EA_BIND_CHARTS, ea_chart ea_charts[]);
EA_SURFACE_BUFFER(EA_BIND_TILES, ea_tile ea_tiles[]);
EA_SURFACE_BUFFER(EA_BIND_TEXELS, uint ea_texels[]);
EA_SURFACE_BUFFER(EA_BIND_CELLS, uvec2 ea_cells[]);
EA_SURFACE_BUFFER(EA_BIND_STATES, uvec4 ea_states[]);
EA_SURFACE_BUFFER(EA_BIND_MOVER_STATES, uvec4 ea_mover_states[]);

#ifndef EA_POSSIBLE_EFFECTS
#define EA_POSSIBLE_EFFECTS 0xFFFFu
#endif
#define EA_IS_SHOWN(effects) ((EA_POSSIBLE_EFFECTS & (effects)) != 0u && (ea_weather.shown_effects & (effects)) != 0u)

ea_cell_state ea_state_of(uint cell)
{
    uvec4 words;
    if (cell < ea_weather.fixed_cell_count)
        words = ea_states[cell];
    else
        words = ea_mover_states[cell - ea_weather.fixed_cell_count];
    return ea_cell_state(words.x, words.y, words.z, uintBitsToFloat(words.w));
}

/* Of snow, ice and film. */
vec3 ea_depths_m(ea_cell_state state)
{
    vec3 roots = vec3(unpackUnorm2x16(state.depths).x, unpackUnorm4x8(state.depths).zw);
    return roots * roots * vec3(EA_DEEPEST_SNOW_M, EA_DEEPEST_ICE_M, EA_DEEPEST_FILM_M);
}

struct eaves_surface {
    float film_cover, dampness; /* 0 to 1, with the artist's dial. */
    float rain_kg_m2_s;         /* That reaches it. */
    float flow_kg_m_s;
    float pool_level_m, relief_m;
    float pool_share; /* Of the cells round it, those whose pool stands at about that level. */
    float snow_m, ice_m;
    vec3 snow_slope; /* The gradient of snow_m, in the mesh's own space. */
    float porosity;
    float sky_view, bounce_view;
    uvec4 cells;
    vec4 weights; /* They sum to 1; or to 0 where there are no cells. */
    float shown;
};

eaves_surface ea_blend_cells(uvec4 cells, vec4 weights, out vec4 snows_m)
{
    weights /= max(dot(weights, vec4(1.0)), 1e-20);
    vec4 traits = vec4(0.0);
    vec4 water = vec4(0.0);
    vec4 rest = vec4(0.0); /* Snow, ice, relief, the diagnostic. */
    vec4 levels_m;
    bool has_weather = EA_IS_SHOWN(EA_SHOWS_WATER | EA_SHOWS_SNOW);
    for (int corner = 0; corner < 4; corner++) {
        uvec2 cell = ea_cells[cells[corner]];
        vec4 own = unpackUnorm4x8(cell.x);
        ea_cell_state state = ea_cell_state(0u, 0u, 0u, -1e30);
        if (has_weather)
            state = ea_state_of(cells[corner]);
        vec3 depths_m = ea_depths_m(state);
        snows_m[corner] = depths_m.x;
        traits += weights[corner] * vec4(own.xy * own.xy, own.zw);
        water += weights[corner] * vec4(unpackUnorm4x8(state.water).xy, ea_byte_rate(state.water >> 16 & 255u), ea_byte_rate(state.water >> 24));
        rest += weights[corner] * vec4(depths_m.xy, unpackUnorm2x16(cell.y).x * EA_DEEPEST_RELIEF_M, unpackUnorm4x8(cell.y).z);
        levels_m[corner] = weights[corner] > 0.0 ? state.pool_level_m : -1e30;
    }
    float level_m = max(max(levels_m.x, levels_m.y), max(levels_m.z, levels_m.w));
    float pool_share = dot(weights, max(1.0 + (levels_m - level_m) / 0.003, 0.0));
    float dial = ea_weather.dial * traits.w;
    vec2 views = weights == vec4(0.0) ? vec2(0.25) : traits.xy;
    return eaves_surface(max(water.x, ea_dialled_cover(dial)), max(water.y, ea_dialled_dampness(dial)), water.z, water.w,
                         level_m, rest.z, pool_share, rest.x, rest.y, vec3(0.0), traits.z, views.x, views.y, cells, weights, rest.w);
}

eaves_surface ea_surface_at(uint key, uint triangle, vec3 mesh_point, bool is_back, bool is_strayed)
{
    uint word = key == EA_NONE ? EA_NONE : ea_chart_words[key + triangle];
    ea_chart chart = ea_charts[word == EA_NONE ? 0u : word & ~EA_CHART_FLIPPED];
    ea_tile_point point = ea_chart_locate(chart, mesh_point, uint(is_back != ((word & EA_CHART_FLIPPED) != 0u)));
    ea_tile tile = ea_tiles[point.tile];
    ea_texel_quad quad = ea_tile_quad(tile, is_strayed ? ea_strayed(tile, point) : point);
    uvec4 cells = uvec4(0u);
    vec4 weights = vec4(0.0);
    for (uint corner = 0u; corner < 4u; corner++) {
        uint cell = word == EA_NONE || tile.width == 0u ? EA_NONE : ea_texels[ea_quad_texel(quad, corner)];
        cells[corner] = cell == EA_NONE ? 0u : cell;
        weights[corner] = cell == EA_NONE ? 0.0 : ea_quad_weight(quad, corner);
    }
    vec4 snows_m;
    eaves_surface surface = ea_blend_cells(cells, weights, snows_m);
    snows_m = mix(snows_m, vec4(surface.snow_m), equal(weights, vec4(0.0)));
    surface.snow_slope = chart.u_axis * float(tile.width) * mix(snows_m.y - snows_m.x, snows_m.w - snows_m.z, quad.share_v) +
                         chart.v_axis * float(tile.height) * mix(snows_m.z - snows_m.x, snows_m.w - snows_m.y, quad.share_u);
    return surface;
}

/* key is eaves_renderer_instance_key's. The point is in the mesh's own space. A triangle's back is
 * the side from which it winds clockwise there. */
eaves_surface eaves_surface_at(uint key, uint triangle, vec3 mesh_point, bool is_back)
{
    return ea_surface_at(key, triangle, mesh_point, is_back, false);
}
