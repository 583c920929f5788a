/* A bake's folder of masks and textures with its manifest: written, and read back to compose. */
#include "bake/bake.h"
#include "base/hash.h"
#include "base/names.h"
#include "base/parallel.h"
#include "io/mask_files.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_PACKS = 16, MOST_FILES = EA_MASK_COUNT + MOST_PACKS, NAME_BYTES = 256 };

static const char *mask_name(const ea_bake *bake, uint32_t mask)
{
    const ea_chemistry *chemistry = bake->scene->chemistry;
    return mask == EA_WETNESS_MASK             ? "wetness"
           : mask == EA_SNOW_MASK              ? "snow"
           : mask < chemistry->substance_count ? chemistry->substances[mask].name
                                               : NULL;
}

static bool find_mask(const ea_bake *bake, const char *name, uint32_t *mask)
{
    const char *names[EA_MASK_COUNT];
    uint32_t masks[EA_MASK_COUNT];
    uint32_t count = 0;
    uint32_t index = 0;
    for (uint32_t each = 0; each < EA_MASK_COUNT; each++) {
        names[count] = mask_name(bake, each);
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
            find_mask(bake, name, &own.masks[own.count++]);
            at += length;
        } while (*at == ',' && at++);
        packs[count] = own;
    }
    return count;
}

/* Of where every triangle lies, which masks can only be composed on. */
static json_t *layout_key(const ea_bake *bake)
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

static bool path_in(const ea_bake *bake, const char *folder, const char *name, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ||
           ea_fail(bake->job, EAVES_ERROR_FILE, "the folder's path is too long");
}

/* As either kind of file. If it is not there, the path is the one that it was written with. */
static bool find_mask_file(const ea_bake *bake, const ea_sheet *sheet, const char *mask,
                           char path[PATH_MAX])
{
    const bool prefers_exr = strcmp(ea_json_text(bake->given_manifest, "mask_format"), "exr") == 0;
    for (int attempt = 0; attempt < 3; attempt++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "%s_%s.%s", sheet->name, mask,
                 prefers_exr == (attempt != 1) ? "exr" : "png");
        if (path_in(bake, bake->def.compose_path, name, path) && access(path, F_OK) == 0)
            return true;
    }
    return false;
}

static bool check_given_manifest(ea_bake *bake)
{
    const char *name;
    json_t *value;
    json_t *key = layout_key(bake);
    const bool is_same = json_equal(key, json_object_get(bake->given_manifest, "layout"));
    json_decref(key);
    if (ea_json_number(bake->given_manifest, "format", 0) != 1)
        return ea_fail(bake->job, EAVES_ERROR_FORMAT, "it is not a manifest of format 1");
    if (!is_same)
        return ea_fail(bake->job, EAVES_ERROR_ARGUMENT,
                       "its masks are of another layout; give the model, scale, materials, cell "
                       "size, texture size, mode and variants that they were baked with");
    json_object_foreach (json_object_get(bake->given_manifest, "strengths"), name, value) {
        uint32_t mask;
        if (!json_is_number(value))
            return ea_fail(bake->job, EAVES_ERROR_FORMAT, "the strength of '%.60s' is not a number",
                           name);
        if (find_mask(bake, name, &mask) && mask < EAVES_MOST_SUBSTANCES &&
            json_number_value(value) == 0 && bake->scene->chemistry->substances[mask].strength > 0)
            return ea_fail(
                bake->job, EAVES_ERROR_ARGUMENT,
                "%s was baked at a strength of 0, so its mask is empty; give it that again", name);
    }
    /* The artist may have added the mask of a substance that was never made. */
    for (uint32_t substance = 0; substance < bake->scene->chemistry->substance_count; substance++) {
        char path[PATH_MAX];
        bool is_given = json_object_get(json_object_get(bake->given_manifest, "strengths"),
                                        mask_name(bake, substance));
        for (size_t sheet = 0; sheet < bake->sheets.count; sheet++)
            is_given |=
                find_mask_file(bake, &bake->sheets.at[sheet], mask_name(bake, substance), path);
        if (is_given)
            bake->substances[bake->substance_count++] = substance;
    }
    return ea_ok(bake->job);
}

