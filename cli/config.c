#include "config.h"

#include "outcome.h"

#include <jansson.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const RECIPE_KEYS[] = {"kinds",    "textures", "id_maps", "substances", "rules",
                                   "emitters", "guides",   "lights",  "films",      "showers",
                                   "models",   "cameras",  "classes", NULL};

typedef struct reader {
    const char *path;
    config_words *words;
} reader;

static bool is_one_of(const char *key, const char *const *names)
{
    while (*names && strcmp(key, *names) != 0)
        names++;
    return *names != NULL;
}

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

static bool print_material(FILE *stream, json_t *entry)
{
    const char *match = json_string_value(json_object_get(entry, "match"));
    const char *kind = json_string_value(json_object_get(entry, "kind"));
    const char *key;
    json_t *value;
    if (!match || !kind)
        return false;
    fprintf(stream, "%s=%s", match, kind);
    json_object_foreach (entry, key, value) {
        if (strcmp(key, "match") == 0 || strcmp(key, "kind") == 0)
            continue;
        fprintf(stream, ",%s:", key);
        if (!print_value(stream, value))
            return false;
    }
    return true;
}

static bool print_point(FILE *stream, const json_t *entry, const char *amount_key)
{
    const json_t *amount = json_object_get(entry, amount_key);
    return json_object_size(entry) == 1u + (amount != NULL) &&
           print_value(stream, json_object_get(entry, "at")) &&
           (!amount || (fputc(',', stream) != EOF && print_value(stream, amount)));
}

/* A file that a config names lies beside the config. */
static void print_folder(const reader *read, FILE *stream, const char *name, const json_t *value)
{
    static const char *const files[] = {"output",    "csv",       "save", "restore", "surface",
                                        "maps",      "compose",   "map",  "truth",   "gate",
                                        "save_gate", "save-gate", NULL};
    const char *text = json_string_value(value);
    const char *slash = strrchr(read->path, '/');
    const bool is_file =
        text &&
        (is_one_of(name, files) || (strcmp(name, "water") == 0 && strcmp(text, "none") != 0) ||
         ((strcmp(name, "weather") == 0 || strcmp(name, "climate") == 0) && strpbrk(text, "./")));
    if (is_file && slash && text[0] != '/')
        fprintf(stream, "%.*s", (int)(slash + 1 - read->path), read->path);
}

static bool print_option(const reader *read, FILE *stream, const char *name, json_t *value)
{
    fputs("--", stream);
    for (const char *letter = name; *letter; letter++)
        fputc(*letter == '_' ? '-' : *letter, stream);
    if (json_is_true(value))
        return true;
    fputc('=', stream);
    print_folder(read, stream, name, value);
    if (!json_is_object(value))
        return print_value(stream, value);
    return strcmp(name, "material") == 0
               ? print_material(stream, value)
               : print_point(stream, value, strcmp(name, "source") == 0 ? "litres_s" : "radius");
}

static bool add_word(const reader *read, const char *name, json_t *value)
{
    config_words *words = read->words;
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
           refuse("%s: the value of a '%s' has the wrong form; see docs/commands.md", read->path,
                  name);
}

static bool add_strengths(const reader *read, json_t *strengths)
{
    const char *name;
    json_t *value;
    bool is_valid =
        json_is_object(strengths) || refuse("%s: 'strengths' must be an object", read->path);
    json_object_foreach (strengths, name, value) {
        json_t *word = json_is_number(value)
                           ? json_sprintf("%s=%.9g", name, json_number_value(value))
                           : json_null();
        is_valid = is_valid && add_word(read, "strength", word);
        json_decref(word);
    }
    return is_valid;
}

static bool add_key(const reader *read, const char *key, json_t *value)
{
    static const char *const plurals[] = {"materials", "sources", "drains",
                                          "probes",    "packs",   NULL};
    static const char *const globs[] = {"ignore", "context", "dry", "hide", NULL};
    if (strcmp(key, "format") == 0)
        return json_number_value(value) == 1 ||
               refuse("%s: this release reads only \"format\": 1", read->path);
    if (strcmp(key, "config") == 0)
        return refuse("%s: a config cannot name another", read->path);
    if (strcmp(key, "strengths") == 0)
        return add_strengths(read, value);
    if (!is_one_of(key, plurals) && !is_one_of(key, RECIPE_KEYS) &&
        !(is_one_of(key, globs) && json_is_array(value)))
        return json_is_false(value) || add_word(read, key, value);
    if (!json_is_array(value))
        return refuse("%s: '%s' must be a list", read->path, key);
    char singular[16];
    snprintf(singular, sizeof singular, "%.*s", (int)strlen(key) - is_one_of(key, plurals), key);
    for (size_t i = 0; !is_one_of(key, RECIPE_KEYS) && i < json_array_size(value); i++)
        if (!add_word(read, singular, json_array_get(value, i)))
            return false;
    return true;
}

static json_t *load(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        complain("%s: cannot open it: %m", path);
        return NULL;
    }
    char mark[3];
    if (fread(mark, 1, sizeof mark, file) != sizeof mark ||
        memcmp(mark, "\xEF\xBB\xBF", sizeof mark) != 0)
        rewind(file);
    json_error_t error;
    json_t *root = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
    fclose(file);
    if (!root)
        complain("%s: line %d: %s", path, error.line, error.text);
    return root;
}

bool read_config(const char *path, config_words *words)
{
    const reader read = {path, words};
    json_t *root = load(path);
    bool is_valid =
        root && (json_is_object(root) || refuse("%s: a config is one JSON object", path));
    const char *key;
    json_t *value;
    json_object_foreach (root, key, value)
        is_valid = is_valid && add_key(&read, key, value);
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
