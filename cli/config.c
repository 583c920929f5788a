#include "config.h"

#include "config_file.h"
#include "config_lists.h"
#include "kinds.h"
#include "option_table.h"

#include <internal/utilities.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KIND_KEYS = 32 };

typedef struct reader {
    const char *path;
    config_words *words;
} reader;

/* A number or a string, or a list of them between commas. */
static bool print_value(FILE *stream, const json_t *value)
{
    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        fputs(i ? "," : "", stream);
        if (json_is_string(item))
            fputs(json_string_value(item), stream);
        else if (!json_is_number(item) ||
                 json_dumpf(item, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) != 0)
            return false;
    }
    return count > 0;
}

static void print_in_lower_case(FILE *stream, const char *text)
{
    for (; *text; text++)
        fputc(tolower((unsigned char)*text), stream);
}

static bool print_material(FILE *stream, json_t *entry)
{
    const char *match = json_string_value(json_object_get(entry, "match"));
    const char *kind = json_string_value(json_object_get(entry, "kind"));
    const char *key;
    json_t *value;
    if (!match || !kind)
        return false;
    fprintf(stream, "%s=", match);
    print_in_lower_case(stream, kind);
    json_object_foreach (entry, key, value) {
        if (strcmp(key, "match") == 0 || strcmp(key, "kind") == 0)
            continue;
        fprintf(stream, ",%s:", key);
        if (!print_value(stream, value))
            return false;
    }
    return true;
}

const char *amount_key_of(const char *name)
{
    return strcmp(name, "source") == 0                                ? "litres_s"
           : strcmp(name, "drain") == 0 || strcmp(name, "probe") == 0 ? "radius_m"
                                                                      : NULL;
}

static bool print_point(FILE *stream, const json_t *entry, const char *amount_key)
{
    const json_t *amount = json_object_get(entry, amount_key);
    return print_value(stream, json_object_get(entry, "position_m")) &&
           (!amount || (fputc(',', stream) != EOF && print_value(stream, amount)));
}

static bool print_option(const reader *read, FILE *stream, const char *name, json_t *value)
{
    const unsigned traits = traits_of_key(name);
    const char *text = json_string_value(value);
    fputs("--", stream);
    for (const char *letter = name; *letter; letter++)
        fputc(*letter == '_' ? '-' : *letter, stream);
    if (json_is_true(value))
        return true;
    fputc('=', stream);
    if (text && traits & OPTION_NAMES_FILE &&
        (!(traits & OPTION_TAKES_WORD) || strpbrk(text, "./\\")))
        fputs(beside_config(read->path, text, (char[PATH_MAX]){0}), stream);
    else if (text && traits & OPTION_TAKES_WORD)
        print_in_lower_case(stream, text);
    else if (!json_is_object(value))
        return print_value(stream, value);
    else if (strcmp(name, "material") == 0)
        return print_material(stream, value);
    else
        return amount_key_of(name) && print_point(stream, value, amount_key_of(name));
    return true;
}

/* Of an object that stands for an option's value. */
static bool check_entry(const char *name, json_t *entry)
{
    const bool is_material = strcmp(name, "material") == 0;
    field known[MOST_KIND_KEYS] = {{.key = is_material ? "match" : "position_m"},
                                   {.key = is_material ? "kind" : amount_key_of(name)}};
    for (uint32_t i = 0; is_material && kind_property_name(i); i++)
        known[2 + i].key = kind_property_name(i);
    return !json_is_object(entry) || !known[1].key ||
           (respell_keys(entry) && check_keys(name, entry, known));
}

