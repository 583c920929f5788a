/* What the passes of one sample hand each other. */
layout(local_size_x = EA_GROUP_SIDE, local_size_y = EA_GROUP_SIDE) in;

layout(binding = EA_BIND_DEPTH) uniform sampler2D depth_image;
layout(binding = EA_BIND_COLOR, rgba16f) uniform image2D color_image;   /* And metalness. */
layout(binding = EA_BIND_NORMAL, rgba16f) uniform image2D normal_image; /* And roughness. */
/* The sky's visibility, the bounce view, and the triangle's normal folded to two numbers. */
layout(binding = EA_BIND_AMBIENT, rgba16f) uniform image2D ambient_image;
/* Emission and the material's occlusion; then all light but the mirrored surroundings. */
layout(binding = EA_BIND_LIT, rgba16f) uniform image2D lit_image;
/* A guess at the mirrored surroundings, and the light that falls on the pixel. */
layout(binding = EA_BIND_GLOSS, rgba16f) uniform image2D gloss_image;
layout(binding = EA_BIND_LIT_SUM, rgba32f) uniform image2D lit_sum_image;
/* Weighted reflections, and the sum of their weights. */
layout(binding = EA_BIND_GLOSS_SUM, rgba32f) uniform image2D gloss_sum_image;

const float SKY_DISTANCE_M = 1e12;

/* Along the camera's axis. */
float distance_at(ivec2 pixel)
{
    return frame.near_m / max(texelFetch(depth_image, pixel, 0).r, frame.near_m / (2.0 * SKY_DISTANCE_M));
}

vec2 mirror_in_diamond(vec2 folded)
{
    return (1.0 - abs(folded.yx)) * (2.0 * step(0.0, folded) - 1.0);
}

/* Octahedral, with up at the centre. */
vec2 fold_normal(vec3 normal)
{
    vec2 folded = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    return normal.y < 0.0 ? mirror_in_diamond(folded) : folded;
}

vec3 unfold_normal(vec2 folded)
{
    float up = 1.0 - abs(folded.x) - abs(folded.y);
    vec2 level = up < 0.0 ? mirror_in_diamond(folded) : folded;
    return normalize(vec3(level.x, up, level.y));
}
