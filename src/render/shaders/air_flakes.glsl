/* Recurrent motion. A flake lives for a fixed number of fixed steps, in which eddies carry it off
 * its analytic path and the scene may stop it. Its state stays on the device, and when that is of
 * another life or time, the life is replayed. So the result depends on the clock alone. */
WRITE_BUFFER(EA_BIND_FLAKES, ea_flake flakes[]);

const float FLAKE_STEP_S = 1.0 / EA_FLAKE_STEPS_PER_S;
const float EDDY_M = 1.3;
const float FADING_STEPS = 12.0;

/* A curl, which neither gathers flakes nor thins them. */
vec3 eddy_m_s(vec3 in_air_m, uint step_number)
{
    ea_noise stream = ea_value_noise(ea_skew(in_air_m / EDDY_M) + float(step_number & 4095u) * 0.006);
    return cross(ea_skew(stream.gradient), vec3(0.35, 0.85, 0.4)) * (0.3 + 0.09 * length(ea_weather.wind_m_s.xz));
}

/* start and travel come in as the wind alone would have them. Returns how much of it shows. */
float tumble(uint index, uint key, vec3 in_air_m, inout vec3 start, inout vec3 travel)
{
    uint clock = frame.flake_step + (key >> 8 & 0xFFFFu);
    uint age = clock % EA_FLAKE_STEPS;
    uint life = ea_hash32(key + clock / EA_FLAKE_STEPS) | 1u;
    ea_flake flake = ea_flake(vec3(0.0), vec3(0.0), life, 0u);
    bool is_kept = index < swarm.flake_count;
    if (is_kept && flakes[swarm.first_flake + index].life == life && (flakes[swarm.first_flake + index].steps & 0xFFFFu) <= age)
        flake = flakes[swarm.first_flake + index];

    uint landed = flake.steps >> 16;
    vec3 here = frame.eye + start;
    for (uint taken = flake.steps & 0xFFFFu; taken < age && landed == 0u; taken++) {
        uint ago = age - taken - 1u;
        flake.velocity_m_s = mix(flake.velocity_m_s, eddy_m_s(in_air_m + flake.offset_m, frame.flake_step - ago), 0.15);
        flake.offset_m += flake.velocity_m_s * FLAKE_STEP_S;
        float fallen_m = swarm.fall_m_s * (float(ago) + frame.flake_step_share) * FLAKE_STEP_S;
        vec3 point = here + frame.air_before_m[ago] + vec3(0.0, fallen_m, 0.0) + flake.offset_m;
        float clear_m = clearance_m(point);
        if (clear_m < 0.0) {
            /* One that was born in shelter is never seen. From here on the offset is the place itself. */
            landed = taken == 0u || clear_m < -0.5 ? 0xFFFFu : taken + 1u;
            vec3 back = normalize(frame.views[EA_SHELTER_VIEW].z);
            flake.offset_m = point + back * (shelter_error_m() - clear_m);
        }
    }
    flake.steps = age | landed << 16;
    if (is_kept)
        flakes[swarm.first_flake + index] = flake;

    float steps = float(age) + frame.flake_step_share;
    float shown = ea_saturate(min(steps - 1.0, float(EA_FLAKE_STEPS) - steps) / FADING_STEPS);
    if (landed != 0u) {
        start = flake.offset_m - frame.eye;
        travel = vec3(0.0);
        return landed == 0xFFFFu ? 0.0 : shown * ea_saturate(1.0 - (steps - float(landed)) / FADING_STEPS);
    }
    start += flake.offset_m + flake.velocity_m_s * frame.flake_step_share * FLAKE_STEP_S;
    travel += flake.velocity_m_s * frame.shutter_s;
    /* Between steps it may have reached a surface. */
    return clearance_m(frame.eye + start + travel) > shelter_error_m() ? shown : 0.0;
}
