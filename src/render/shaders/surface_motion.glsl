/* The ways in which water moves on a surface. */

/* The slope, in x and z, of the rings that rain makes on standing water. Each quarter of the
 * intensity adds a layer, with a size, rate and bearing of its own, so that no tile shows. */
vec2 eaves_ripple_slope(vec3 point_m, float rain_kg_m2_s, float footprint_m)
{
    float intensity = ea_saturate(0.19 * log2(1.0 + 1.2 * rain_kg_m2_s * EA_MM_H_PER_KG_M2_S));
    vec2 slope = vec2(0.0);
    for (int layer = 0; layer < 4; layer++) {
        float side_m = 0.27 - 0.037 * float(layer);
        vec2 axis = vec2(cos(1.1 * float(layer) + 0.4), sin(1.1 * float(layer) + 0.4));
        vec2 place = vec2(dot(point_m.xz, axis), dot(point_m.zx, axis * vec2(1.0, -1.0))) / side_m + 0.37 * float(layer);
        uint key = ea_hash32(uint(int(floor(place.x))) * 0x8DA6B343u + uint(int(floor(place.y))) * 0xD8163841u + uint(layer));
        float cycles_a_period = float(352 + 61 * layer);
        float cycles = mod(ea_weather.clock_s * cycles_a_period / EA_CLOCK_PERIOD_S + float(key >> 16) / 65536.0, cycles_a_period);
        vec4 chance = unpackUnorm4x8(ea_hash32(key + uint(cycles)));
        float radius = 0.27 + 0.2 * chance.z;
        vec2 offset = fract(place) - 0.5 - (2.0 * chance.xy - 1.0) * (0.5 - radius);
        float outward = length(offset) / radius;
        float age = fract(cycles);
        float behind = clamp((sqrt(age) - outward) * 2.1, 0.0, 1.0);
        float wave = sin(5.0 * EA_PI * behind) * (1.0 - behind) * (1.0 - age) * (1.0 - age);
        vec2 own = offset * (wave / (length(offset) + 0.01)) * ea_saturate(8.0 * (4.0 * intensity - float(layer) - chance.w));
        slope += own.x * axis + own.y * vec2(-axis.y, axis.x);
    }
    return 0.55 * slope * ea_octave_weight(0.045, footprint_m);
}

/* Water runs down a steep face in threads, with beads that slide along them, and over level ground
 * in wavelets. Gives how far the point is in a thread, and the slope of the water. */
vec4 ea_rivulets(vec3 point_m, vec3 normal, float flow_kg_m_s, float footprint_m)
{
    float strength = ea_smoothstep(-13.0, -6.5, log2(flow_kg_m_s + 1e-9));
    float steepness = 1.0 - ea_smoothstep(0.8, 0.98, normal.y);
    vec3 turned = vec3(0.8 * point_m.x + 0.6 * point_m.z, point_m.y, 0.8 * point_m.z - 0.6 * point_m.x);
    vec3 per_m = vec3(24.0, 1.3, 24.0);
    ea_noise threads = ea_value_noise(turned * per_m);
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
