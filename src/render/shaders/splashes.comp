#version 460
#extension GL_GOOGLE_include_directive : require
/* Queues one body's impacts as splashes, and the water that leaves its cells as drips. A group is a
 * block of cells, and an invocation one of them. It only shows what the water's step has done. */
#define PUSHED ea_body_pass body
#include "render/shaders/common.glsl"
#include "render/shaders/splashes.glsl"
#include "render/shaders/surface.glsl"

layout(local_size_x = EA_SITES_A_BLOCK) in;
READ_BUFFER(EA_BIND_SITES, ea_site sites[]);
READ_BUFFER(EA_BIND_SITE_BLOCKS, ea_site_block blocks[]);

const float SPLASH_WIDTH_M = 0.05;
const float LEAST_UPNESS = 0.2;
const uint MOST_SPLASHES_A_CELL = 48u;
const float DRIP_KG = 5e-5;
const float DRIP_SLOTS_PER_S = 24.0;

/* Beyond this a splash is under two pixels wide. */
float splash_reach_m()
{
    return min(0.5 * SPLASH_WIDTH_M / length(frame.right), 30.0);
}

/* The depth image says whether there is a face at that very place, and that nothing hides it. */
bool is_supported(vec3 base, vec3 normal, float size_m)
{
    vec3 position = to_screen(base);
    if (position.z <= 0.0 || !is_in_frame(ivec2(position.xy)))
        return false;
    vec3 seen = ray_through(floor(position.xy) + 0.5) * min(distance_at(ivec2(position.xy)), 1e6);
    return dot(normal, base) < 0.0 && abs(dot(seen - base, normal)) < 0.012 + 0.15 * size_m + length(frame.right) * position.z;
}

void find_splashes(uint cell, ea_cell_state state, vec3 middle, mat3 turn, vec3 rest_normal, float size_m, float sky_view)
{
    float per_s = ea_byte_rate(state.water >> 16 & 255u) * square(size_m) / EA_IMPACT_KG;
    float count = float(state.impacts & 0xFFFFu) / EA_IMPACT_UNITS + per_s * frame.since_step_s;
    vec3 normal = normalize(turn * rest_normal);
    float pool_m = cell < ea_weather.fixed_cell_count ? clamp(state.pool_level_m - frame.eye.y - middle.y, 0.0, 1.0) : 0.0;
    float presence = (1.0 - ea_smoothstep(0.6, 1.0, length(middle) / splash_reach_m())) * ea_saturate(1.0 - ea_depths_m(state).x / 0.005);
    for (uint earlier = 0u; earlier < MOST_SPLASHES_A_CELL && presence > 0.0; earlier++) {
        float age_s = (fract(count) + float(earlier)) / per_s;
        if (age_s > SPLASH_LIFE_S)
            return;
        uint number = (state.impacts >> 16) + uint(count) - earlier;
        vec3 base = middle + turn * ea_impact_offset(cell, number, rest_normal) * size_m;
        bool faces_up = normal.y >= LEAST_UPNESS;
        bool is_shown = faces_up && is_supported(base, normal, size_m);
        splash found = splash(base + vec3(0.0, pool_m + 0.002, 0.0), pool_m > 0.0 ? vec3(0.0, 1.0, 0.0) : normal,
                              vec3(age_s, presence, sky_view), ea_hash32(cell + (number << 16)), SPLASH_CROWN);
        if (frame.diagnostic == EA_VIEW_SPLASHES)
            found = splash(base * 0.995, normal * 0.06, is_shown ? vec3(0.0, 1.0, 0.0) : faces_up ? vec3(0.0, 0.15, 1.0) : vec3(1.0, 0.0, 0.0), 0u, SPLASH_MARK);
        else if (frame.diagnostic == EA_VIEW_IMPACTS)
            found = splash(base * 0.99, vec3(0.0), ea_diagnostic_ramp(1.0 - 0.75 * age_s / SPLASH_LIFE_S), 0u, SPLASH_MARK);
        if (is_shown || found.kind == SPLASH_MARK)
            enqueue(found);
    }
}

