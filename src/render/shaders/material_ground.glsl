/* How the material pass shades a terrain, and the soil and grass of any other mesh. */

const float TUFT_HEIGHT_M = 0.03;

/* Its vertex colours are the same law, more coarsely. A picture that was draped on it is kept. Gives
 * the lip of its snow. */
snow_lip dress_ground(fragment at, float footprint_m, inout source original, inout eaves_surface surface)
{
    vec2 above_m = corner_uvs(draws[at.draw].uvs[1], at.vertices) * at.weights;
    ea_look ground = ea_look_of_ground(ea_ground_place(at.mesh_point, original.smooth_normal, above_m.x, above_m.y, footprint_m));
    if (draws[at.draw].colors != EA_NONE)
        original.look.color = ground.color;
    original.look.normal = ground.normal;
    original.look.roughness = ground.roughness;
    /* A coarse cell knows how much it holds, and the finer shape says where that can lie. */
    float held = ea_smoothstep(0.0, 0.15, above_m.x) * ea_smoothstep(0.6, 0.8, 0.5 * (ground.normal.y + original.smooth_normal.y));
    surface.snow_m *= held;
    /* Water that laps a bank eats its snow back unevenly. */
    snow_lip lip = NO_LIP;
    if (HAS_SNOW && above_m.x < 1.2) {
        ea_noise bites = ea_ground_octave(at.mesh_point, 0.45, footprint_m);
        float lapped_m = 0.22 + 0.1 * ea_ground_octave(at.mesh_point, 1.9, footprint_m).value + 0.06 * bites.value + 0.02 * ea_ground_octave(at.mesh_point, 0.16, footprint_m).value;
        vec3 downhill = ea_normalize(original.smooth_normal * vec3(1.0, 0.0, 1.0)) + 0.4 * bites.gradient;
        lip = cut_snow((above_m.x - lapped_m) / (0.05 + 0.035 * bites.value), downhill, footprint_m, surface.snow_m);
        /* It buries the pebbles. */
        original.look.normal = normalize(mix(original.look.normal, original.smooth_normal, ea_smoothstep(0.005, 0.03, surface.snow_m) * ea_smoothstep(1.2, 0.8, above_m.x)));
    }
    surface.ice_m *= held;
    surface.film_cover *= 0.45;
    surface.flow_kg_m_s = 0.0;
    surface.pool_level_m = surface.relief_m > 0.0 ? surface.pool_level_m : -1e30;
    return lip;
}

/* From afar a tiled texture is one flat colour, where real ground is lusher and drier by turns. */
vec3 meadow_tint(eaves_place at)
{
    ea_noise fields = ea_ground_octave(at.rest_point_m, 110.0, 0.25 * at.footprint_m);
    float patches = ea_ground_octave(at.rest_point_m + 6.0 * fields.gradient, 23.0, 0.25 * at.footprint_m).value;
    float lushness = 0.7 * fields.value + 0.6 * patches + 0.45 * ea_ground_octave(at.rest_point_m, 5.3, 0.25 * at.footprint_m).value;
    vec3 tint = mix(vec3(1.0), mix(vec3(1.12, 1.0, 1.0), vec3(0.42, 0.56, 0.55), ea_smoothstep(-0.5, 0.7, lushness)), ea_smoothstep(0.08, 0.5, at.footprint_m));
    vec2 from_middle_m = at.point_m.xz - frame.country_middle.xz;
    float farmed = frame.farmland_m > 0.0 ? ea_smoothstep(0.0, 40.0, length(from_middle_m) - frame.detail_m) : 0.0;
    return farmed > 0.0 ? mix(tint, tint_of(field_at(from_middle_m), at.footprint_m) * (1.0 - 0.13 * lushness), farmed) : tint;
}

/* Water wicks through soil and flakes lodge in its tufts, so a bank is damp and frosted on every
 * facet that is open to the sky, however steep and whichever way it faces. */
void dress_soil(fragment at, eaves_place place, inout eaves_surface surface, inout vec3 color)
{
    if (draws[at.draw].stand_in_cell == EA_NONE)
        return;
    ea_cell_state open = ea_state_of(draws[at.draw].stand_in_cell);
    float upness = at.face_normal.y;
    /* Level ground is left to its cells, which know what shelters it. */
    float openness = ea_smoothstep(0.08, 0.3, surface.sky_view - 0.4 * max(upness, 0.0)) * ea_smoothstep(0.95, 0.85, upness);
    vec3 ledges_m = place.rest_point_m * vec3(1.0, 2.2, 1.0);
    float tufts = ea_ground_octave(ledges_m, 2.3, place.footprint_m).value + 1.3 * ea_ground_octave(ledges_m, 0.6, place.footprint_m).value;
    surface.flow_kg_m_s = 0.0;
    surface.film_cover *= 0.45;
    /* Soil's cells are coarse, and a pool would end square where they do. */
    if (surface.pool_level_m > at.point.y)
        surface.pool_level_m = mix(at.point.y, surface.pool_level_m, square(square(surface.pool_share)));
    surface.pool_level_m -= TUFT_HEIGHT_M * ea_saturate(0.3 + tufts);
    if (EA_IS_SHOWN(EA_SHOWS_WATER))
        surface.dampness = max(surface.dampness, openness * unpackUnorm4x8(open.water).y);
    if (!HAS_SNOW)
        return;
    float lodged_m = min(0.15 * ea_depths_m(open).x, 0.009) * exp(1.2 * tufts + 3.5 * max(place.normal.y, 0.2) - 1.5);
    /* Seen edge-on, the tufts' loads hide the gaps between them. */
    lodged_m *= 1.0 + 6.0 * ea_smoothstep(0.55, 0.2, abs(dot(at.face_normal, normalize(at.point - frame.eye))));
    surface.snow_m = max(surface.snow_m, min(openness * openness * lodged_m, 0.03));
    /* On a bank, a tuft that can be seen is covered or it is not. */
    float seen = ea_octave_weight(0.6, 0.5 * place.footprint_m) * ea_smoothstep(0.95, 0.85, upness);
    if (seen > 0.0 && surface.snow_m < 0.03) {
        float blades = ea_ground_octave(ledges_m, 0.27, 0.5 * place.footprint_m).value;
        surface.snow_m = min(surface.snow_m * pow(surface.snow_m / 0.005 * exp(1.1 * blades) + 1e-9, 3.0 * seen), 0.03);
    }
    /* What shows between the tufts is in their shade. */
    color = mix(color, 0.3 * mix(color, luminance(color) * vec3(1.1, 1.0, 0.7), 0.6), ea_smoothstep(0.0, 0.02, ea_depths_m(open).x) * max(ea_smoothstep(0.0, 0.3, openness), ea_smoothstep(0.0, 0.003, surface.snow_m)));
}

/* Over a wide stretch of porous ground, water gathers in patches and darkens them further. */
vec3 sodden_tint(eaves_place at, float wetness)
{
    ea_noise broad = ea_ground_octave(at.rest_point_m, 13.0, at.footprint_m);
    float hollowness = 0.6 * broad.value + 0.45 * ea_ground_octave(at.rest_point_m + 1.5 * broad.gradient, 3.1, at.footprint_m).value;
    return mix(vec3(1.0), vec3(0.56, 0.48, 0.5), wetness * ea_smoothstep(0.3, 0.8, at.normal.y) * ea_smoothstep(-0.7, 0.5, hollowness));
}
