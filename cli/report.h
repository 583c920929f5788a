/* What a command prints on standard output: JSON, or the same facts for a reader. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "run.h"

bool report_scene(run *state);
bool report_record(run *state);
bool report_world(run *state);

static inline bool has_report(const options *asked)
{
    return asked->command == COMMAND_SIM || asked->prints_json || asked->probe_count > 0;
}

/* NULL after a complaint. */
json_t *describe_world(run *state);
/* JSON must be UTF-8, and names from old files often are not. */
json_t *json_text(const char *bytes);

/* Takes the report, which is NULL if memory ran out. */
bool print_report(const run *state, json_t *report);

/* For the world's report. path is NULL where a stage writes no file. */
bool note_stage(run *state, const char *path);
void note_choice(void *user, const eaves_bake_choice *choice);

typedef struct figure {
    const char *name;
    double value;
} figure;

/* Ends with a NULL name. */
typedef struct figure_list {
    figure at[16];
} figure_list;

json_t *with_figures(json_t *object, const figure *figures);
figure_list ledger_figures(const eaves_ledger *ledger);
figure_list probe_figures(const eaves_probe *probe);
eaves_status read_probe(run *state, size_t index, eaves_probe *probe);

#endif
