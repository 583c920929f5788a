/* Reads the planar reflection, for a surface that lies near its plane. */
layout(binding = EA_BIND_MIRROR) uniform sampler2D mirror_image;

/* At a position of the main picture. */
vec4 mirror_at(vec2 position)
{
    vec2 size = vec2(frame.mirror_width, frame.mirror_height);
    vec2 texel = clamp(position / vec2(frame_size()) * size, vec2(0.5), size - 0.5);
    return textureLod(mirror_image, texel / vec2(textureSize(mirror_image, 0)), 0.0);
}

/* Where the point that lies this far along a reflected ray shows. */
vec2 mirrored_position(vec3 from_eye, vec3 direction, float beyond_m)
{
    vec3 point = from_eye + direction * beyond_m;
    point.y = 2.0 * (frame.plane_m - frame.eye.y) - point.y;
    return to_screen(point + frame.forward * max(0.1 * length(from_eye) - dot(point, frame.forward), 0.0)).xy;
}

/* Facets tilt a ray far more up and down than sideways, which draws lights out into streaks. */
vec3 planar_reflection(vec3 from_eye, vec3 normal, float roughness, vec2 noise)
{
    vec3 eyeward = -normalize(from_eye);
    float ahead_m = dot(from_eye, frame.forward);
    vec3 middle = reflect(-eyeward, normal);
    float beyond_m = length(from_eye);
    for (int i = 0; i < 2; i++) {
        float found_m = mirror_at(mirrored_position(from_eye, middle, beyond_m)).a;
        beyond_m = clamp(found_m / ahead_m - 1.0, 0.01, 20.0) * length(from_eye);
    }
    int taps = frame.sample_count > 2u ? 3 : 6;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < taps; i++) {
        vec2 unit = vec2(0.85 * (float(i) + noise.x) / float(taps), noise.y + 0.382 * float(i));
        vec3 direction = reflect(-eyeward, visible_facet(normal, eyeward, roughness, unit));
        sum += mirror_at(mirrored_position(from_eye, vec3(direction.x, abs(direction.y), direction.z), beyond_m)).rgb;
    }
    return sum / float(taps);
}
