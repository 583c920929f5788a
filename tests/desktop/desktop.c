#include "desktop/desktop.h"

#include "support/files.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_WORDS = 48, PATIENCE_S = 180, POLL_US = 20000 };

/* With no files named it is an outside tool, which needs no sanitiser's preload. */
static pid_t launch(const char *const *words, const char *output, const char *messages)
{
    fflush(NULL);
    const pid_t child = fork();
    REQUIRE(child >= 0, "cannot fork");
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (output) {
        dup2(open(output, O_WRONLY | O_APPEND), STDOUT_FILENO);
        dup2(open(messages, O_WRONLY | O_APPEND), STDERR_FILENO);
    } else {
        unsetenv("LD_PRELOAD");
    }
    execvp(words[0], (char *const *)words);
    perror(words[0]);
    _exit(127);
}

desktop open_desktop(void)
{
    int ends[2];
    char end[16];
    char name[16] = ":";
    assert_int_equal(pipe(ends), 0);
    snprintf(end, sizeof end, "%d", ends[1]);
    desktop desk = {.server = launch((const char *[]){"Xvfb", "-displayfd", end, "-nolisten", "tcp",
                                                      "-screen", "0", "800x700x24", NULL},
                                     NULL, NULL)};
    close(ends[1]);
    for (size_t length = 1; !strchr(name, '\n'); length++)
        REQUIRE(length + 1 < sizeof name && read(ends[0], name + length, 1) == 1,
                "Xvfb did not start");
    close(ends[0]);
    name[strcspn(name, "\n")] = 0;
    setenv("DISPLAY", name, true);
    desk.display = XOpenDisplay(name);
    REQUIRE(desk.display, "cannot open %s", name);
    return desk;
}

void close_desktop(desktop *desk)
{
    XCloseDisplay(desk->display);
    kill(desk->server, SIGTERM);
    waitpid(desk->server, NULL, 0);
    unsetenv("DISPLAY");
}

void start_viewer(desktop *desk, const char *const *arguments)
{
    const char *words[MOST_WORDS] = {EAVES_PROGRAM, "view"};
    for (size_t i = 0; arguments[i] && i + 3 < MOST_WORDS; i++)
        words[i + 2] = arguments[i];
    write_text("viewer.json", "");
    write_text("viewer.txt", "");
    desk->heard_bytes = desk->window = 0;
    desk->viewer = launch(words, "viewer.json", "viewer.txt");
}

static void pass_on_output(void)
{
    for (size_t i = 0; i < 2; i++) {
        char *text = read_bytes(i ? "viewer.json" : "viewer.txt", NULL);
        fputs(text, stdout);
        free(text);
    }
}

static bool has_ended(const desktop *desk)
{
    siginfo_t ending = {0};
    waitid(P_PID, (id_t)desk->viewer, &ending, WEXITED | WNOHANG | WNOWAIT);
    return ending.si_pid != 0;
}

static void keep_patience(double *start_s, bool has_hope, const char *what)
{
    const double now_s = (double)time(NULL);
    *start_s = *start_s > 0 ? *start_s : now_s;
    if (!has_hope || now_s - *start_s > PATIENCE_S) {
        pass_on_output();
        fail_at(__FILE__, __LINE__, "%s before %s", has_hope ? "gave up" : "the viewer ended",
                what);
    }
    usleep(POLL_US);
}

void keep_waiting(const desktop *desk, double *start_s, const char *what)
{
    keep_patience(start_s, !has_ended(desk), what);
}

