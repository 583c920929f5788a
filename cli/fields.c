#include "fields.h"

#include "outcome.h"

#include <internal/utilities.h>

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool read_hex_color(const char *text, uint32_t *rgb)
{
    if (!text || text[0] != '#' || strlen(text) != 7 ||
        strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return false;
    *rgb = (uint32_t)strtoul(text + 1, NULL, 16);
    return true;
}

static bool read_triple(const json_t *value, double triple[3])
{
    for (size_t i = 0; i < 3; i++) {
        triple[i] = json_number_value(json_array_get(value, i));
        if (!json_is_number(json_array_get(value, i)) || fabs(triple[i]) > 1e12)
            return false;
    }
    return json_array_size(value) == 3;
}

static bool read_color(const json_t *value, double linear[3])
{
    uint32_t rgb;
    if (!read_hex_color(json_string_value(value), &rgb))
        return read_triple(value, linear);
    for (int i = 0; i < 3; i++) {
        const double encoded = (rgb >> (16 - 8 * i) & 255) / 255.0;
        linear[i] = encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
    }
    return true;
}

bool read_field(const char *what, field wanted, const json_t *value, void *def)
{
    static const char *const forms[] = {"",
                                        "a number",
                                        "true or false",
                                        "a text",
                                        "\"#rrggbb\" or three linear numbers",
                                        "three numbers",
                                        "three numbers",
                                        "a number",
                                        "two numbers"};
    void *place = (char *)def + wanted.offset;
    double triple[3] = {0, 0, 0};
    bool is_valid = true;
    switch (wanted.type) {
    case FIELD_OTHER:
        break;
    case FIELD_NUMBER:
        is_valid = json_is_number(value) && fabs(json_number_value(value)) < 1e15;
        *(float *)place = is_valid ? (float)(json_number_value(value) * wanted.to_si) : 0;
        break;
    case FIELD_DOUBLE:
        is_valid = json_is_number(value) && fabs(json_number_value(value)) < 1e15;
        *(double *)place = json_number_value(value) * wanted.to_si;
        break;
    case FIELD_PAIR:
        for (size_t i = 0; i < 2; i++) {
            ((double *)place)[i] = json_number_value(json_array_get(value, i));
            is_valid &= json_array_size(value) == 2 && json_is_number(json_array_get(value, i)) &&
                        fabs(((double *)place)[i]) < 1e12;
        }
        break;
    case FIELD_SWITCH:
        is_valid = json_is_boolean(value);
        *(uint32_t *)place = json_is_true(value);
        break;
    case FIELD_TEXT:
        is_valid = json_is_string(value) || json_is_null(value);
        *(const char **)place = json_string_value(value);
        break;
    case FIELD_POINT:
        is_valid = read_triple(value, place);
        break;
    case FIELD_COLOR:
    case FIELD_VECTOR:
        is_valid = (wanted.type == FIELD_COLOR ? read_color : read_triple)(value, triple);
        for (int i = 0; is_valid && i < 3; i++)
            ((float *)place)[i] = (float)triple[i];
        break;
    }
    return is_valid || refuse("in '%s', '%s' must be %s", what, wanted.key, forms[wanted.type]);
}

void respell_key(const char *name, char key[KEY_BYTES])
{
    snprintf(key, KEY_BYTES, "%s", name);
    for (; *key; key++)
        *key = (char)(*key == '-' || *key == ' ' ? '_' : tolower((unsigned char)*key));
}

bool respell_keys(json_t *object)
{
    json_t *given = json_is_object(object) ? json_copy(object) : json_object();
    bool is_valid = given || refuse("out of memory");
    const char *name;
    json_t *value;
    json_object_clear(object);
    json_object_foreach (given, name, value) {
        char key[KEY_BYTES];
        respell_key(name, key);
        is_valid = is_valid &&
                   (!json_object_get(object, key) || refuse("'%s' is given twice", key)) &&
                   (json_object_set_nocheck(object, key, value) == 0 || refuse("out of memory"));
    }
    json_decref(given);
    return is_valid;
}

static const field *find_field(const field *fields, const char *key)
{
    while (fields->key && strcmp(fields->key, key) != 0)
        fields++;
    return fields->key ? fields : NULL;
}

bool check_keys(const char *what, json_t *object, const field *fields)
{
    const char *key;
    json_t *value;
    if (!json_is_object(object))
        return refuse("'%s' must be a list of objects", what);
    json_object_foreach (object, key, value) {
        if (find_field(fields, key))
            continue;
        char known[512] = "";
        const char *nearest = NULL;
        for (const field *row = fields; row->key; row++) {
            nearest = eaves_internal_nearer_name(key, nearest, row->key);
            snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s",
                     *known ? ", " : "", row->key);
        }
        return refuse("'%s' has no key '%s'; the nearest is '%s', and it has %s", what, key,
                      nearest, known);
    }
    return true;
}

bool read_some_fields(const char *what, json_t *object, const field *fields, void *def,
                      bool has_others)
{
    const char *key;
    json_t *value;
    if (!(has_others && json_is_object(object)) && !check_keys(what, object, fields))
        return false;
    json_object_foreach (object, key, value) {
        const field *row = find_field(fields, key);
        if (row && !read_field(what, *row, value, def))
            return false;
    }
    return true;
}

bool read_fields(const char *what, json_t *object, const field *fields, void *def)
{
    return read_some_fields(what, object, fields, def, false);
}

bool is_in_range(const char *list, const json_t *entry, const char *key, double lowest,
                 double highest)
{
    const json_t *given = json_object_get(entry, key);
    const double value = json_number_value(given);
    return !given || (value >= lowest && value <= highest) ||
           refuse("in '%s': %s is %g; expected %g to %g", list, key, value, lowest, highest);
}
