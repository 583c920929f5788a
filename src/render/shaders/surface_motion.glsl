/* The ways in which water moves on a surface. */

const float EA_BEAD_SPACING_M = 0.009; /* Of the largest. */

/* The slope, in x and z, of the rings that rain makes on standing water. Each quarter of the
 * intensity adds a layer, with a size, rate and bearing of its own, so that no tile shows. */
vec2 eaves_ripple_slope(vec3 point_m, float rain_kg_m2_s, float footprint_m)
{
    float intensity = ea_saturate(0.19 * log2(1.0 + 1.2 * rain_kg_m2_s * EA_MM_H_PER_KG_M2_S));
    vec2 slope = vec2(0.0);
    for (int layer = 0; layer < 4; layer++) {
        float side_m = 0.4 - 0.05 * float(layer);
        vec2 axis = vec2(cos(1.1 * float(layer) + 0.4), sin(1.1 * float(layer) + 0.4));
        vec2 place = vec2(dot(point_m.xz, axis), dot(point_m.zx, axis * vec2(1.0, -1.0))) / side_m + 0.37 * float(layer);
        uint key = ea_hash32(ea_lattice_key(uint(int(floor(place.x))), uint(int(floor(place.y))), 0u) + uint(layer));
        float cycles_a_period = float(352 + 61 * layer);
        float cycles = mod(ea_weather.clock_s * cycles_a_period / EA_CLOCK_PERIOD_S + float(key >> 16) / 65536.0, cycles_a_period);
        vec4 chance = unpackUnorm4x8(ea_hash32(key + uint(cycles)));
        float radius = 0.27 + 0.2 * chance.z;
        vec2 offset = fract(place) - 0.5 - (2.0 * chance.xy - 1.0) * (0.5 - radius);
        float outward = length(offset) / radius;
        float age = fract(cycles);
        float behind = clamp((sqrt(age) - outward) * 2.1, 0.0, 1.0);
        float wave = sin(4.0 * EA_PI * behind) * (1.0 - behind) * (1.0 - age);
        vec2 own = offset * (wave / (length(offset) + 0.01)) * ea_saturate(8.0 * (4.0 * intensity - float(layer) - chance.w));
        slope += own.x * axis + own.y * vec2(-axis.y, axis.x);
    }
    return 0.6 * slope * ea_octave_weight(0.08, footprint_m);
}

/* Water runs down a steep face in threads, with beads that slide along them, and over level ground
 * in wavelets. Gives how far the point is in a thread, and the slope of the water. */
vec4 ea_rivulets(vec3 point_m, vec3 normal, float flow_kg_m_s, float footprint_m)
{
    float strength = ea_smoothstep(-13.0, -6.5, log2(flow_kg_m_s + 1e-9));
    float steepness = 1.0 - ea_smoothstep(0.8, 0.98, normal.y);
    vec3 turned = vec3(0.8 * point_m.x + 0.6 * point_m.z, point_m.y, 0.8 * point_m.z - 0.6 * point_m.x);
    vec3 per_m = vec3(24.0, 1.3, 24.0);
    ea_noise threads = ea_value_noise((turned + ea_meander_m(point_m)) * per_m);
    /* It sinks through the surface, which on any slope looks like motion downhill. */
    float sunk_m = 0.5 * ea_weather.clock_s;
    ea_noise beads = ea_value_noise(vec3(turned.x * 21.0, (turned.y + sunk_m) * 11.0, turned.z * 21.0));
    float across = (threads.value + 0.12 * beads.value) / (0.05 + 0.3 * strength);
    float in_thread = ea_saturate(1.0 - across * across) * steepness;
    vec3 slope = (0.1 + 0.15 * in_thread) * beads.gradient * mix(0.18, in_thread, steepness) -
                 0.28 * across * in_thread * threads.gradient * vec3(1.0, 0.05, 1.0);
    slope = vec3(0.8 * slope.x - 0.6 * slope.z, slope.y, 0.8 * slope.z + 0.6 * slope.x);
    return vec4(slope, in_thread) * ea_saturate(3.0 * strength) * ea_octave_weight(0.03, footprint_m);
}

/* Water stands in beads on what it cannot soak. Each is where the surface cuts a ball that lies
 * within one cell of a lattice. Gives the level part of its normal, and how far the point is in it. */
vec4 ea_beads(vec3 point_m, vec3 normal, float wetness, float footprint_m)
{
    vec4 found = vec4(0.0);
    for (float side_m = EA_BEAD_SPACING_M; side_m > 2.5 * footprint_m && side_m > 0.001 && found.w == 0.0; side_m *= 0.43) {
        vec3 place = ea_skew(point_m) / side_m;
        /* Bent, and with each row slid along, or the beads would line up like rivets. */
        place += 0.3 * ea_value_noise(0.37 * place).gradient;
        uint slab = uint(int(floor(place.x)));
        place.y += ea_hash_unit(slab);
        place.z += ea_hash_unit(ea_lattice_key(slab, 0u, 0u) + uint(int(floor(place.y))));
        uvec3 cell = uvec3(ivec3(floor(place)));
        uint key = ea_hash32(ea_lattice_key(cell.x, cell.y, cell.z));
        vec4 chance = unpackUnorm4x8(key);
        float radius = (0.22 + 0.24 * chance.w) * ea_saturate(4.0 * wetness - 2.5 * ea_hash_unit(key)) + 1e-4;
        vec3 offset = ea_skew(fract(place) - 0.5 - (2.0 * chance.xyz - 1.0) * (0.5 - radius));
        float cut = sqrt(max(radius * radius - dot(offset, normal) * dot(offset, normal), 1e-12));
        vec3 outward = ea_flatten(offset, normal) / cut;
        float inside = ea_saturate((1.0 - length(outward)) * cut * side_m / (0.5 * footprint_m));
        found = vec4(outward, 1.0) * inside * ea_saturate(0.4 * side_m / footprint_m - 1.0);
    }
    return found;
}

/* A bead is a lens, which is dark along its top and gathers the sky's light at its foot. */
ea_look ea_apply_beads(ea_look look, vec4 beads, vec3 smooth_normal)
{
    look.color *= 1.0 - 0.35 * dot(beads.xyz, beads.xyz) - 0.55 * beads.y;
    look.color += 0.2 * max(-beads.y, 0.0) * dot(beads.xyz, beads.xyz);
    look.roughness = mix(look.roughness, 0.05, beads.w);
    look.normal = normalize(mix(look.normal, smooth_normal, beads.w) + 1.1 * beads.xyz);
    return look;
}
