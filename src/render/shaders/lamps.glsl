/* The local lights that may reach a point, and how much of each does. */
READ_BUFFER(EA_BIND_DAYLIGHT, ea_gpu_daylight daylight);
READ_BUFFER(EA_BIND_LIGHTS, ea_gpu_light lights[]);
READ_BUFFER(EA_BIND_LIGHT_GRID, uint light_grid[]); /* Where each cell's list begins, then the lists. */
READ_BUFFER(EA_BIND_LIGHT_SHADOWS, uint shadow_words[]);

/* The first of its list, and how many with the moving ones. Lists start with the scene's own. */
uvec2 lamps_near(vec3 point)
{
    ivec3 size = ivec3(EA_LIGHT_GRID_SIDE, EA_LIGHT_GRID_LEVELS, EA_LIGHT_GRID_SIDE);
    ivec3 cell = ivec3(clamp((point - frame.grid_corner) * frame.grid_cells_per_m, vec3(0.0), vec3(size - 1)));
    int index = (cell.y * size.z + cell.z) * size.x + cell.x;
    uint first = light_grid[index];
    return uvec2(first, light_grid[index + 1] - first + frame.moving_light_count);
}

uint lamp_index(uvec2 list, uint turn)
{
    return turn < frame.moving_light_count ? turn : light_grid[list.x + turn - frame.moving_light_count];
}

/* Exposed, and before shadows. It fades to nothing at its range. */
vec3 lamp_intensity(ea_gpu_light lamp, vec3 outward, float distance_m)
{
    float cone = ea_saturate(dot(outward, lamp.direction) * lamp.cone_scale + lamp.cone_offset);
    float window = square(ea_saturate(1.0 - square(square(distance_m / lamp.range_m))));
    vec3 gains = daylight.gains;
    return lamp.intensity * window * cone * (lamp.gain == EA_LIGHT_IN_CANDELAS ? cone * gains.x : lamp.gain == EA_LIGHT_EMISSIVE ? gains.y : gains.z);
}

float is_lit_in(ea_gpu_light lamp, ivec2 texel, float share_of_range)
{
    uvec2 at = uvec2(clamp(texel, ivec2(0), ivec2(lamp.shadow_side - 1u)));
    uint index = lamp.first_shadow_texel + at.y * lamp.shadow_side + at.x;
    return step(share_of_range * 65535.0, float(shadow_words[index >> 1] >> 16u * (index & 1u) & 0xFFFFu));
}

vec2 in_shadow_map(ea_gpu_light lamp, vec3 offset)
{
    return (0.5 + 0.5 * ea_fold(offset).xy) * float(lamp.shadow_side);
}

/* For what is in the air, which needs no filter. */
float lit_share_in_air(ea_gpu_light lamp, vec3 offset)
{
    return lamp.shadow_side == 0u ? 1.0 : is_lit_in(lamp, ivec2(in_shadow_map(lamp, offset)), length(offset) / lamp.range_m);
}

/* Henyey and Greenstein's, with some light scattered evenly. */
float scattering(float cosine, float g)
{
    float spread = inversesqrt(1.0 + g * g - 2.0 * g * cosine);
    return (0.35 + 0.65 * (1.0 - g * g) * spread * spread * spread) / (4.0 * EA_PI);
}

/* The radiance of a drop or flake. A drop throws most of its light forward. */
vec3 lamplight_on_drop(vec3 from_eye, float forwardness)
{
    vec3 point = frame.eye + from_eye;
    vec3 eyeward = -normalize(from_eye);
    uvec2 list = lamps_near(point);
    vec3 sum = vec3(0.0);
    for (uint turn = 0u; turn < list.y; turn++) {
        ea_gpu_light lamp = lights[lamp_index(list, turn)];
        vec3 offset = point - lamp.position;
        float distance_m = length(offset) + 1e-6;
        vec3 light = lamp_intensity(lamp, offset / distance_m, distance_m) / (square(distance_m) + square(lamp.radius_m) + 0.1);
        if (luminance(light) > 0.01)
            sum += light * scattering(dot(offset, eyeward) / distance_m, forwardness) * lit_share_in_air(lamp, offset);
    }
    return sum;
}
