/* A pixel's material as its file gave it, rebuilt from the triangle that the pixel sees. */
layout(set = 1, binding = EA_BASE_COLOR_MAP) uniform sampler2D base_color_map;
layout(set = 1, binding = EA_METALLIC_ROUGHNESS_MAP) uniform sampler2D metallic_roughness_map;
layout(set = 1, binding = EA_NORMAL_MAP) uniform sampler2D normal_map;
layout(set = 1, binding = EA_OCCLUSION_MAP) uniform sampler2D occlusion_map;
layout(set = 1, binding = EA_EMISSIVE_MAP) uniform sampler2D emissive_map;

struct fragment {
    uint draw, material;
    uvec3 vertices;
    vec3 weights;      /* Barycentric. */
    vec2 per_x, per_y; /* The last two weights' change over a pixel. */
    vec3 mesh_point, point;
    mat2x3 edges; /* Placed. */
    mat3 for_normals;
    vec3 face_normal; /* Toward the eye. */
    bool is_back;
    mat3x2 uvs[2];
};

mat3x2 corner_uvs(uint first, uvec3 vertices)
{
    if (first == EA_NONE)
        return mat3x2(0.0);
    return mat3x2(attribute2(first, vertices.x), attribute2(first, vertices.y), attribute2(first, vertices.z));
}

/* With is_on_top, the upper face is meant even if the eye is under it. */
fragment find_fragment(uint draw, uint triangle, vec3 ray, bool is_on_top)
{
    fragment found;
    found.draw = draw;
    found.material = draws[draw].material;
    uint first = draws[draw].first_index + 3u * triangle;
    found.vertices = uvec3(indices[first], indices[first + 1u], indices[first + 2u]);
    uvec3 own = found.vertices + draws[draw].first_vertex;
    mat3 corners = mat3(positions[own.x], positions[own.y], positions[own.z]);
    mat3 to_placed = linear_part(draw);
    found.for_normals = normals_part(draw);
    found.edges = to_placed * mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 first_corner = to_placed * corners[0] + draws[draw].to_placed[3];
    if (sways(draw)) {
        mat3 placed = mat3(first_corner, first_corner + found.edges[0], first_corner + found.edges[1]);
        for (int i = 0; i < 3; i++)
            placed[i] = swayed(draw, placed[i]);
        first_corner = placed[0];
        found.edges = mat2x3(placed[1] - placed[0], placed[2] - placed[0]);
    }

    /* Where a ray meets the triangle's plane is a ratio of two linear functions of the ray. */
    vec3 to_eye = frame.eye - first_corner;
    vec3 area = cross(found.edges[1], found.edges[0]);
    mat2x3 rates = mat2x3(cross(found.edges[1], to_eye), cross(to_eye, found.edges[0]));
    float facing = dot(ray, area);
    float scale = facing == 0.0 ? 0.0 : 1.0 / facing;
    vec2 at = clamp(ray * rates * scale, -0.01, 1.01);
    found.per_x = (frame.right * rates - at * dot(frame.right, area)) * scale;
    found.per_y = (frame.down * rates - at * dot(frame.down, area)) * scale;
    found.weights = vec3(1.0 - at.x - at.y, at);
    found.mesh_point = corners * found.weights;
    found.point = first_corner + found.edges * at;
    found.face_normal = facing == 0.0 ? -normalize(ray) : normalize(-area * scale);
    bool is_mirrored = determinant(found.for_normals) < 0.0;
    found.is_back = (facing < 0.0) != is_mirrored;
    if (is_on_top && found.face_normal.y < 0.0) {
        found.face_normal = -found.face_normal;
        found.is_back = !found.is_back;
    }
    found.uvs[0] = corner_uvs(draws[draw].uvs[0], found.vertices);
    found.uvs[1] = mat3x2(0.0);
    if (materials[found.material].second_uv_maps != 0u)
        found.uvs[1] = corner_uvs(draws[draw].uvs[1], found.vertices);
    return found;
}

/* The samples of a frame average over the pixel, so a filter need cover only part of it. */
float filter_width(float along_x, float along_y)
{
    float spread = inversesqrt(min(float(frame.sample_count), 8.0));
    return max(min(along_x, along_y) * max(spread, 0.6), max(along_x, along_y) * spread * spread * 1.5);
}

/* uv_edges are the triangle's two edges in the map's coordinates. */
vec4 read_map(sampler2D image, uint map, fragment at, out mat2 uv_edges)
{
    mat3x2 corners = (materials[at.material].second_uv_maps >> map & 1u) != 0u ? at.uvs[1] : at.uvs[0];
    mat3x2 transform = uv_transform(at.material, map);
    uv_edges = mat2(transform) * mat2(corners[1] - corners[0], corners[2] - corners[0]);
    vec2 size = vec2(textureSize(image, 0));
    float texels = filter_width(length(uv_edges * at.per_x * size), length(uv_edges * at.per_y * size));
    return textureLod(image, transform * vec3(corners * at.weights, 1.0), log2(max(texels, 1e-6)));
}

vec4 blend4(uint first, fragment at)
{
    return mat3x4(attribute4(first, at.vertices.x), attribute4(first, at.vertices.y),
                  attribute4(first, at.vertices.z)) * at.weights;
}

