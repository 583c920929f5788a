#include "recipe.h"

#include "config_file.h"
#include "config_lists.h"
#include "fittings.h"

#include <limits.h>
#include <string.h>

enum { MOST_IDS = 32 };

#define NUMBER(type, name)                                                                         \
    {                                                                                              \
#name, FIELD_NUMBER, offsetof(type, name), 1                                               \
    }
#define TEXT(type, name)                                                                           \
    {                                                                                              \
#name, FIELD_TEXT, offsetof(type, name), 0                                                 \
    }
#define OTHER(key)                                                                                 \
    {                                                                                              \
        key, FIELD_OTHER, 0, 0                                                                     \
    }

static const char *text_at(const json_t *entry, const char *key)
{
    return json_string_value(json_object_get(entry, key));
}

static const char *glob_of(const json_t *entry)
{
    return text_at(entry, "match") ? text_at(entry, "match") : "*";
}

static bool load_texture(run *state, const char *what, const char *name, eaves_texture_id *texture)
{
    char path[PATH_MAX];
    return has_worked(state, what,
                      eaves_scene_load_texture(state->scene,
                                               beside_config(state->asked->config_path, name, path),
                                               &state->job, texture, &state->error));
}

const field TEXTURE_FIELDS[] = {
    OTHER("match"),
    TEXT(eaves_texture_files_def, base_color),
    TEXT(eaves_texture_files_def, normal),
    TEXT(eaves_texture_files_def, occlusion),
    TEXT(eaves_texture_files_def, emissive),
    TEXT(eaves_texture_files_def, orm),
    TEXT(eaves_texture_files_def, roughness),
    TEXT(eaves_texture_files_def, metallic),
    {"directx_normals", FIELD_SWITCH, offsetof(eaves_texture_files_def, has_directx_normals), 0},
    {0}};

static bool attach_textures(run *state, json_t *entry)
{
    eaves_texture_files_def def = eaves_texture_files_def_default();
    char paths[sizeof TEXTURE_FIELDS / sizeof *TEXTURE_FIELDS][PATH_MAX];
    if (!read_fields("textures", entry, TEXTURE_FIELDS, &def))
        return false;
    for (const field *row = TEXTURE_FIELDS; row->key; row++) {
        const char **name = (const char **)((char *)&def + row->offset);
        if (row->type == FIELD_TEXT)
            *name = beside_config(state->asked->config_path, *name, paths[row - TEXTURE_FIELDS]);
    }
    return has_worked(state, "textures",
                      eaves_scene_assign_texture_files(state->scene, glob_of(entry), &def,
                                                       &state->job, &state->error));
}

const field ID_MAP_FIELDS[] = {OTHER("match"), OTHER("image"), OTHER("kinds"), {0}};

static bool assign_id_map(run *state, json_t *entry)
{
    uint32_t colors[MOST_IDS];
    const char *kinds[MOST_IDS];
    eaves_id_map_def def = eaves_id_map_def_default();
    const char *color;
    json_t *kind;
    if (!read_fields("id_maps", entry, ID_MAP_FIELDS, &def))
        return false;
    json_object_foreach (json_object_get(entry, "kinds"), color, kind) {
        if (def.color_count == MOST_IDS || !read_hex_color(color, &colors[def.color_count]))
            return refuse("in 'id_maps', 'kinds' takes up to %d colours like \"#ff0000\", not '%s'",
                          MOST_IDS, color);
        kinds[def.color_count++] = json_string_value(kind);
    }
    def.colors = colors;
    def.kinds = kinds;
    return (!text_at(entry, "image") ||
            load_texture(state, "id_maps", text_at(entry, "image"), &def.texture)) &&
           has_worked(state, "id_maps",
                      eaves_scene_assign_id_map(state->scene, glob_of(entry), &def, &state->error));
}

const field SUBSTANCE_FIELDS[] = {
    TEXT(eaves_substance_def, name),
    OTHER("like"),
    TEXT(eaves_substance_def, mask),
    NUMBER(eaves_substance_def, strength),
    NUMBER(eaves_substance_def, cover_kg_m2),
    NUMBER(eaves_substance_def, wash_per_year),
    NUMBER(eaves_substance_def, travel_m),
    NUMBER(eaves_substance_def, decay_per_year),
    OTHER("color"),
    {"thin_color", FIELD_COLOR, offsetof(eaves_substance_def, thin_color), 0},
    {"body_color", FIELD_COLOR, offsetof(eaves_substance_def, body_color), 0},
    {"heavy_color", FIELD_COLOR, offsetof(eaves_substance_def, heavy_color), 0},
    NUMBER(eaves_substance_def, opacity),
    NUMBER(eaves_substance_def, staining),
    NUMBER(eaves_substance_def, bleaching),
    NUMBER(eaves_substance_def, metal_kept),
    NUMBER(eaves_substance_def, roughness),
    NUMBER(eaves_substance_def, porosity),
    NUMBER(eaves_substance_def, relief),
    NUMBER(eaves_substance_def, mottling),
    NUMBER(eaves_substance_def, streaking),
    NUMBER(eaves_substance_def, edge_width),
    NUMBER(eaves_substance_def, pattern),
    {0}};

