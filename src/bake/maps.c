/* A bake's folder of masks and textures with its manifest. */
#include "bake/maps.h"
#include "base/hash.h"
#include "base/names.h"
#include "base/parallel.h"
#include "io/mask_files.h"

#include <internal/utilities.h>

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_PACKS = 16, MOST_FILES = EA_MASK_COUNT + MOST_PACKS };

const char *ea_mask_name(const ea_bake *bake, uint32_t mask)
{
    const ea_chemistry *chemistry = bake->scene->chemistry;
    return mask == EA_WETNESS_MASK             ? "wetness"
           : mask == EA_SNOW_MASK              ? "snow"
           : mask >= EA_FIRST_WEATHER_MASK     ? ea_weather_mask_name(mask - EA_FIRST_WEATHER_MASK)
           : mask < chemistry->substance_count ? chemistry->substances[mask].name
                                               : NULL;
}

bool ea_find_mask(const ea_bake *bake, const char *name, uint32_t *mask)
{
    const char *names[EA_MASK_COUNT];
    uint32_t masks[EA_MASK_COUNT];
    uint32_t count = 0;
    uint32_t index = 0;
    for (uint32_t each = 0; each < EA_MASK_COUNT; each++) {
        names[count] = ea_mask_name(bake, each);
        masks[count] = each;
        count += names[count] != NULL;
    }
    const bool is_found =
        ea_find_name(bake->job, "mask", name, names, count, sizeof *names, &index);
    *mask = masks[index];
    return is_found;
}

typedef struct pack {
    uint32_t count;
    uint32_t masks[4];
} pack;

/* "rust,dirt,moss salt,soot". Returns how many there are. */
static uint32_t read_packs(const ea_bake *bake, pack packs[MOST_PACKS])
{
    uint32_t count = 0;
    for (const char *at = bake->def.packs; at && *(at += strspn(at, " ")) && ea_ok(bake->job);
         count++) {
        pack own = {0};
        do {
            char name[EA_LONGEST_NAME + 1];
            const size_t length = strcspn(at, ", ");
            snprintf(name, sizeof name, "%.*s", (int)length, at);
            if (own.count == 4 || count == MOST_PACKS)
                return ea_fail(bake->job, EAVES_ERROR_LIMIT, "there can be %d packs of 4 masks",
                               MOST_PACKS);
            ea_find_mask(bake, name, &own.masks[own.count++]);
            at += length;
        } while (*at == ',' && at++);
        packs[count] = own;
    }
    return count;
}

json_t *ea_layout_key(const ea_bake *bake)
{
    uint64_t hash = 0;
    for (const ea_island *island = bake->islands; island < bake->islands + bake->island_count;
         island++) {
        if (island->sheet == EA_NONE)
            continue;
        const ea_triangle flat = ea_flat_triangle_of(bake, island, island->triangles[0]);
        const int32_t words[] = {(int32_t)island->sheet, (int32_t)island->patch->member_count,
                                 (int32_t)flat.corners[0].x, (int32_t)flat.corners[0].y};
        hash = ea_hash_bytes(hash, words, sizeof words);
    }
    return json_sprintf("%016" PRIx64, hash);
}

static bool are_same_folder(const char *one, const char *other)
{
    char paths[2][PATH_MAX];
    return realpath(one, paths[0]) && realpath(other, paths[1]) && strcmp(paths[0], paths[1]) == 0;
}

bool ea_open_maps(ea_bake *bake)
{
    const eaves_bake_def *def = &bake->def;
    pack packs[MOST_PACKS];
    if (def->compose_path && !ea_read_given_manifest(bake))
        return false;
    if (!def->maps_path)
        return true;
    if (def->compose_path && are_same_folder(def->maps_path, def->compose_path))
        return ea_fail(bake->job, EAVES_ERROR_ARGUMENT,
                       "the new masks would overwrite those being composed; name another folder");
    read_packs(bake, packs);
    if (!ea_ok(bake->job) || !ea_check_unpainted(bake))
        return false;
    const double years = def->compose_path ? ea_json_number(bake->given_manifest, "years", 0)
                                           : bake->world->age.years;
    bake->manifest = json_pack("{s:i,s:f,s:s,s:o,s:{},s:{},s:{}}", "format", 1, "years", years,
                               "engine", eaves_engine_name(def->engine), "layout",
                               ea_layout_key(bake), "strengths", "checksums", "images");
    return ea_ok(bake->job) &&
           (bake->manifest || ea_fail(bake->job, EAVES_ERROR_MEMORY, "out of memory")) &&
           ea_adopt(bake->job, eaves_internal_make_folder(def->maps_path, bake->job->error));
}

void ea_describe_image(ea_bake *bake, const char *name, bool is_srgb, const char *const *channels,
                       uint32_t channel_count)
{
    json_t *json = json_pack("{s:s}", "color_space", is_srgb ? "srgb" : "linear");
    for (uint32_t i = 0; i < channel_count; i++)
        ea_gltf_append(&bake->writer, json, "channels", json_string(channels[i]));
    ea_gltf_set(&bake->writer, json_object_get(bake->manifest, "images"), name, json);
}

