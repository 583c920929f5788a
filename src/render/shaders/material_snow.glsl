/* How the material pass shades lying snow: its cap, its thinning on slopes and its glints. */

/* A point of the snow's cap is shaded as the point of the scene that it was lifted from. */
struct cap_hit {
    vec3 base, face_normal;
    vec3 off_top_m; /* From the top over its base: down and out, on a rim. A blanket measures from the base. */
    vec3 rim; /* The level part of the normal; 0 on top. */
    vec3 normal; /* Of the top; upward. */
    vec3 slope; /* Of its depth. */
    float height_m, sky_view, draped;
    float fill_m; /* Under a blanket: above 0 over a trough. */
};

cap_hit hit_cap(uvec3 vertices, uint draw, vec3 ray)
{
    mat3x4 points = lifted_corners(vertices);
    vec3 weights = weights_on(mat3(points), ray);
    vec3 area = cross(points[1].xyz - points[0].xyz, points[2].xyz - points[0].xyz);
    cap_hit hit = cap_hit(vec3(0.0), ea_normalize(dot(area, ray) > 0.0 ? -area : area), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), (points * weights).w, 0.0, 0.0, 0.0);
    for (int i = 0; i < 3; i++) {
        hit.base += weights[i] * cap_vertices[vertices[i]].mesh_point;
        hit.rim += weights[i] * cap_vertices[vertices[i]].outward * cap_profile(cap_vertices[vertices[i]].ring).w;
        hit.normal += weights[i] * cap_vertices[vertices[i]].normal;
        hit.slope += weights[i] * vec3(cap_points[vertices[i]].slope_x, 0.0, cap_points[vertices[i]].slope_z);
        hit.sky_view += weights[i] * cap_vertices[vertices[i]].sky_view;
        hit.draped += weights[i] * cap_vertices[vertices[i]].draped;
        hit.fill_m += weights[i] * cap_vertices[vertices[i]].fill_m;
    }
    hit.base = placed_point(draw, hit.base);
    hit.normal = ea_normalize(normals_part(draw) * hit.normal);
    hit.normal *= hit.normal.y < 0.0 ? -1.0 : 1.0;
    if (sways(draw))
        hit.base = swayed(draw, hit.base);
    hit.off_top_m = mat3(points) * weights - hit.base - vec3(0.0, hit.height_m * square(frame.grain_scale) * (1.0 - hit.draped), 0.0);
    hit.rim = linear_part(draw) * hit.rim * ea_saturate(hit.height_m / 0.008);
    return hit;
}

vec3 leant_over(vec3 rim, vec3 normal)
{
    return ea_normalize(normal * sqrt(max(1.0 - dot(rim, rim), 0.04)) + rim);
}

/* Thick snow shows nothing of the joints and paint under it. A cell that sees much less sky than
 * the snow does is covered by something thin, and its bareness is no slope. */
void bridge_over(cap_hit cap, fragment at, inout eaves_surface surface, inout vec3 normal)
{
    float thick = ea_smoothstep(0.004, 0.02, cap.height_m);
    float least_view = 1.0;
    for (int i = 0; i < 4; i++)
        least_view = min(least_view, surface.weights[i] > 0.0 ? square(unpackUnorm4x8(ea_cells[surface.cells[i]].x).x) : 1.0);
    float bridged = thick * (1.0 - ea_smoothstep(0.8, 0.95, least_view / (cap.sky_view + 1e-6)) * ea_smoothstep(0.9, 0.97, dot(cap.normal, at.face_normal)));
    bridged = max(bridged, cap.draped);
    surface.snow_slope *= (1.0 - bridged) * square(frame.grain_scale);
    surface.snow_m = mix(surface.snow_m, max(cap.height_m - surface.ice_m, 0.0), bridged);
    surface.bounce_view *= mix(1.0, min((1.01 - cap.sky_view) / (1.01 - surface.sky_view), 1.0), thick);
    surface.sky_view = mix(surface.sky_view, max(surface.sky_view, cap.sky_view), thick);
    /* A blanket sees what its own slope does, whatever the faces under it see. */
    surface.sky_view = mix(surface.sky_view, cap.sky_view, thick * cap.draped);
    surface.bounce_view = mix(surface.bounce_view, max(0.5 - 0.5 * cap.normal.y, 0.35 * (1.0 - cap.sky_view)), thick * cap.draped);
    normal = ea_normalize(mix(normal, cap.normal, thick));
}

/* The lean and shade of snow's edge. Without a cap, they are all that shows its thickness. */
struct snow_lip {
    vec3 rim;
    vec3 tint;
};

/* Under cloud a rim has almost the light of the top, and only the blue within it shows its depth. */
const vec3 DEEP_IN_SNOW = vec3(0.62, 0.69, 0.8);
const snow_lip NO_LIP = snow_lip(vec3(0.0), vec3(1.0));

/* A blanket that is not much deeper than its relief still hints at it, from near by. */
snow_lip lip_of(cap_hit cap, float footprint_m)
{
    float trough = ea_smoothstep(0.07, 0.035, footprint_m) * cap.draped * ea_smoothstep(-0.03, 0.04, cap.fill_m / square(frame.grain_scale)) * ea_smoothstep(0.25, 0.05, cap.height_m);
    return snow_lip(cap.rim, mix(vec3(1.0), DEEP_IN_SNOW, min(max(length(cap.rim) * (0.75 + 0.4 * cap.draped), 0.5 * trough), 1.0)));
}

