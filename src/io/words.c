#include "io/words.h"
#include "base/hash.h"

#include <internal/utilities.h>

#include <math.h>

bool ea_decode_text(ea_job *job, ea_heap *heap, ea_bytes content, ea_span *text)
{
    *text = (ea_span){(const char *)content.at, content.count};
    if (!ea_starts_with(*text, "\xFE\xFF") && !ea_starts_with(*text, "\xFF\xFE")) {
        *text = ea_span_after(*text, ea_starts_with(*text, "\xEF\xBB\xBF") ? 3 : 0);
        return true;
    }
    char *narrow = ea_allocate(job, heap, content.count + 1, 2);
    if (!narrow ||
        !ea_adopt(job, eaves_internal_decode_text(content.at, content.count, narrow, job->error)))
        return false;
    *text = (ea_span){narrow, strlen(narrow)};
    return true;
}

static bool is_break(char letter)
{
    return letter == '\n' || letter == '\r';
}

static ea_span take_one_line(ea_lines *lines)
{
    const ea_span rest = lines->rest;
    size_t count = 0;
    while (count < rest.count && !is_break(rest.at[count]))
        count++;
    const bool is_pair = rest.count - count >= 2 && memcmp(rest.at + count, "\r\n", 2) == 0;
    lines->rest = ea_span_after(rest, count + (count < rest.count) + is_pair);
    if (++lines->number % 65536 == 0)
        ea_report(lines->job, "reading", 1 - (double)rest.count / (double)lines->whole_bytes);
    return ea_trimmed((ea_span){rest.at, count});
}

bool ea_take_line(ea_lines *lines, ea_span *line)
{
    if (!lines->rest.count)
        return false;
    *line = take_one_line(lines);
    /* A comment may well end with the name of a folder. */
    for (ea_span last = *line; lines->joins_lines && last.count &&
                               last.at[last.count - 1] == '\\' && line->at[0] != '#';) {
        last = take_one_line(lines);
        line->count = (size_t)(last.at + last.count - line->at);
    }
    return ea_ok(lines->job);
}

/* Control codes count too: old programs pad their files with them. */
static bool is_blank(char letter)
{
    return (uint8_t)letter <= ' ';
}

static bool starts_with_a_gap(ea_span text)
{
    if (text.at[0] != '\\')
        return is_blank(text.at[0]);
    size_t next = 1;
    while (next < text.count && is_blank(text.at[next]) && !is_break(text.at[next]))
        next++;
    return next < text.count && is_break(text.at[next]);
}

ea_span ea_take_word(ea_span *text)
{
    ea_span rest = *text;
    while (rest.count && starts_with_a_gap(rest))
        rest = ea_span_after(rest, 1);
    const char *start = rest.at;
    while (rest.count && !starts_with_a_gap(rest))
        rest = ea_span_after(rest, 1);
    *text = rest;
    return (ea_span){start, (size_t)(rest.at - start)};
}

ea_span ea_trimmed(ea_span text)
{
    while (text.count && starts_with_a_gap(text))
        text = ea_span_after(text, 1);
    while (text.count && is_blank(text.at[text.count - 1]))
        text.count--;
    return text;
}

static int lowered(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool ea_starts_with(ea_span text, const char *start)
{
    for (size_t i = 0; start[i]; i++)
        if (i == text.count || lowered(text.at[i]) != lowered(start[i]))
            return false;
    return true;
}

bool ea_is_word(ea_span word, const char *expected)
{
    return ea_starts_with(word, expected) && word.count == strlen(expected);
}

static bool take_one_of(ea_span *word, const char *letters)
{
    for (; word->count && *letters; letters++) {
        if (word->at[0] == *letters) {
            *word = ea_span_after(*word, 1);
            return true;
        }
    }
    return false;
}

static double take_sign(ea_span *word)
{
    return take_one_of(word, "+") || !take_one_of(word, "-") ? 1 : -1;
}

typedef struct digits {
    uint64_t kept;
    size_t count, dropped_count;
} digits;

static void take_digits(ea_span *word, digits *taken)
{
    for (; word->count && word->at[0] >= '0' && word->at[0] <= '9'; taken->count++) {
        if (taken->kept < UINT64_MAX / 10 - 1)
            taken->kept = taken->kept * 10 + (uint64_t)(word->at[0] - '0');
        else
            taken->dropped_count++;
        *word = ea_span_after(*word, 1);
    }
}

static double power_of_ten(double exponent)
{
    static const double exact[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent <= 22 ? exact[(int)exponent] : pow(10, fmin(exponent, 308));
}

bool ea_parse_number(ea_span word, double *value)
{
    const double sign = take_sign(&word);
    digits whole = {0};
    take_digits(&word, &whole);
    digits all = whole;
    if (take_one_of(&word, ".,"))
        take_digits(&word, &all);
    if (word.count && (all.count ? word.at[0] == '#' && all.count == whole.count
                                 : ea_starts_with(word, "nan") || ea_starts_with(word, "inf"))) {
        *value = NAN;
        return true;
    }
    double exponent = (double)all.dropped_count - (double)(all.count - whole.count);
    if (take_one_of(&word, "eEdD")) {
        const double direction = take_sign(&word);
        digits power = {0};
        take_digits(&word, &power);
        if (!power.count)
            return false;
        exponent += direction * (double)power.kept;
    }
    const double factor = power_of_ten(fabs(exponent));
    *value = sign * (exponent < 0 ? (double)all.kept / factor : (double)all.kept * factor);
    return all.count && !word.count;
}

size_t ea_take_numbers(ea_span *text, double *values, size_t most)
{
    size_t count = 0;
    double value;
    for (ea_span rest = *text; count < most && ea_parse_number(ea_take_word(&rest), &value);) {
        values[count++] = value;
        *text = rest;
    }
    return count;
}

uint64_t ea_hash_span(uint64_t hash, ea_span text)
{
    return ea_hash_bytes(ea_hash64(hash, text.count), text.at, text.count);
}

/* How many bytes the first letter has, or 0 if it is not UTF-8. */
static size_t letter_bytes(ea_span text)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text.at[0];
    const size_t more = (size_t)(lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t code = lead & 0x7Fu >> more;
    size_t count = 1;
    for (; count <= more && count < text.count && (text.at[count] & 0xC0) == 0x80; count++)
        code = code << 6 | (text.at[count] & 0x3F);
    const bool is_utf8 = lead < 0x80 || (more && count > more && code >= least[more] &&
                                         code <= 0x10FFFF && code >> 11 != 0xD800 >> 11);
    return is_utf8 ? count : 0;
}

size_t ea_copy_as_utf8(ea_span text, char *copy, size_t room)
{
    size_t length = 0;
    while (text.count && length + 4 <= room) {
        const size_t count = letter_bytes(text);
        const uint8_t first = (uint8_t)text.at[0];
        const uint8_t latin[2] = {0xC0 | first >> 6, 0x80 | (first & 0x3F)};
        memcpy(copy + length, count ? text.at : (const char *)latin, count ? count : sizeof latin);
        length += count ? count : sizeof latin;
        text = ea_span_after(text, count ? count : 1);
    }
    return length;
}

ea_name ea_name_of(ea_span text)
{
    ea_name name;
    const size_t length = ea_copy_as_utf8(text, name.text, sizeof name.text - 1);
    for (size_t i = 0; i < length; i++)
        if (is_blank(name.text[i]))
            name.text[i] = ' ';
    name.text[length] = '\0';
    return name;
}
