#version 460
#extension GL_GOOGLE_include_directive : require
/* Films write no depth. Blending keeps the largest value, which is of the film that covers most. */
#include "render/shaders/common.glsl"
#include "render/shaders/scene.glsl"

layout(location = 0) flat in uvec2 ids;
layout(location = 1) in vec3 uv_and_alpha;
layout(location = 2) flat in float alpha_cutoff;
layout(location = 0) out float film;

void main()
{
    uint coverage = uint(1.0 + 254.0 * ea_saturate(uv_and_alpha.z));
    film = uintBitsToFloat(0x20000000u | coverage << 21 | draws[ids.x].first_film_triangle + ids.y);
}
