/* Paints the boughs, sprays and far outlines that trees are made of. */
#include "trees.h"

#include <stdlib.h>

enum { SIDE = 1024 };

static const vec NEEDLE = {0.03f, 0.062f, 0.024f}, NEW_NEEDLE = {0.075f, 0.125f, 0.032f};
static const vec LEAF = {0.05f, 0.105f, 0.02f}, PALE_LEAF = {0.115f, 0.175f, 0.035f};
static const vec BARK = {0.085f, 0.062f, 0.045f};

/* Points run from 0 to 1 over the cutout, in x and y. */
typedef struct canvas {
    uint8_t *rgba;
    cutout area;
    int drawn_count;
} canvas;

static float roll(canvas *sheet)
{
    return chance(sheet->drawn_count++, (int)(100 * sheet->area.left),
                  (int)(100 * sheet->area.top));
}

static void set_texel(const canvas *sheet, int x, int y, vec color, uint8_t alpha)
{
    uint8_t *texel = sheet->rgba + (size_t)4 * (size_t)(y * SIDE + x);
    texel[0] = (uint8_t)(255 * powf(color.x, 1 / 2.2f));
    texel[1] = (uint8_t)(255 * powf(color.y, 1 / 2.2f));
    texel[2] = (uint8_t)(255 * powf(color.z, 1 / 2.2f));
    texel[3] = alpha;
}

/* The clear texels have a colour too, which mipmaps blend in. */
static canvas begin_cutout(uint8_t *rgba, cutout area, vec color, uint8_t alpha)
{
    canvas sheet = {.area = area};
    sheet.rgba = rgba;
    for (int y = (int)(area.top * SIDE); y < (int)((area.top + area.height) * SIDE); y++)
        for (int x = (int)(area.left * SIDE); x < (int)((area.left + area.width) * SIDE); x++)
            set_texel(&sheet, x, y, color, alpha);
    return sheet;
}

/* A leaf swells in its middle; anything else tapers. */
static void stroke(const canvas *sheet, vec from, vec to, float radius_px, bool is_leaf, vec color)
{
    const cutout area = sheet->area;
    const vec start = {SIDE * (area.left + from.x * area.width),
                       SIDE * (area.top + from.y * area.height), 0};
    const vec span = {SIDE * (to.x - from.x) * area.width, SIDE * (to.y - from.y) * area.height, 0};
    const int right =
        (int)fminf(start.x + fmaxf(span.x, 0) + radius_px, SIDE * (area.left + area.width) - 3);
    const int bottom =
        (int)fminf(start.y + fmaxf(span.y, 0) + radius_px, SIDE * (area.top + area.height) - 3);
    for (int y = (int)fmaxf(start.y + fminf(span.y, 0) - radius_px, SIDE * area.top + 2);
         y <= bottom; y++) {
        for (int x = (int)fmaxf(start.x + fminf(span.x, 0) - radius_px, SIDE * area.left + 2);
             x <= right; x++) {
            const vec offset = {(float)x + 0.5f - start.x, (float)y + 0.5f - start.y, 0};
            const float t = fminf(fmaxf(dot(offset, span) / (dot(span, span) + 1e-9f), 0), 1);
            const vec aside = plus(offset, span, -t);
            if (sqrtf(dot(aside, aside)) < radius_px * (is_leaf ? 4 * t * (1 - t) : 1 - 0.5f * t))
                set_texel(sheet, x, y, color, 255);
        }
    }
}

static vec toward(float angle_rad)
{
    return v3(cosf(angle_rad), sinf(angle_rad), 0);
}

static void paint_twig(canvas *sheet, vec from, float angle_rad, float length, float newness)
{
    for (int needle = 0; needle < (int)(420 * length); needle++) {
        const float t = roll(sheet);
        const vec root = plus(from, toward(angle_rad), t * length);
        const vec color = times(blend(NEEDLE, NEW_NEEDLE, fminf(newness + 0.55f * t * t, 1)),
                                0.65f + 0.7f * roll(sheet));
        stroke(sheet, root, plus(root, toward(angle_rad + 2.2f * (roll(sheet) - 0.5f)), 0.022f),
               1.7f, false, color);
    }
}

