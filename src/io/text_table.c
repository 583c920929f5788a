#include "io/text_table.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool ea_open_table(ea_job *job, ea_heap *heap, const char *path, ea_text_table *table)
{
    ea_bytes bytes;
    if (!ea_read_file(job, heap, path, &bytes))
        return false;
    if (memchr(bytes.at, 0, bytes.count))
        return ea_fail(job, EAVES_ERROR_FORMAT, "it is binary or UTF-16; save it as UTF-8 text");
    *table = (ea_text_table){.job = job, .rest = EA_NEW(job, heap, char, bytes.count + 1)};
    if (!table->rest)
        return false;
    memcpy(table->rest, bytes.at, bytes.count);
    table->rest += strncmp(table->rest, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return true;
}

static char *trimmed(char *text)
{
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && strchr(" \t", end[-1]);)
        *--end = '\0';
    return text;
}

/* Ends the cell at *rest, drops its quotes, and moves *rest to the next or to NULL. */
static char *take_cell(char **rest, char delimiter)
{
    char *cell = *rest;
    char *kept = cell;
    char *next = cell;
    for (bool is_quoted = false; *next && (is_quoted || *next != delimiter); next++) {
        if (*next == '"')
            is_quoted = !is_quoted;
        else
            *kept++ = *next;
    }
    *rest = *next ? next + 1 : NULL;
    *kept = '\0';
    return trimmed(cell);
}

bool ea_next_line(ea_text_table *table)
{
    char *line = table->rest;
    if (*line == '\0' || !ea_ok(table->job))
        return false;
    char *end = line + strcspn(line, "\r\n");
    table->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    table->line_number++;
    table->line_delimiter =
        (char)(table->delimiter ? table->delimiter : line[strcspn(line, ",;\t")]);
    table->count = 0;
    for (uint32_t i = 0; line && i < EA_MOST_COLUMNS && (i > 0 || *line != '#'); i++) {
        table->cells[i] = take_cell(&line, table->line_delimiter);
        table->count = *table->cells[i] ? i + 1 : table->count;
    }
    return true;
}

bool ea_has_cell(const ea_text_table *table, const char *text)
{
    for (uint32_t column = 0; column < table->count; column++)
        if (strcasecmp(table->cells[column], text) == 0)
            return true;
    return false;
}

double ea_cell_number(ea_text_table *table, uint32_t column, const char *name)
{
    if (column >= table->count || !*table->cells[column])
        return NAN;
    char *text = table->cells[column];
    char *comma = strchr(text, ',');
    const char *point = strchr(text, '.');
    table->may_group_thousands |= point && strlen(point) == strlen(".000");
    if (comma && table->line_delimiter == ';' && !point) {
        *comma = '.';
        table->has_decimal_commas = true;
    }
    if (table->has_decimal_commas && table->may_group_thousands)
        ea_record_failure(table->job, EAVES_ERROR_FORMAT,
                          "line %u: it has both decimal commas and numbers like 1.000; save it "
                          "without thousands separators",
                          table->line_number);
    /* The host's locale may write numbers another way. */
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    char *end = text;
    const double value = plain ? strtod_l(text, &end, plain) : NAN;
    if (plain)
        freelocale(plain);
    if (*end || isinf(value) || strpbrk(text, "xX"))
        ea_record_failure(table->job, EAVES_ERROR_FORMAT,
                          "line %u: %s is '%.40s', which is not a number", table->line_number, name,
                          text);
    return ea_ok(table->job) ? value : NAN;
}
