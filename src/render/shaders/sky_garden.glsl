/* Behind a prop that stands alone: a lawn and trees, as far out of focus as a lens would have them. */

const float GARDEN_TREES_M = 45.0;

/* Points of light, spread into discs. Each lies within its own box, and the boxes close the circle. */
float blur_discs(vec3 direction, float boxes_a_turn)
{
    vec2 place = vec2(sky_uv(direction).x, direction.y / (2.0 * EA_PI) + 1.0) * boxes_a_turn;
    place.y += ea_hash_unit(uint(place.x));
    vec4 chance = unpackUnorm4x8(ea_hash32(ea_lattice_key(uint(place.x), uint(place.y), uint(boxes_a_turn))));
    float radius = 0.011 * boxes_a_turn / (2.0 * EA_PI);
    vec2 middle = mix(vec2(radius), vec2(1.0 - radius), chance.xy);
    return square(square(chance.z)) * ea_smoothstep(radius, 0.72 * radius, distance(fract(place), middle));
}

vec3 with_garden(vec3 behind, vec3 horizon, vec3 direction)
{
    vec3 bearing = normalize(vec3(direction.x, 1e-6, direction.z));
    float snowed = snowed_share();
    float sunny = 1.0 - dullness();
    float discs = blur_discs(direction, 190.0) + blur_discs(direction, 163.0) + blur_discs(direction, 131.0);

    /* The trees' shadows lie across the lawn. */
    float dip = max(-direction.y, 0.0);
    vec3 on_lawn = vec3(1.4 * bearing.xz / (dip + 0.45), 1.9 * log(dip + 0.05));
    float open = ea_smoothstep(-0.6, 0.45, billows(on_lawn, 2) + 0.9 * ea_smoothstep(0.0, 0.13, dip) - 0.7);
    float worn = billows(1.7 * on_lawn + 5.0, 3);
    vec3 grass = mix(vec3(0.07, 0.105, 0.035), vec3(0.135, 0.14, 0.055), ea_smoothstep(-0.55, 0.55, worn)) * (1.0 + 0.17 * discs * open);
    vec3 lawn = mix(grass, vec3(0.8, 0.83, 0.88) * (1.0 + 0.15 * worn), snowed) * mix(daylight.ground, 0.8 * daylight.open_sky, (1.0 - open) * mix(0.45, 0.85, sunny));
    lawn *= 1.0 - 0.45 * ea_smoothstep(0.1, 0.6, dip) * (1.0 - 0.7 * snowed);
    lawn = mix(horizon, lawn, country_clearness(GARDEN_TREES_M * 0.06 / (dip + 0.03)));
    behind = mix(behind, lawn, ea_smoothstep(-0.005, -0.03, direction.y));

    float clumps = billows(7.5 * direction, 2);
    float lit = ea_smoothstep(-0.55, 0.8, clumps - billows(7.5 * direction + 0.3 * normalize(frame.sunward + vec3(0.0, 1.0, 0.0)), 2) + 0.5 * clumps);
    lit *= ea_smoothstep(-0.03, 0.09, direction.y);
    vec3 leaves = mix(vec3(0.05, 0.085, 0.025), vec3(0.12, 0.125, 0.025), ea_smoothstep(-0.2, 0.5, billows(2.7 * bearing + 9.0, 1)));
    vec3 trees = mix(leaves, mix(vec3(0.05, 0.06, 0.06), vec3(0.5, 0.53, 0.58), lit), snowed) * mix(0.8 * daylight.open_sky, daylight.ground, lit * (0.7 + discs) + 0.12 * discs);
    trees = mix(horizon, trees, country_clearness(2.0 * GARDEN_TREES_M));

    float within = 0.16 + 0.3 * billows(2.1 * bearing + 3.0, 2) + 0.1 * clumps - direction.y;
    /* The sky shows through where a crown is thin. */
    float cover = ea_smoothstep(-0.03, 0.03, within) * (1.0 - 0.25 * min(discs, 1.0) * ea_smoothstep(0.09, 0.0, within));
    return mix(behind, trees, cover * ea_smoothstep(-0.04, -0.012, direction.y));
}