/* From its root on the left to its tip on the right. */
static void paint_bough(canvas sheet)
{
    stroke(&sheet, v3(0, 0.5f, 0), v3(0.9f, 0.5f, 0), 5, false, BARK);
    for (int twig = 0; twig < 34; twig++) {
        const float t = 0.08f + 0.82f * ((float)twig + roll(&sheet)) / 34;
        const float side = twig % 2 ? 1.0f : -1.0f;
        const float angle_rad = side * (0.75f + 0.3f * roll(&sheet));
        const float length =
            fminf(0.2f + 1.3f * t, 0.8f * (1 - t) + 0.02f) * (0.7f + 0.4f * roll(&sheet));
        paint_twig(&sheet, v3(t, 0.5f, 0), angle_rad, length, 0.3f * t);
        for (int shoot = 1; shoot < (int)(17 * length); shoot++)
            paint_twig(&sheet, plus(v3(t, 0.5f, 0), toward(angle_rad), (float)shoot / 18),
                       angle_rad + (shoot % 2 ? 0.7f : -0.7f), 0.04f + 0.06f * roll(&sheet),
                       0.35f * t);
    }
    paint_twig(&sheet, v3(0.5f, 0.5f, 0), 0, 0.46f, 0.3f);
}

static void paint_leaves(canvas *sheet, vec middle, float radius, float leaf, int count,
                         float shade)
{
    for (int i = 0; i < count; i++) {
        const vec root = plus(middle, toward(TURN_RAD * roll(sheet)), radius * sqrtf(roll(sheet)));
        const vec color = times(blend(LEAF, PALE_LEAF, roll(sheet)),
                                shade * (0.55f + 0.6f * (float)i / (float)count +
                                         0.25f * (middle.y - root.y) / radius));
        stroke(sheet, root, plus(root, toward(TURN_RAD * roll(sheet)), leaf), 170 * leaf, true,
               color);
    }
}

static void paint_spray(canvas sheet)
{
    for (int twig = 0; twig < 20; twig++) {
        const vec tip =
            plus(v3(0.5f, 0.5f, 0), toward(2.4f * (float)twig),
                 0.36f * sqrtf(((float)twig + 0.5f) / 20) * (0.85f + 0.2f * roll(&sheet)));
        stroke(&sheet, v3(0.5f, 0.55f, 0), tip, 2.5f, false, BARK);
        paint_leaves(&sheet, tip, 0.075f, 0.04f, 24, 1);
    }
}

static void paint_spruce(canvas sheet)
{
    stroke(&sheet, v3(0.5f, 1, 0), v3(0.5f, 0.03f, 0), 7, false, times(BARK, 0.6f));
    for (int bough = 0; bough < 420; bough++) {
        const float down = 0.03f + 0.82f * sqrtf(1 - (float)bough / 420);
        /* In tiers, which keep its outline ragged when it is only a few texels tall. */
        const float side = bough % 2 ? 1.0f : -1.0f;
        const float tiers = 8.5f * powf(down, 0.8f) + 0.2f * side + 0.2f;
        const float in_tier = fmodf(tiers, 1);
        const float reach = side * sqrtf(roll(&sheet)) * 0.5f * down *
                            (0.2f + 0.9f * in_tier * in_tier) *
                            (0.75f + 0.35f * chance((int)tiers, bough % 2, 0));
        const vec root = {0.5f, down, 0};
        const vec tip = {0.5f + reach, down + 0.07f * down * roll(&sheet), 0};
        stroke(&sheet, root, tip, 2 + 3.5f * down, true,
               times(blend(NEEDLE, NEW_NEEDLE, 0.5f * roll(&sheet)), (0.55f + 0.5f * roll(&sheet)) *
                                                                         (1.15f - 0.55f * down) *
                                                                         (0.6f + 0.6f * in_tier)));
    }
}

