/* The showers of a config. */
#include "config_lists.h"
#include "recipe.h"

#include <stdlib.h>

typedef struct shower_request {
    eaves_shower_def def;
    float delay_s, duration_s;
} shower_request;

const field SHOWER_FIELDS[] = {
    {"cloud_m", FIELD_POINT, offsetof(shower_request, def.cloud_m), 1},
    {"mm_h", FIELD_NUMBER, offsetof(shower_request, def.flux_kg_m2_s), 1.0 / 3600},
    {"radius_m", FIELD_NUMBER, offsetof(shower_request, def.radius_m), 1},
    {"edge_m", FIELD_NUMBER, offsetof(shower_request, def.edge_m), 1},
    {"delay_s", FIELD_NUMBER, offsetof(shower_request, delay_s), 1},
    {"duration_s", FIELD_NUMBER, offsetof(shower_request, duration_s), 1},
    {"snow", FIELD_SWITCH, offsetof(shower_request, def.is_snow), 0},
    {0}};

static bool read_shower(json_t *entry, eaves_shower_def *def)
{
    shower_request asked = {eaves_shower_def_default(), 0, NAN};
    if (!read_fields("showers", entry, SHOWER_FIELDS, &asked) ||
        !is_in_range("showers", entry, "mm_h", 1e-6, 36000))
        return false;
    *def = asked.def;
    def->delay_s = asked.delay_s;
    def->duration_s = is_given(asked.duration_s) ? asked.duration_s : def->duration_s;
    return json_object_get(entry, "mm_h") || refuse("a shower needs its 'mm_h'");
}

/* Times are left out: a restored shower has had some of its own. */
static bool is_same_shower(const eaves_shower_def *one, const eaves_shower_def *other)
{
    return is_same_point(one->cloud_m, other->cloud_m) && one->radius_m == other->radius_m &&
           one->edge_m == other->edge_m && one->flux_kg_m2_s == other->flux_kg_m2_s &&
           !one->is_snow == !other->is_snow;
}

/* Each of the restored showers stands for one entry, and is then struck from their list. */
static bool add_shower(run *state, json_t *entry, eaves_shower_def *restored, uint32_t *count)
{
    eaves_shower_def def;
    if (!read_shower(entry, &def))
        return false;
    for (uint32_t i = 0; i < *count; i++) {
        if (is_same_shower(&restored[i], &def)) {
            restored[i] = restored[--*count];
            return true;
        }
    }
    return has_worked(state, "showers", eaves_world_add_shower(state->world, &def, &state->error));
}

bool apply_recipe_showers(run *state)
{
    const json_t *entries = json_object_get(state->asked->config.root, "showers");
    eaves_world_info info = eaves_world_info_default();
    bool is_valid =
        succeeded(eaves_world_get_info(state->world, &info, &state->error), &state->error);
    eaves_shower_def *restored = calloc((size_t)info.shower_count + 1, sizeof *restored);
    if (!restored)
        return refuse("out of memory");
    for (uint32_t i = 0; is_valid && i < info.shower_count; i++) {
        restored[i] = eaves_shower_def_default();
        is_valid = succeeded(eaves_world_get_shower(state->world, i, &restored[i], &state->error),
                             &state->error);
    }
    set_complaint_subject(state->asked->config_path);
    for (size_t i = 0; is_valid && i < json_array_size(entries); i++)
        is_valid = add_shower(state, json_array_get(entries, i), restored, &info.shower_count);
    set_complaint_subject(NULL);
    free(restored);
    return is_valid;
}
