#version 460
/* Writes which triangle a pixel sees; 0 is the sky. All shading comes later, in compute. */
layout(location = 0) flat in uvec2 ids;
layout(location = 1) in vec3 uv_and_alpha;
layout(location = 2) flat in float alpha_cutoff;
layout(location = 0) out uvec2 visible;

void main()
{
    visible = uvec2(ids.x + 1u, ids.y);
}
