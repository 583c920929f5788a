/* The substances and rules that every scene starts with. The metals' laws are ISO 9223's; all else
 * is our own, tuned to look right. */
#include "scene/chemistry.h"

#include <string.h>

enum {
    MOISTURE,
    FADING,
    GREYING,
    PEELING,
    TARNISH,
    PATINA,
    WHITE_RUST,
    RUST,
    SALT,
    DIRT,
    SOOT,
    LICHEN,
    ALGAE,
    PATINA_STAIN,
    RUST_STAIN,
    MOSS
};

// clang-format off
static const ea_substance substances[] = {
    /* name, mask, strength, cover, wash, travel, decay; thin, body and heavy colours; opacity,
       staining, bleaching, metal kept, roughness, porosity, relief, mottling, streaking, edge, pattern */
    [MOISTURE] = {"moisture", NULL, 1, 1, 0, 0, 4,
        {{0.36f, 0.35f, 0.32f}, {0.33f, 0.32f, 0.29f}, {0.30f, 0.29f, 0.26f}, 0.2f, 1, 0, 1, -1, 0.8f, 0, 0.5f, 0.8f, 1, 0.6f}},
    [FADING] = {"fading", NULL, 1, 1, 0, 0, 0,
        {{0.46f, 0.46f, 0.44f}, {0.47f, 0.47f, 0.45f}, {0.48f, 0.48f, 0.46f}, 0.4f, 1, 0.3f, 1, 0.75f, 0.3f, 0, 0.3f, 0.4f, 1, 0.35f}},
    [GREYING] = {"greying", NULL, 1, 1, 0, 0, 0,
        {{0.30f, 0.26f, 0.21f}, {0.33f, 0.315f, 0.29f}, {0.39f, 0.385f, 0.37f}, 0.92f, 1, 0.85f, 0, 0.9f, 0.9f, 0.03f, 0.55f, 0.9f, 0.9f, 0.8f}},
    [PEELING] = {"peeling", NULL, 1, 1, 0, 0, 0,
        {{0.30f, 0.28f, 0.25f}, {0.17f, 0.15f, 0.125f}, {0.15f, 0.14f, 0.125f}, 1, 0, 0, 0, 0.88f, 0.8f, 0.08f, 1.25f, 0.3f, 0.04f, 0}},
    [TARNISH] = {"tarnish", NULL, 1, 0.0024f, 0, 0, 0,
        {{0.17f, 0.095f, 0.045f}, {0.058f, 0.041f, 0.026f}, {0.028f, 0.026f, 0.022f}, 1, 0, 0, 0.7f, 0.44f, 0.2f, 0.02f, 0.6f, 0.6f, 0.4f, 0.25f}},
    [PATINA] = {"patina", "patina", 1, 0.03f, 0, 0, 0,
        {{0.028f, 0.04f, 0.024f}, {0.045f, 0.115f, 0.08f}, {0.15f, 0.32f, 0.27f}, 0.97f, 0, 0, 0, 0.74f, 0.7f, 0.06f, 0.65f, 0.9f, 0.34f, 0}},
    [WHITE_RUST] = {"white-rust", NULL, 1, 0.06f, 0, 0, 0,
        {{0.25f, 0.26f, 0.27f}, {0.31f, 0.33f, 0.34f}, {0.50f, 0.51f, 0.50f}, 0.85f, 0, 0, 0.2f, 0.72f, 0.4f, 0.03f, 0.8f, 0.6f, 0.5f, 0}},
    [RUST] = {"rust", "rust", 1, 0.3f, 0, 0, 0,
        {{0.33f, 0.125f, 0.03f}, {0.115f, 0.04f, 0.016f}, {0.026f, 0.016f, 0.013f}, 1, 1, 0, 0, 0.88f, 0.8f, 0.3f, 1, 0.27f, 0.04f, 0}},
    [SALT] = {"salt", NULL, 1, 0.03f, 0.5f, 0, 0,
        {{0.5f, 0.48f, 0.44f}, {0.62f, 0.61f, 0.57f}, {0.74f, 0.73f, 0.70f}, 0.7f, 0.15f, 0.6f, 0, 0.95f, 0.6f, 0.04f, 1, 0.45f, 0.45f, 0.5f}},
    [DIRT] = {"dirt", "dirt", 1, 0.05f, 0.7f, 0.6f, 0.03f,
        {{0.15f, 0.128f, 0.095f}, {0.095f, 0.08f, 0.06f}, {0.06f, 0.052f, 0.041f}, 0.72f, 0.7f, 0.35f, 0, 0.85f, 0.8f, 0.05f, 0.6f, 0.6f, 0.36f, 0.05f}},
    [SOOT] = {"soot", "dirt", 1, 0.012f, 0.45f, 0.4f, 0.04f,
        {{0.06f, 0.057f, 0.053f}, {0.03f, 0.029f, 0.028f}, {0.014f, 0.014f, 0.014f}, 0.92f, 0.6f, 0.5f, 0, 0.9f, 0.8f, 0.08f, 0.6f, 0.7f, 0.36f, 0.88f}},
    [LICHEN] = {"lichen", NULL, 1, 0.2f, 0, 0, 0.02f,
        {{0.25f, 0.255f, 0.225f}, {0.38f, 0.385f, 0.35f}, {0.42f, 0.35f, 0.14f}, 0.62f, 0.1f, 0, 0, 0.95f, 0.5f, 0.15f, 1.9f, 0, 0.09f, 0.75f}},
    [ALGAE] = {"algae", "moss", 1, 0.05f, 0, 0, 0.03f,
        {{0.13f, 0.145f, 0.07f}, {0.06f, 0.075f, 0.035f}, {0.025f, 0.033f, 0.02f}, 0.85f, 0.85f, 0.3f, 0, 0.75f, 0.8f, 0.01f, 0.7f, 0.95f, 0.7f, 0.95f}},
    [PATINA_STAIN] = {"patina-stain", "patina", 1, 0.008f, 0.03f, 0.4f, 0,
        {{0.12f, 0.21f, 0.15f}, {0.12f, 0.29f, 0.24f}, {0.22f, 0.42f, 0.38f}, 0.8f, 0.4f, 0, 0, 0.8f, 0.8f, 0.02f, 1.3f, 1, 0.33f, 0}},
    [RUST_STAIN] = {"rust-stain", "rust", 1, 0.025f, 0.03f, 0.35f, 0,
        {{0.36f, 0.175f, 0.045f}, {0.26f, 0.105f, 0.027f}, {0.13f, 0.055f, 0.022f}, 0.7f, 1, 0, 0, 0.85f, 0.8f, 0.02f, 0.85f, 1, 0.6f, 0}},
    [MOSS] = {"moss", "moss", 1, 0.4f, 0, 0, 0,
        {{0.075f, 0.085f, 0.035f}, {0.06f, 0.095f, 0.018f}, {0.085f, 0.125f, 0.015f}, 0.92f, 0.2f, 0, 0, 0.95f, 0.8f, 0.5f, 1, 0.15f, 0.16f, 0.15f}},
};

