/* The light under an overcast. */

/* An overcast is brightest round the hidden sun, and bluer away from it. That light has no sharp
 * shadow, but it is what gives a dull day's things, and above all snow, their form. */
vec3 toward_veiled_sun()
{
    /* It is set toward the east or west, so that a box's two lit faces differ. */
    return normalize(normalize(vec3(2.4 * frame.sunward.x, 0.0, frame.sunward.z + 1e-6)) + vec3(0.0, 0.42, 0.0));
}

/* The share of that broad light which the things in the picture let through. One sample would show
 * it only as noise. */
float veiled_sun_openness(vec3 from_eye, vec3 face_normal, vec2 noise)
{
    const int taps = 5;
    float reach_m = 0.22 * length(from_eye);
    vec3 along = toward_veiled_sun() + 0.42 * sphere_point(noise, 1.0);
    along += face_normal * max(0.1 - dot(along, face_normal), 0.0);
    float hidden = 0.0;
    for (int i = 0; i < (frame.sample_count > 2u && daylight.veiled_share > 0.0 ? taps : 0); i++) {
        float share = square((float(i) + 0.3 + fract(7.0 * noise.x + 3.0 * noise.y)) / (taps + 0.3));
        vec3 position = to_screen(from_eye + reach_m * (share * along + 0.012 * face_normal));
        float behind_m = position.z - distance_at(clamp(ivec2(position.xy), ivec2(0), frame_size() - 1));
        hidden = max(hidden, step(0.0, behind_m) * ea_saturate(2.0 - behind_m / (reach_m * (0.03 + 0.25 * share))) * (1.0 - share * share));
    }
    return 1.0 - hidden;
}

/* The radiance of white, from all of the sky. On what is glossy, the normal is of the water or the
 * lacquer, and shades what lies under that less. */
vec3 light_from_sky(vec3 normal, float roughness, float sky_view, float sun_openness)
{
    const vec3 warmth = vec3(1.17, 0.98, 0.76);
    vec3 sunward = toward_veiled_sun();
    float cosine = dot(normal, sunward);
    float facing = mix(0.75 + 0.55 * cosine, clamp(cosine / sunward.y, 0.0, 1.6), ea_smoothstep(0.15, 0.5, roughness));
    return sky_view * (skylight(normal) * (1.0 - daylight.veiled_share * warmth) +
                       daylight.overcast * daylight.veiled_share * warmth * facing * min(0.3 + sky_view, 1.0) * sun_openness);
}
