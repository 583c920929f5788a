/* The ripples and foam of rivers and lakes. */

struct eaves_ripples {
    vec2 slope;          /* In x and z. */
    float height;        /* About -1 to 1 when they are strong. */
    float lost_variance; /* Of the slopes too fine for the footprint, which become roughness. */
};

/* Gradient noise: its slope, and then its value. It repeats every mask + 1 cells. */
vec3 ea_wavelets(vec2 place, uint mask, uint salt)
{
    vec2 within = fract(place);
    uvec2 low = uvec2(ivec2(floor(place)));
    uvec2 xs = (uvec2(low.x, low.x + 1u) & mask) * 0x8DA6B343u + salt;
    uvec2 ys = (uvec2(low.y, low.y + 1u) & mask) * 0xD8163841u;
    uvec4 keys = xs.xyxy + ys.xxyy;
    keys = (keys ^ keys >> 15) * 0x2C1B3C6Du;
    vec4 across = vec4(keys >> 24) / 127.5 - 1.0;
    vec4 down = vec4(keys >> 16 & 255u) / 127.5 - 1.0;
    vec4 values = across * (within.x - vec4(0.0, 1.0, 0.0, 1.0)) + down * (within.y - vec4(0.0, 0.0, 1.0, 1.0));
    vec2 ease = within * within * within * (within * (6.0 * within - 15.0) + 10.0);
    vec2 rate = 30.0 * within * within * (within - 1.0) * (within - 1.0);
    vec4 weights = vec2(1.0 - ease.x, ease.x).xyxy * vec2(1.0 - ease.y, ease.y).xxyy;
    vec2 rises = vec2(mix(values.y - values.x, values.w - values.z, ease.y), mix(values.z - values.x, values.w - values.y, ease.x));
    return 1.6 * vec3(vec2(dot(weights, across), dot(weights, down)) + rate * rises, 2.0 * dot(weights, values));
}

const float EA_FLOW_CYCLE_S = 2.0;

/* A pattern that slid for ever would stretch, so two are each begun again in turn, at a moment that
 * varies from place to place. Gives one's time, its weight, and which beginning it is of. */
vec3 ea_flow_phase(vec2 place_m, int which)
{
    float cycles = ea_weather.clock_s / EA_FLOW_CYCLE_S + 0.5 * float(which);
    float staggered = cycles + 0.4 * ea_wavelets(place_m / 7.0, ~0u, 5u).z;
    /* The squares of the two weights sum to 1, so the contrast does not pulse. */
    return vec3((cycles - floor(staggered) - 0.5) * EA_FLOW_CYCLE_S, sin(EA_PI * fract(staggered)),
                2.0 * mod(floor(staggered), EA_CLOCK_PERIOD_S / EA_FLOW_CYCLE_S) + float(which));
}

/* Of a current. place_m and velocity_m_s are both in x and z, or both in a ribbon's UVs. */
eaves_ripples eaves_flow_ripples(vec2 place_m, vec2 velocity_m_s, float foam, float footprint_m)
{
    float speed = length(velocity_m_s);
    float steepness = 0.042 * speed / (speed + 0.35) + 0.11 * foam;
    eaves_ripples sum = eaves_ripples(vec2(0.0), 0.0, 0.0);
    for (int which = 0; which < 2 && speed > 0.0; which++) {
        vec3 phase = ea_flow_phase(place_m, which);
        vec2 slid_m = place_m - velocity_m_s * phase.x;
        mat2 turn = mat2(0.8, 0.6, -0.6, 0.8);
        float size_m = 4.0;
        for (uint octave = 0u; octave < 4u; octave++, size_m *= 0.33, turn *= mat2(0.8, 0.6, -0.6, 0.8)) {
            float own = steepness * (octave == 0u ? 0.55 : octave == 3u ? 0.7 : 1.0);
            float seen = ea_octave_weight(size_m, footprint_m);
            sum.lost_variance += 0.5 * own * own * (1.0 - seen * seen);
            if (seen == 0.0)
                continue;
            vec3 wave = ea_wavelets(turn * slid_m / size_m, ~0u, ea_hash32(4u * uint(phase.z) + octave)) * own * seen * phase.y;
            sum.slope += wave.xy * turn;
            sum.height += octave > 1u ? 8.0 * wave.z : 0.0;
        }
    }
    return sum;
}

