/* Round a wide model: hills with fields, hedgerows and woods, in true perspective. A ray meets
 * rings about the scene's middle, nearest first, and the trees stand on those rings. */
#include "render/shaders/fields.glsl"
#include "render/shaders/cloud_shadows.glsl"

const int RING_COUNT = 120;
const float RING_GROWTH = 1.017, TALLEST_TREE_M = 24.0;

/* Points are measured from the middle of the scene's lowest level. */
float beyond_scene_m(vec2 point_m)
{
    return max(abs(point_m.x), abs(point_m.y)) - frame.farmland_m;
}

float hill_height_m(vec2 point_m)
{
    vec2 place = point_m / 1100.0;
    /* They never rise round an eye that has left the scene. */
    float beyond_m = clamp(beyond_scene_m(point_m), 0.0, distance(point_m + frame.country_middle.xz, frame.eye.xz));
    float shape = 0.5 + 0.42 * ea_flat_noise(place.x + 0.4 * place.y, place.y - 0.4 * place.x) + 0.13 * ea_flat_noise(2.7 * place.y, 2.7 * place.x);
    return shape * (95.0 * ea_smoothstep(0.0, 1000.0, beyond_m) + 0.045 * min(beyond_m, 6000.0));
}

/* The scene's plain has no trees. It runs on between them in bays, or they would outline it. */
float treed_share(vec2 point_m)
{
    float bay_m = max(70.0 + 420.0 * ea_flat_noise(point_m.x / 230.0 + 9.0, point_m.y / 230.0), 0.0);
    return ea_smoothstep(0.0, 140.0, beyond_scene_m(point_m) - bay_m);
}

float woodedness(vec2 point_m, float treed)
{
    return square(treed) * ea_smoothstep(0.5, 0.62, ea_flat_noise(point_m.x / 290.0 + 3.0, point_m.y / 290.0) + 0.3 * ea_flat_noise(point_m.y / 120.0, point_m.x / 120.0));
}

vec3 light_on(vec3 point_m, vec3 normal)
{
    vec3 sun = daylight.sun / EA_PI;
    return max(daylight.ground - sun * max(frame.sunward.y, 0.0), 0.1 * daylight.ground) * (0.6 + 0.4 * normal.y) + sun * max(dot(normal, frame.sunward), 0.0) * clear_of_clouds(point_m + frame.country_middle);
}

vec3 lit_field(vec2 point_m, float footprint_m)
{
    float height_m = hill_height_m(point_m);
    vec3 normal = normalize(vec3(height_m - hill_height_m(point_m + vec2(20.0, 0.0)), 12.0, height_m - hill_height_m(point_m + vec2(0.0, 20.0))));
    /* The scene's own ground goes on if it is green, or its edge would show. */
    vec3 grass = mix(vec3(0.15, 0.2, 0.06), frame.ground_albedo, ea_smoothstep(1.0, 1.15, frame.ground_albedo.g / (frame.ground_albedo.r + 1e-4)) *
                                                                  ea_smoothstep(2500.0, 0.0, length(point_m) - frame.farmland_m));
    grass *= tint_of(field_at(point_m), footprint_m) * (0.85 + 0.13 * ea_flat_noise(point_m.x / 37.0, point_m.y / 37.0));
    return mix(grass, vec3(0.8, 0.83, 0.88), snowed_share()) * light_on(vec3(point_m.x, height_m, point_m.y), normal) * (1.0 - 0.85 * woodedness(point_m, treed_share(point_m)));
}

/* Its radiance and cover. The crown is a ball with a lumpy outline, on a foot of undergrowth. */
vec4 tree_at(vec2 foot_m, float ground_m, vec4 chance, vec3 eye_m, vec3 direction, float pixel_m)
{
    /* It could not bear a close look, so it dwindles as the eye comes near. */
    float radius_m = mix(2.5, 0.36 * TALLEST_TREE_M, square(chance.z)) * ea_smoothstep(100.0, 350.0, distance(eye_m, vec3(foot_m.x, ground_m, foot_m.y))) + 1e-3;
    vec3 middle_m = vec3(foot_m.x, ground_m + (0.75 + 0.5 * chance.w) * radius_m, foot_m.y);
    vec3 aside = ea_flatten(eye_m - middle_m, direction) / radius_m;
    if (length(aside) > 1.5)
        return vec4(0.0);
    field own = field_at(foot_m);
    float treed = treed_share(foot_m);
    bool is_in_hedge = own.to_hedge_m < 6.0 && own.chance.z < 0.65;
    if (fract(37.0 * chance.w) > (is_in_hedge ? 0.85 : 0.004) * treed + woodedness(foot_m, treed))
        return vec4(0.0);
    ea_noise lumps = ea_value_noise(2.3 * aside + 90.0 * chance.xyz);
    ea_noise sprays = ea_value_noise(5.5 * aside + 90.0 * chance.zxy);
    aside.y *= aside.y < 0.0 ? 0.75 : 0.9;
    float outward = length(aside) - 0.22 * lumps.value - 0.12 * sprays.value;
    vec3 normal = ea_normalize(aside - direction * sqrt(max(1.0 - dot(aside, aside), 0.0)) - 0.3 * lumps.gradient - 0.2 * sprays.gradient);
    vec3 leaves = mix(vec3(0.035, 0.07, 0.028), vec3(0.11, 0.15, 0.035), square(chance.x));
    leaves = mix(leaves, mix(vec3(0.06), vec3(0.5), ea_smoothstep(0.45, 1.0, normal.y)), snowed_share());
    return vec4(leaves * light_on(middle_m, normal) * ea_saturate(0.75 + 0.6 * aside.y + 0.35 * lumps.value), ea_saturate(0.5 + (1.0 - outward) * radius_m / pixel_m));
}

