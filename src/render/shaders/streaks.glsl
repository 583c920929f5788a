/* Draws what is in the air, each thing smeared along its way while the shutter is open. */
#include "render/shaders/depth.glsl"
#include "render/shaders/labels.glsl"
#include "render/shaders/lamps.glsl"
#include "render/shaders/streaks_over.glsl"

#ifndef IS_FALLING
#define IS_FALLING false /* From the sky; the rest is spray. */
#endif

WRITE_BUFFER(EA_BIND_TALLY, ea_tally tally);

struct streak {
    vec3 start, travel; /* From the eye. */
    float area_m2;      /* The cross-section of all that it stands for. */
    float width_m;
    float densest;      /* Its optical depth, at most. */
    vec3 radiance;
    uint key;
};

bool may_be_seen(vec3 from_eye, float radius_m)
{
    vec3 position = to_screen(from_eye + frame.forward * radius_m);
    vec2 beyond_px = abs(position.xy - 0.5 * vec2(frame_size())) - 0.5 * vec2(frame_size());
    return position.z > 0.0 && max(beyond_px.x, beyond_px.y) * length(frame.right) * position.z < radius_m;
}

bool is_hidden(vec3 from_eye, float margin_m)
{
    vec3 position = to_screen(from_eye);
    /* From under a thin roof, the pixel below a thing on it shows roof that is farther than it. */
    position.y -= from_eye.y > 0.0 ? 0.5 : 0.0;
    return is_in_frame(ivec2(position.xy)) && distance_at(ivec2(position.xy)) < position.z - margin_m;
}

/* Rounding is dithered, since a million faint streaks would otherwise sum to nothing. */
void add_to_pixel(ivec2 pixel, vec4 amounts, float dither, bool is_falling)
{
    uvec4 units = frame.diagnostic == EA_VIEW_OVERDRAW ? uvec4(0u, 0u, 0u, 1u) : uvec4(amounts + dither);
    if (units == uvec4(0u))
        return;
    uint index = 2u * (uint(pixel.y) * frame.width + uint(pixel.x));
    atomicAdd(streak_words[index], units.r << 16 | units.g);
    atomicAdd(streak_words[index + 1u], units.b << 16 | units.a);
    if (frame.keeps_labels != 0u)
        atomicAdd(labels[label_of(pixel)].streaks, is_falling ? units.a : units.a << 16);
}

/* A streak on the screen, with its longer axis made x. */
struct stroke {
    vec4 amounts;
    float first, run_px, width_px;
    float first_middle, rise;
    vec2 nearness;
    uint key; /* Its lowest bit says that x and y are swapped, and the next that it is falling. */
};

void draw_columns(stroke own, uint lane, uint lane_count)
{
    bool is_steep = (own.key & 1u) != 0u;
    vec2 size = vec2(is_steep ? frame_size().yx : frame_size());
    /* A falling drop wobbles, which beads a long streak. */
    float beads = (8.0 + 14.0 * ea_hash_unit(own.key)) * step(6.0 * own.width_px, own.run_px);
    float phase = ea_hash_unit(own.key + 2u);
    uint count = 0u;
    for (float x = max(floor(own.first + 0.5), 0.0) + 0.5 + float(lane); x < min(own.first + own.run_px, size.x); x += float(lane_count)) {
        float t = (x - own.first) / own.run_px;
        float middle = own.first_middle + (x - own.first) * own.rise;
        ivec2 centre = ivec2(x, clamp(middle, 0.0, size.y - 1.0));
        if (mix(own.nearness.x, own.nearness.y, t) <= nearness_at(is_steep ? centre.yx : centre))
            continue;
        float strength = min(6.0 * t * (1.0 - t), 1.25) * (1.0 + 0.35 * sin(beads * (t + 3.0)));
        /* A wide one tapers, or it would be a brick. Weighted by strength, its width is kept. */
        float width_px = own.width_px <= 1.0 ? own.width_px : 1.0 + (own.width_px - 1.0) * 2.26 * sqrt(max(t * (1.0 - t), 0.0));
        for (float y = max(floor(middle - width_px + 0.5), 0.0) + 0.5; y < min(middle + width_px, size.y); y += 1.0) {
            add_to_pixel(is_steep ? ivec2(y, x) : ivec2(x, y), own.amounts * strength * max(1.0 - abs(y - middle) / width_px, 0.0),
                         fract(phase + 0.7548777 * x + 0.5698403 * y), (own.key & 2u) != 0u);
            count++;
        }
    }
    if (frame.keeps_tally != 0u)
        atomicAdd(tally.fragments, count);
}

