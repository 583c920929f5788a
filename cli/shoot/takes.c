/* A frame's pixels, and the files that they go to. */
#include "shoot.h"

#include <internal/utilities.h>

#include <stdlib.h>
#include <string.h>

typedef enum layer_form { AS_FLOATS, AS_HALVES, AS_BYTES, AS_MASK, AS_IDS, AS_PICTURE } layer_form;

static const struct layer {
    const char *name;
    layer_form form;
    size_t offset;   /* Of its array in an eaves_truth_def. */
    uint32_t detail; /* Its channels, or a mask's bit. */
} layers[] = {{"clear", AS_PICTURE, offsetof(eaves_truth_def, clear_picture), 4},
              {"depth", AS_FLOATS, offsetof(eaves_truth_def, depths_m), 1},
              {"normals", AS_HALVES, offsetof(eaves_truth_def, normals), 3},
              {"flow", AS_FLOATS, offsetof(eaves_truth_def, flows_px), 2},
              {"wetness", AS_HALVES, offsetof(eaves_truth_def, wetness), 1},
              {"water_depth", AS_HALVES, offsetof(eaves_truth_def, water_depths_m), 1},
              {"snow_depth", AS_HALVES, offsetof(eaves_truth_def, snow_depths_m), 1},
              {"classes", AS_BYTES, offsetof(eaves_truth_def, classes), 1},
              {"objects", AS_IDS, offsetof(eaves_truth_def, instances), 4},
              {"puddles", AS_MASK, offsetof(eaves_truth_def, masks), EAVES_LABEL_PUDDLE},
              {"reflections", AS_MASK, offsetof(eaves_truth_def, masks), EAVES_LABEL_REFLECTION},
              {"spray", AS_MASK, offsetof(eaves_truth_def, masks), EAVES_LABEL_SPRAY},
              {"airborne", AS_MASK, offsetof(eaves_truth_def, masks), EAVES_LABEL_AIRBORNE},
              {"lens", AS_MASK, offsetof(eaves_truth_def, masks), EAVES_LABEL_LENS_DROP}};

enum { LAYER_COUNT = sizeof layers / sizeof *layers };
static const char ANNOTATIONS[] = "annotations";

static bool is_linear(const shoot *plan)
{
    return has_suffix(plan->state->asked->output, ".exr");
}

static bool is_exr(const shoot *plan, const struct layer *row)
{
    return row->form <= AS_HALVES || (row->form == AS_PICTURE && is_linear(plan));
}

static void *carve(char **next, size_t bytes)
{
    *next += bytes;
    return *next - bytes;
}

take *new_take(const shoot *plan, const camera *from, uint32_t frame)
{
    const size_t count = (size_t)from->view.width * from->view.height;
    const size_t picture_bytes = count * (is_linear(plan) ? sizeof(float[4]) : 4);
    const bool has_truth = plan->state->asked->truth_path != NULL;
    take *own =
        malloc(sizeof *own +
               (has_truth ? 2 * picture_bytes + count * (sizeof(float[10]) + 4) : picture_bytes));
    if (!own)
        return NULL;
    *own = (take){plan,
                  from,
                  frame,
                  view_at(plan->state, from, frame / plan->fps),
                  eaves_truth_def_default(),
                  eaves_forcing_default(),
                  eaves_ledger_default(),
                  eaves_world_info_default()};
    eaves_truth_def *def = &own->pixels;
    char *next = (char *)(own + 1);
    def->is_linear = is_linear(plan);
    def->picture = carve(&next, picture_bytes);
    if (!has_truth)
        return own;
    def->clear_picture = carve(&next, picture_bytes);
    def->depths_m = carve(&next, count * sizeof(float));
    def->normals = carve(&next, count * sizeof(float[3]));
    def->flows_px = carve(&next, count * sizeof(float[2]));
    def->wetness = carve(&next, count * sizeof(float));
    def->water_depths_m = carve(&next, count * sizeof(float));
    def->snow_depths_m = carve(&next, count * sizeof(float));
    def->instances = carve(&next, count * sizeof(uint32_t));
    def->classes = carve(&next, count);
    def->kinds = carve(&next, count);
    def->masks = carve(&next, count);
    return own;
}

