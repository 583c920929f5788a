/* The shadows of clouds on a landscape. */

/* How thick the cloud is between a point and the sun, from about -1 to 1. */
float cloud_before_sun(vec3 point, float wavelength_m)
{
    vec2 place_m = point.xz - point.y * frame.sunward.xz / max(frame.sunward.y, 0.3) - EA_CLOUD_SCALE_M * vec2(frame.cloud_drift_x, frame.cloud_drift_z);
    vec3 place = ea_skew(vec3(place_m.x, 0.0, place_m.y) / wavelength_m);
    return ea_value_noise(place).value + 0.35 * ea_value_noise(3.1 * place).value;
}

/* Heaps shade a landscape in patches. What is near is left in the sun, as the sky there shows it. */
float clear_of_clouds(vec3 point)
{
    float shade = ea_smoothstep(-0.12, 0.18, cloud_before_sun(point, 620.0) + 1.6 * (frame.cloud_cover - 0.42));
    return 1.0 - 0.85 * shade * ea_smoothstep(350.0, 900.0, distance(point, frame.eye)) * ea_saturate(10.0 * frame.cloud_cover);
}
