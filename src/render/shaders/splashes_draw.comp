#version 460
#extension GL_GOOGLE_include_directive : require
/* Draws the queued splashes and drips, an invocation to each. */
#include "render/shaders/common.glsl"
#include "render/shaders/splashes.glsl"

layout(local_size_x = EA_DROPS_A_GROUP) in;

const uint DROPS_A_CROWN = 5u;

streak drop_of_crown(splash crown, uint drop, vec3 radiance)
{
    vec3 normal = crown.along;
    float age_s = crown.values.x;
    vec3 across = ea_tangent(normal);
    float vigour = 0.45 + 0.75 * square(ea_hash_unit(crown.key));
    vec4 chance = unpackUnorm4x8(ea_hash32(crown.key + drop + 1u));
    vec2 outward = on_circle((float(drop) + chance.x) / float(DROPS_A_CROWN)) * (0.2 + 0.3 * chance.y);
    vec3 velocity = vigour * (normal * (0.55 + 0.55 * chance.z) + outward.x * across + outward.y * cross(normal, across)) +
                    0.05 * ea_flatten(frame.fall_m_s, normal);
    vec3 place = crown.place + velocity * age_s - vec3(0.0, 0.5 * GRAVITY_M_S2 * age_s * age_s, 0.0);
    velocity.y -= GRAVITY_M_S2 * age_s;
    float left = crown.values.y * (1.0 - square(age_s / SPLASH_LIFE_S));
    return streak(place, velocity * frame.shutter_s, 1.3e-5 * vigour * left, 0.002, 0.6 * left, radiance, crown.key + drop);
}

void draw_splash(splash own)
{
    bool is_crown = own.kind == SPLASH_CROWN;
    vec3 radiance = radiance_of_water(own.place + (is_crown ? 0.05 : 0.0) * own.along, own.values.z);
    float bulk = own.values.x;
    streak drawn = own.kind == SPLASH_MARK ? mark(own.place, own.along, own.along == vec3(0.0) ? 1.6 : 0.9, own.values)
                                           : streak(own.place, own.along, 7e-5 * bulk, 0.0025 * sqrt(bulk), 0.5, radiance, own.key);
    for (uint drop = 0u; drop < (is_crown ? DROPS_A_CROWN : 1u); drop++)
        draw_streak(is_crown ? drop_of_crown(own, drop, radiance) : drawn);
}

void main()
{
    uint count = min(streak_words[splash_count_word()], EA_MOST_SPLASHES);
    for (uint index = linear_index(); index < count; index += pass.count)
        draw_splash(queued_splash(index));
}
