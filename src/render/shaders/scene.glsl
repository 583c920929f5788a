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
