#include "config_file.h"

#include "outcome.h"

#include <internal/utilities.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONFIG_BYTES = 64 << 20 };

/* It may be a pipe, whose size nothing tells. */
static bool copy_whole(FILE *file, FILE *copy)
{
    char piece[4096];
    size_t size = 0;
    for (size_t got; size <= MOST_CONFIG_BYTES && (got = fread(piece, 1, sizeof piece, file));
         size += got)
        if (fwrite(piece, 1, got, copy) != got)
            return refuse("out of memory");
    return ferror(file)
               ? refuse("cannot read it: %m")
               : size <= MOST_CONFIG_BYTES ||
                     refuse("it is over a config's limit of %d MiB", MOST_CONFIG_BYTES >> 20);
}

static char *read_text(FILE *file)
{
    char *bytes = NULL;
    size_t size = 0;
    eaves_error error;
    FILE *copy = open_memstream(&bytes, &size);
    bool is_read = copy ? copy_whole(file, copy) : refuse("out of memory");
    if (copy && fclose(copy) != 0 && is_read)
        is_read = refuse("out of memory");
    char *text = is_read ? malloc(2 * size + 1) : NULL;
    is_read = is_read && (text || refuse("out of memory")) &&
              succeeded(eaves_internal_decode_text(bytes, size, text, &error), &error);
    free(bytes);
    if (!is_read)
        free(text);
    return is_read ? text : NULL;
}

json_t *load_config_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        complain("cannot open it: %m");
        return NULL;
    }
    char *text = read_text(file);
    fclose(file);
    json_error_t error;
    json_t *root = text ? json_loads(text, JSON_REJECT_DUPLICATES, &error) : NULL;
    if (text && !root)
        complain("line %d: %s%s", error.line, error.text,
                 json_error_code(&error) == json_error_invalid_utf8 ? "; save it as UTF-8"
                 : json_error_code(&error) == json_error_invalid_syntax
                     ? "; JSON has plain double quotes, decimal points, and no comments or "
                       "trailing commas"
                     : "");
    free(text);
    return root;
}

const char *beside_config(const char *config_path, const char *name, char path[PATH_MAX])
{
    if (!name || !*name)
        return name;
    const char *slash = strrchr(config_path, '/');
    const int folder_length = slash && *name != '/' ? (int)(slash + 1 - config_path) : 0;
    snprintf(path, PATH_MAX, "%.*s%s", folder_length, config_path, name);
    /* It may have been written on Windows. */
    for (char *backslash = path + folder_length; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return path;
}
