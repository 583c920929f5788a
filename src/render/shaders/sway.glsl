/* A draw's point as the wind has it. Every view and the materials must agree on this. */
bool sways(uint draw)
{
    return draws[draw].sway_height_m > 0.0 && frame.sway_reach_m > 0.0 &&
           ((draws[draw].traits & EA_SPRAWLS) != 0u || distance(draws[draw].sway_base, frame.sway_eye) < frame.sway_reach_m);
}

vec3 sway_m(uint draw, vec3 point, ea_breeze air)
{
    vec3 base = draws[draw].sway_base;
    vec3 from_base = point - base;
    float height_m = draws[draw].sway_height_m;
    float away_m = distance(base, frame.sway_eye);
    if ((draws[draw].traits & EA_SPRAWLS) != 0u) {
        /* Each part of a hedge or a merged wood moves as a small plant of its own would. */
        from_base = vec3(0.2 * height_m * sin(point.x / height_m), min(from_base.y, height_m), 0.2 * height_m * sin(point.z / height_m));
        base = point * (0.2 / height_m);
        away_m = distance(point, frame.sway_eye);
    }
    return ea_sway_in(air, from_base, base, height_m, ea_smoothstep(frame.sway_reach_m, 0.75 * frame.sway_reach_m, away_m),
                      (draws[draw].traits & EA_FLUTTERS) != 0u ? 1.0 : 0.06);
}

vec3 swayed(uint draw, vec3 point)
{
    return point + sway_m(draw, point, ea_present_breeze());
}
