#include "base/names.h"

#include <stdio.h>
#include <string.h>

bool ea_find_name(ea_job *job, const char *what, const char *name, const void *rows,
                  size_t row_count, size_t row_bytes, uint32_t *index)
{
    char known[320] = "";
    for (size_t row = 0; row < row_count; row++) {
        const char *row_name;
        memcpy(&row_name, (const char *)rows + row * row_bytes, sizeof row_name);
        if (name && strcmp(name, row_name) == 0) {
            *index = (uint32_t)row;
            return true;
        }
        const size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", row ? ", " : "", row_name);
    }
    return ea_fail(job, EAVES_ERROR_ARGUMENT, "unknown %s '%.80s'; choose from %s", what,
                   name ? name : "", known);
}

bool ea_check_plain_name(ea_job *job, const char *what, const char *name)
{
    const size_t length = name ? strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-") : 0;
    return (length > 0 && length <= EA_LONGEST_NAME && !name[length]) ||
           ea_fail(
               job, EAVES_ERROR_ARGUMENT,
               "%s needs a name of up to %d lower-case letters, digits and hyphens, not '%.60s'",
               what, EA_LONGEST_NAME, name ? name : "");
}