/* After the pixels come a count and a queue of strokes. One invocation drawing a long streak alone
 * would keep the whole GPU waiting. */
uint queue_start()
{
    return 2u * frame.width * frame.height;
}

bool enqueue(stroke own)
{
    uint index = atomicAdd(streak_words[queue_start()], 1u);
    if (index >= EA_MOST_LONG_STREAKS)
        return false;
    uint at = queue_start() + (index + 1u) * EA_WORDS_A_STROKE;
    float values[] = {own.amounts.r, own.amounts.g, own.amounts.b, own.amounts.a, own.first, own.run_px, own.width_px,
                      own.first_middle, own.rise, own.nearness.x, own.nearness.y};
    for (uint i = 0u; i + 1u < EA_WORDS_A_STROKE; i++)
        streak_words[at + i] = floatBitsToUint(values[i]);
    streak_words[at + EA_WORDS_A_STROKE - 1u] = own.key;
    return true;
}

stroke queued_stroke(uint index)
{
    uint at = queue_start() + (index + 1u) * EA_WORDS_A_STROKE;
    float values[EA_WORDS_A_STROKE - 1u];
    for (uint i = 0u; i + 1u < EA_WORDS_A_STROKE; i++)
        values[i] = uintBitsToFloat(streak_words[at + i]);
    return stroke(vec4(values[0], values[1], values[2], values[3]), values[4], values[5], values[6], values[7], values[8],
                  vec2(values[9], values[10]), streak_words[at + EA_WORDS_A_STROKE - 1u]);
}

void draw_streak(streak own)
{
    vec3 from = to_screen(own.start);
    vec3 to = to_screen(own.start + own.travel);
    if (min(from.z, to.z) < 0.15 * square(frame.grain_scale))
        return;
    float pixel_m = length(frame.right) * from.z;
    float width_px = clamp(own.width_m / pixel_m, 0.8, 7.0);
    vec2 span = to.xy - from.xy;
    bool is_steep = abs(span.y) >= abs(span.x);
    vec2 start = is_steep ? from.yx : from.xy;
    span = is_steep ? span.yx : span;
    float rise = abs(span.x) > 1e-3 ? span.y / span.x : 0.0;
    float first = min(start.x, start.x + span.x) - 0.8 * width_px;
    float run_px = abs(span.x) + 1.6 * width_px;
    float peak = min(own.area_m2 / (square(pixel_m) * run_px * width_px), own.densest);
    float dimming = min(1.5 / (peak * max(own.radiance.r, max(own.radiance.g, own.radiance.b)) + 1e-9), 1.0);
    stroke drawn = stroke(vec4(own.radiance * dimming, 1.0) * peak * STREAK_UNITS, first, run_px, width_px,
                          start.y + (first - start.x) * rise, rise, 1.0 / (span.x < 0.0 ? vec2(to.z, from.z) : vec2(from.z, to.z)),
                          own.key << 2 | uint(IS_FALLING) << 1 | uint(is_steep));
    if (run_px < 6.0 || !enqueue(drawn))
        draw_columns(drawn, 0u, 1u);
}

/* Water in the air is a wide lens: it shows the sky, and flashes toward a lamp that is behind it. */
vec3 radiance_of_water(vec3 from_eye, float sky_view)
{
    return daylight.on_drops * sky_view + lamplight_on_drop(from_eye, 0.62);
}

/* A solid mark, for the diagnostic views. */
streak mark(vec3 start, vec3 travel, float width_px, vec3 color)
{
    return streak(start, travel, 1e3, width_px * length(frame.right) * dot(start, frame.forward), 1.5, color, 0u);
}

void draw_mark(vec3 start, vec3 travel, float width_px, vec3 color)
{
    draw_streak(mark(start, travel, width_px, color));
}
