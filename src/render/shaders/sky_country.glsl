/* The country that is painted beyond the scene. */

/* By the scene's own law, so that the two meet. */
float country_clearness(float path_m)
{
    return exp(-(frame.extinction_per_m * (1.0 + min(path_m, frame.country_m + 100.0) * frame.thickening_per_m) + max(frame.clear_air_per_m, 1e-4)) * path_m);
}

/* Its cover, and the light on its crowns. */
vec2 belt_of_trees(vec3 direction, vec3 bearing)
{
    float over_foot = direction.y + 0.002;
    float grown = ea_smoothstep(-0.3, 0.25, billows(5.0 * bearing, 3));
    float crest = grown * 0.013 * (1.0 + 0.9 * billows(48.0 * bearing, 2)) + 0.003;
    float clumps = billows(85.0 * direction, 2);
    float cover = ea_smoothstep(0.0007, -0.0007, over_foot - crest * (1.0 + 0.25 * clumps)) * ea_smoothstep(-0.0007, 0.0007, over_foot);
    return vec2(cover, max(0.45 + 1.3 * ea_saturate(over_foot / crest) + 1.6 * clumps, 0.3));
}

/* Two ranges of low hills, a belt of trees and a plain, paler with distance. */
vec3 with_country(vec3 sky, vec3 horizon, vec3 direction)
{
    vec3 bearing = normalize(vec3(direction.x, 1e-6, direction.z));
    float snowed = snowed_share();
    vec3 woods = mix(vec3(0.035, 0.05, 0.035), vec3(0.2, 0.22, 0.24), snowed) * daylight.ground;
    vec3 fields = mix(vec3(0.105, 0.11, 0.06), vec3(0.8, 0.83, 0.88), snowed) * daylight.ground;
    for (int range = 0; range < 2 && direction.y > -0.012; range++) {
        float crest = (0.028 - 0.016 * float(range)) * (1.0 + 1.5 * billows(bearing * (1.3 + 2.0 * float(range)), 5));
        float cleared = ea_smoothstep(-0.1, 0.3, billows(vec3(7.0, 60.0, 7.0) * direction + float(range), 3));
        /* Mist lies at its foot. */
        float path_m = (6500.0 - 3700.0 * float(range)) * (1.35 - 0.45 * ea_saturate(direction.y / max(crest, 0.002)));
        vec3 hill = mix(horizon, mix(woods, fields, cleared) * (1.0 + 0.5 * cleared * (1.0 - snowed)), country_clearness(1.8 * path_m));
        sky = mix(hill, sky, ea_smoothstep(-0.0012, 0.0012, direction.y - crest));
    }
    float trees_m = 330.0 + 1.3 * frame.country_m;
    /* Nearer ground is the scene's to supply, so this is too blurred for anything to float above. */
    float dip = max(-direction.y, 0.0);
    float openness = ea_smoothstep(-0.45, 0.45, billows(vec3(1.5 * bearing.xz, 1.1 * log(dip + 0.012)) * 1.2, 3));
    vec3 land = mix(woods, fields, 0.15 + 0.5 * openness);
    /* Round a wide scene only a strip shows. It carries on that ground, or it would outline it. */
    vec3 carried_on = mix(frame.ground_albedo * mix(vec3(0.5, 0.56, 0.5), vec3(0.9, 0.8, 0.7), openness) * daylight.ground, fields, max(snowed, 0.6 * ea_smoothstep(0.016, 0.0, dip) * (1.3 - openness)));
    land = mix(land, carried_on, ea_smoothstep(300.0, 900.0, frame.country_m));
    land = mix(horizon, land, country_clearness(mix(60.0 + frame.country_m, trees_m, 0.04 / (dip + 0.04))));
    /* Round a terrain it is lost in the air's own blue. */
    land = mix(land, horizon * mix(vec3(0.3, 0.38, 0.5), vec3(0.9), exp(6.0 * min(direction.y, 0.0))), frame.haze_blueness);
    vec3 whole = mix(land, sky, ea_smoothstep(-0.003, 0.0, direction.y));
    vec2 trees = abs(direction.y) < 0.03 ? belt_of_trees(direction, bearing) : vec2(0.0);
    return mix(whole, mix(horizon, woods * trees.y, country_clearness(trees_m)), trees.x * (1.0 - frame.haze_blueness));
}
