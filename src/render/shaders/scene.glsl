/* The scene's meshes and materials. */
READ_BUFFER(EA_BIND_DRAWS, ea_gpu_draw draws[]);
READ_BUFFER(EA_BIND_MATERIALS, ea_gpu_material materials[]);
READ_BUFFER(EA_BIND_POSITIONS, vec3 positions[]);
READ_BUFFER(EA_BIND_INDICES, uint indices[]);
READ_BUFFER(EA_BIND_ATTRIBUTES, float attributes[]);

mat3 linear_part(uint draw)
{
    return mat3(draws[draw].to_placed[0], draws[draw].to_placed[1], draws[draw].to_placed[2]);
}

mat3 normals_part(uint draw)
{
    return mat3(draws[draw].for_normals[0], draws[draw].for_normals[1], draws[draw].for_normals[2]);
}

vec3 placed_point(uint draw, vec3 mesh_point)
{
    return linear_part(draw) * mesh_point + draws[draw].to_placed[3];
}

vec3 rest_point(uint draw, vec3 mesh_point)
{
    return mat3(draws[draw].to_rest[0], draws[draw].to_rest[1], draws[draw].to_rest[2]) * mesh_point + draws[draw].to_rest[3];
}

/* An instance may be squashed flat, and then has no inverse. */
mat3 turn_from_rest(uint draw)
{
    mat3 rest = mat3(draws[draw].to_rest[0], draws[draw].to_rest[1], draws[draw].to_rest[2]);
    return rest == linear_part(draw) || determinant(rest) == 0.0 ? mat3(1.0) : linear_part(draw) * inverse(rest);
}

/* corner counts through the whole mesh, three a triangle. */
vec3 placed_corner(uint draw, uint corner)
{
    return placed_point(draw, positions[draws[draw].first_vertex + indices[draws[draw].first_index + corner]]);
}

/* The weights of a triangle's corners where a ray from the eye meets its plane. */
vec3 weights_on(mat3 corners, vec3 ray)
{
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 to_eye = frame.eye - corners[0];
    float facing = dot(ray, cross(edges[1], edges[0]));
    vec2 at = clamp(ray * mat2x3(cross(edges[1], to_eye), cross(to_eye, edges[0])) / (facing == 0.0 ? 1.0 : facing), 0.0, 1.0);
    return vec3(1.0 - at.x - at.y, at);
}

vec2 attribute2(uint first, uint vertex)
{
    uint at = first + 2u * vertex;
    return vec2(attributes[at], attributes[at + 1u]);
}

vec3 attribute3(uint first, uint vertex)
{
    uint at = first + 3u * vertex;
    return vec3(attributes[at], attributes[at + 1u], attributes[at + 2u]);
}

vec4 attribute4(uint first, uint vertex)
{
    uint at = first + 4u * vertex;
    return vec4(attributes[at], attributes[at + 1u], attributes[at + 2u], attributes[at + 3u]);
}

mat3x2 uv_transform(uint material, uint map)
{
    return transpose(mat2x3(materials[material].u_rows[map], materials[material].v_rows[map]));
}
