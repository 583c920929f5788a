/* The scene's depth along the fall. */
layout(binding = EA_BIND_DEPTH_MAPS) uniform sampler2DArray depth_maps;

/* How far a drop can still fall; below 0 in shelter. */
float clearance_m(vec3 point)
{
    vec3 position = project(EA_SHELTER_VIEW, point).xyz;
    float shelter = textureLod(depth_maps, vec3(0.5 * position.xy + 0.5, EA_SHELTER_VIEW), 0.0).r;
    return shelter == 0.0 ? 1e6 : (position.z - shelter) * frame.views[EA_SHELTER_VIEW].depth_m;
}

/* How far a level face's depth can change within a texel. */
float shelter_error_m()
{
    vec3 back = frame.views[EA_SHELTER_VIEW].z;
    return 0.002 + 0.71 * frame.views[EA_SHELTER_VIEW].texel_m * length(back.xz) / back.y;
}
