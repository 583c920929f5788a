/* What each pixel truly shows. It is kept from the last sample, which has no jitter. */
WRITE_BUFFER(EA_BIND_LABELS, ea_label labels[]);

bool keeps_labels()
{
    return frame.keeps_labels != 0u && frame.is_mirror == 0u && frame.sample_index + 1u == frame.sample_count;
}

uint label_of(ivec2 pixel)
{
    return uint(pixel.y) * frame.width + uint(pixel.x);
}

/* depths_m are of water and snow. */
void put_label(ivec2 pixel, uint draw, uint masks, vec3 normal, float wetness, vec2 depths_m, vec3 swaying_m)
{
    labels[label_of(pixel)] = ea_label(draw + 1u, distance_at(pixel), packSnorm2x16(ea_fold(normal).xy), depths_m.x,
                                       packHalf2x16(vec2(depths_m.y, wetness)), packHalf2x16(swaying_m.xy),
                                       packHalf2x16(vec2(swaying_m.z, 0.0)) | masks << 16, 0u);
}
