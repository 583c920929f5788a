#include "classes.h"

#include "config_lists.h"
#include "recipe.h"

const json_t *listed_classes(const options *asked)
{
    const json_t *classes = json_object_get(asked->config.root, "classes");
    return json_array_size(classes) ? classes : NULL;
}

/* Entries with one name are one class, numbered by the first of them. */
static size_t class_id(const json_t *classes, const json_t *entry)
{
    size_t index = 0;
    while (!json_equal(json_object_get(json_array_get(classes, index), "name"),
                       json_object_get(entry, "name")))
        index++;
    return index + 1;
}

typedef struct class_request {
    const char *name, *match;
} class_request;

const field CLASS_FIELDS[] = {{"name", FIELD_TEXT, offsetof(class_request, name), 0},
                              {"match", FIELD_TEXT, offsetof(class_request, match), 0},
                              {0}};

static bool assign_class(run *state, json_t *entry)
{
    class_request asked = {0};
    uint32_t match_count = 0;
    if (!read_fields("classes", entry, CLASS_FIELDS, &asked) ||
        !((asked.name && asked.match) || refuse("a class needs a 'name' and a 'match'")) ||
        !has_worked(
            state, "classes",
            eaves_scene_assign_class(state->scene, asked.match,
                                     (uint32_t)class_id(listed_classes(state->asked), entry),
                                     &match_count, &state->error)))
        return false;
    if (match_count == 0)
        complain("warning: the class '%s' matches no material or object", asked.match);
    return true;
}

bool apply_recipe_classes(run *state)
{
    return for_each_listed(state, "classes", assign_class);
}

static void add_category(json_t *categories, size_t id, const char *name)
{
    json_array_append_new(categories, json_pack("{sIss}", "id", (json_int_t)id, "name", name));
}

json_t *describe_categories(const options *asked)
{
    const json_t *classes = listed_classes(asked);
    json_t *categories = json_array();
    for (size_t i = 0; i < json_array_size(classes); i++) {
        const json_t *entry = json_array_get(classes, i);
        if (class_id(classes, entry) == i + 1)
            add_category(categories, i + 1, json_string_value(json_object_get(entry, "name")));
    }
    for (uint32_t kind = 0; !classes && eaves_kind_name(kind); kind++)
        add_category(categories, kind + 1, eaves_kind_name(kind));
    if (!classes)
        add_category(categories, WATER_CLASS, "water");
    return categories;
}