typedef struct encoder {
    bool is_exr;
    uint32_t count;
    struct mask_file {
        char name[EA_MAP_NAME_BYTES];
        ea_planes planes;
        ea_bytes encoded;
    } files[MOST_FILES];
} encoder;

static void encode_file(void *data, ea_range range)
{
    encoder *encode = data;
    encode->files[range.begin].encoded =
        ea_encode_masks(&encode->files[range.begin].planes, encode->is_exr);
}

/* Gives the file's name. */
static json_t *add_file(ea_bake *bake, const ea_canvas *canvas, pack masks, bool is_packed,
                        encoder *encode)
{
    struct mask_file *file = &encode->files[encode->count++];
    file->planes = (ea_planes){canvas->sheet->width,
                               canvas->sheet->height,
                               !is_packed         ? 1
                               : masks.count == 4 ? 4
                                                  : 3,
                               {NULL}};
    size_t length = (size_t)snprintf(file->name, EA_MAP_NAME_BYTES, "%s%s", canvas->sheet->name,
                                     is_packed ? "_packed" : "");
    const char *channels[4] = {"unused", "unused", "unused", "unused"};
    for (uint32_t i = 0; i < masks.count; i++) {
        channels[i] = ea_mask_name(bake, masks.masks[i]);
        file->planes.at[i] = canvas->masks[masks.masks[i]];
        length +=
            (size_t)snprintf(file->name + length, EA_MAP_NAME_BYTES - length, "_%s", channels[i]);
    }
    snprintf(file->name + length, EA_MAP_NAME_BYTES - length, encode->is_exr ? ".exr" : ".png");
    ea_describe_image(bake, file->name, false, channels, file->planes.count);
    return json_string(file->name);
}

static json_t *describe_sheet(ea_bake *bake, const ea_canvas *canvas)
{
    const ea_sheet *sheet = canvas->sheet;
    json_t *json = json_pack("{s:s,s:s,s:i,s:i,s:i,s:[],s:{},s:{},s:[]}", "name", sheet->name,
                             "mode", eaves_bake_mode_name(sheet->mode), "width", (int)sheet->width,
                             "height", (int)sheet->height, "uv_set", (int)sheet->uv_set,
                             "materials", "textures", "masks", "packed");
    for (uint32_t edition = sheet->first_group; edition != EA_NONE;
         edition = bake->groups[edition].next_on_sheet)
        ea_gltf_append(&bake->writer, json, "materials",
                       ea_json_name(bake->scene->materials.at[edition].name));
    ea_gltf_append(&bake->writer, bake->manifest, "sheets", json);
    return ea_ok(bake->job) ? json : NULL;
}

bool ea_write_masks(ea_bake *bake, const ea_canvas *canvas, const ea_bytes textures[EA_BAKED_MAPS])
{
    ea_gltf_writer *writer = &bake->writer;
    json_t *json = describe_sheet(bake, canvas);
    encoder encode = {.is_exr = bake->def.mask_format == EAVES_MASK_EXR};
    ea_write_textures(bake, canvas, textures, json_object_get(json, "textures"));
    for (uint32_t mask = 0; mask < EA_MASK_COUNT; mask++)
        if (canvas->masks[mask])
            ea_gltf_set(writer, json_object_get(json, "masks"), ea_mask_name(bake, mask),
                        add_file(bake, canvas, (pack){1, {mask}}, false, &encode));
    pack packs[MOST_PACKS];
    for (uint32_t index = 0, count = read_packs(bake, packs); index < count; index++) {
        json_t *packed =
            json_pack("{s:o}", "file", add_file(bake, canvas, packs[index], true, &encode));
        for (uint32_t i = 0; i < packs[index].count; i++)
            ea_gltf_append(writer, packed, "channels",
                           json_string(ea_mask_name(bake, packs[index].masks[i])));
        ea_gltf_append(writer, json, "packed", packed);
    }
    if (ea_ok(bake->job))
        ea_parallel_for(bake->job, "masks", encode.count, 1, encode_file, &encode);
    for (uint32_t i = 0; i < encode.count; i++) {
        ea_hold_file(bake, encode.files[i].name, encode.files[i].encoded);
        free((void *)encode.files[i].encoded.at);
    }
    return ea_ok(bake->job);
}

bool ea_finish_manifest(ea_bake *bake)
{
    ea_gltf_set(&bake->writer, bake->manifest, "mask_format",
                json_string(bake->def.mask_format == EAVES_MASK_EXR ? "exr" : "png"));
    for (uint32_t i = 0; i < bake->substance_count; i++) {
        const ea_substance *row = &bake->scene->chemistry->substances[bake->substances[i]];
        ea_gltf_set(&bake->writer, json_object_get(bake->manifest, "strengths"), row->name,
                    json_real(row->strength));
    }
    char *text = json_dumps(bake->manifest, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    ea_hold_file(bake, "manifest.json", (ea_bytes){(const uint8_t *)text, text ? strlen(text) : 0});
    free(text);
    return ea_ok(bake->job);
}
