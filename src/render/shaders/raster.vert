#version 460
#extension GL_GOOGLE_include_directive : require
/* The one vertex function, for the camera, the sun's shadows and the rain's shelter. */
#include "render/shaders/common.glsl"
#include "render/shaders/scene.glsl"

layout(location = 0) flat out uvec2 ids; /* The draw and the mesh's triangle. */
layout(location = 1) out vec3 uv_and_alpha;

void main()
{
    uint draw = uint(gl_InstanceIndex);
    uint vertex = indices[draws[draw].first_index + uint(gl_VertexIndex)];
    vec3 point = linear_part(draw) * positions[draws[draw].first_vertex + vertex] + draws[draw].to_placed[3];
    gl_Position = project(pass.index, point);
    ids = uvec2(draw, uint(gl_VertexIndex) / 3u);

    uv_and_alpha = vec3(0.0);
    bool has_holes = pass.count != 0u;
    if (has_holes) {
        uint material = draws[draw].material;
        uint uvs = draws[draw].uvs[materials[material].second_uv_maps & 1u];
        uint colors = draws[draw].colors;
        vec2 uv = uvs == EA_NONE ? vec2(0.0) : attribute2(uvs, vertex);
        float alpha = colors == EA_NONE ? 1.0 : attribute4(colors, vertex).a;
        uv_and_alpha = vec3(uv_transform(material, EA_BASE_COLOR_MAP) * vec3(uv, 1.0),
                            alpha * materials[material].alpha);
    }
}
