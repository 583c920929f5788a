/* Runs the eaves program as a user would. */
#ifndef TESTS_PROGRAM_H
#define TESTS_PROGRAM_H

#include <jansson.h>

typedef struct program_run {
    int status;
    char message[2048]; /* Standard error. */
} program_run;

/* Standard output goes to "stdout.txt". */
program_run run_program(const char *const *arguments);
#define EAVES(...) run_program((const char *const[]){__VA_ARGS__, NULL})

/* Asserts success, and that standard output was one JSON object of format 1. */
json_t *report_of(program_run finished);

/* A number at a path such as "probes/0/rust". */
double number_at(const json_t *report, const char *path);

#endif
