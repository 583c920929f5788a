#version 460
#extension GL_GOOGLE_include_directive : require
/* A blended surface shows in its alpha's share of the samples, which needs no sorting. */
#include "render/shaders/raster_holes.glsl"

layout(location = 0) out uvec2 visible;

void main()
{
    if (is_hole((float(frame.sample_index) + 0.5) / float(frame.sample_count)))
        discard;
    visible = uvec2(ids.x + 1u, ids.y);
}
