#version 460
#extension GL_GOOGLE_include_directive : require
/* The one vertex function, for the camera, its mirror image, the sun's shadows and the rain's
 * shelter. pass.count is an EA_DRAWS_. */
#include "render/shaders/common.glsl"
#include "render/shaders/scene.glsl"
#include "render/shaders/snow_cap.glsl"
#include "render/shaders/snow_loads.glsl"
#include "render/shaders/surface_sway.glsl"
#include "render/shaders/sway.glsl"

layout(location = 0) flat out uvec2 ids; /* The draw and the mesh's triangle. */
layout(location = 1) out vec3 uv_and_alpha;
layout(location = 2) flat out float alpha_cutoff;
layout(location = 3) out vec4 load_place; /* At rest; and 1 on a tree that is loaded with snow. */
out float gl_ClipDistance[1];

const float THINNEST_CAP_M = 0.0002;

/* The ground that does the mirroring must not hide the world from under it. */
bool is_mirroring(mat3 corners)
{
    vec3 heights_m = abs(vec3(corners[0].y, corners[1].y, corners[2].y) - frame.plane_m);
    vec3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return all(lessThan(heights_m, vec3(frame.plane_tolerance_m))) && abs(area.y) > 0.5 * length(area);
}

vec3 mesh_uv_and_alpha(uint draw, uint vertex)
{
    uint material = draws[draw].material;
    uint uvs = draws[draw].uvs[materials[material].second_uv_maps & 1u];
    uint colors = draws[draw].colors;
    vec2 uv = uvs == EA_NONE ? vec2(0.0) : attribute2(uvs, vertex);
    float alpha = colors == EA_NONE ? 1.0 : attribute4(colors, vertex).a;
    return vec3(uv_transform(material, EA_BASE_COLOR_MAP) * vec3(uv, 1.0), alpha * materials[material].alpha);
}

/* Water wins over a floor that it lies on, and a river over the lake that it runs into. One only a
 * few pixels wide also wins over the coarse ground that has lost its bed. */
float water_bias(uint draw, vec3 point)
{
    if ((draws[draw].traits & EA_IS_LAKE) != 0u)
        return 1.0001;
    float width_px = draws[draw].river_width_m / (length(frame.right) * distance(point, frame.eye));
    return 1.0003 + ((draws[draw].traits & EA_IS_IN_BED) != 0u ? 0.008 * ea_smoothstep(14.0, 4.0, width_px) : 0.0);
}

void main()
{
    uint triangle = uint(gl_VertexIndex) / 3u;
    uint draw = uint(gl_InstanceIndex);
    vec3 point;
    bool is_dropped = false;
    uint vertex = uint(gl_VertexIndex);
    if (pass.count == EA_DRAWS_CAPS) {
        uvec4 own = cap_triangles[triangle];
        mat3x4 corners = lifted_corners(own.xyz);
        point = corners[gl_VertexIndex % 3].xyz;
        is_dropped = max(corners[0].w, max(corners[1].w, corners[2].w)) < THINNEST_CAP_M ||
                     (frame.is_mirror != 0u && is_mirroring(mat3(corners)));
        ids = uvec2(cap_vertices[own.x].draw, triangle | EA_CAP_TRIANGLE);
    } else {
        /* A depth map needs no triangle's number, so it is drawn with indices, and shares vertices. */
        if (pass.index == EA_CAMERA_VIEW)
            vertex = indices[draws[draw].first_index + vertex];
        point = placed_point(draw, positions[draws[draw].first_vertex + vertex]);
        if (frame.is_mirror != 0u && abs(point.y - frame.plane_m) < frame.plane_tolerance_m)
            is_dropped = is_mirroring(mat3(placed_corner(draw, 3u * triangle), placed_corner(draw, 3u * triangle + 1u),
                                           placed_corner(draw, 3u * triangle + 2u)));
        if (pass.index != EA_SHELTER_VIEW && sways(draw))
            point = swayed(draw, point);
        ids = uvec2(draw, triangle);
    }
    uv_and_alpha = vec3(0.0);
    alpha_cutoff = pass.count == EA_DRAWS_HOLES ? materials[draws[draw].material].alpha_cutoff : 0.0;
    if (pass.count == EA_DRAWS_HOLES || pass.count == EA_DRAWS_FILMS)
        uv_and_alpha = mesh_uv_and_alpha(draw, vertex);
    load_place = vec4(0.0);
    if (frame.snow_cover > 0.35 && pass.count == EA_DRAWS_HOLES && pass.index == EA_CAMERA_VIEW && carries_loads(draw))
        load_place = vec4(rest_point(draw, positions[draws[draw].first_vertex + vertex]), 1.0);
    gl_Position = is_dropped ? vec4(0.0, 0.0, -1.0, 1.0) : project(pass.index, point);
    /* A film that lies exactly on a face must still win. */
    gl_Position.z *= pass.count == EA_DRAWS_FILMS ? 1.0005 : pass.count == EA_DRAWS_RIVERS ? water_bias(draw, point) : 1.0;
    gl_ClipDistance[0] = frame.is_mirror != 0u ? point.y - frame.plane_m + 0.3 * frame.plane_tolerance_m : 1.0;
}
