#include "support/check.h"

eaves_error last_error;

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_between(const char *file, int line, const char *what, double value, double lowest,
                   double highest)
{
    if (!(value >= lowest && value <= highest))
        fail_at(file, line, "%s is %.9g; expected %.9g to %.9g", what, value, lowest, highest);
}

void check_near(const char *file, int line, const char *what, double value, double expected,
                double share)
{
    check_between(file, line, what, value, expected - fabs(expected) * share,
                  expected + fabs(expected) * share);
}
