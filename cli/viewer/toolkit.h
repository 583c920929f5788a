/* The window system and the panel's widgets. They live in a module that only 'eaves view' loads, so
 * that the other commands start on a machine without them. All but wake are for the main thread. */
#ifndef VIEWER_TOOLKIT_H
#define VIEWER_TOOLKIT_H

#include <eaves/vulkan.h>

typedef enum event_kind {
    EVENT_MOVE,
    EVENT_BUTTON,
    EVENT_WHEEL,
    EVENT_KEY,
    EVENT_DROP,
    EVENT_DAMAGE /* The window must be drawn again. */
} event_kind;

enum { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE, BUTTON_COUNT };

/* The other keys are their capitals in ASCII, where a US keyboard has them. */
enum { KEY_SHIFT = 1, KEY_TAB = '\t', KEY_ESCAPE = 27, KEY_COUNT = 128 };

typedef struct event {
    event_kind kind;
    int code; /* The button or key. */
    bool is_down;
    float at_px[2]; /* Of a move. */
    float notches;
    char *path; /* Of a drop. Whoever takes the event frees it. */
} event;

typedef struct window_calls {
    /* It leaves one line in the error if it fails. */
    bool (*open)(VkExtent2D size, eaves_error *error);
    void (*close)(void);
    const char **(*instance_extensions)(uint32_t *count);
    VkResult (*create_surface)(VkInstance instance, VkSurfaceKHR *surface);
    VkExtent2D (*size)(void); /* Zero while it is minimised. */
    float (*zoom)(void);      /* Above 1 on a dense screen. */
    bool (*is_closing)(void);
    void (*set_title)(const char *title);
    void (*wait)(double longest_s);
    void (*wake)(void);
    const event *(*peek)(void); /* NULL if there is none. */
    void (*pop)(void);
} window_calls;

/* Colours are 0xRRGGBBAA. */
typedef struct widget_theme {
    uint32_t text, faint_text, backdrop, control, hovered, accent;
    float zoom;
} widget_theme;

typedef struct widget_device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    uint32_t family;
    VkQueue queue;
    VkDescriptorPool descriptors;
    VkRenderPass pass;
} widget_device;

typedef struct pointer {
    float at_px[2];
    bool is_down[BUTTON_COUNT];
    float notches;
} pointer;

/* A card's pivot, from 0 to 1 of its size, stands at at_px. It is as tall as its content. */
typedef struct card_place {
    float at_px[2], pivot[2];
    float width_px, most_height_px;
    bool takes_input;
} card_place;

typedef struct widget_calls {
    /* Records the upload of the font. False if Vulkan failed. */
    bool (*start)(const widget_device *device, const widget_theme *theme, VkCommandBuffer commands);
    void (*stop)(void);
    /* True if the pointer is busy with a widget. */
    bool (*begin_frame)(VkExtent2D size, float elapsed_s, const pointer *mouse);
    void (*end_frame)(void);
    bool (*record)(VkCommandBuffer commands);

    void (*begin_card)(const char *name, const card_place *place);
    void (*end_card)(void);
    void (*heading)(const char *text, const char *aside, bool is_title);
    void (*text)(const char *text, uint32_t color);
    void (*fact)(const char *label, const char *value);
    /* In column `index` of a row of `count`. */
    bool (*button)(const char *label, int index, int count, bool is_lit);
    /* share runs from 0 to 1. A percent sign in the reading is doubled. */
    bool (*slider)(const char *label, float *share, const char *reading);
    bool (*choice)(const char *label, int *index, const char *const *names, int count);
    void (*progress)(float fraction);
    void (*graph)(const float *values, int count, int first, float highest);
    void (*ring)(const float at_px[2], float radius_px, uint32_t color);
} widget_calls;

typedef struct toolkit {
    const window_calls *window;
    const widget_calls *widgets;
} toolkit;

/* Complains and returns NULL if it cannot. */
const toolkit *load_toolkit(void);

#endif
