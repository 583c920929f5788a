/* Snow lies on a tree that is scenery in level loads, each over many leaves, with boughs between. */

/* Grass and the like bend, and shed it. */
bool carries_loads(uint draw)
{
    return draws[draw].is_scenery != 0u && (draws[draw].traits & EA_IS_LEAFY) != 0u && (draws[draw].sway_height_m == 0.0 || draws[draw].sway_height_m > 1.2);
}

/* Above 0 within one. The gradient is a metre's. */
ea_noise load_at(vec3 rest_point_m)
{
    const vec3 per_m = vec3(1.3, 3.4, 1.3);
    ea_noise load = ea_value_noise(ea_skew(rest_point_m * per_m));
    return ea_noise(load.value - 0.17, ea_skew(load.gradient) * per_m);
}
