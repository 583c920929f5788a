/* Writes the ledger and the probes over time, as CSV. */
#include "report.h"

#include <internal/utilities.h>

#include <stdlib.h>

static void print_figures(FILE *stream, const figure *figures, size_t probe_number, bool is_header)
{
    for (; figures->name; figures++) {
        if (!is_header)
            fprintf(stream, ",%.12g", figures->value);
        else if (probe_number)
            fprintf(stream, ",probe%zu_%s", probe_number, figures->name);
        else
            fprintf(stream, ",%s", figures->name);
    }
}

static eaves_status print_row(run *state, FILE *stream, bool is_header)
{
    eaves_world_info info = eaves_world_info_default();
    eaves_ledger ledger = eaves_ledger_default();
    eaves_status status = eaves_world_get_info(state->world, &info, &state->error);
    if (!status)
        status = eaves_world_get_ledger(state->world, &ledger, &state->error);
    if (is_header)
        fputs("time_s", stream);
    else
        fprintf(stream, "%.12g", info.committed_time_s);
    print_figures(stream, ledger_figures(&ledger).at, 0, is_header);
    for (size_t i = 0; !status && i < state->asked->probe_count; i++) {
        eaves_probe probe = eaves_probe_default();
        status = read_probe(state, i, &probe);
        print_figures(stream, probe_figures(&probe).at, i + 1, is_header);
    }
    fputc('\n', stream);
    return status;
}

/* Rows fall on whole steps, so that asking for them changes no result. */
static eaves_status print_history(run *state, FILE *stream)
{
    const double whole_s = duration_s(state->asked);
    const double every_s =
        step_s(state->asked) * fmax(rint(state->asked->every_s / step_s(state->asked)), 1);
    eaves_status status = print_row(state, stream, true);
    if (!status)
        status = print_row(state, stream, false);
    for (uint64_t row = 1; !status && state->elapsed_s < whole_s - 1e-6; row++) {
        const double elapsed_s = fmin((double)row * every_s, whole_s);
        status = advance_to(state, elapsed_s);
        if (!status && elapsed_s == whole_s)
            status = eaves_world_flush(state->world, &state->job, &state->error);
        if (!status)
            status = print_row(state, stream, false);
    }
    return status;
}

eaves_status advance_with_history(run *state)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    eaves_status status = stream ? print_history(state, stream) : EAVES_OK;
    if (!stream || fclose(stream) != 0)
        status = fail_for_memory(&state->error);
    if (!status)
        status = eaves_internal_write_whole_file(state->asked->csv_path, text, size, &state->error);
    free(text);
    return status;
}
