/* How the one wind moves plants. For a vertex stage too. */

/* A wave that repeats with the clock, at about this rate. */
float ea_beat(float clock_s, float hertz, float phase_rad)
{
    return sin(2.0 * EA_PI * fract(round(hertz * EA_CLOCK_PERIOD_S) * clock_s / EA_CLOCK_PERIOD_S) + phase_rad);
}

vec3 ea_sway_in(ea_breeze air, vec3 from_base_m, vec3 stands_m, float height_m, float strength, float flutter)
{
    vec2 wind = air.wind_m_s.xz;
    float speed = length(wind);
    float share = ea_saturate(from_base_m.y / height_m);
    /* Crowns streamline, so the lean at the top levels off. */
    float push = speed * sqrt(speed);
    float lean = strength * 0.15 * push / (push + 32.0);
    vec2 downwind = wind / max(speed, 1e-6);
    float phase = dot(stands_m.xz, vec2(1.37, 0.83)) + 2.0 * sin(dot(stands_m.xz, vec2(-0.51, 0.67)));
    float gust = sin(dot(stands_m.xz - air.travel_m.xz, vec2(13.0, 7.0) * (2.0 * EA_PI / 1024.0)));
    float hertz = clamp(1.4 * inversesqrt(height_m), 0.15, 1.5);
    vec2 bend = downwind * (0.7 + 0.25 * gust + 0.33 * ea_beat(air.clock_s, hertz, phase)) + vec2(-downwind.y, downwind.x) * 0.2 * ea_beat(air.clock_s, 0.77 * hertz, 1.7 * phase);
    vec2 offset = bend * lean * height_m * share * share;
    /* A stem that bends keeps its length, and so its top comes down. */
    vec3 moved = vec3(offset.x, -0.667 * dot(offset, offset) / max(from_base_m.y, 1e-6), offset.y);

    float outward_m = min(length(from_base_m.xz), 0.3 * height_m) * min(6.0 * share, 1.0) * lean;
    float bough = ea_beat(air.clock_s, 3.1 * hertz, phase + dot(from_base_m, vec3(13.0, 17.0, 11.0)) / height_m);
    float leaf = ea_beat(air.clock_s, 3.3, dot(from_base_m, vec3(71.0, 59.0, 83.0)) / height_m);
    return moved + flutter * outward_m * vec3(0.3 * leaf, 0.8 * bough + 0.25 * leaf, 0.45 * bough);
}

ea_breeze ea_present_breeze()
{
    return ea_breeze(ea_weather.wind_m_s, ea_weather.air_travel_m, ea_weather.clock_s);
}

/* How far a point of a plant is moved. from_base_m leads to it from where the plant stands, which is
 * stands_m from eaves_origin_m(). strength is 1, or less to fade the sway out with distance. flutter
 * is 1 for loose leaves, and near 0 for a solid crown. */
vec3 eaves_sway_m(vec3 from_base_m, vec3 stands_m, float height_m, float strength, float flutter)
{
    return ea_sway_in(ea_present_breeze(), from_base_m, stands_m, height_m, strength, flutter);
}
