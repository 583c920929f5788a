#include "palette.h"

#include <stdlib.h>
#include <string.h>

enum { COLOR_MAP, ROUGHNESS_MAP, NORMAL_MAP, MAP_COUNT };

typedef struct maps {
    eaves_texture_id at[MAP_COUNT];
} maps;

static float encode_srgb(float linear)
{
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

static vec map_value(const pattern *source, const grain *grains, int map, size_t x, size_t y)
{
    const size_t side = source->texels;
    const grain *own = &grains[y * side + x];
    if (map == COLOR_MAP)
        return v3(encode_srgb(own->color.x), encode_srgb(own->color.y), encode_srgb(own->color.z));
    if (map == ROUGHNESS_MAP)
        return v3(1, own->roughness, 0);
    const float left_m = grains[y * side + (x ? x : side) - 1].height_m;
    const float right_m = grains[y * side + (x + 1 < side ? x + 1 : 0)].height_m;
    const float above_m = grains[((y ? y : side) - 1) * side + x].height_m;
    const float below_m = grains[(y + 1 < side ? y + 1 : 0) * side + x].height_m;
    const vec normal =
        unit(v3(left_m - right_m, below_m - above_m, 2 * source->side_m / (float)side));
    return plus(v3(0.5f, 0.5f, 0.5f), normal, 0.5f);
}

static uint8_t to_byte(float value)
{
    return (uint8_t)(value <= 0 ? 0 : value >= 1 ? 255 : value * 255 + 0.5f);
}

static eaves_texture_id add_texture(builder *build, const uint8_t *rgba, uint32_t side,
                                    float side_m)
{
    eaves_image_def image = eaves_image_def_default();
    image.width = image.height = side;
    image.rgba = rgba;
    eaves_texture_def texture = eaves_texture_def_default();
    texture.uv_transform[0] = texture.uv_transform[3] = 1 / side_m;
    eaves_texture_id id = {0};
    if (build->status == EAVES_OK)
        build->status = eaves_scene_add_image(build->scene, &image, &texture.image, build->error);
    if (build->status == EAVES_OK)
        build->status = eaves_scene_add_texture(build->scene, &texture, &id, build->error);
    return id;
}

static maps add_maps(builder *build, const pattern *source, float scale)
{
    const size_t side = source->texels;
    grain *grains = calloc(side * side, sizeof *grains);
    uint8_t(*rgba)[4] = calloc(side * side, sizeof *rgba);
    maps added = {0};
    if (!grains || !rgba)
        run_out_of_memory(build);
    for (size_t y = 0; y < side && grains; y++)
        for (size_t x = 0; x < side; x++)
            grains[y * side + x] =
                source->at(((float)x + 0.5f) / (float)side, ((float)y + 0.5f) / (float)side);
    for (int map = 0; map < MAP_COUNT && grains && rgba; map++) {
        for (size_t y = 0; y < side; y++) {
            for (size_t x = 0; x < side; x++) {
                const vec value = map_value(source, grains, map, x, y);
                memcpy(rgba[y * side + x],
                       (uint8_t[]){to_byte(value.x), to_byte(value.y), to_byte(value.z), 255}, 4);
            }
        }
        added.at[map] = add_texture(build, rgba[0], source->texels, source->side_m * scale);
    }
    free(grains);
    free(rgba);
    return added;
}

static eaves_material_def plain(const char *name, const char *kind, vec color, float metallic,
                                float roughness)
{
    eaves_material_def def = eaves_material_def_default();
    def.name = name;
    def.kind = kind;
    def.base_color[0] = color.x;
    def.base_color[1] = color.y;
    def.base_color[2] = color.z;
    def.metallic = metallic;
    def.roughness = roughness;
    return def;
}

static eaves_material_def mapped(const char *name, const char *kind, vec color, maps textures)
{
    eaves_material_def def = plain(name, kind, color, 0, 1);
    def.base_color_texture = textures.at[COLOR_MAP];
    def.metallic_roughness_texture = textures.at[ROUGHNESS_MAP];
    def.normal_texture = textures.at[NORMAL_MAP];
    return def;
}

static eaves_material_def glowing(const char *name, vec emissive, eaves_texture_id texture)
{
    eaves_material_def def = plain(name, "glass", v3(0.02f, 0.02f, 0.02f), 0, 0.05f);
    def.emissive[0] = emissive.x;
    def.emissive[1] = emissive.y;
    def.emissive[2] = emissive.z;
    def.emissive_texture = texture;
    return def;
}

static eaves_material_def lamp_glass(const char *name, vec emissive)
{
    eaves_material_def def = glowing(name, emissive, (eaves_texture_id){0});
    def.is_lamp_glass = true;
    return def;
}

static eaves_material_id add(builder *build, eaves_material_def def)
{
    eaves_material_id id = {0};
    if (build->status == EAVES_OK)
        build->status = eaves_scene_add_material(build->scene, &def, &id, build->error);
    return id;
}

eaves_material_id add_patterned_material(builder *build, const char *name, const char *kind,
                                         const pattern *source, float scale)
{
    return add(build, mapped(name, kind, v3(1, 1, 1), add_maps(build, source, scale)));
}

palette add_palette(builder *build)
{
    const maps stone = add_maps(build, &stone_pattern, 1);
    const maps wood = add_maps(build, &wood_pattern, 1);
    const maps room = add_maps(build, &rooms_pattern, 1);
    palette made;
    made.paving = add_patterned_material(build, "paving", "stone", &setts_pattern, 1);
    made.brick = add_patterned_material(build, "brick", "brick", &brick_pattern, 1);
    made.plaster = add_patterned_material(build, "plaster", "concrete", &plaster_pattern, 1);
    made.stone = add(build, mapped("limestone", "stone", v3(0.56f, 0.53f, 0.465f), stone));
    made.clay = add(build, mapped("clay", "brick", v3(0.43f, 0.185f, 0.11f), stone));
    made.timber = add(build, mapped("oak", "wood", v3(0.27f, 0.155f, 0.08f), wood));
    made.bark = add(build, mapped("bark", "wood", v3(0.13f, 0.10f, 0.075f), wood));
    made.white_paint =
        add(build, plain("white paint", "painted-wood", v3(0.76f, 0.75f, 0.70f), 0, 0.45f));
    made.blue_paint =
        add(build, mapped("blue paint", "painted-wood", v3(0.085f, 0.20f, 0.25f), wood));
    made.steel = add(build, plain("steel", "steel", v3(0.17f, 0.175f, 0.19f), 1, 0.45f));
    made.black_steel =
        add(build, plain("black steel", "painted-steel", v3(0.018f, 0.02f, 0.022f), 0, 0.4f));
    made.copper = add(build, plain("copper", "copper", v3(0.86f, 0.45f, 0.29f), 1, 0.34f));
    made.zinc = add(build, plain("zinc", "zinc", v3(0.42f, 0.45f, 0.48f), 1, 0.48f));
    made.glass = add(build, plain("glass", "glass", v3(0.012f, 0.015f, 0.018f), 0, 0.04f));
    made.lit_glass = add(build, glowing("lit glass", v3(1.3f, 1.3f, 1.3f), room.at[COLOR_MAP]));
    made.lamp = add(build, lamp_glass("lamp", v3(7, 4, 1.5f)));
    made.soil = add(build, mapped("soil", "soil", v3(0.07f, 0.05f, 0.035f), stone));
    made.leaves = add(build, plain("leaves", "foliage", v3(0.16f, 0.24f, 0.06f), 0, 0.55f));
    return made;
}

street_palette add_street_palette(builder *build)
{
    const vec white = {1, 1, 1};
    const maps flags = add_maps(build, &flags_pattern, 1);
    street_palette made = {.common = add_palette(build)};
    eaves_material_def road_paint =
        mapped("road paint", "asphalt", white, add_maps(build, &road_paint_pattern, 1));
    road_paint.is_decal = true;
    eaves_material_def floorboards = plain("floorboards", "wood", v3(0.25f, 0.13f, 0.06f), 0, 0.5f);
    eaves_material_def books = mapped("books", "wood", white, add_maps(build, &books_pattern, 1));
    floorboards.is_dry = books.is_dry = true;
    made.asphalt = add_patterned_material(build, "asphalt", "asphalt", &asphalt_pattern, 1);
    made.road_paint = add(build, road_paint);
    made.flags = add(build, mapped("flags", "concrete", white, flags));
    made.slate = add(build, mapped("slate", "stone", v3(0.25f, 0.27f, 0.33f), flags));
    made.canvas = add(build, plain("canvas", "plastic", white, 0, 1));
    made.floorboards = add(build, floorboards);
    made.books = add(build, books);
    made.car_paint = add(build, plain("car paint", "painted-steel", white, 0, 0.16f));
    made.rubber = add(build, plain("rubber", "plastic", v3(0.014f, 0.014f, 0.015f), 0, 1));
    made.globe = add(build, lamp_glass("globe", v3(40, 26, 12)));
    made.head_lamp = add(build, lamp_glass("head lamp", v3(60, 55, 46)));
    made.tail_lamp = add(build, glowing("tail lamp", v3(9, 0.25f, 0.1f), (eaves_texture_id){0}));
    return made;
}
