/* sRGB and 8-bit encodings. */
#ifndef EA_BASE_COLOR_H
#define EA_BASE_COLOR_H

#include "laws/prelude.h"

static inline float ea_srgb_to_linear(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

static inline float ea_linear_to_srgb(float linear)
{
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

static inline uint8_t ea_unit_to_byte(float value)
{
    return (uint8_t)(ea_saturate(value) * 255 + 0.5f);
}

#endif