static bool set_substance(run *state, json_t *entry)
{
    eaves_substance_def def = eaves_substance_def_default();
    const json_t *color = json_object_get(entry, "color");
    /* It starts from the one that it is like, or that it replaces. */
    if (!text_at(entry, "like"))
        eaves_scene_get_substance(state->scene, text_at(entry, "name"), &def, NULL);
    else if (!has_worked(state, "substances",
                         eaves_scene_get_substance(state->scene, text_at(entry, "like"), &def,
                                                   &state->error)))
        return false;
    def.name = NULL;
    for (const field *row = SUBSTANCE_FIELDS; color && row->key; row++)
        if (row->type == FIELD_COLOR &&
            !read_field("substances", (field){"color", FIELD_COLOR, row->offset, 0}, color, &def))
            return false;
    return read_fields("substances", entry, SUBSTANCE_FIELDS, &def) &&
           has_worked(state, "substances",
                      eaves_scene_set_substance(state->scene, &def, &state->error));
}

const field RULE_FIELDS[] = {TEXT(eaves_rule_def, substance),
                             TEXT(eaves_rule_def, cause),
                             TEXT(eaves_rule_def, on),
                             NUMBER(eaves_rule_def, yield),
                             NUMBER(eaves_rule_def, runoff_share),
                             NUMBER(eaves_rule_def, wetness),
                             NUMBER(eaves_rule_def, tidemark),
                             NUMBER(eaves_rule_def, sun),
                             NUMBER(eaves_rule_def, shelter),
                             NUMBER(eaves_rule_def, upward),
                             NUMBER(eaves_rule_def, edge),
                             NUMBER(eaves_rule_def, crevice),
                             NUMBER(eaves_rule_def, porosity),
                             NUMBER(eaves_rule_def, fertility),
                             NUMBER(eaves_rule_def, splash),
                             {0}};

static bool add_rule(run *state, json_t *entry)
{
    eaves_rule_def def = eaves_rule_def_default();
    return read_fields("rules", entry, RULE_FIELDS, &def) &&
           (def.yield != 0 || refuse("a rule needs a 'yield'")) &&
           has_worked(state, "rules", eaves_scene_add_rule(state->scene, &def, &state->error));
}

const field EMITTER_FIELDS[] = {
    {"position_m", FIELD_POINT, offsetof(eaves_emitter_def, position_m), 0},
    {"across_m", FIELD_VECTOR, offsetof(eaves_emitter_def, sides_m[0]), 0},
    {"along_m", FIELD_VECTOR, offsetof(eaves_emitter_def, sides_m[1]), 0},
    {"match", FIELD_TEXT, offsetof(eaves_emitter_def, objects), 0},
    {"velocity_m_s", FIELD_VECTOR, offsetof(eaves_emitter_def, velocity_m_s), 0},
    {"spread_m_s", FIELD_NUMBER, offsetof(eaves_emitter_def, spread_m_s), 1},
    {"airborne", FIELD_SWITCH, offsetof(eaves_emitter_def, is_airborne), 0},
    {"litres_day", FIELD_NUMBER, offsetof(eaves_emitter_def, water_kg_s), 1 / 86400.0},
    TEXT(eaves_emitter_def, substance),
    {"grams_day", FIELD_NUMBER, offsetof(eaves_emitter_def, substance_kg_s), 1e-3 / 86400},
    {0}};

static bool add_emitter(run *state, json_t *entry)
{
    eaves_emitter_def def = eaves_emitter_def_default();
    return read_fields("emitters", entry, EMITTER_FIELDS, &def) &&
           (!json_object_get(entry, "position_m") != !def.objects ||
            refuse("an emitter needs either 'position_m' or 'match'")) &&
           has_worked(state, "emitters",
                      eaves_scene_add_emitter(state->scene, &def, &state->error));
}

const field GUIDE_FIELDS[] = {
    OTHER("match"), OTHER("image"), TEXT(eaves_guide_def, substance), {0}};

static bool add_guide(run *state, json_t *entry)
{
    eaves_guide_def def = eaves_guide_def_default();
    def.objects = glob_of(entry);
    return read_fields("guides", entry, GUIDE_FIELDS, &def) &&
           (text_at(entry, "image") || refuse("a guide needs an 'image'")) &&
           load_texture(state, "guides", text_at(entry, "image"), &def.texture) &&
           has_worked(state, "guides", eaves_scene_add_guide(state->scene, &def, &state->error));
}

bool for_each_listed(run *state, const char *list, bool (*apply_to)(run *, json_t *))
{
    const json_t *entries = json_object_get(state->asked->config.root, list);
    bool is_valid = true;
    set_complaint_subject(state->asked->config_path);
    for (size_t i = 0; is_valid && i < json_array_size(entries); i++)
        is_valid = apply_to(state, json_array_get(entries, i));
    set_complaint_subject(NULL);
    return is_valid;
}

static bool add_kind(run *state, json_t *entry)
{
    eaves_kind_def def;
    return read_own_kind(entry, &def) &&
           has_worked(state, "kinds", eaves_scene_add_kind(state->scene, &def, &state->error));
}

bool apply_recipe_looks(run *state)
{
    return for_each_listed(state, "kinds", add_kind) &&
           for_each_listed(state, "textures", attach_textures) &&
           for_each_listed(state, "id_maps", assign_id_map);
}

bool apply_recipe_chemistry(run *state)
{
    return for_each_listed(state, "substances", set_substance) &&
           for_each_listed(state, "rules", add_rule) &&
           for_each_listed(state, "emitters", add_emitter) &&
           for_each_listed(state, "guides", add_guide);
}

bool apply_recipe_fittings(run *state)
{
    const bool is_drawn = state->asked->command & COMMANDS_THAT_DRAW;
    return (!is_drawn || for_each_listed(state, "lights", add_listed_light)) &&
           (state->asked->command == COMMAND_INFO ||
            for_each_listed(state, "films", add_listed_film));
}
