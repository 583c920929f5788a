/* What the viewer tells its user. */
#include "viewer.h"

#include <stdarg.h>

static const double NEWS_S = 5, COMPLAINT_S = 10;

void announce(viewer *app, const char *format, ...)
{
    char line[sizeof app->said.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    complain("%s", line);
    app->said.is_bad = false;
    app->said.until_s = clock_s() + NEWS_S;
}

void show_complaint(viewer *app, const char *line)
{
    snprintf(app->said.text, sizeof app->said.text, "%s", line);
    app->said.is_bad = true;
    app->said.until_s = clock_s() + COMPLAINT_S;
}
