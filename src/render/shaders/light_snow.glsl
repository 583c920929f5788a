/* Lit snow, as one body. Caps are built mesh by mesh, and thin snow has none, so the picture finds
 * where two meet and where snow ends. */

bool is_snow(ivec2 pixel)
{
    return distance_at(pixel) < SKY_DISTANCE_M && is_marked_as_snow(imageLoad(color_image, pixel));
}

/* Light spreads under the surface, so no line under a centimetre wide is much darker than both of its sides. */
vec3 without_hairlines(ivec2 pixel, float pixel_m, vec3 radiance)
{
    float nearness = ea_smoothstep(0.005, 0.002, pixel_m);
    for (int axis = 0; axis < 2 && nearness > 0.0; axis++) {
        vec2 across_px = vec2(axis, 1 - axis) * (1.0 + 0.001 * float(frame.height));
        ivec2 one = pixel_beside(pixel, across_px), other = pixel_beside(pixel, -across_px);
        vec3 sides = 0.98 * min(imageLoad(lit_image, one).rgb, imageLoad(lit_image, other).rgb);
        if (sides.g > radiance.g && is_snow(one) && is_snow(other))
            radiance = mix(radiance, sides, nearness);
    }
    return radiance;
}

/* Flakes fill a crease and light spreads through it, so its two sides fade into each other. */
vec3 blended_over_creases(ivec2 pixel, vec3 from_eye, float pixel_m, vec3 radiance)
{
    const int taps = 6;
    float reach_px = 0.026 * float(frame.height);
    vec4 ambient = imageLoad(ambient_image, pixel);
    vec3 normal = face_normal_in(ambient);
    /* Rivers, where there are any, have cleared these, and then only the normals tell. */
    uint draw = texelFetch(visibility_image, pixel, 0).x;
    vec2 noise = sample_noise(pixel);
    float farness = ea_smoothstep(0.015, 0.04, pixel_m);
    vec4 sum = vec4(0.1 * radiance, 0.1);
    for (int i = 0; i < taps; i++) {
        ivec2 other = pixel_beside(pixel, (1.0 + reach_px * pow((float(i) + noise.x) / taps, 1.5)) * on_circle(noise.y + 0.382 * float(i)));
        if (!is_snow(other))
            continue;
        vec3 toward = sample_ray(other) * distance_at(other) - from_eye;
        vec4 beside = imageLoad(ambient_image, other);
        vec3 turn = face_normal_in(beside) - normal;
        float hollowness = ea_smoothstep(0.05, 0.22, -dot(turn, ea_normalize(toward)));
        float share = texelFetch(visibility_image, other, 0).x != draw ? max(hollowness, ea_smoothstep(0.6, 0.3, length(turn))) : hollowness;
        /* From afar, a sharp ridge or a step in shade is a flaw of a coarse mesh. */
        share = max(share, farness * max(ea_smoothstep(0.08, 0.2, length(turn) + 5.0 * distance(beside.xy, ambient.xy) + 1.2 * abs(dot(ea_normalize(toward), normal))), 0.4));
        share *= ea_smoothstep(3.5, 1.8, length(toward) / (reach_px * pixel_m));
        /* A glint stays where it is. */
        sum += vec4(mix(radiance, min(imageLoad(lit_image, other).rgb, 1.8 * radiance), share), 1.0);
    }
    return sum.rgb / sum.a;
}

/* The share of the pixels a little way up or down that differ from this one in being snow. What
 * only stands before it or behind it does not count. */
float unlike_share(ivec2 pixel, vec3 from_eye, float pixel_m, float down_px, bool is_own_snow)
{
    const int taps = 3;
    vec2 downward = -vec2(frame.right.y, frame.down.y) / length(frame.right);
    float noise = sample_noise(pixel).x;
    float share = 0.0;
    for (int i = 0; i < taps; i++) {
        ivec2 other = pixel_beside(pixel, downward * (0.6 * sign(down_px) + down_px * (float(i) + noise) / taps));
        float behind = (distance_at(other) - dot(from_eye, frame.forward)) / (abs(down_px) * pixel_m);
        bool is_near = is_own_snow ? behind > -3.0 : abs(behind) < 3.0;
        share += is_near && is_snow(other) != is_own_snow ? 1.0 / taps : 0.0;
    }
    return share;
}

