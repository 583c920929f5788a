#version 460
#extension GL_GOOGLE_include_directive : require
/* A blended surface shows in its alpha's share of the samples, which needs no sorting. */
#include "render/shaders/raster_holes.glsl"
#include "render/shaders/scene.glsl"
#include "render/shaders/snow_loads.glsl"

layout(location = 3) in vec4 load_place;
layout(location = 0) out uvec2 visible;

/* A load of snow bridges the gaps between leaves, but not the clear margin of their card. */
bool is_bridged()
{
    return load_place.w > 0.5 && textureLod(base_color_map, uv_and_alpha.xy, 3.0).a * ea_saturate(3.0 * load_at(load_place.xyz).value) > 0.16;
}

void main()
{
    /* The offset differs evenly between pixels, or a soft alpha would show in bands. */
    float offset = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
    /* Many samples can resolve finer holes. The last one's labels do not depend on their number. */
    float mip_bias = frame.sample_count > 3u && frame.sample_index + 1u < frame.sample_count ? -2.5 : -1.0;
    if (is_hole((float(frame.sample_index) + mix(0.03, 0.97, offset)) / float(frame.sample_count), mip_bias) && !is_bridged())
        discard;
    visible = uvec2(ids.x + 1u, ids.y);
}
