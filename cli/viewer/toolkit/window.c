/* The one window, on GLFW. Its events are queued in order, so that a slow frame loses no click. */
#include "viewer/toolkit.h"

#include <GLFW/glfw3.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EVENTS = 1024, LEAST_SIDE_PX = 64 };

static GLFWwindow *window;
static event events[MOST_EVENTS];
static size_t first_event, event_count;

static void push(event next)
{
    event *last = &events[(first_event + event_count + MOST_EVENTS - 1) % MOST_EVENTS];
    if (event_count > 0 && last->kind == next.kind &&
        (next.kind == EVENT_MOVE || next.kind == EVENT_DAMAGE))
        *last = next;
    else if (event_count < MOST_EVENTS)
        events[(first_event + event_count++) % MOST_EVENTS] = next;
    else
        free(next.path);
}

static const event *peek(void)
{
    return event_count ? &events[first_event] : NULL;
}

static void pop(void)
{
    first_event = (first_event + 1) % MOST_EVENTS;
    event_count--;
}

static void on_move(GLFWwindow *source, double x, double y)
{
    int width;
    int width_px;
    glfwGetWindowSize(source, &width, NULL);
    glfwGetFramebufferSize(source, &width_px, NULL);
    const double density = width > 0 ? (double)width_px / width : 1;
    push((event){EVENT_MOVE, .at_px = {(float)(x * density), (float)(y * density)}});
}

static void on_button(GLFWwindow *source, int button, int action, int modifiers)
{
    (void)source, (void)modifiers;
    if (button < BUTTON_COUNT)
        push((event){EVENT_BUTTON, .code = button, .is_down = action == GLFW_PRESS});
}

static void on_wheel(GLFWwindow *source, double across, double along)
{
    (void)source, (void)across;
    push((event){EVENT_WHEEL, .notches = (float)along});
}

static void on_key(GLFWwindow *source, int key, int scan_code, int action, int modifiers)
{
    (void)source, (void)scan_code, (void)modifiers;
    const int code = key == GLFW_KEY_ESCAPE                                      ? KEY_ESCAPE
                     : key == GLFW_KEY_TAB                                       ? KEY_TAB
                     : key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT ? KEY_SHIFT
                                                                                 : key;
    if (code > 0 && code < KEY_COUNT && action != GLFW_REPEAT)
        push((event){EVENT_KEY, .code = code, .is_down = action == GLFW_PRESS});
}

static void on_drop(GLFWwindow *source, int count, const char **paths)
{
    (void)source;
    char *path = count > 0 ? strdup(paths[0]) : NULL;
    if (path)
        push((event){EVENT_DROP, .path = path});
}

static void on_damage(GLFWwindow *source)
{
    (void)source;
    push((event){.kind = EVENT_DAMAGE});
}

static bool fail(eaves_error *error, const char *advice)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    snprintf(error->message, sizeof error->message, "%s; %s", cause ? cause : "GLFW failed",
             advice);
    glfwTerminate();
    return false;
}

static bool open_window(VkExtent2D size, eaves_error *error)
{
    uint32_t extension_count;
    if (!glfwInit())
        return fail(error, "'eaves render' needs no display");
    if (!glfwGetRequiredInstanceExtensions(&extension_count))
        return fail(error, "install a GPU's driver, or Mesa's lavapipe (mesa-vulkan-drivers)");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window = glfwCreateWindow((int)size.width, (int)size.height, "Eaves", NULL, NULL);
    if (!window)
        return fail(error, "try a smaller --size");
    glfwSetWindowSizeLimits(window, LEAST_SIDE_PX, LEAST_SIDE_PX, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetKeyCallback(window, on_key);
    glfwSetDropCallback(window, on_drop);
    glfwSetWindowRefreshCallback(window, on_damage);
    double x;
    double y;
    glfwGetCursorPos(window, &x, &y);
    on_move(window, x, y);
    return true;
}

static void close_window(void)
{
    for (; peek(); pop())
        free(peek()->path);
    glfwTerminate();
}

static VkResult create_surface(VkInstance instance, VkSurfaceKHR *surface)
{
    return glfwCreateWindowSurface(instance, window, NULL, surface);
}

static VkExtent2D size(void)
{
    int width = 0;
    int height = 0;
    if (!glfwGetWindowAttrib(window, GLFW_ICONIFIED))
        glfwGetFramebufferSize(window, &width, &height);
    return (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

static float zoom(void)
{
    float scale = 1;
    glfwGetWindowContentScale(window, &scale, NULL);
    return scale > 1 ? scale : 1;
}

static bool is_closing(void)
{
    return glfwWindowShouldClose(window);
}

static void set_title(const char *title)
{
    glfwSetWindowTitle(window, title);
}

static void wait_for_events(double longest_s)
{
    if (longest_s > 0 && event_count == 0)
        glfwWaitEventsTimeout(longest_s);
    else
        glfwPollEvents();
}

static const window_calls calls = {.open = open_window,
                                   .close = close_window,
                                   .instance_extensions = glfwGetRequiredInstanceExtensions,
                                   .create_surface = create_surface,
                                   .size = size,
                                   .zoom = zoom,
                                   .is_closing = is_closing,
                                   .set_title = set_title,
                                   .wait = wait_for_events,
                                   .wake = glfwPostEmptyEvent,
                                   .peek = peek,
                                   .pop = pop};

extern const widget_calls imgui_widgets;

EAVES_API const toolkit eaves_toolkit = {&calls, &imgui_widgets};
