/* The layout of the sky's images: bearing across, and elevation down, finest at the horizon. */
vec2 sky_uv(vec3 direction)
{
    return vec2(atan(direction.x, direction.z + 1e-20) / (2.0 * EA_PI) + 0.5,
                0.5 - 0.5 * sign(direction.y) * sqrt(abs(direction.y)));
}

vec3 sky_direction(vec2 uv)
{
    float root = 1.0 - 2.0 * uv.y;
    float rise = root * abs(root);
    vec2 level = sqrt(1.0 - rise * rise) * on_circle(uv.x - 0.5);
    return vec3(level.y, rise, level.x);
}
