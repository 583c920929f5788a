/* The JSON Schema of a config, with its keys in their plain spelling. */
#include "config_lists.h"
#include "describe/describe.h"
#include "kinds.h"
#include "option_readers.h"

#include <string.h>

static json_t *of_type(const char *type)
{
    return json_pack("{s:s}", "type", type);
}

static json_t *numbers(int count)
{
    return json_pack("{s:s,s:o,s:i,s:i}", "type", "array", "items", of_type("number"), "minItems",
                     count, "maxItems", count);
}

static json_t *list_of(json_t *item)
{
    return json_pack("{s:[ss],s:o}", "type", "array", "null", "items", item);
}

static json_t *object_of(json_t *properties)
{
    return json_pack("{s:s,s:b,s:o}", "type", "object", "additionalProperties", 0, "properties",
                     properties);
}

static json_t *either(json_t *one, json_t *other)
{
    return json_pack("{s:[oo]}", "anyOf", one, other);
}

static json_t *form_of_field(field_type type)
{
    switch (type) {
    case FIELD_NUMBER:
    case FIELD_DOUBLE:
        return of_type("number");
    case FIELD_SWITCH:
        return of_type("boolean");
    case FIELD_TEXT:
        return json_pack("{s:[ss]}", "type", "string", "null");
    case FIELD_COLOR:
        return either(json_pack("{s:s,s:s}", "type", "string", "pattern", "^#[0-9a-fA-F]{6}$"),
                      numbers(3));
    case FIELD_VECTOR:
    case FIELD_POINT:
        return numbers(3);
    case FIELD_PAIR:
        return numbers(2);
    default:
        return json_object();
    }
}

static json_t *properties_of(const field *fields)
{
    json_t *properties = json_object();
    for (; fields->key; fields++)
        json_object_set_new(properties, fields->key, form_of_field(fields->type));
    return properties;
}

static json_t *form_of_list(const config_list *list)
{
    json_t *properties = properties_of(list->fields);
    if (list->path_fields)
        json_object_set_new(properties, "path",
                            list_of(object_of(properties_of(list->path_fields))));
    return list_of(object_of(properties));
}

/* A value as it would be typed, or its parts as a list; and for a few options, as an object. */
static json_t *form_of_value(const char *key)
{
    json_t *typed = json_pack("{s:[ssss]}", "type", "string", "number", "array", "null");
    json_t *properties = NULL;
    if (amount_key_of(key))
        properties =
            json_pack("{s:o,s:o}", "position_m", numbers(3), amount_key_of(key), of_type("number"));
    if (strcmp(key, "material") == 0) {
        properties = json_pack("{s:o,s:o}", "match", of_type("string"), "kind", of_type("string"));
        for (uint32_t i = 0; kind_property_name(i); i++)
            json_object_set_new(properties, kind_property_name(i), of_type("number"));
    }
    return properties ? either(typed, object_of(properties)) : typed;
}

static json_t *form_of_option(const option_row *option, const char *key)
{
    if (!option->value_name)
        return json_pack("{s:[ss]}", "type", "boolean", "null");
    if (option->read != as_number && option->read != as_whole)
        return form_of_value(key);
    return json_pack("{s:[ss],s:f,s:f}", "type", option->read == as_whole ? "integer" : "number",
                     "null", "minimum", option->lowest, "maximum", option->highest);
}

static void add_option(json_t *properties, const option_row *option)
{
    char key[KEY_BYTES];
    char plural[KEY_BYTES + 1];
    respell_key(long_name(option) + 2, key);
    snprintf(plural, sizeof plural, "%ss", key);
    json_t *form = form_of_option(option, key);
    json_object_set_new(form, "description",
                        json_sprintf("%s%s%s", option->value_name ? option->value_name : "",
                                     option->value_name ? ": " : "", option->help));
    /* Two commands may give one name different meanings. */
    json_t *namesake = json_object_get(properties, key);
    json_object_set_new(properties, key, namesake ? either(json_incref(namesake), form) : form);
    if (option->flags & OPTION_HAS_PLURAL)
        json_object_set_new(properties, plural, list_of(form_of_value(key)));
}

void write_config_schema(FILE *out)
{
    json_t *properties = json_pack("{s:o,s:{s:i},s:{s:[ss],s:o}}", "$schema", of_type("string"),
                                   "format", "const", 1, "strengths", "type", "object", "null",
                                   "additionalProperties", of_type("number"));
    for (const option_row *option = OPTIONS; option->name; option++)
        add_option(properties, option);
    json_object_del(properties, "config");
    for (const config_list *list = CONFIG_LISTS; list->key; list++)
        json_object_set_new(properties, list->key, form_of_list(list));
    json_t *schema = json_pack("{s:s,s:s}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", "An Eaves config, format 1");
    json_object_update_new(schema, object_of(properties));
    json_dumpf(schema, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    fputc('\n', out);
    json_decref(schema);
}