/* Time is cut into slots, each of which lets a drop go or not. More than a drop a slot is a stream. */
void find_drips(uint cell, float kg_s, vec3 lip, float fall_m, float size_m, float sky_view)
{
    float drops_a_slot = kg_s / (DRIP_KG * DRIP_SLOTS_PER_S);
    float slots = ea_weather.clock_s * DRIP_SLOTS_PER_S + ea_hash_unit(cell);
    float fall_s = min(sqrt(2.0 * fall_m / GRAVITY_M_S2), 1.5);
    for (float earlier = 0.0; earlier + fract(slots) < fall_s * DRIP_SLOTS_PER_S; earlier += 1.0) {
        const uint slot_count = uint(EA_CLOCK_PERIOD_S * DRIP_SLOTS_PER_S);
        uint key = ea_hash32(ea_hash32(cell) + (uint(slots) + slot_count - uint(earlier)) % slot_count);
        if (ea_hash_unit(key) >= drops_a_slot)
            continue;
        vec4 chance = unpackUnorm4x8(ea_hash32(key + 1u)) - 0.5;
        float age_s = (earlier + fract(slots)) / DRIP_SLOTS_PER_S;
        vec3 drift = 0.025 * ea_weather.wind_m_s * age_s + 0.07 * vec3(chance.x, 0.0, chance.y);
        vec3 place = lip + vec3(chance.z, 0.0, chance.w) * min(0.5 * size_m, 0.3) + drift * age_s;
        place.y -= 0.5 * GRAVITY_M_S2 * age_s * age_s;
        /* A stream's pieces join up. */
        float smear_s = mix(frame.shutter_s, 1.3 / DRIP_SLOTS_PER_S, ea_saturate(drops_a_slot - 1.0));
        vec3 travel = (drift - vec3(0.0, GRAVITY_M_S2 * (age_s + 0.5 * smear_s), 0.0)) * smear_s;
        travel *= ea_saturate((fall_m - lip.y + place.y) / -travel.y);
        float bulk = pow(clamp(drops_a_slot, 1.0, 60.0), 0.8);
        if (may_be_seen(place, 0.3) && !is_hidden(place, 0.3))
            enqueue(splash(place, travel, vec3(bulk, 0.0, 0.5 + 0.5 * sky_view), key, SPLASH_DRIP));
    }
}

void main()
{
    mat3 turn = mat3(body.to_placed[0], body.to_placed[1], body.to_placed[2]);
    vec3 shift = body.to_placed[3] - frame.eye;
    if (linear_index() >= body.pass.count)
        return;
    ea_site_block block = blocks[body.first_block + group_index()];
    vec3 centre = turn * block.centre + shift;
    if (length(centre) - block.radius_m > 1.5 * splash_reach_m() || !may_be_seen(centre, block.radius_m))
        return;
    if (frame.keeps_tally != 0u && gl_LocalInvocationID.x == 0u)
        atomicAdd(tally.impact_tiles, 1u);

    uint cell = body.pass.index + linear_index();
    ea_cell_state state = ea_state_of(cell);
    if (state.water >> 16 == 0u)
        return;
    ea_site site = sites[cell];
    vec3 middle = turn * site.position + shift;
    vec2 folded = unpackUnorm4x8(site.shape).xy * (255.0 / 127.0) - 1.0;
    float size_m = ea_byte_rate(site.shape >> 16 & 255u);
    float sky_view = unpackUnorm4x8(ea_cells[cell].x).x;
    if ((state.water >> 16 & 255u) != 0u)
        find_splashes(cell, state, middle, turn, ea_unfold(folded.x, folded.y), size_m, sky_view);
    if (body.can_drip != 0u && site.shape >> 24 != 0u && state.water >> 24 != 0u && frame.diagnostic != EA_VIEW_SPLASHES && frame.diagnostic != EA_VIEW_IMPACTS)
        find_drips(cell, ea_byte_rate(state.water >> 24) * size_m, middle, ea_byte_rate(site.shape >> 24), size_m, sky_view);
}