static void paint_beech(canvas sheet)
{
    stroke(&sheet, v3(0.5f, 1, 0), v3(0.5f, 0.4f, 0), 12, false, times(BARK, 0.7f));
    enum { LOBE_COUNT = 15, CLUMPS_A_LOBE = 7 };
    /* In lobes with sky between them, each light above and dark below. */
    for (int lobe = 0; lobe < LOBE_COUNT; lobe++) {
        const vec offset = times(toward(2.4f * (float)lobe), sqrtf(1 - (float)lobe / LOBE_COUNT) *
                                                                 (0.7f + 0.35f * roll(&sheet)));
        const vec middle = {0.5f + 0.35f * offset.x, 0.44f + 0.34f * offset.y, 0};
        stroke(&sheet, v3(0.5f, fmaxf(middle.y + 0.15f, 0.5f), 0), middle, 4, false,
               times(BARK, 0.6f));
        for (int clump = 0; clump < CLUMPS_A_LOBE; clump++) {
            const vec aside = times(toward(TURN_RAD * roll(&sheet)), sqrtf(roll(&sheet)));
            paint_leaves(&sheet, plus(middle, v3(0.09f * aside.x, 0.055f * aside.y, 0), 1), 0.035f,
                         0.024f, 22, 0.72f - 0.15f * offset.y - 0.4f * aside.y);
        }
    }
}

static void paint_bark(canvas sheet)
{
    for (int furrow = 0; furrow < 500; furrow++) {
        const vec top = {roll(&sheet), roll(&sheet) - 0.05f, 0};
        stroke(&sheet, top, plus(top, v3(0.04f * roll(&sheet), 0.05f, 0), 1), 3, true,
               times(BARK, 0.4f + 1.3f * roll(&sheet)));
    }
}

eaves_material_id add_foliage_material(builder *build)
{
    eaves_image_def image = eaves_image_def_default();
    eaves_texture_def texture = eaves_texture_def_default();
    eaves_material_def material = eaves_material_def_default();
    eaves_material_id id = {0};
    uint8_t *rgba = malloc((size_t)4 * SIDE * SIDE);
    if (!rgba) {
        run_out_of_memory(build);
        return id;
    }
    paint_bough(begin_cutout(rgba, BOUGH_CUTOUT, blend(NEEDLE, NEW_NEEDLE, 0.3f), 0));
    paint_spray(begin_cutout(rgba, SPRAY_CUTOUT, LEAF, 0));
    paint_spruce(begin_cutout(rgba, SPRUCE_CUTOUT, NEEDLE, 0));
    paint_beech(begin_cutout(rgba, BEECH_CUTOUT, LEAF, 0));
    begin_cutout(rgba, (cutout){0.375f, 0.5f, 0.125f, 0.5f}, NEEDLE, 0);
    paint_bark(begin_cutout(rgba, BARK_CUTOUT, BARK, 255));
    image.width = image.height = SIDE;
    image.rgba = rgba;
    texture.wrap_u = texture.wrap_v = EAVES_WRAP_CLAMP;
    material.name = "trees";
    material.kind = "foliage";
    material.roughness = 0.75f;
    material.alpha_mode = EAVES_ALPHA_MASK;
    material.alpha_cutoff = 0.46f;
    if (!build->status)
        build->status = eaves_scene_add_image(build->scene, &image, &texture.image, build->error);
    if (!build->status)
        build->status = eaves_scene_add_texture(build->scene, &texture,
                                                &material.base_color_texture, build->error);
    if (!build->status)
        build->status = eaves_scene_add_material(build->scene, &material, &id, build->error);
    free(rgba);
    return id;
}