/* Ends the snow where `within` is 0. Its lip has risen by 1. */
snow_lip cut_snow(float within, vec3 outward, float footprint_m, inout float snow_m)
{
    float seen = ea_smoothstep(0.015, 0.05, snow_m) * ea_octave_weight(3.0 * snow_m, footprint_m);
    snow_m = min(snow_m, 0.004 * exp(min(mix(1.6, 9.0, seen) * within, 9.0)));
    float lean = seen * ea_smoothstep(-0.15, 0.0, within) * ea_smoothstep(1.0, 0.55, within);
    float shadow = seen * ea_smoothstep(-1.0, -0.1, within) * ea_smoothstep(0.25, -0.1, within);
    return snow_lip(0.95 * lean * ea_normalize(outward * vec3(1.0, 0.0, 1.0)), mix(vec3(1.0), vec3(0.7, 0.73, 0.79), lean) * (1.0 - 0.65 * shadow));
}

/* Of scenery such as a boulder, where its side grows too steep. */
snow_lip cut_scenery_snow(vec3 point_m, vec3 normal, float footprint_m, inout float snow_m)
{
    ea_noise bites = ea_ground_octave(point_m, 0.31, footprint_m);
    snow_lip lip = cut_snow((normal.y - 0.5 + 0.1 * bites.value) / 0.07, normal - 0.15 * bites.gradient, footprint_m, snow_m);
    /* It slumps in lumps, which hides the facets. */
    lip.tint *= 1.0 + 0.3 * ea_smoothstep(0.97, 0.8, normal.y) * ea_saturate(snow_m / 0.02) * (0.3 - 0.45 * bites.gradient.y);
    return lip;
}

/* Where a face grows steep, snow thins by the smooth normal, and so not triangle by triangle. A wide
 * scene's open slope that is far steeper than its normals is a flaw of a coarse mesh, and is as white as the rest. */
float snow_on_slope_m(eaves_surface surface, float upness, float face_upness, float cap_m)
{
    float flawed = float(HAS_VISTA) * ea_smoothstep(0.05, 0.2, upness - face_upness) * ea_smoothstep(0.04, 0.12, face_upness) * ea_smoothstep(0.7, 0.55, face_upness) * ea_smoothstep(0.15, 0.3, surface.sky_view);
    return min(max(surface.snow_m, 0.03 * flawed * ea_smoothstep(0.3, 0.6, frame.snow_cover)), 5e-4 * exp(30.0 * (min(upness, face_upness + 0.07 + flawed) - 0.53)) + 2.0 * cap_m);
}

/* On a steep face a cap runs out along its triangles, so its last centimetre is bitten away. A
 * bevel that the cap bridges is no such face. */
float crumbled_m(cap_hit cap, eaves_place at)
{
    float steepness = ea_smoothstep(0.7, 0.5, max(at.normal.y, cap.normal.y)) * (1.0 - ea_saturate(2.0 * length(cap.rim)));
    if (steepness == 0.0)
        return cap.height_m;
    float size_m = 0.028 * square(frame.grain_scale);
    float bite = 0.55 + 0.6 * ea_octave_weight(size_m, at.footprint_m) * ea_value_noise(ea_skew(at.rest_point_m) / size_m).value;
    bite += 0.9 * ea_saturate(0.2 + 1.5 * ea_value_noise(ea_skew(at.rest_point_m) / (4.0 * size_m)).value);
    return max(cap.height_m - 0.012 * max(bite, 0.0) * steepness, 0.0);
}

/* On a leaf without a cap it lies in lumps, and never covers it whole. */
float snow_on_leaf_m(float snow_m, eaves_place at)
{
    return min(snow_m, 0.006 * exp(ea_octave_weight(0.035, at.footprint_m) * (5.0 * ea_value_noise(ea_skew(at.rest_point_m) / 0.035).value - 0.9)));
}

/* A load is lit as one lump, white on top and shaded below, whichever way its leaves face. */
float load_tree(float snow_m, vec3 rest_point_m, out vec3 load_normal)
{
    ea_noise load = load_at(rest_point_m);
    load_normal = normalize(vec3(0.0, 0.8, 0.0) - 0.3 * load.gradient);
    return min(snow_m, 0.04) * square(ea_smoothstep(-0.12, 0.1, load.value));
}

/* A few crystals mirror the light into the eye, and which they are changes as it moves. They are
 * counted in cells of about two pixels, so that they neither vanish nor blur. */
float glint_of_snow(vec3 rest_point_m, vec3 ray, float pixel_m)
{
    float side_m = exp2(ceil(log2(1.1 * pixel_m)));
    uvec3 cell = uvec3(ivec3(floor(ea_skew(rest_point_m) / side_m)));
    uint key = ea_hash32(ea_lattice_key(cell.x, cell.y, cell.z));
    vec4 chance = unpackUnorm4x8(key);
    float aim = fract(chance.x + dot(normalize(ray), 4.0 * chance.yzw));
    return 7.0 * square(ea_saturate(1.0 - 90.0 * ea_hash_unit(key)) * 4.0 * aim * (1.0 - aim)) * ea_smoothstep(0.04, 0.004, pixel_m);
}