/* The lower edge of even thin snow is a lip: blue within, and with a shadow under it. */
vec3 shade_of_lip(ivec2 pixel, vec3 from_eye, float pixel_m, bool is_own_snow)
{
    float lip_px = clamp(0.011 / pixel_m, 1.0 + 0.004 * float(frame.height), 1.0 + 0.016 * float(frame.height));
    /* It slumps more in some places, or a straight eave would have a ruled line. */
    lip_px *= 1.15 + 0.6 * ea_value_noise(ea_skew(frame.eye + from_eye) / 0.45).value;
    float share = unlike_share(pixel, from_eye, pixel_m, (is_own_snow ? 1.5 : -1.0) * lip_px, is_own_snow);
    /* One tap alone has found a crack, and no edge. */
    share = (is_own_snow ? max(1.5 * share - 0.5, 0.0) : share) * ea_smoothstep(0.4, 0.15, pixel_m);
    return pow(is_own_snow ? vec3(0.58, 0.65, 0.76) : vec3(0.5), vec3(share * mix(1.0, 1.9, ea_smoothstep(0.003, 0.001, pixel_m))));
}

/* Snow bridges a gap of a centimetre or so. Gives the light of the snow on either side of one, and
 * 1 if the pixel is in it. What stands before the snow, as a wire does, is no gap. */
vec4 bridge_over_crack(ivec2 pixel, vec3 from_eye, float pixel_m)
{
    const int taps = 4;
    float reach_m = 0.011 * square(frame.grain_scale);
    /* What shows through a crack may be far off, so it cannot say how wide that is. */
    float reach_px = clamp(reach_m / pixel_m, 1.0 + 0.001 * float(frame.height), 1.0 + 0.005 * float(frame.height));
    vec2 noise = sample_noise(pixel);
    /* It ends raggedly, or its reach would show as a ring about the eye. */
    float farthest_m = min(dot(from_eye, frame.forward) + reach_m, (1.05 + 0.5 * noise.x) * reach_m / (reach_px * length(frame.right)));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++) {
        vec2 across_px = reach_px * on_circle((float(i) + noise.y) / (2.0 * taps));
        ivec2 one = pixel_beside(pixel, across_px), other = pixel_beside(pixel, -across_px);
        if (distance_at(one) < farthest_m && is_snow(one) && distance_at(other) < farthest_m && is_snow(other))
            sum += vec4(0.5 * (imageLoad(lit_image, one).rgb + imageLoad(lit_image, other).rgb), 1.0);
    }
    return vec4(sum.rgb / max(sum.a, 1.0), sum.a > 1.0);
}

/* Returns what the pixel's reflection is to be dimmed by. */
vec3 shape_snow(ivec2 pixel, vec3 from_eye, inout vec3 radiance)
{
    float pixel_m = length(frame.right) * dot(from_eye, frame.forward);
    bool is_own_snow = is_snow(pixel);
    /* What glows is neither hidden nor in shadow. */
    float glow = is_own_snow ? 0.0 : ea_smoothstep(0.8, 1.5, luminance(radiance) / luminance(daylight.ground));
    vec4 bridge = is_own_snow || glow == 1.0 ? vec4(0.0) : bridge_over_crack(pixel, from_eye, pixel_m);
    vec3 shade = shade_of_lip(pixel, from_eye, pixel_m, is_own_snow || bridge.a > 0.0);
    if (bridge.a > 0.0) {
        radiance = vec3(0.9, 0.92, 0.96) * shade * bridge.rgb;
        return vec3(0.0);
    }
    shade = mix(shade, vec3(1.0), glow);
    radiance = shade * (is_own_snow ? blended_over_creases(pixel, from_eye, pixel_m, without_hairlines(pixel, pixel_m, radiance)) : radiance);
    return shade;
}
