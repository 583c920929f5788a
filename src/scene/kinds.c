#include "scene/kinds.h"
#include "base/names.h"

#include <eaves/scene.h>

#include <ctype.h>
#include <string.h>

/* Where several keywords match, the earlier row wins. */
// clang-format off
static const ea_kind built_in[] = {
 /* name, keywords,
    metal, paint, retention, sorptivity, capacity, porosity, run, fertility, permanence, cell, colour, metallic, roughness */
    {"glass", "glass pane windshield windscreen mirror",
     NULL,     0, 0.03f, 0,       0,    0,     8,    0,     0.25f, 1.5f, {0.03f, 0.04f, 0.045f}, 0, 0.03f},
    {"bronze", "bronze brass",
     "copper", 0, 0.08f, 0,       0,    0.05f, 4,    0.02f, 1,     1,    {0.55f, 0.33f, 0.14f},  1, 0.38f},
    {"copper", "copper",
     "copper", 0, 0.08f, 0,       0,    0.05f, 4,    0.02f, 1,     1,    {0.90f, 0.48f, 0.32f},  1, 0.33f},
    {"zinc", "zinc galvanised galvanized gutter aluminium aluminum chrome stainless",
     "zinc",   0, 0.08f, 0,       0,    0.05f, 4,    0.02f, 1,     1,    {0.62f, 0.65f, 0.68f},  1, 0.42f},
    {"painted-steel", "carpaint car truck van vehicle hydrant container bodywork",
     "steel", 28, 0.06f, 0,       0,    0.08f, 4,    0.03f, 1,     1,    {0.06f, 0.16f, 0.20f},  0, 0.35f},
    {"steel", "steel iron metal metallic rust rusty railing girder",
     "steel",  0, 0.08f, 0,       0,    0.05f, 4,    0.02f, 1,     1,    {0.50f, 0.51f, 0.52f},  1, 0.40f},
    {"wood", "wood wooden timber plank oak pine bark trunk log lumber crate",
     NULL,     0, 0.12f, 0.0017f, 1.5f, 0.85f, 1.5f, 0.6f,  1,     1,    {0.30f, 0.17f, 0.08f},  0, 0.70f},
    {"brick", "brick chimney terracotta clay",
     NULL,     0, 0.15f, 0.18f,   4,    1,     1,    0.8f,  1,     1,    {0.36f, 0.13f, 0.08f},  0, 0.85f},
    {"concrete", "concrete cement plaster stucco render sidewalk pavement kerb curb",
     NULL,     0, 0.20f, 0.003f,  1.5f, 0.9f,  1.5f, 0.7f,  1,     1,    {0.42f, 0.41f, 0.38f},  0, 0.85f},
    {"asphalt", "asphalt tarmac road street bitumen",
     NULL,     0, 0.40f, 0.001f,  0.4f, 0.9f,  2,    0.2f,  0.6f,  1,    {0.07f, 0.07f, 0.075f}, 0, 0.85f},
    {"stone", "stone rock marble granite sandstone limestone slate cobble cobblestone paving statue tile shingle roof",
     NULL,     0, 0.20f, 0.02f,   0.8f, 0.9f,  1.5f, 1,     1,     1,    {0.50f, 0.47f, 0.41f},  0, 0.75f},
    {"foliage", "foliage leaf leaves tree bush hedge shrub plant ivy fern",
     NULL,     0, 0.10f, 0,       0,    0.3f,  0.3f, 0,     0,     3,    {0.06f, 0.14f, 0.03f},  0, 0.55f},
    {"soil", "soil dirt earth mud sand gravel grass lawn terrain ground",
     NULL,     0, 0.50f, 0.25f,   40,   1,     0.3f, 0,     0,     3.5f, {0.14f, 0.10f, 0.06f},  0, 0.95f},
    {"plastic", "plastic rubber tire tyre wheel vinyl pvc paint painted fabric cloth",
     NULL,     0, 0.05f, 0,       0,    0.15f, 4,    0.1f,  1,     1,    {0.55f, 0.55f, 0.55f},  0, 0.40f},
};
// clang-format on

ea_kinds ea_built_in_kinds(void)
{
    return (ea_kinds){built_in, EA_COUNT(built_in)};
}

const char *eaves_kind_name(uint32_t index)
{
    return index < EA_COUNT(built_in) ? built_in[index].name : NULL;
}

bool ea_find_kind(ea_job *job, ea_kinds kinds, const char *name, uint32_t *index)
{
    return ea_find_name(job, "material kind", name, kinds.at, kinds.count, sizeof *kinds.at, index);
}

static uint32_t kind_called(ea_kinds kinds, const char *name)
{
    uint32_t index = 0;
    while (index + 1 < kinds.count && strcmp(kinds.at[index].name, name) != 0)
        index++;
    return index;
}

/* "OldBrick_wall.002" becomes " old brick wall ". */
static void split_words(const char *name, char *words, size_t capacity)
{
    size_t length = 0;
    words[length++] = ' ';
    for (size_t i = 0; name[i] && length + 4 < capacity; i++) {
        const unsigned char letter = (unsigned char)name[i];
        if (i > 0 && isupper(letter) && islower((unsigned char)name[i - 1]))
            words[length++] = ' ';
        words[length++] = (char)(isalpha(letter) ? tolower(letter) : ' ');
    }
    words[length++] = ' ';
    words[length] = '\0';
}

/* Whole words and their plurals, so that "street" is no tree and "environment" no iron. Long
 * keywords may also start a compound, as in "brickwall". */
static bool has_word(const char *words, const char *keyword, size_t length)
{
    for (const char *space = words; space; space = strchr(space + 1, ' ')) {
        if (strncmp(space + 1, keyword, length) != 0)
            continue;
        const char *rest = space + 1 + length;
        if (length >= 6 || rest[0] == ' ' || strncmp(rest, "s ", 2) == 0 ||
            strncmp(rest, "wall", 4) == 0 || strncmp(rest, "floor", 5) == 0)
            return true;
    }
    return false;
}

static bool has_any_word(const char *words, const char *keywords)
{
    while (*keywords) {
        const size_t length = strcspn(keywords, " ");
        if (has_word(words, keywords, length))
            return true;
        keywords += length + (keywords[length] == ' ');
    }
    return false;
}

uint32_t ea_kind_from_name(ea_kinds kinds, const char *name)
{
    char words[256];
    split_words(name, words, sizeof words);
    if (has_any_word(words, "paint painted") && has_any_word(words, "steel iron metal"))
        return kind_called(kinds, "painted-steel");
    for (uint32_t index = 0; index < kinds.count; index++)
        if (has_any_word(words, kinds.at[index].keywords))
            return index;
    return has_any_word(words, "house building wall facade") ? kind_called(kinds, "concrete")
                                                             : EA_NONE;
}

uint32_t ea_kind_from_look(ea_kinds kinds, ea_vec3 color, float alpha, float metallic,
                           float roughness)
{
    const char *name = "concrete";
    if (alpha < 0.7f && roughness < 0.3f)
        name = "glass";
    else if (metallic >= 0.5f && color.x > 1.5f * color.z && color.y > color.z)
        name = color.y > 0.62f * color.x ? "bronze" : "copper";
    else if (metallic >= 0.5f)
        name = "steel";
    else if (roughness < 0.45f)
        name = "plastic";
    return kind_called(kinds, name);
}