static bool add_word(const reader *read, const char *name, json_t *value)
{
    config_words *words = read->words;
    if (!check_entry(name, value))
        return false;
    char **longer = realloc(words->at, ((size_t)words->count + 1) * sizeof *longer);
    if (!longer)
        return refuse("out of memory");
    words->at = longer;
    size_t size;
    FILE *stream = open_memstream(&words->at[words->count], &size);
    if (!stream)
        return refuse("out of memory");
    const bool is_understood = print_option(read, stream, name, value);
    const bool is_whole = fclose(stream) == 0;
    words->count += is_whole;
    return (is_whole && is_understood) ||
           refuse("the value of a '%s' has the wrong form; see docs/config.md", name);
}

static bool add_strengths(const reader *read, json_t *strengths)
{
    const char *name;
    json_t *value;
    bool is_valid = json_is_object(strengths) || refuse("'strengths' must be an object");
    json_object_foreach (strengths, name, value) {
        json_t *word = json_is_number(value)
                           ? json_sprintf("%s=%.9g", name, json_number_value(value))
                           : json_null();
        is_valid = is_valid && add_word(read, "strength", word);
        json_decref(word);
    }
    return is_valid;
}

static bool is_plural(const char *key, char singular[KEY_BYTES])
{
    snprintf(singular, KEY_BYTES, "%.*s", (int)strlen(key) - 1, key);
    return traits_of_key(key) & traits_of_key(singular) & OPTION_HAS_PLURAL;
}

static bool refuse_key(const char *key)
{
    char nearest[KEY_BYTES];
    const char *listed = eaves_internal_nearer_name(key, "format", "strengths");
    for (const config_list *list = CONFIG_LISTS; list->key; list++)
        listed = eaves_internal_nearer_name(key, listed, list->key);
    respell_key(listed, nearest);
    for (const option_row *option = OPTIONS; option->name; option++) {
        char own[KEY_BYTES];
        char plural[KEY_BYTES + 1];
        respell_key(long_name(option) + 2, own);
        snprintf(plural, sizeof plural, "%ss", own);
        const char *form = traits_of_key(own) & OPTION_HAS_PLURAL
                               ? eaves_internal_nearer_name(key, plural, own)
                               : own;
        if (eaves_internal_nearer_name(key, nearest, form) == form)
            respell_key(form, nearest);
    }
    return refuse("unknown key '%s'; the nearest is '%s'", key, nearest);
}

static bool add_key(const reader *read, const char *key, json_t *value)
{
    const unsigned traits = traits_of_key(key);
    char singular[KEY_BYTES];
    if (strcmp(key, "format") == 0)
        return json_number_value(value) == 1 || refuse("this release reads only \"format\": 1");
    if (strcmp(key, "$schema") == 0)
        return true;
    if (strcmp(key, "config") == 0)
        return refuse("a config cannot name another");
    if (strcmp(key, "strengths") == 0)
        return json_is_null(value) || add_strengths(read, value);
    for (const config_list *list = CONFIG_LISTS; list->key; list++)
        if (strcmp(key, list->key) == 0)
            return json_is_null(value) || check_list(list, value);
    if (!traits)
        return refuse_key(key);
    if (json_is_null(value) || json_is_false(value))
        return true;
    const char *name = is_plural(key, singular) ? singular : key;
    if (name == key && !(traits & OPTION_LISTS && json_is_array(value)))
        return add_word(read, key, value);
    if (!json_is_array(value))
        return refuse("'%s' must be a list", key);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!add_word(read, name, json_array_get(value, i)))
            return false;
    return true;
}

bool read_config(const char *path, config_words *words)
{
    const reader read = {path, words};
    set_complaint_subject(path);
    json_t *root = load_config_file(path);
    bool is_valid = root && (json_is_object(root) || refuse("a config is one JSON object")) &&
                    respell_keys(root);
    const char *key;
    json_t *value;
    json_object_foreach (root, key, value)
        is_valid = is_valid && add_key(&read, key, value);
    set_complaint_subject(NULL);
    words->root = root;
    return is_valid;
}

void free_config(config_words *words)
{
    for (int i = 0; i < words->count; i++)
        free(words->at[i]);
    free(words->at);
    json_decref(words->root);
}