/* Lays what is that far off behind what has been met. The hills stand a little out of the
 * weather's haze, but not out of a fog whose visibility was given. */
void add_behind(inout vec4 met, vec4 next, vec3 horizon, float path_m, float height_m)
{
    float beyond_m = max(path_m - frame.farmland_m, 0.0);
    float clearness = clearness_over(path_m, 1.0) * exp(-0.9e-4 * beyond_m);
    clearness = max(clearness, 0.22 * frame.haze_unevenness * ea_smoothstep(0.0, 45.0, height_m) * exp(-beyond_m / 1900.0));
    vec3 air = horizon * mix(vec3(0.86, 0.94, 1.0), vec3(1.0), ea_saturate(dullness() + 1000.0 * frame.extinction_per_m));
    met += (1.0 - met.a) * next.a * vec4(mix(air * (1.0 - 0.35 * clearness), next.rgb, clearness), 1.0);
}

void add_ring_of_trees(inout vec4 met, vec3 horizon, vec3 eye_m, vec3 direction, float path_m, float ground_m, int ring)
{
    vec3 point_m = eye_m + direction * path_m;
    float radius_m = frame.farmland_m * pow(RING_GROWTH, float(ring));
    float slot_count = round(2.0 * EA_PI * radius_m / 9.0);
    float slot = floor((atan(point_m.z, point_m.x) / (2.0 * EA_PI) + 1.0) * slot_count);
    for (float i = -1.0; i <= 1.0; i++) {
        vec4 chance = unpackUnorm4x8(ea_hash32(ea_lattice_key(uint(mod(slot + i + 0.5, slot_count)), uint(ring), 2u)));
        vec2 foot_m = radius_m * on_circle((slot + i + 0.25 + 0.5 * chance.y) / slot_count);
        add_behind(met, tree_at(foot_m, ground_m, chance, eye_m, direction, path_m * length(frame.right)), horizon, path_m, point_m.y);
    }
}

/* Where a ray comes nearest the ground, or meets it. */
struct approach {
    float path_m, clearance_px;
    bool has_landed;
};

/* Alpha is the share of the sky that shows. */
vec4 with_farmland(vec3 sky, vec3 horizon, vec3 direction)
{
    vec3 eye_m = frame.eye - frame.country_middle;
    vec2 bearing = direction.xz / max(length(direction.xz), 1e-4);
    float along_m = dot(eye_m.xz, bearing);
    vec4 met = vec4(0.0);
    float last_path_m = 0.0, last_over_m = max(eye_m.y, 1.0);
    approach nearest = approach(0.0, 1e9, false);
    for (int ring = 0; ring < RING_COUNT && met.a < 0.98 && !nearest.has_landed; ring++) {
        float half_chord_m2 = square(frame.farmland_m * pow(RING_GROWTH, float(ring))) + square(along_m) - dot(eye_m.xz, eye_m.xz);
        float path_m = (sqrt(max(half_chord_m2, 0.0)) - along_m) / max(length(direction.xz), 1e-4);
        if (half_chord_m2 <= 0.0 || path_m <= 0.0)
            continue;
        vec3 point_m = eye_m + direction * path_m;
        float ground_m = hill_height_m(point_m.xz);
        float over_m = point_m.y - ground_m;
        float clearance_px = over_m / (path_m * length(frame.right));
        if (over_m < TALLEST_TREE_M && over_m > 0.0)
            add_ring_of_trees(met, horizon, eye_m, direction, path_m, ground_m, ring);
        if (over_m < 0.0)
            nearest = approach(mix(last_path_m, path_m, last_over_m / (last_over_m - over_m)), 0.0, true);
        else if (clearance_px < nearest.clearance_px)
            nearest = approach(path_m, clearance_px, false);
        last_path_m = path_m;
        last_over_m = over_m;
    }
    /* From on high, a ray passes over all the rings, and still comes down. */
    if (!nearest.has_landed && direction.y < 0.0)
        nearest = approach(last_path_m + last_over_m / max(-direction.y, 1e-3), 0.0, true);
    if (nearest.clearance_px < 1.0) {
        vec3 point_m = eye_m + direction * nearest.path_m;
        add_behind(met, vec4(lit_field(point_m.xz, 9.0 * nearest.path_m * length(frame.right)), 1.0 - nearest.clearance_px), horizon, nearest.path_m, point_m.y);
    }
    return vec4(met.rgb, 0.0) + (1.0 - met.a) * vec4(sky, 1.0);
}
