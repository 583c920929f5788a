/* The alpha test of masked and blended materials. */
#include "render/shaders/common.glsl"


layout(set = 1, binding = EA_BASE_COLOR_MAP) uniform sampler2D base_color_map;
layout(location = 0) flat in uvec2 ids;
layout(location = 1) in vec3 uv_and_alpha;
layout(location = 2) flat in float alpha_cutoff;

/* A blended surface is there when its alpha reaches blend_threshold. */
bool is_hole(float blend_threshold, float mip_bias)
{
    float alpha = uv_and_alpha.z * texture(base_color_map, uv_and_alpha.xy, mip_bias).a;
    return alpha < (alpha_cutoff < 0.0 ? blend_threshold : alpha_cutoff);
}