static bool read_manifest(ea_bake *bake)
{
    char path[PATH_MAX];
    ea_bytes text;
    json_error_t error;
    if (path_in(bake, bake->def.compose_path, "manifest.json", path) &&
        ea_read_file(bake->job, &bake->heap, path, &text)) {
        const size_t mark = text.count > 3 && memcmp(text.at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        bake->given_manifest =
            json_loadb((const char *)text.at + mark, text.count - mark, 0, &error);
        if (bake->given_manifest)
            check_given_manifest(bake);
        else
            ea_record_failure(bake->job, EAVES_ERROR_FORMAT, "line %d: %s", error.line, error.text);
    }
    ea_name_failure(bake->job, path);
    return ea_ok(bake->job);
}

static bool are_same_folder(const char *one, const char *other)
{
    char paths[2][PATH_MAX];
    return realpath(one, paths[0]) && realpath(other, paths[1]) && strcmp(paths[0], paths[1]) == 0;
}

static json_t *checksum_of(ea_bytes bytes)
{
    return json_sprintf("%016" PRIx64, ea_hash_bytes(0, bytes.at, bytes.count));
}

/* An earlier bake's files may have been painted on since. */
static bool check_unpainted(ea_bake *bake)
{
    char path[PATH_MAX];
    const char *name;
    json_t *written;
    json_t *earlier = path_in(bake, bake->def.maps_path, "manifest.json", path)
                          ? json_load_file(path, 0, NULL)
                          : NULL;
    json_object_foreach (json_object_get(earlier, "checksums"), name, written) {
        ea_bytes bytes;
        if (!ea_ok(bake->job) || !path_in(bake, bake->def.maps_path, name, path) ||
            access(path, R_OK) != 0 || !ea_read_file(bake->job, &bake->heap, path, &bytes))
            continue;
        json_t *found = checksum_of(bytes);
        if (!json_equal(found, written))
            ea_record_failure(
                bake->job, EAVES_ERROR_FILE,
                "%.300s has been changed since it was baked; remove it, or name another folder",
                path);
        json_decref(found);
        ea_release(&bake->heap, (void *)bytes.at);
    }
    json_decref(earlier);
    return ea_ok(bake->job);
}

bool ea_open_maps(ea_bake *bake)
{
    const eaves_bake_def *def = &bake->def;
    pack packs[MOST_PACKS];
    if (def->compose_path && !read_manifest(bake))
        return false;
    if (!def->maps_path)
        return true;
    if (def->compose_path && are_same_folder(def->maps_path, def->compose_path))
        return ea_fail(bake->job, EAVES_ERROR_ARGUMENT,
                       "the new masks would overwrite those being composed; name another folder");
    read_packs(bake, packs);
    check_unpainted(bake);
    const double years = def->compose_path ? ea_json_number(bake->given_manifest, "years", 0)
                                           : bake->world->age.years;
    bake->manifest = json_pack("{s:i,s:f,s:o,s:{},s:{}}", "format", 1, "years", years, "layout",
                               layout_key(bake), "strengths", "checksums");
    return ea_ok(bake->job) &&
           (bake->manifest || ea_fail(bake->job, EAVES_ERROR_MEMORY, "out of memory")) &&
           ea_adopt(bake->job, eaves_make_folder(def->maps_path, bake->job->error));
}

static uint16_t *read_mask(ea_bake *bake, ea_heap *heap, const ea_sheet *sheet, const char *mask,
                           bool is_needed)
{
    char path[PATH_MAX] = "";
    return find_mask_file(bake, sheet, mask, path) || is_needed
               ? ea_read_mask(bake->job, heap, path, sheet->width, sheet->height)
               : NULL;
}

bool ea_read_given_masks(ea_bake *bake, ea_heap *heap, ea_canvas *canvas)
{
    const json_t *strengths = json_object_get(bake->given_manifest, "strengths");
    for (uint32_t i = 0; i < bake->substance_count && ea_ok(bake->job); i++) {
        const uint32_t substance = bake->substances[i];
        const ea_substance *row = &bake->scene->chemistry->substances[substance];
        const float earlier = (float)ea_json_number(strengths, row->name, 1);
        canvas->given_strengths[substance] = earlier > 0 ? row->strength / earlier : 1;
        canvas->given_masks[substance] = read_mask(bake, heap, canvas->sheet, row->name,
                                                   json_object_get(strengths, row->name) != NULL);
    }
    canvas->guide = ea_ok(bake->job) ? read_mask(bake, heap, canvas->sheet, "guide", false) : NULL;
    return ea_ok(bake->job);
}

typedef struct encoder {
    bool is_exr;
    uint32_t count;
    struct mask_file {
        char name[NAME_BYTES];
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
static json_t *add_file(const ea_bake *bake, const ea_canvas *canvas, pack masks, bool is_packed,
                        encoder *encode)
{
    struct mask_file *file = &encode->files[encode->count++];
    file->planes = (ea_planes){canvas->sheet->width,
                               canvas->sheet->height,
                               !is_packed         ? 1
                               : masks.count == 4 ? 4
                                                  : 3,
                               {NULL}};
    size_t length = (size_t)snprintf(file->name, NAME_BYTES, "%s%s", canvas->sheet->name,
                                     is_packed ? "_packed" : "");
    for (uint32_t i = 0; i < masks.count; i++) {
        file->planes.at[i] = canvas->masks[masks.masks[i]];
        length += (size_t)snprintf(file->name + length, NAME_BYTES - length, "_%s",
                                   mask_name(bake, masks.masks[i]));
    }
    snprintf(file->name + length, NAME_BYTES - length, encode->is_exr ? ".exr" : ".png");
    return json_string(file->name);
}

static void write_file(ea_bake *bake, const char *name, ea_bytes bytes)
{
    char path[PATH_MAX];
    if (!bytes.at)
        ea_record_failure(bake->job, EAVES_ERROR_MEMORY, "out of memory encoding a mask");
    if (ea_ok(bake->job) && path_in(bake, bake->def.maps_path, name, path))
        ea_write_file(bake->job, path, &bytes, 1);
    if (ea_ok(bake->job))
        ea_gltf_set(&bake->writer, json_object_get(bake->manifest, "checksums"), name,
                    checksum_of(bytes));
}

static json_t *describe_sheet(ea_bake *bake, const ea_canvas *canvas)
{
    const ea_sheet *sheet = canvas->sheet;
    json_t *json = json_pack("{s:s,s:s,s:i,s:i,s:i,s:[],s:{},s:{},s:[]}", "name", sheet->name,
                             "mode", eaves_bake_mode_name(sheet->mode), "width", (int)sheet->width,
                             "height", (int)sheet->height, "uv_set", (int)sheet->uv_set,
                             "materials", "textures", "masks", "packed");
    for (size_t edition = 0; edition < bake->scene->materials.count; edition++) {
        const ea_group *group = &bake->groups[edition];
        const uint32_t sheet_count = group->mode == EAVES_BAKE_IN_PLACE ? group->copy_count : 1;
        if (group->is_used && group->mode == sheet->mode &&
            canvas->index - group->first_sheet < sheet_count)
            ea_gltf_append(&bake->writer, json, "materials",
                           ea_json_name(bake->scene->materials.at[edition].name));
    }
    ea_gltf_append(&bake->writer, bake->manifest, "sheets", json);
    return ea_ok(bake->job) ? json : NULL;
}

bool ea_write_masks(ea_bake *bake, const ea_canvas *canvas, const ea_bytes textures[EA_BAKED_MAPS])
{
    ea_gltf_writer *writer = &bake->writer;
    json_t *json = describe_sheet(bake, canvas);
    encoder encode = {.is_exr = bake->def.mask_format == EAVES_MASK_EXR};
    for (int map = 0; map < EA_BAKED_MAPS; map++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "%s_%s.png", canvas->sheet->name, ea_baked_map_name(map));
        write_file(bake, name, textures[map]);
        ea_gltf_set(writer, json_object_get(json, "textures"), ea_baked_map_name(map),
                    json_string(name));
    }
    for (uint32_t mask = 0; mask < EA_MASK_COUNT; mask++)
        if (canvas->masks[mask])
            ea_gltf_set(writer, json_object_get(json, "masks"), mask_name(bake, mask),
                        add_file(bake, canvas, (pack){1, {mask}}, false, &encode));
    pack packs[MOST_PACKS];
    for (uint32_t index = 0, count = read_packs(bake, packs); index < count; index++) {
        json_t *packed =
            json_pack("{s:o}", "file", add_file(bake, canvas, packs[index], true, &encode));
        for (uint32_t i = 0; i < packs[index].count; i++)
            ea_gltf_append(writer, packed, "channels",
                           json_string(mask_name(bake, packs[index].masks[i])));
        ea_gltf_append(writer, json, "packed", packed);
    }
    if (ea_ok(bake->job))
        ea_parallel_for(bake->job, "masks", encode.count, 1, encode_file, &encode);
    for (uint32_t i = 0; i < encode.count; i++) {
        write_file(bake, encode.files[i].name, encode.files[i].encoded);
        free((void *)encode.files[i].encoded.at);
    }
    return ea_ok(bake->job);
}

bool ea_write_manifest(ea_bake *bake)
{
    ea_gltf_set(&bake->writer, bake->manifest, "mask_format",
                json_string(bake->def.mask_format == EAVES_MASK_EXR ? "exr" : "png"));
    for (uint32_t i = 0; i < bake->substance_count; i++) {
        const ea_substance *row = &bake->scene->chemistry->substances[bake->substances[i]];
        ea_gltf_set(&bake->writer, json_object_get(bake->manifest, "strengths"), row->name,
                    json_real(row->strength));
    }
    char *text = json_dumps(bake->manifest, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    write_file(bake, "manifest.json", (ea_bytes){(const uint8_t *)text, text ? strlen(text) : 0});
    free(text);
    return ea_ok(bake->job);
}
