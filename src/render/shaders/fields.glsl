/* The patchwork of fields round a wide scene. Its far soil and the painted farmland share it. */

struct field {
    vec4 chance;
    float to_hedge_m;
    float furrows; /* A coordinate across them, in metres. */
};

/* Strips that wander, each cut into plots of its own length. */
field field_at(vec2 point_m)
{
    const float strip_m = 115.0;
    vec2 place = mat2(0.87, 0.5, -0.5, 0.87) * point_m / strip_m;
    place += 0.9 * vec2(ea_flat_noise(0.23 * place.x, 0.23 * place.y), ea_flat_noise(0.19 * place.y + 7.0, 0.19 * place.x));
    uint strip = uint(int(floor(place.y)));
    float stretch = 0.9 + 0.9 * ea_hash_unit(strip);
    place.x = place.x / stretch + ea_hash_unit(~strip);
    vec2 to_edges_m = (0.5 - abs(fract(place) - 0.5)) * strip_m * vec2(stretch, 1.0);
    vec4 chance = unpackUnorm4x8(ea_hash32(ea_lattice_key(uint(int(floor(place.x))), strip, 1u)));
    return field(chance, min(to_edges_m.x, to_edges_m.y), strip_m * (chance.w < 0.5 ? place.x * stretch : place.y));
}

/* What its crop does to the colour of grass: pasture, dark or pale, and some hay and stubble. */
vec3 tint_of(field own, float footprint_m)
{
    vec3 pasture = mix(vec3(0.36, 0.5, 0.5), vec3(0.9, 0.85, 0.9), own.chance.y);
    vec3 tint = own.chance.x < 0.2 ? mix(vec3(0.85, 0.58, 1.2), vec3(1.25, 0.85, 1.4), own.chance.y) : pasture;
    tint *= 1.0 + 0.12 * own.chance.z * sin(0.7 * own.furrows) * ea_smoothstep(6.0, 2.0, footprint_m);
    float verge_m = max(1.0, 0.3 * footprint_m);
    return mix(tint, vec3(0.16, 0.25, 0.3), ea_smoothstep(1.6 * verge_m, 0.4 * verge_m, own.to_hedge_m) * min(0.8 / verge_m, 0.6));
}
