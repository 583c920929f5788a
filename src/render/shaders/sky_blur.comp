#version 460
#extension GL_GOOGLE_include_directive : require
/* The sky as rougher and rougher mirrors see it, and in the last layer as matt white does. */
#include "render/shaders/common.glsl"
#include "render/shaders/light_ggx.glsl"
#include "render/shaders/sky_map.glsl"

layout(local_size_x = EA_GROUP_SIDE, local_size_y = EA_GROUP_SIDE) in;
layout(binding = EA_BIND_SKY) uniform sampler2D sky_image;
layout(binding = EA_BIND_BLURRED_SKY_OUT, rgba16f) uniform writeonly image2DArray blurred_image;

void main()
{
    const int count = 192;
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    bool is_matt = texel.z == EA_SKY_BLUR_LEVELS;
    float roughness = float(texel.z + 1) / float(EA_SKY_BLUR_LEVELS);
    vec3 normal = sky_direction((vec2(texel.xy) + 0.5) / vec2(imageSize(blurred_image).xy));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; i++) {
        vec2 unit = vec2((float(i) + 0.5) / count, 0.618034 * float(i));
        vec3 direction = is_matt ? normalize(normal + sphere_point(unit, 1.0))
                                 : reflect(-normal, visible_facet(normal, normal, roughness, unit));
        float weight = is_matt ? 1.0 : max(dot(direction, normal), 0.0);
        /* Light from the ground comes through each cell's bounce view instead. */
        float counts = is_matt ? ea_smoothstep(-0.05, 0.05, direction.y) : 1.0;
        sum += weight * vec4(counts * textureLod(sky_image, sky_uv(direction), 0.0).rgb, 1.0);
    }
    imageStore(blurred_image, texel, sum / sum.a);
}