int wait_for_exit(desktop *desk)
{
    int status;
    for (double start_s = 0; !has_ended(desk);)
        keep_patience(&start_s, true, "it closed");
    assert_int_equal(waitpid(desk->viewer, &status, 0), desk->viewer);
    pass_on_output();
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void act(const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *words[MOST_WORDS] = {"xdotool", strtok(line, " ")};
    for (size_t i = 1; words[i] && i + 2 < MOST_WORDS; i++)
        words[i + 1] = strtok(NULL, " ");
    int status = -1;
    waitpid(launch(words, NULL, NULL), &status, 0);
    REQUIRE(status == 0, "xdotool failed at '%s'", format);
}

static Atom atom(const desktop *desk, const char *name)
{
    return XInternAtom(desk->display, name, False);
}

static void tell_window(const desktop *desk, const char *message, Window from, long first,
                        long second)
{
    XEvent sent = {.xclient = {ClientMessage, .window = desk->window,
                               .message_type = atom(desk, message), .format = 32,
                               .data.l = {(long)from, first, second}}};
    XSendEvent(desk->display, desk->window, False, NoEventMask, &sent);
}

/* The source's half of the XDND protocol, version 5. */
void drop_file(const desktop *desk, const char *name)
{
    Display *display = desk->display;
    char folder[PATH_MAX];
    char uri[2 * PATH_MAX];
    const int length =
        snprintf(uri, sizeof uri, "file://%s/%s\r\n", getcwd(folder, sizeof folder), name);
    const Window source =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom(desk, "XdndSelection"), source, CurrentTime);
    tell_window(desk, "XdndEnter", source, 5 << 24, (long)atom(desk, "text/uri-list"));
    tell_window(desk, "XdndPosition", source, 0, 20 << 16 | 20);
    tell_window(desk, "XdndDrop", source, 0, CurrentTime);
    XEvent got;
    WAIT_UNTIL(desk, XCheckTypedEvent(display, SelectionRequest, &got));
    const XSelectionRequestEvent *asked = &got.xselectionrequest;
    XChangeProperty(display, asked->requestor, asked->property, asked->target, 8, PropModeReplace,
                    (const unsigned char *)uri, length);
    XEvent answer = {.xselection = {SelectionNotify, .requestor = asked->requestor,
                                    .selection = asked->selection, .target = asked->target,
                                    .property = asked->property}};
    XSendEvent(display, asked->requestor, False, NoEventMask, &answer);
    XSync(display, False);
}

void set_minimised(const desktop *desk, bool is_minimised)
{
    const long state[2] = {is_minimised ? IconicState : NormalState};
    XChangeProperty(desk->display, desk->window, atom(desk, "WM_STATE"), atom(desk, "WM_STATE"), 32,
                    PropModeReplace, (const unsigned char *)state, 2);
    (is_minimised ? XUnmapWindow : XMapWindow)(desk->display, desk->window);
    XSync(desk->display, False);
}

static int ignore_error(Display *display, XErrorEvent *error)
{
    (void)display, (void)error;
    return 0;
}

bool title_has(desktop *desk, const char *words)
{
    Window ignored;
    Window *windows = NULL;
    unsigned count = 0;
    bool is_found = false;
    /* A window may go between being listed and being asked. */
    const XErrorHandler earlier = XSetErrorHandler(ignore_error);
    XQueryTree(desk->display, DefaultRootWindow(desk->display), &ignored, &ignored, &windows,
               &count);
    for (unsigned i = 0; i < count && !is_found; i++) {
        XTextProperty title = {0};
        XGetTextProperty(desk->display, windows[i], &title, atom(desk, "_NET_WM_NAME"));
        is_found = title.value && strstr((const char *)title.value, words);
        desk->window = is_found ? windows[i] : desk->window;
        XFree(title.value);
    }
    XFree(windows);
    XSetErrorHandler(earlier);
    return is_found;
}

bool has_said(desktop *desk, const char *words, char rest[256])
{
    char *text = read_bytes("viewer.txt", NULL);
    const char *found = strstr(text + desk->heard_bytes, words);
    const char *end = found ? strchr(found, '\n') : NULL;
    if (end)
        desk->heard_bytes = (size_t)(end - text);
    if (end && rest)
        snprintf(rest, 256, "%.*s", (int)(end - found - (long)strlen(words)),
                 found + strlen(words));
    free(text);
    return end != NULL;
}

uint8_t *look_at_window(const desktop *desk, uint32_t width, uint32_t height)
{
    XImage *image = XGetImage(desk->display, desk->window, 0, 0, width, height, AllPlanes, ZPixmap);
    uint8_t *rgba = calloc((size_t)width * height, 4);
    REQUIRE(image && rgba, "cannot read the window");
    for (size_t i = 0; i < (size_t)width * height; i++) {
        const unsigned long pixel = XGetPixel(image, (int)(i % width), (int)(i / width));
        for (size_t channel = 0; channel < 3; channel++)
            rgba[4 * i + channel] = (uint8_t)(pixel >> (16 - 8 * channel));
    }
    XDestroyImage(image);
    return rgba;
}
