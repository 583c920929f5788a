/* The diagnostic views' colours. */

/* Four decades, up to `highest`. */
float on_log_scale(float value, float highest)
{
    return ea_saturate(1.0 + log2(value / highest + 1e-9) / 13.288);
}

vec3 diagnostic_color(source original, ea_look look, eaves_surface surface, eaves_mask mask)
{
    vec4 weights = surface.weights;
    float heaviest = max(max(weights.x, weights.y), max(weights.z, weights.w));
    uint cell = surface.cells[weights.x == heaviest ? 0 : weights.y == heaviest ? 1 : weights.z == heaviest ? 2 : 3];
    switch (heaviest > 0.0 || frame.diagnostic >= EA_VIEW_SNOW_NORMALS ? frame.diagnostic : EA_VIEW_FINAL) {
    case EA_VIEW_CELLS:
        return 0.05 + 0.8 * unpackUnorm4x8(ea_hash32(cell)).rgb;
    case EA_VIEW_SCALE:
        return ea_diagnostic_ramp(surface.shown);
    case EA_VIEW_KINDS:
        return ea_category_color(ea_cells[cell].y >> 16);
    case EA_VIEW_FORCING:
        return ea_diagnostic_ramp(on_log_scale(surface.rain_kg_m2_s * EA_MM_H_PER_KG_M2_S, 100.0));
    case EA_VIEW_TERMS:
        return mix(vec3(0.02) + vec3(0.5, 0.12, 0.0) * (surface.dampness - 0.6 * surface.film_cover) + vec3(0.0, 0.45, 0.1) * surface.film_cover,
                   mix(vec3(0.02, 0.12, 1.0), vec3(1.0), mask.snow), max(mask.pool, mask.snow));
    case EA_VIEW_WETNESS:
        return ea_diagnostic_ramp(mask.dampness);
    case EA_VIEW_RIPPLES:
        return mix(vec3(0.03), max(vec3(0.2, 0.2, 0.5) + vec3(2.0 * mask.ripple_slope, 0.0), 0.0), mask.pool);
    case EA_VIEW_SNOW_NORMALS:
        return mask.snow > 0.5 ? 0.5 + 0.5 * look.normal : vec3(0.0);
    case EA_VIEW_COLOR:
        return original.look.color;
    case EA_VIEW_DATA:
        return vec3(original.occlusion, original.look.roughness, original.look.metallic);
    default:
        return vec3(frame.diagnostic >= EA_VIEW_MOTION ? 0.05 : 0.2);
    }
}