void free_take(take *own)
{
    free(own);
}

static eaves_status write_layer(const take *own, const struct layer *row, const char *path,
                                eaves_error *error)
{
    const void *values;
    memcpy(&values, (const char *)&own->pixels + row->offset, sizeof values);
    eaves_layer_def def = eaves_layer_def_default();
    def.width = own->view.width;
    def.height = own->view.height;
    def.channel_count = row->form == AS_MASK ? 1 : row->detail;
    def.is_exact = row->form == AS_FLOATS;
    def.note = own->plan->stamp;
    /* The kinds have become classes by now, so their room is free. */
    for (size_t i = 0; row->form == AS_MASK && i < (size_t)def.width * def.height; i++)
        own->pixels.kinds[i] = own->pixels.masks[i] & row->detail ? 255 : 0;
    /* An id's bytes, lowest first, are already COCO's red, green and blue. */
    def.bytes = is_exr(own->plan, row) ? NULL : row->form == AS_MASK ? own->pixels.kinds : values;
    def.floats = def.bytes ? NULL : values;
    return eaves_layer_write(&def, path, NULL, error);
}

static eaves_status write_truth(const take *own, eaves_error *error)
{
    char path[PATH_MAX];
    eaves_status status = EAVES_OK;
    settle_identities(own);
    for (const struct layer *row = layers; !status && row < layers + LAYER_COUNT; row++) {
        name_layer(own->plan, own->from, row->name, own->frame,
                   is_exr(own->plan, row) ? ".exr" : ".png", path);
        status = write_layer(own, row, path, error);
    }
    if (status)
        return status;
    json_t *described = describe_take(own);
    char *text = json_dumps(described, JSON_COMPACT | JSON_REAL_PRECISION(12));
    name_layer(own->plan, own->from, ANNOTATIONS, own->frame, ".json", path);
    status = text ? eaves_internal_write_whole_file(path, text, strlen(text), error)
                  : fail_for_memory(error);
    free(text);
    json_decref(described);
    return status;
}

eaves_status write_take(void *data, eaves_error *error)
{
    take *own = data;
    const options *asked = own->plan->state->asked;
    char path[PATH_MAX];
    name_picture(own->plan, own->from, own->frame, path);
    eaves_status status =
        is_movie(asked)
            ? EAVES_OK
            : write_layer(own,
                          &(struct layer){"", AS_PICTURE, offsetof(eaves_truth_def, picture), 4},
                          path, error);
    if (!status && asked->truth_path)
        status = write_truth(own, error);
    free_take(own);
    return status;
}

bool is_take_written(const shoot *plan, const camera *from, uint32_t frame)
{
    char path[PATH_MAX];
    name_picture(plan, from, frame, path);
    bool is_written = eaves_internal_layer_has_note(path, plan->stamp);
    if (!is_written || !plan->state->asked->truth_path)
        return is_written;
    name_layer(plan, from, ANNOTATIONS, frame, ".json", path);
    json_t *described = json_load_file(path, 0, NULL);
    const char *stamp = json_string_value(json_object_get(described, "settings"));
    is_written = stamp && strcmp(stamp, plan->stamp) == 0;
    json_decref(described);
    for (const struct layer *row = layers; is_written && row < layers + LAYER_COUNT; row++) {
        name_layer(plan, from, row->name, frame, is_exr(plan, row) ? ".exr" : ".png", path);
        is_written = eaves_internal_layer_has_note(path, plan->stamp);
    }
    return is_written;
}

eaves_status make_truth_folders(const shoot *plan, eaves_error *error)
{
    eaves_status status = EAVES_OK;
    for (size_t i = 0; !status && i < plan->cameras.count * (LAYER_COUNT + 1); i++) {
        char path[PATH_MAX];
        const size_t layer = i % (LAYER_COUNT + 1);
        name_layer(plan, &plan->cameras.at[i / (LAYER_COUNT + 1)],
                   layer < LAYER_COUNT ? layers[layer].name : ANNOTATIONS, 0, NULL, path);
        status = eaves_internal_make_folder(path, error);
    }
    return status;
}
