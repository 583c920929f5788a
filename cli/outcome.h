/* Exit statuses, and the one line that goes with a failure. */
#ifndef CLI_OUTCOME_H
#define CLI_OUTCOME_H

#include <eaves/base.h>

typedef enum outcome { OUTCOME_DONE = 0, OUTCOME_FAILED = 1, OUTCOME_BAD_USAGE = 2 } outcome;

/* Makes a name from a file safe to show in a terminal. */
void blank_controls(char *text);

/* Prints "eaves: " and the message on standard error, as one line. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* It hears this thread's complaints first, and returns false to keep one from being printed. */
typedef bool complaint_listener(void *user, const char *line);
void listen_to_complaints(complaint_listener *hears, void *user);

/* The file that complaints are about from now on, or NULL. */
void set_complaint_subject(const char *path);

/* Always false; a macro so that analysers can see it. */
#define refuse(...) (complain(__VA_ARGS__), false)

/* Complains unless status is EAVES_OK. */
bool succeeded(eaves_status status, const eaves_error *error);

/* For code that hands back a status, and leaves the complaint to its caller. */
eaves_status fail_for_memory(eaves_error *error);

#endif
