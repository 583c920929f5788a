/* glTF's reflectance: GGX facets, height-correlated Smith masking and Schlick's Fresnel term. */
vec3 reflectance_at_normal(vec4 color_and_metalness)
{
    return mix(vec3(0.04 + 0.02 * min(color_and_metalness.a, 0.0)), color_and_metalness.rgb, max(color_and_metalness.a, 0.0));
}

/* The specular BRDF times the cosine, for a light of this angular radius. */
vec3 specular(vec3 f0, float roughness, vec3 normal, vec3 eyeward, vec3 lightward, float radius_rad)
{
    vec3 facet = normalize(eyeward + lightward);
    float alpha2 = square(square(roughness) + 0.5 * radius_rad);
    float to_light = max(dot(normal, lightward), 0.0);
    float to_eye = max(dot(normal, eyeward), 1e-3);
    float spread = alpha2 / (EA_PI * square(square(dot(normal, facet)) * (alpha2 - 1.0) + 1.0));
    float masking = 0.5 / (to_light * sqrt(mix(square(to_eye), 1.0, alpha2)) +
                           to_eye * sqrt(mix(square(to_light), 1.0, alpha2)));
    float grazing = 1.0 - ea_saturate(dot(facet, eyeward));
    return mix(f0, vec3(1.0), square(square(grazing)) * grazing) * spread * masking * to_light;
}

/* The share of even light that the specular lobe returns (the fit in Karis 2014). */
vec3 mirrored_share(vec3 f0, float roughness, float to_eye)
{
    float smoothness = 1.0 - roughness;
    float edge = min(square(smoothness), exp2(-9.28 * to_eye)) * smoothness + 0.0425 - 0.0275 * roughness;
    return f0 * (1.04 * (1.0 - edge) - 0.572 * roughness) + max(1.04 * edge + 0.022 * roughness - 0.04, 0.0);
}

/* Even over the unit sphere, from its top down to a height of -depth. */
vec3 sphere_point(vec2 unit, float depth)
{
    float height = 1.0 - unit.x * (1.0 + depth);
    return vec3(sqrt(max(1.0 - height * height, 0.0)) * on_circle(unit.y), height);
}

/* A facet's normal, in proportion to how much of it the eye sees (Dupuy and Benyoub 2023). */
vec3 visible_facet(vec3 normal, vec3 eyeward, float roughness, vec2 unit)
{
    vec3 tangent = ea_tangent(normal);
    mat3 basis = mat3(tangent, cross(normal, tangent), normal);
    vec3 stretch = vec3(square(roughness), square(roughness), 1.0);
    vec3 stretched = normalize(eyeward * basis * stretch);
    return basis * normalize((sphere_point(unit, stretched.z) + stretched) * stretch);
}

/* Bends a bumped normal that faces away from the eye until it just faces it. */
vec3 facing_normal(vec3 normal, vec3 eyeward)
{
    return normalize(normal + eyeward * max(0.02 - dot(normal, eyeward), 0.0));
}

/* Waves' slopes are Gaussian, so their glitter lacks the long tail of GGX. This turns one into the other. */
float glitter_share(float roughness, vec3 normal, vec3 facet, float radius_rad)
{
    float spread = (1.0 - square(dot(normal, facet))) / square(square(roughness) + 0.5 * radius_rad);
    return exp(-spread) * square(1.0 + spread);
}