static const ea_metal metals[] = {
    {"steel",  {1.77f,   0.52f, 0.020f, 0.150f, -0.054f, 0.102f,   0.62f, 0.033f, 0.040f, 0.523f}},
    {"zinc",   {0.0129f, 0.44f, 0.046f, 0.038f, -0.071f, 0.0175f,  0.57f, 0.008f, 0.085f, 0.813f}},
    {"copper", {0.0053f, 0.26f, 0.059f, 0.126f, -0.080f, 0.01025f, 0.27f, 0.036f, 0.049f, 0.667f}},
};

#define MASONRY "brick concrete stone"

/* A micrometre of these metals weighs 7 to 9 g/m2, and their yields share that out. */
static const ea_rule rules[] = {
    {RUST,         EA_CAUSE_METAL_LOSS,    "steel",  0.0061f, 0, {0}},
    {RUST_STAIN,   EA_CAUSE_METAL_LOSS,    "steel",  0.0018f, 1, {[EA_WETNESS] = 0.6f}},
    {TARNISH,      EA_CAUSE_METAL_LOSS,    "copper", 0.0020f, 0, {[EA_EDGE] = -0.5f}},
    {PATINA,       EA_CAUSE_METAL_LOSS,    "copper", 0.0055f, 0, {[EA_WETNESS] = 1}},
    {PATINA_STAIN, EA_CAUSE_METAL_LOSS,    "copper", 0.0015f, 1, {[EA_WETNESS] = 1}},
    {WHITE_RUST,   EA_CAUSE_METAL_LOSS,    "zinc",   0.0050f, 0, {0}},
    {PEELING,      EA_CAUSE_PAINT_FAILURE, NULL,     1,       0, {0}},
    {MOISTURE,     EA_CAUSE_GROWTH,        NULL,     14,       0, {[EA_WETNESS] = 1, [EA_SUN] = -0.7f, [EA_POROSITY] = 1}},
    {FADING,       EA_CAUSE_SUNLIGHT,      "plastic painted-steel painted-wood asphalt", 0.11f, 0, {[EA_SUN] = 1}},
    {GREYING,      EA_CAUSE_SUNLIGHT,      "wood",   0.55f,   0, {[EA_SUN] = 0.85f, [EA_WETNESS] = 0.9f}},
    {DIRT,         EA_CAUSE_DUST,          NULL,     1,       0, {[EA_UPWARD] = 0.55f, [EA_POROSITY] = 0.45f, [EA_SHELTER] = 0.67f, [EA_EDGE] = -0.6f}},
    {DIRT,         EA_CAUSE_DUST,          NULL,     0.6f,    0, {[EA_CREVICE] = 1}},
    {SOOT,         EA_CAUSE_SO2,           NULL,     0.16f,   0, {[EA_POROSITY] = 0.8f, [EA_SHELTER] = 0.6f}},
    {SALT,         EA_CAUSE_TIME,          MASONRY,  0.0016f, 0, {[EA_TIDEMARK] = 2, [EA_UPWARD] = -0.8f}},
    {SALT,         EA_CAUSE_CHLORIDE,      MASONRY,  0.05f,   0, {[EA_TIDEMARK] = 0.9f, [EA_UPWARD] = -0.6f}},
    {SALT,         EA_CAUSE_TIME,          "glass",  0.0045f, 0, {[EA_WETNESS] = 0.9f}},
    {DIRT,         EA_CAUSE_TIME,          NULL,     0.011f,  0, {[EA_SPLASH] = 2}},
    {LICHEN,       EA_CAUSE_GROWTH,        MASONRY,  0.007f,  0, {[EA_WETNESS] = 2, [EA_SUN] = 1, [EA_FERTILITY] = 1, [EA_UPWARD] = 0.7f}},
    {ALGAE,        EA_CAUSE_GROWTH,        NULL,     0.008f,  0, {[EA_SPLASH] = 2, [EA_SUN] = -0.85f, [EA_FERTILITY] = 1}},
    {ALGAE,        EA_CAUSE_GROWTH,        NULL,     0.013f,  0, {[EA_WETNESS] = 3, [EA_SUN] = -0.8f, [EA_FERTILITY] = 0.93f, [EA_UPWARD] = -0.6f}},
    {MOSS,         EA_CAUSE_GROWTH,        NULL,     0.035f,  0, {[EA_WETNESS] = 2, [EA_SUN] = -2, [EA_FERTILITY] = 1, [EA_UPWARD] = 0.75f, [EA_EDGE] = -0.7f}},
    {MOSS,         EA_CAUSE_GROWTH,        NULL,     0.04f,   0, {[EA_WETNESS] = 2, [EA_SUN] = -0.6f, [EA_FERTILITY] = 1, [EA_CREVICE] = 1, [EA_UPWARD] = 0.6f}},
};
// clang-format on

void ea_set_built_in_chemistry(ea_chemistry *chemistry)
{
    chemistry->substance_count = EA_COUNT(substances);
    chemistry->rule_count = EA_COUNT(rules);
    memcpy(chemistry->substances, substances, sizeof substances);
    memcpy(chemistry->rules, rules, sizeof rules);
}

const ea_metal *ea_find_metal(const char *name)
{
    for (size_t i = 0; name && i < EA_COUNT(metals); i++)
        if (strcmp(metals[i].name, name) == 0)
            return &metals[i];
    return NULL;
}
