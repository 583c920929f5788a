#version 460
#extension GL_GOOGLE_include_directive : require
/* Settles all but the large lakes, an invocation a lake. */
#include "gpu/shaders/water.glsl"
#include "gpu/shaders/water_lakes.glsl"

void main()
{
    uint index = own_index();
    float drained_kg = 0.0;
    if (index < forcing.lake_count && !is_large(lakes[index]))
        drained_kg = settle(index);
    add_to_totals(vec3(0.0, 0.0, drained_kg));
}
