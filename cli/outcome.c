#include "outcome.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static _Thread_local const char *subject;
static _Thread_local complaint_listener *listener;
static _Thread_local void *listener_user;

void set_complaint_subject(const char *path)
{
    subject = path;
}

void complain(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *letter = line; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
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

bool show_progress(void *user, const char *stage, double fraction)
{
    double *last_shown_s = user;
    if (clock_s() - *last_shown_s > 0.1 && isatty(STDERR_FILENO)) {
        *last_shown_s = clock_s();
        fprintf(stderr, "\r\033[K%s %3.0f%%", stage, 100 * fraction);
    }
    return true;
}

void clear_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

double clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
