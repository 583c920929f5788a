#include "outcome.h"

#include "progress.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local const char *subject;
static _Thread_local complaint_listener *listener;
static _Thread_local void *listener_user;

void set_complaint_subject(const char *path)
{
    subject = path;
}

void blank_controls(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        /* In UTF-8 these are U+0080 to U+009F, which terminals obey too. */
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0)
            at[0] = at[1] = ' ';
        if (*at < ' ' || *at == 0x7F)
            *at = ' ';
    }
}

void complain(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    blank_controls(line);
    if (listener && !listener(listener_user, line))
        return;
    clear_progress();
    fprintf(stderr, "eaves: %s%s%s\n", subject ? subject : "", subject ? ": " : "", line);
}

void listen_to_complaints(complaint_listener *hears, void *user)
{
    listener = hears;
    listener_user = user;
}

bool succeeded(eaves_status status, const eaves_error *error)
{
    return status == EAVES_OK || refuse("%s", error->message);
}

eaves_status fail_for_memory(eaves_error *error)
{
    snprintf(error->message, sizeof error->message, "out of memory");
    return EAVES_ERROR_MEMORY;
}
