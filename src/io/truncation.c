#include "io/truncation.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool fail_short(ea_job *job, const char *where)
{
    return ea_fail(job, EAVES_ERROR_FORMAT, "the file is truncated: it ends %s", where);
}

/* OBJ states no length, so only a cut that leaves its last line unfinished can be seen. */
bool ea_check_obj_ending(ea_job *job, ea_bytes content)
{
    const char *text = (const char *)content.at;
    const char *line = text + content.count;
    while (line > text && line[-1] != '\n' && line[-1] != '\r')
        line--;
    char words[4][64] = {{0}};
    const int count = sscanf(line, "%63s %63s %63s %63s", words[0], words[1], words[2], words[3]);
    const bool needs_three = strcmp(words[0], "v") == 0 || strcmp(words[0], "f") == 0;
    return !needs_three || count == 4 || fail_short(job, "in the middle of a line");
}

bool ea_check_stl_length(ea_job *job, ea_bytes content)
{
    enum { HEADER_BYTES = 84, FACET_BYTES = 50 };
    uint32_t facet_count = 0;
    if (content.count >= HEADER_BYTES)
        memcpy(&facet_count, content.at + HEADER_BYTES - 4, sizeof facet_count);
    if (content.count >= HEADER_BYTES + (size_t)facet_count * FACET_BYTES)
        return true;
    const char *text = (const char *)content.at;
    if (strlen(text) < content.count || !strcasestr(text, "solid"))
        return fail_short(job, "before its last facet, or it is not STL");
    return strcasestr(text, "endsolid") || fail_short(job, "without 'endsolid'");
}

typedef struct ply_cursor {
    const char *at, *end;
    bool is_text, is_big_endian;
} ply_cursor;

static size_t bytes_of_type(const char *type)
{
    if (strstr(type, "char") || strchr(type, '8'))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

/* Steps over one value, and reads it as a count. False at the end of the file. */
static bool next_value(ply_cursor *cursor, size_t bytes, size_t *count)
{
    *count = 0;
    if (cursor->is_text) {
        while (isspace((unsigned char)*cursor->at))
            cursor->at++;
        bytes = strcspn(cursor->at, " \t\r\n");
        *count = strtoul(cursor->at, NULL, 10);
    }
    if (bytes == 0 || bytes > (size_t)(cursor->end - cursor->at))
        return false;
    for (size_t i = 0; i < bytes && !cursor->is_text; i++)
        *count = *count << 8 | (uint8_t)cursor->at[cursor->is_big_endian ? i : bytes - 1 - i];
    cursor->at += bytes;
    return true;
}

typedef struct ply_element {
    size_t count, property_count;
    struct {
        size_t length_bytes; /* 0 unless it is a list. */
        size_t value_bytes;
    } properties[256];
} ply_element;

static bool skip_element(ply_cursor *cursor, const ply_element *element)
{
    for (size_t item = 0; item < element->count && element->property_count; item++) {
        for (size_t property = 0; property < element->property_count; property++) {
            size_t length = 1;
            size_t unused;
            const size_t length_bytes = element->properties[property].length_bytes;
            if (length_bytes && !next_value(cursor, length_bytes, &length))
                return false;
            for (; length > 0; length--)
                if (!next_value(cursor, element->properties[property].value_bytes, &unused))
                    return false;
        }
    }
    return true;
}

bool ea_check_ply_length(ea_job *job, ea_bytes content)
{
    const char *text = (const char *)content.at;
    const char *header_end = strstr(text, "end_header");
    const char *body = header_end ? strchr(header_end, '\n') : NULL;
    if (!body)
        return fail_short(job, "inside its header, or it is not PLY");
    ply_cursor cursor = {body + 1, text + content.count, false, false};
    ply_element element = {0};
    for (const char *line = text; line <= header_end; line = strchr(line, '\n') + 1) {
        char copy[128];
        char words[4][32] = {{0}};
        snprintf(copy, sizeof copy, "%.*s", (int)strcspn(line, "\n"), line);
        sscanf(copy, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        if (strcmp(words[0], "format") == 0) {
            cursor.is_text = strcmp(words[1], "ascii") == 0;
            cursor.is_big_endian = strcmp(words[1], "binary_big_endian") == 0;
        } else if (strcmp(words[0], "property") == 0 &&
                   element.property_count < EA_COUNT(element.properties)) {
            const bool is_list = strcmp(words[1], "list") == 0;
            element.properties[element.property_count].length_bytes =
                is_list ? bytes_of_type(words[2]) : 0;
            element.properties[element.property_count++].value_bytes =
                bytes_of_type(words[is_list ? 3 : 1]);
        } else if (strcmp(words[0], "element") == 0 || strcmp(words[0], "end_header") == 0) {
            if (!skip_element(&cursor, &element))
                return fail_short(job, "before the last of the elements that its header lists");
            element = (ply_element){.count = strtoul(words[2], NULL, 10)};
        }
    }
    return true;
}
