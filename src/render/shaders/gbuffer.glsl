/* What the passes of one sample hand each other. */
layout(local_size_x = EA_GROUP_SIDE, local_size_y = EA_GROUP_SIDE) in;

#include "render/shaders/depth.glsl"

/* Alpha is metalness; or below 0, how far the surface is water; or -SNOW_MARK. */
layout(binding = EA_BIND_COLOR, rgba16f) uniform image2D color_image;
layout(binding = EA_BIND_NORMAL, rgba16f) uniform image2D normal_image; /* And roughness. */
/* The sky's visibility, the bounce view, and the triangle's normal folded to two numbers. */
layout(binding = EA_BIND_AMBIENT, rgba16f) uniform image2D ambient_image;
/* Emission and the material's occlusion. Then all light but the mirrored surroundings, and a film's
 * coverage, or below 0 the dampness. */
layout(binding = EA_BIND_LIT, rgba16f) uniform image2D lit_image;
/* Dampness, or below 0 how far water is not there; leafiness; 1 on a terrain, soil or broken water; and
 * the glint of snow or of broken water. Then a guess at the mirrored surroundings, and the light that falls on the pixel. */
layout(binding = EA_BIND_GLOSS, rgba16f) uniform image2D gloss_image;
layout(binding = EA_BIND_LIT_SUM, rgba32f) uniform image2D lit_sum_image;
/* Weighted reflections, and the sum of their weights. */
layout(binding = EA_BIND_GLOSS_SUM, rgba32f) uniform image2D gloss_sum_image;

/* All snow has this much glint, too little to see. */
const float SNOW_MARK = 0.002;

bool is_marked_as_snow(vec4 color)
{
    return abs(color.a + SNOW_MARK) < 0.5 * SNOW_MARK;
}

vec3 face_normal_in(vec4 ambient)
{
    return ea_unfold(ambient.z, ambient.w);
}
