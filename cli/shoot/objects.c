#include "objects.h"

#include "classes.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

void settle_identities(const take *own)
{
    const eaves_truth_def *def = &own->pixels;
    const bool has_classes = listed_classes(own->plan->state->asked) != NULL;
    for (size_t i = 0; i < (size_t)own->view.width * own->view.height; i++) {
        const actor *whole = actor_of(own->plan->state, def->instances[i] - 1);
        def->instances[i] = whole ? whole->first + 1 : def->instances[i];
        def->classes[i] = has_classes                              ? def->classes[i]
                          : def->masks[i] & EAVES_LABEL_OPEN_WATER ? WATER_CLASS
                                                                   : def->kinds[i];
    }
}

/* What has been seen of an object, going down each column in turn. */
typedef struct sighting {
    uint32_t area, low[2], high[2];
    uint32_t end; /* Of its last run. */
    uint32_t run_count, earlier_runs[2];
    uint32_t votes[256]; /* By class. */
    char *counts;        /* Its runs, packed as COCO packs them. */
    size_t length, room;
} sighting;

/* From the fourth on, a run is stored less the one two before; then five bits a letter, lowest
 * first. */
static bool add_run(sighting *seen, uint32_t length)
{
    if (seen->length + 8 > seen->room) {
        char *larger = realloc(seen->counts, 2 * seen->room + 64);
        if (!larger)
            return false;
        seen->counts = larger;
        seen->room = 2 * seen->room + 64;
    }
    uint32_t *earlier = &seen->earlier_runs[seen->run_count % 2];
    int64_t rest = (int64_t)length - (seen->run_count++ > 2 ? *earlier : 0);
    *earlier = length;
    for (bool has_more = true; has_more;) {
        const int64_t bits = rest & 31;
        rest = (rest - bits) / 32;
        has_more = rest != (bits & 16 ? -1 : 0);
        seen->counts[seen->length++] = (char)('0' + bits + (has_more ? 32 : 0));
    }
    return true;
}

static bool note_run(sighting *seen, uint32_t start, uint32_t end)
{
    const bool is_noted = add_run(seen, start - seen->end) && add_run(seen, end - start);
    seen->end = end;
    return is_noted;
}

static bool survey(const take *own, sighting **seen)
{
    const uint32_t size[2] = {own->view.width, own->view.height};
    uint32_t current = 0;
    uint32_t start = 0;
    for (uint32_t turn = 0; turn < size[0] * size[1]; turn++) {
        const uint32_t at[2] = {turn / size[1], turn % size[1]};
        const size_t pixel = (size_t)at[1] * size[0] + at[0];
        const uint32_t id = own->pixels.instances[pixel];
        if (id != current && current != 0 && !note_run(seen[current], start, turn))
            return false;
        start = id == current ? start : turn;
        current = id;
        if (id == 0)
            continue;
        if (!seen[id] && !(seen[id] = calloc(1, sizeof **seen)))
            return false;
        sighting *object = seen[id];
        for (int axis = 0; axis < 2; axis++) {
            object->low[axis] =
                object->area == 0 || at[axis] < object->low[axis] ? at[axis] : object->low[axis];
            object->high[axis] = at[axis] > object->high[axis] ? at[axis] : object->high[axis];
        }
        object->area++;
        object->votes[own->pixels.classes[pixel]]++;
    }
    return current == 0 || note_run(seen[current], start, size[0] * size[1]);
}

static json_t *describe_box(const take *own, uint32_t instance)
{
    const run *state = own->plan->state;
    const double time_s = own->frame / own->plan->fps;
    const actor *whole = actor_of(state, instance);
    const eaves_instance_info first = pose_at(state, instance, time_s);
    const matrix frame =
        whole ? actor_frame(whole, time_s)
              : frame_facing(first.transform + 12, first.transform + 8, first.transform + 4);
    double low_m[3] = {INFINITY, INFINITY, INFINITY};
    double high_m[3] = {-INFINITY, -INFINITY, -INFINITY};
    /* A model keeps the box that it starts with, however its wheels turn. */
    for (uint32_t i = 0; whole && i < whole->count; i++)
        include_instance((eaves_instance_info[]){pose_at(state, instance + i, 0)},
                         actor_frame(whole, 0), low_m, high_m);
    if (!whole)
        include_instance(&first, frame, low_m, high_m);
    double centre_m[3] = {(low_m[0] + high_m[0]) / 2, (low_m[1] + high_m[1]) / 2,
                          (low_m[2] + high_m[2]) / 2};
    apply(&frame, centre_m, 1, centre_m);
    const double *m = frame.at;
    return json_pack("{s[fff]s[fff]s[[fff][fff][fff]]}", "centre_m", centre_m[0], centre_m[1],
                     centre_m[2], "size_m", high_m[0] - low_m[0], high_m[1] - low_m[1],
                     high_m[2] - low_m[2], "axes", m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9],
                     m[10]);
}

static json_t *describe_object(const take *own, uint32_t id, sighting *seen)
{
    const run *state = own->plan->state;
    const actor *whole = actor_of(state, id - 1);
    const uint32_t pixel_count = own->view.width * own->view.height;
    uint32_t category = 0;
    for (uint32_t i = 1; i < 256; i++)
        category = seen->votes[i] > (category ? seen->votes[category] : 0) ? i : category;
    if (seen->end < pixel_count && !add_run(seen, pixel_count - seen->end))
        return NULL;
    return json_pack(
        "{sIsIsIsisosisis[iiii]s{s[ii]ss%}so}", "id", image_id(own) << 24 | id, "track_id",
        (json_int_t)id, "image_id", image_id(own), "category_id", (int)category, "name",
        json_text(whole ? whole->name
                        : eaves_scene_instance_name(state->scene,
                                                    eaves_scene_instance(state->scene, id - 1))),
        "iscrowd", 0, "area", (int)seen->area, "bbox", (int)seen->low[0], (int)seen->low[1],
        (int)(seen->high[0] - seen->low[0] + 1), (int)(seen->high[1] - seen->low[1] + 1),
        "segmentation", "size", (int)own->view.height, (int)own->view.width, "counts", seen->counts,
        seen->length, "box3d", describe_box(own, id - 1));
}

static bool has_class(const sighting *seen)
{
    return seen->votes[0] < seen->area;
}

json_t *describe_objects(const take *own)
{
    uint32_t most = 0;
    for (size_t i = 0; i < (size_t)own->view.width * own->view.height; i++)
        most = own->pixels.instances[i] > most ? own->pixels.instances[i] : most;
    sighting **seen = calloc((size_t)most + 1, sizeof(sighting *));
    json_t *objects = json_array();
    bool is_whole = seen && objects && survey(own, seen);
    for (uint32_t id = 1; seen && id <= most; id++) {
        if (!seen[id])
            continue;
        is_whole =
            is_whole && (!has_class(seen[id]) ||
                         json_array_append_new(objects, describe_object(own, id, seen[id])) == 0);
        free(seen[id]->counts);
        free(seen[id]);
    }
    free(seen);
    if (!is_whole)
        json_decref(objects);
    return is_whole ? objects : NULL;
}
