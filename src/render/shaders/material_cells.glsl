/* The committed state at a point of a triangle, blended from its cells. */
READ_BUFFER(EA_BIND_CHART_WORDS, uint chart_words[]);
READ_BUFFER(EA_BIND_CHARTS, ea_chart charts[]);
READ_BUFFER(EA_BIND_TILES, ea_tile tiles[]);
READ_BUFFER(EA_BIND_TEXELS, uint texels[]);
READ_BUFFER(EA_BIND_CELLS, ea_gpu_cell cells[]);
READ_BUFFER(EA_BIND_COVERS, uint cover_words[]);

struct surface_state {
    uvec4 corner_cells;
    vec4 corner_weights;
    vec4 water; /* Film cover, dampness, porosity, the diagnostic. */
    vec2 light;
    vec3 depths_m; /* Snow, ice, relief. */
    float pool_level_m;
    float weight;
    uint nearest_cell;
    float nearest_weight;
};

void blend_in(inout surface_state state, uint corner, uint index, float weight)
{
    ea_gpu_cell cell = cells[index];
    state.corner_cells[corner] = index;
    state.corner_weights[corner] = weight;
    state.weight += weight;
    float share = weight / state.weight;
    state.water = mix(state.water, unpackUnorm4x8(cell.water), share);
    state.light = mix(state.light, unpackUnorm2x16(cell.light), share);
    vec2 roots = unpackUnorm2x16(cell.snow);
    state.depths_m = mix(state.depths_m, vec3(roots * roots * EA_DEEPEST_SNOW_M, cell.relief_m), share);
    state.pool_level_m = max(state.pool_level_m, cell.pool_level_m);
    if (weight > state.nearest_weight) {
        state.nearest_weight = weight;
        state.nearest_cell = index;
    }
}

surface_state state_at(uint draw, uint triangle, vec3 mesh_point, bool is_back, vec3 normal)
{
    surface_state state = surface_state(uvec4(0u), vec4(0.0), vec4(0.0), vec2(0.25), vec3(0.0), -1e30, 0.0, EA_NONE, 0.0);
    if (draws[draw].is_scenery != 0u) {
        if (draws[draw].stand_in_cell != EA_NONE)
            blend_in(state, 0u, draws[draw].stand_in_cell, 1.0);
        state.light = vec2(1.0, 0.5 - 0.5 * normal.y);
        state.depths_m.xy *= ea_smoothstep(0.5, 0.87, normal.y);
        state.pool_level_m = -1e30;
        return state;
    }
    uint word = chart_words[draws[draw].first_chart_word + triangle];
    if (word == EA_NONE)
        return state;
    uint face = uint(is_back != ((word & EA_CHART_FLIPPED) != 0u));
    ea_tile_point point = ea_chart_locate(charts[word & ~EA_CHART_FLIPPED], mesh_point, face);
    ea_tile tile = tiles[point.tile];
    ea_texel_quad quad = ea_tile_quad(tile, point);
    for (uint corner = 0u; corner < 4u && tile.width != 0u; corner++) {
        uint cell = texels[ea_quad_texel(quad, corner)];
        if (cell != EA_NONE)
            blend_in(state, corner, cell, ea_quad_weight(quad, corner));
    }
    return state;
}

/* Of four substances. */
vec4 covers_at(surface_state state, uint word)
{
    vec4 sum = vec4(0.0);
    for (uint corner = 0u; corner < 4u; corner++) {
        vec4 roots = unpackUnorm4x8(cover_words[state.corner_cells[corner] * frame.cover_words + word]);
        sum += state.corner_weights[corner] * roots * roots;
    }
    return sum / max(state.weight, 1e-9);
}
