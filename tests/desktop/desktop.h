/* A private X server with the viewer on it, and a user's hands and eyes. */
#ifndef TESTS_DESKTOP_H
#define TESTS_DESKTOP_H

#include "support/check.h"

#include <X11/Xlib.h>
#include <sys/types.h>

typedef struct desktop {
    pid_t server, viewer;
    Display *display;
    Window window;
    size_t heard_bytes; /* Of the viewer's standard error. */
} desktop;

/* Sets DISPLAY. All that it starts ends with the test's own process. */
desktop open_desktop(void);
void close_desktop(desktop *desk);

/* Its output goes to "viewer.json" and "viewer.txt". */
void start_viewer(desktop *desk, const char *const *arguments);
/* The exit status. All that it printed is passed on, for the checks that read the test's log. */
int wait_for_exit(desktop *desk);

/* Runs xdotool. */
__attribute__((format(printf, 1, 2))) void act(const char *format, ...);
void drop_file(const desktop *desk, const char *name);
/* As a window manager tells it. */
void set_minimised(const desktop *desk, bool is_minimised);

/* Fails if the viewer has ended, or if it has been too long since *start_s, which starts at 0. */
void keep_waiting(const desktop *desk, double *start_s, const char *what);
#define WAIT_UNTIL(desk, condition)                                                                \
    for (double start_s = 0; !(condition);)                                                        \
    keep_waiting(desk, &start_s, #condition)

bool title_has(desktop *desk, const char *words);
/* Looks in what has not been heard yet, and leaves the rest of that line in `rest`, unless NULL. */
bool has_said(desktop *desk, const char *words, char rest[256]);
/* What the window shows, as RGBA. The caller frees it. */
uint8_t *look_at_window(const desktop *desk, uint32_t width, uint32_t height);

#endif
