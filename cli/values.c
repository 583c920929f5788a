#include "values.h"

#include "outcome.h"

#include <internal/utilities.h>

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* What follows the finite number that text starts with, or NULL if it starts with none. */
static const char *after_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && isfinite(*number) && !memchr(text, 'x', (size_t)(end - text)) ? end
                                                                                        : NULL;
}

bool read_number(argument given, double lowest, double highest, double *number)
{
    const char *rest = after_number(given.text, number);
    if (!rest || *rest || *number < lowest || *number > highest)
        return refuse("%s takes a number from %g to %g, not '%s'", given.option, lowest, highest,
                      given.text);
    return true;
}

bool read_whole_number(argument given, double lowest, double highest, double *number)
{
    const char *rest = after_number(given.text, number);
    if (!rest || *rest || *number < lowest || *number > highest || *number != floor(*number))
        return refuse("%s takes a whole number from %.0f to %.0f, not '%s'", given.option, lowest,
                      highest, given.text);
    return true;
}

bool read_seed(argument given, uint64_t *seed)
{
    char *end;
    errno = 0;
    const bool is_negative = given.text[0] == '-';
    *seed = is_negative ? (uint64_t)strtoll(given.text, &end, 10) : strtoull(given.text, &end, 10);
    if (!isdigit((unsigned char)given.text[is_negative]) || *end || errno)
        return refuse("%s takes a whole number of at most 64 bits, not '%s'", given.option,
                      given.text);
    return true;
}

bool read_duration_s(argument given, double lowest_s, double highest_s, double *duration_s)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    const char *rest = after_number(given.text, duration_s);
    for (size_t i = 0; rest && i < sizeof units / sizeof *units; i++) {
        if (strcmp(rest, units[i].suffix) != 0)
            continue;
        *duration_s *= units[i].seconds;
        return (*duration_s >= lowest_s && *duration_s <= highest_s) ||
               refuse("%s takes a time from %g to %g seconds, not '%s'", given.option, lowest_s,
                      highest_s, given.text);
    }
    return refuse("%s takes a time such as 90, 90s, 20min, 3h or 2d, not '%s'", given.option,
                  given.text);
}

bool read_list(argument given, const char *form, size_t fewest, size_t most, double *numbers)
{
    const char *rest = given.text;
    for (size_t count = 1; count <= most; count++) {
        rest = after_number(rest, &numbers[count - 1]);
        if (!rest || fabs(numbers[count - 1]) > 1e12)
            break;
        if (*rest == '\0' && count >= fewest)
            return true;
        if (*rest++ != ',')
            break;
    }
    return refuse("%s takes %s, not '%s'", given.option, form, given.text);
}

bool read_date(argument given, date *read)
{
    const int leap_year = 2000;
    const bool has_year = strspn(given.text, "0123456789") == 4;
    struct tm parts = {.tm_year = leap_year - 1900};
    const char *rest = strptime(given.text, has_year ? "%Y-%m-%d" : "%m-%d", &parts);
    if (rest && *rest && strchr("T ", *rest))
        rest = strptime(rest + 1, "%H:%M", &parts);
    *read = (date){has_year ? parts.tm_year + 1900 : 0, parts.tm_mon + 1, parts.tm_mday,
                   parts.tm_hour * 3600 + parts.tm_min * 60};
    timegm(&parts);
    return (rest && (!*rest || strcmp(rest, ":00") == 0) && parts.tm_mday == read->day) ||
           refuse("%s takes a date such as 2021-07-14, 07-14 or 2021-07-14T06:30, not '%s'",
                  given.option, given.text);
}

bool read_picture_size(argument given, uint32_t *width, uint32_t *height)
{
    const long most = 8192;
    char *end;
    const long across = strtol(given.text, &end, 10);
    const long down = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || across < 1 || down < 1 || across > most || down > most)
        return refuse("%s takes WxH, each from 1 to %ld, not '%s'", given.option, most, given.text);
    *width = (uint32_t)across;
    *height = (uint32_t)down;
    return true;
}

bool read_choice(argument given, const char *(*name_at)(uint32_t index), uint32_t *chosen)
{
    char known[512] = "";
    const char *nearest = NULL;
    for (uint32_t i = 0; name_at(i); i++) {
        if (strcmp(name_at(i), given.text) == 0) {
            *chosen = i;
            return true;
        }
        nearest = eaves_internal_nearer_name(given.text, nearest, name_at(i));
        const size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", name_at(i));
    }
    return refuse("%s does not know '%s'; the nearest is '%s', and it knows %s", given.option,
                  given.text, nearest, known);
}

bool has_suffix(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) &&
           strcasecmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

const char *file_name_in(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *find_numbering(const char *path)
{
    const char *percent = strrchr(path, '%');
    return percent && percent[1 + strspn(percent + 1, "0123456789")] == 'd' ? percent : NULL;
}

bool read_whole_pair(argument given, const char *form, char between, double highest, double pair[2])
{
    static const char digits[] = "0123456789";
    const char *end = given.text + strspn(given.text, digits);
    const char *second = *end == between ? end + 1 : given.text;
    pair[0] = fmin(strtod(given.text, NULL), highest + 1);
    pair[1] = fmin(strtod(second, NULL), highest + 1);
    return (end > given.text && *second && !second[strspn(second, digits)] &&
            fmax(pair[0], pair[1]) <= highest) ||
           refuse("%s takes %s, in whole numbers from 0 to %.0f; not '%s'", given.option, form,
                  highest, given.text);
}
