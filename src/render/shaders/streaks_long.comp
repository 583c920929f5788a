#version 460
#extension GL_GOOGLE_include_directive : require
/* Draws the queued streaks, several invocations to each. */
#include "render/shaders/common.glsl"
#include "render/shaders/streaks.glsl"

layout(local_size_x = EA_DROPS_A_GROUP) in;

void main()
{
    uint count = min(streak_words[queue_start()], EA_MOST_LONG_STREAKS);
    for (uint index = linear_index() / EA_LANES_A_STREAK; index < count; index += pass.count / EA_LANES_A_STREAK)
        draw_columns(queued_stroke(index), linear_index() % EA_LANES_A_STREAK, EA_LANES_A_STREAK);
}
