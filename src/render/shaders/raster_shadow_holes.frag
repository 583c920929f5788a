#version 460
#extension GL_GOOGLE_include_directive : require
/* Light passes through holes and through what is mostly clear. */
#include "render/shaders/raster_holes.glsl"

void main()
{
    if (is_hole(0.6, -1.0))
        discard;
}