/* How much of a ribbon is white, from 0 to 1. It is drawn out along the stream. */
float eaves_flow_foam(vec2 uv_m, float speed_m_s, float foam, float footprint_m)
{
    float lace = 0.0;
    float blur = 0.12;
    for (int which = 0; which < 2 && foam > 0.0; which++) {
        vec3 phase = ea_flow_phase(uv_m, which);
        vec2 slid_m = vec2(uv_m.x - speed_m_s * phase.x, uv_m.y);
        vec2 size_m = vec2(7.0, 1.3);
        float weight = 0.4;
        for (uint octave = 0u; octave < 4u; octave++, size_m *= vec2(0.27, 0.38), weight *= 0.92) {
            float seen = ea_octave_weight(size_m.y, 0.7 * footprint_m);
            vec3 wave = ea_wavelets(slid_m / size_m, ~0u, ea_hash32(4u * uint(phase.z) + octave + 77u));
            slid_m += 0.12 * size_m.y * wave.yx;
            lace += weight * seen * phase.y * wave.z;
            blur += 0.2 * weight * (1.0 - seen);
        }
    }
    /* It breaks over rocks, which stay where they are. */
    float rocks = ea_wavelets(uv_m / vec2(11.0, 3.1), ~0u, 9u).z * ea_octave_weight(2.6, footprint_m);
    float whiteness = 0.7 * lace + 0.6 * rocks + 1.2 * foam - 0.75;
    return min(8.0 * foam, 1.0) * pow(ea_smoothstep(-0.35 - blur, 0.75 + blur, whiteness), 1.5);
}

/* Of the wind, with crests across it. They lie on four fixed bearings, since a pattern that turned
 * with the wind would race far from the origin. Half the variance of Cox and Munk's open sea. */
eaves_ripples eaves_wind_ripples(vec2 place_m, float footprint_m)
{
    vec2 wind = ea_weather.wind_m_s.xz;
    float speed = length(wind);
    eaves_ripples sum = eaves_ripples(vec2(0.0), 0.0, 0.0);
    if (speed == 0.0)
        return sum;
    vec2 travel_m = ea_weather.air_travel_m.xz;
    float paws = ea_wavelets((place_m - 0.25 * travel_m) / 64.0, 3u, 1u).z + 0.5 * ea_wavelets((place_m - 0.5 * travel_m) / 16.0, 31u, 2u).z;
    float steepness = sqrt(0.00256 * speed / 4.0) * mix(0.4, 1.1, ea_smoothstep(-1.3, 1.1, paws + 0.25 * (speed - 3.5)));
    float bearing = 4.0 * atan(wind.y, wind.x) / EA_PI + 8.0;
    for (int which = 0; which < 2; which++) {
        int index = (int(bearing) + which) % 4;
        vec2 axis = index == 0 ? vec2(1.0, 0.0) : index == 2 ? vec2(0.0, 1.0) : vec2(index == 1 ? 0.5 : -0.5, 0.5);
        mat2 shape = mat2(2.0 * axis.x, -axis.y, 2.0 * axis.y, axis.x);
        float weight = sqrt(which == 0 ? 1.0 - fract(bearing) : fract(bearing));
        /* Sizes and speeds are powers of two, so that each repeats when the air's travel wraps. */
        float size_m = 8.0;
        float drift = 0.25;
        for (uint octave = 0u; octave < 4u; octave++, size_m *= octave == 3u ? 0.5 : 0.25, drift *= 0.5) {
            float own = steepness * (octave == 0u ? 0.4 : 1.0);
            float seen = ea_octave_weight(0.5 * size_m, footprint_m);
            sum.lost_variance += 0.5 * own * own * (1.0 - seen * seen);
            if (seen == 0.0)
                continue;
            vec3 wave = ea_wavelets(shape * (place_m - drift * travel_m) / size_m, uint(512.0 * drift / size_m) - 1u, 31u * octave + uint(index)) * own * seen * weight;
            sum.slope += wave.xy * shape * (0.6 / length(axis));
            sum.height += octave > 1u ? 8.0 * wave.z : 0.0;
        }
    }
    return sum;
}
