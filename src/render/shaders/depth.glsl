/* The depth image, which is ours or a host's. */
layout(binding = EA_BIND_DEPTH) uniform sampler2D depth_image;

const float SKY_DISTANCE_M = 1e12;

/* One over the distance along the camera's axis. */
float nearness_at(ivec2 pixel)
{
    return texelFetch(depth_image, pixel, 0).r * frame.depth_scale + frame.depth_offset;
}

float distance_at(ivec2 pixel)
{
    return 1.0 / max(nearness_at(pixel), 0.5 / SKY_DISTANCE_M);
}
