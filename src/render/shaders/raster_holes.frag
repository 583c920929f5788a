#version 460
#extension GL_GOOGLE_include_directive : require
/* A blended surface shows in its alpha's share of the samples, which needs no sorting. */
#include "render/shaders/raster_holes.glsl"

layout(location = 0) out uvec2 visible;

void main()
{
    /* The offset differs evenly between pixels, or a soft alpha would show in bands. */
    float offset = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
    if (is_hole((float(frame.sample_index) + mix(0.03, 0.97, offset)) / float(frame.sample_count)))
        discard;
    visible = uvec2(ids.x + 1u, ids.y);
}
