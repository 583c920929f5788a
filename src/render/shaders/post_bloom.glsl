/* Bloom's levels lie side by side in one image, each half the size of the last, with a black texel
 * between them. */
layout(binding = EA_BIND_BLOOM) uniform sampler2D bloom_image;

ivec2 level_size(uint level)
{
    return (frame_size() + (2 << level) - 1) >> (level + 1u);
}

int level_start(uint level)
{
    int start = 0;
    for (uint earlier = 0u; earlier < level; earlier++)
        start += level_size(earlier).x + 1;
    return start;
}

/* Four bilinear taps round a position in the level's texels. */
vec3 read_level(uint level, vec2 position, float spread)
{
    vec2 size = vec2(level_size(level));
    vec2 start = vec2(level_start(level), 0.0);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 tap = clamp(position + spread * vec2(2 * (i & 1) - 1, (i & 2) - 1), vec2(0.5), size - 0.5);
        sum += textureLod(bloom_image, (start + tap) / vec2(textureSize(bloom_image, 0)), 0.0).rgb;
    }
    return sum / 4.0;
}