/* In the mesh's own space; zero where there is none. */
vec3 vertex_normal(fragment at)
{
    uint first = draws[at.draw].normals;
    if (first == EA_NONE)
        return vec3(0.0);
    return mat3(attribute3(first, at.vertices.x), attribute3(first, at.vertices.y),
                attribute3(first, at.vertices.z)) * at.weights;
}

/* side is -1 where smooth_normal was turned round to face the eye. */
vec3 bump_normal(fragment at, vec3 mesh_normal, vec3 smooth_normal, float side, inout float roughness)
{
    mat2 uv_edges;
    vec3 bump = read_map(normal_map, EA_NORMAL_MAP, at, uv_edges).xyz * 2.0 - 1.0;
    /* Normals that a mipmap has averaged are shorter, and scatter light more (Toksvig 2005). */
    float spread = clamp(0.985 - length(bump), 0.0, 0.5) * abs(materials[at.material].normal_scale);
    roughness = sqrt(sqrt(min(square(square(roughness)) + 0.3 * spread, 1.0)));
    bump.xy *= materials[at.material].normal_scale;

    float winding = sign(determinant(uv_edges));
    vec3 right = at.edges * vec2(uv_edges[1].y, -uv_edges[0].y) * winding;
    vec3 up = at.edges * vec2(uv_edges[1].x, -uv_edges[0].x) * winding;
    vec4 tangent = draws[at.draw].tangents == EA_NONE ? vec4(0.0) : blend4(draws[at.draw].tangents, at);
    if (tangent.w != 0.0 && mesh_normal != vec3(0.0)) {
        right = linear_part(at.draw) * tangent.xyz;
        up = linear_part(at.draw) * cross(mesh_normal, tangent.xyz) * tangent.w;
    }
    right = ea_normalize(ea_flatten(right, smooth_normal));
    vec3 across = cross(smooth_normal, right);
    up = dot(across, up) < 0.0 ? -across : across;
    return normalize(smooth_normal * max(bump.z, 0.01) + side * (right * bump.x + up * bump.y));
}

/* Each has its own, and those that stand together are alike. */
vec3 tint_of_plant(vec2 stands_m)
{
    float stand = sin(stands_m.x / 47.0 + 2.0 * sin(stands_m.y / 61.0)) * sin(stands_m.y / 37.0 + 2.0 * sin(stands_m.x / 83.0));
    return 0.75 + vec3(0.75, 0.45, 0.25) * (ea_hash_unit(floatBitsToUint(stands_m.x) + floatBitsToUint(stands_m.y)) + 0.5 * stand);
}

struct source {
    ea_look look;
    vec3 smooth_normal, emissive;
    float occlusion;
};

source read_source(fragment at)
{
    source result;
    vec3 mesh_normal = vertex_normal(at);
    vec3 normal = ea_normalize(at.for_normals * mesh_normal);
    if (dot(normal, normal) < 0.5)
        normal = at.is_back ? -at.face_normal : at.face_normal;
    /* The cards of a tree that is only scenery carry the normals of its crown. */
    bool is_card = draws[at.draw].is_scenery != 0u && (draws[at.draw].traits & EA_IS_LEAFY) != 0u;
    float side = dot(normal, at.face_normal) < 0.0 && !is_card && (draws[at.draw].traits & EA_IS_GROUND) == 0u ? -1.0 : 1.0;
    result.smooth_normal = normal * side;
    result.look = ea_look(materials[at.material].color, result.smooth_normal,
                          materials[at.material].metallic, materials[at.material].roughness, 0.0, 0.0);
    result.emissive = materials[at.material].emissive;
    result.occlusion = 1.0;

    uint maps = materials[at.material].maps;
    mat2 unused;
    if (draws[at.draw].colors != EA_NONE)
        result.look.color *= blend4(draws[at.draw].colors, at).rgb;
    if (is_card)
        result.look.color *= tint_of_plant(draws[at.draw].to_rest[3].xz);
    if ((maps & 1u << EA_BASE_COLOR_MAP) != 0u)
        result.look.color *= read_map(base_color_map, EA_BASE_COLOR_MAP, at, unused).rgb;
    if ((maps & 1u << EA_METALLIC_ROUGHNESS_MAP) != 0u) {
        vec4 packed = read_map(metallic_roughness_map, EA_METALLIC_ROUGHNESS_MAP, at, unused);
        result.look.roughness *= packed.g;
        result.look.metallic *= packed.b;
    }
    if ((maps & 1u << EA_NORMAL_MAP) != 0u)
        result.look.normal = bump_normal(at, mesh_normal, result.smooth_normal, side, result.look.roughness);
    if ((maps & 1u << EA_OCCLUSION_MAP) != 0u)
        result.occlusion = mix(1.0, read_map(occlusion_map, EA_OCCLUSION_MAP, at, unused).r,
                               materials[at.material].occlusion_strength);
    if ((maps & 1u << EA_EMISSIVE_MAP) != 0u)
        result.emissive *= read_map(emissive_map, EA_EMISSIVE_MAP, at, unused).rgb;
    return result;
}
