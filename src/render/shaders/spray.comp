#version 460
#extension GL_GOOGLE_include_directive : require
/* The spray behind one wheel: drops flung off its tread, and the mist that they break into. */
#define PUSHED ea_wheel_pass wheel
#include "render/shaders/common.glsl"
#include "render/shaders/streaks.glsl"
#include "render/shaders/surface.glsl"

layout(local_size_x = EA_DROPS_A_GROUP) in;

const float LIFE_S = 1.0;

void main()
{
    ea_cell_state state = ea_state_of(wheel.pass.count);
    float depth_m = ea_depths_m(state).z + clamp(state.pool_level_m - wheel.ground_m, 0.0, 0.05);
    float speed_m_s = length(wheel.velocity_m_s);
    /* Of the drops that could be drawn. A tyre lifts nothing from a road that is only damp. */
    float share = ea_saturate(sqrt(max(depth_m - 1e-4, 0.0) / 0.002) * ea_smoothstep(1.0, 12.0, speed_m_s));
    uint seed = ea_hash32(linear_index() * 64u + wheel.pass.index);
    float lives = ea_weather.clock_s / LIFE_S + ea_hash_unit(seed);
    uint key = ea_hash32(seed + uint(lives) % uint(EA_CLOCK_PERIOD_S / LIFE_S));
    if (ea_hash_unit(key) >= share)
        return;

    vec4 chance = unpackUnorm4x8(ea_hash32(key + 1u));
    float age_s = fract(lives) * LIFE_S;
    bool is_mist = (seed & 1u) != 0u;
    vec3 ahead = wheel.velocity_m_s / speed_m_s;
    vec3 across = ea_tangent(ahead);
    vec3 launch = speed_m_s * (ahead * (0.2 + 0.55 * chance.x) + vec3(0.0, 0.05 + 0.3 * chance.y * chance.y, 0.0) + across * 0.3 * (chance.z - 0.5) * abs(2.0 * chance.z - 1.0));
    /* Drag is linear, which has a closed form. */
    float stopping_s = is_mist ? 0.2 : 0.45;
    vec3 drift = 0.25 * ea_weather.wind_m_s - vec3(0.0, is_mist ? 0.1 : 9.81 * stopping_s, 0.0);
    float kept = exp(-age_s / stopping_s);
    vec3 place = wheel.contact - wheel.velocity_m_s * age_s - ahead * 0.6 * wheel.radius_m + across * wheel.width_m * (chance.w - 0.5) +
                 drift * age_s + (launch - drift) * stopping_s * (1.0 - kept);
    vec3 start = place - frame.eye;
    if (place.y < wheel.contact.y || !may_be_seen(start, 0.3) || is_hidden(start, 0.3))
        return;
    float left = square(1.0 - age_s / LIFE_S);
    draw_streak(streak(start, mix(drift, launch, kept) * frame.shutter_s, (is_mist ? 4e-4 : 3e-5) * left, is_mist ? 0.02 + 0.1 * age_s : 0.002,
                       (is_mist ? 0.05 : 0.4) * left, radiance_of_water(start, 0.75), key));
}
