/* Streaks are summed in integers, so that their order cannot matter. Each pixel has four halves:
 * radiance times optical depth, and optical depth. */
const float STREAK_UNITS = 1024.0; /* A half wraps at 64: some 25 of the brightest streaks on one pixel. */

WRITE_BUFFER(EA_BIND_STREAKS, uint streak_words[]);

vec3 with_streaks(vec3 behind, ivec2 pixel)
{
    uint index = 2u * (uint(pixel.y) * frame.width + uint(pixel.x));
    uvec2 words = uvec2(streak_words[index], streak_words[index + 1u]);
    vec4 sums = vec4(words.x >> 16, words.x & 0xFFFFu, words.y >> 16, words.y & 0xFFFFu) / STREAK_UNITS;
    if (frame.diagnostic == EA_VIEW_OVERDRAW)
        return words.y == 0u ? behind : ea_diagnostic_ramp(log2(float(words.y)) / 8.0);
    float clearness = exp(-sums.a);
    return behind * clearness + sums.rgb * (sums.a > 0.01 ? (1.0 - clearness) / sums.a : 1.0);
}
