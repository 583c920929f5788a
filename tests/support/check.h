/* cmocka, and the assertions that the tests add to it. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <eaves/eaves.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Where every call in a test puts its message. */
extern eaves_error last_error;

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN_TESTS(...)                                                                             \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                               \
    return cmocka_run_group_tests(tests, NULL, NULL)

__attribute__((noreturn, format(printf, 3, 4))) void fail_at(const char *file, int line,
                                                             const char *format, ...);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))
#define ASSERT_OK(call) REQUIRE((call) == EAVES_OK, "%s: %s", #call, last_error.message)
#define ASSERT_CONTAINS(text, part) REQUIRE(strstr(text, part), "'%s' lacks '%s'", text, part)
#define ASSERT_REFUSED(call, status, words)                                                        \
    (assert_int_equal(call, status), ASSERT_CONTAINS(last_error.message, words))

void check_between(const char *file, int line, const char *what, double value, double lowest,
                   double highest);
void check_near(const char *file, int line, const char *what, double value, double expected,
                double share);

#define ASSERT_BETWEEN(value, lowest, highest)                                                     \
    check_between(__FILE__, __LINE__, #value, value, lowest, highest)
/* share is relative to expected. */
#define ASSERT_NEAR(value, expected, share)                                                        \
    check_near(__FILE__, __LINE__, #value, value, expected, share)

#endif
