/* Reads delimited text a line at a time, as spreadsheets save it: with or without a byte order
 * mark or quotes, with any line ending, and split by commas, semicolons or tabs. */
#ifndef EA_IO_TEXT_TABLE_H
#define EA_IO_TEXT_TABLE_H

#include "io/files.h"

enum { EA_MOST_COLUMNS = 256 };

typedef struct ea_text_table {
    ea_job *job;
    char *rest;
    char delimiter; /* While it is 0, each line takes the first that it has. */
    char line_delimiter;
    bool has_decimal_commas, may_group_thousands; /* So far. */
    uint32_t line_number;
    uint32_t count;               /* Up to the last cell that is not empty, so 0 on a blank line. */
    char *cells[EA_MOST_COLUMNS]; /* Trimmed. */
} ea_text_table;

bool ea_open_table(ea_job *job, ea_heap *heap, const char *path, ea_text_table *table);

bool ea_has_cell(const ea_text_table *table, const char *text);

/* False at the end. Lines that start with '#' count as blank. */
bool ea_next_line(ea_text_table *table);

/* NaN if the cell is absent, empty or says NaN. Anything else that is no number fails the job. */
double ea_cell_number(ea_text_table *table, uint32_t column, const char *name);

#endif
