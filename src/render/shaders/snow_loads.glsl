/* Snow lies on a tree that is scenery in level loads of small clumps, with boughs between. */

const float CLUMP_M = 0.13;

/* Grass and the like bend, and shed it. */
bool carries_loads(uint draw)
{
    return draws[draw].is_scenery != 0u && (draws[draw].traits & EA_IS_LEAFY) != 0u && (draws[draw].sway_height_m == 0.0 || draws[draw].sway_height_m > 1.2);
}

/* Above 0 within one. The gradient is a metre's. */
ea_noise load_at(vec3 rest_point_m)
{
    const vec3 per_m = vec3(1.5, 3.0, 1.5);
    ea_noise load = ea_value_noise(ea_skew(rest_point_m * per_m));
    ea_noise clumps = ea_value_noise(ea_skew(rest_point_m) / CLUMP_M);
    return ea_noise(load.value + 0.55 * clumps.value - 0.15, ea_skew(load.gradient * 0.7) * per_m + ea_skew(clumps.gradient) * 0.4 / CLUMP_M);
}
