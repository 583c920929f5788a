#include "ageing/chemistry.h"
#include "base/job.h"

#include <string.h>

// clang-format off
static const ea_substance substances[] = {
    /* name, mask, cover, wash, travel,
       thin, body and heavy colours,
       opacity, staining, metal kept, roughness, porosity, relief, mottling, streaking, edge */
    {"tarnish", NULL, 0.0024f, 0, 0,
     {{0.22f, 0.12f, 0.055f}, {0.075f, 0.052f, 0.032f}, {0.032f, 0.029f, 0.024f},
      0.98f, 0, 0.8f, 0.40f, 0.2f, 0.02f, 0.45f, 0.6f, 0.8f}},
    {"patina", "patina", 0.03f, 0, 0,
     {{0.025f, 0.05f, 0.04f}, {0.06f, 0.135f, 0.11f}, {0.17f, 0.32f, 0.265f},
      0.97f, 0, 0, 0.74f, 0.7f, 0.06f, 0.42f, 0.9f, 0.34f}},
    {"white-rust", NULL, 0.06f, 0, 0,
     {{0.25f, 0.26f, 0.27f}, {0.31f, 0.33f, 0.34f}, {0.50f, 0.51f, 0.50f},
      0.85f, 0, 0.2f, 0.72f, 0.4f, 0.03f, 0.8f, 0.6f, 0.5f}},
    {"rust", "rust", 0.3f, 0, 0,
     {{0.30f, 0.11f, 0.028f}, {0.16f, 0.056f, 0.022f}, {0.042f, 0.022f, 0.015f},
      1, 0, 0, 0.88f, 0.8f, 0.3f, 1, 0.25f, 0.1f}},
    {"dirt", "dirt", 0.04f, 0.35f, 0.8f,
     {{0.115f, 0.10f, 0.075f}, {0.06f, 0.053f, 0.042f}, {0.028f, 0.026f, 0.023f},
      0.85f, 0.75f, 0, 0.85f, 0.8f, 0.02f, 0.5f, 0.5f, 0.8f}},
    {"patina-stain", "patina", 0.008f, 0.03f, 0.7f,
     {{0.13f, 0.25f, 0.20f}, {0.15f, 0.32f, 0.26f}, {0.21f, 0.40f, 0.335f},
      0.8f, 0.4f, 0, 0.8f, 0.8f, 0.02f, 0.8f, 1, 0.5f}},
    {"rust-stain", "rust", 0.03f, 0.03f, 0.6f,
     {{0.40f, 0.21f, 0.06f}, {0.29f, 0.115f, 0.03f}, {0.14f, 0.052f, 0.02f},
      0.88f, 1, 0, 0.85f, 0.8f, 0.02f, 0.9f, 1, 0.7f}},
    {"moss", "moss", 0.4f, 0, 0,
     {{0.075f, 0.085f, 0.035f}, {0.06f, 0.095f, 0.018f}, {0.085f, 0.125f, 0.015f},
      0.92f, 0.2f, 0, 0.95f, 0.8f, 0.5f, 1, 0.15f, 0.16f}},
};

static const ea_metal metals[] = {
    {"steel",  {1.77f,   0.52f, 0.020f, 0.150f, -0.054f, 0.102f,   0.62f, 0.033f, 0.040f, 0.523f}},
    {"zinc",   {0.0129f, 0.44f, 0.046f, 0.038f, -0.071f, 0.0175f,  0.57f, 0.008f, 0.085f, 0.813f}},
    {"copper", {0.0053f, 0.26f, 0.059f, 0.126f, -0.080f, 0.01025f, 0.27f, 0.036f, 0.049f, 0.667f}},
};

/* A micrometre of these metals weighs 7 to 9 g/m2, and the yields share that out. */
static const ea_reaction reactions[] = {
    {"steel",  "rust",         EA_CAUSE_METAL_LOSS, 0.0070f, 0, 0},
    {"steel",  "rust-stain",   EA_CAUSE_METAL_LOSS, 0.0009f, 1, 1},
    {"copper", "tarnish",      EA_CAUSE_METAL_LOSS, 0.0020f, 0, 0},
    {"copper", "patina",       EA_CAUSE_METAL_LOSS, 0.0055f, 1, 0},
    {"copper", "patina-stain", EA_CAUSE_METAL_LOSS, 0.0015f, 1, 1},
    {"zinc",   "white-rust",   EA_CAUSE_METAL_LOSS, 0.0050f, 0, 0},
    {NULL,     "dirt",         EA_CAUSE_DUST,       0.5f,    0, 0},
    {NULL,     "moss",         EA_CAUSE_DAMP_SHADE, 0.035f,  2, 0},
};
// clang-format on

_Static_assert(EA_COUNT(substances) <= EA_MOST_SUBSTANCES, "the renderer packs no more");

ea_chemistry ea_built_in_chemistry(void)
{
    return (ea_chemistry){substances,           metals,           reactions,
                          EA_COUNT(substances), EA_COUNT(metals), EA_COUNT(reactions)};
}

uint32_t ea_find_substance(const ea_chemistry *chemistry, const char *name)
{
    for (uint32_t i = 0; name && i < chemistry->substance_count; i++)
        if (strcmp(chemistry->substances[i].name, name) == 0)
            return i;
    return EA_NONE;
}

uint32_t ea_find_metal(const ea_chemistry *chemistry, const char *name)
{
    for (uint32_t i = 0; name && i < chemistry->metal_count; i++)
        if (strcmp(chemistry->metals[i].name, name) == 0)
            return i;
    return EA_NONE;
}
