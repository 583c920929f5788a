/* libeaves-gpu: pictures of a world, on Vulkan 1.3 with no display. */
#ifndef EAVES_GPU_H
#define EAVES_GPU_H

#include <eaves/world.h>

/* Opaque. A device and its renderers are used from one thread at a time. */
typedef struct eaves_device eaves_device;
typedef struct eaves_renderer eaves_renderer;

typedef struct eaves_view_def {
    uint32_t struct_size;
    uint32_t width, height; /* Default 1280 by 720. */
    uint32_t sample_count;  /* Accumulated within the frame, 1 to 256. Default 8. */
    double eye_m[3];        /* Default (0, 2, 10). */
    double target_m[3];     /* Default the origin. */
    const char *diagnostic; /* One of eaves_diagnostic_name(), or a substance; NULL is "final". */
    float vertical_fov_rad; /* Default 45 degrees. */
    uint32_t reserved;
    uint32_t particle_count; /* Drawn, never simulated mass. Default 150,000. */
    uint32_t shows_weather;  /* 0 leaves out rain, its haze and wetness. Default 1. */
} eaves_view_def;
EAVES_DECLARE_DEF(eaves_view_def)

/* Picks a GPU where there is one, and otherwise a software driver. */
EAVES_API eaves_status eaves_device_create(const eaves_job_def *job, eaves_device **device,
                                           eaves_error *error);
EAVES_API void eaves_device_destroy(eaves_device *device);
EAVES_API const char *eaves_device_name(const eaves_device *device);

/* Moves a world's water onto a device, which then takes its steps. eaves_world_advance submits
 * them, waits, and reads the state back; <eaves/vulkan.h> has the calls that do none of that.
 * Until it is destroyed, which must come before the world is, no source or drain can be added and
 * no state restored. */
typedef struct eaves_resident eaves_resident;
EAVES_API eaves_status eaves_resident_create(eaves_device *device, eaves_world *world,
                                             const eaves_job_def *job, eaves_resident **resident,
                                             eaves_error *error);
/* The device must have finished all that was recorded. The world keeps what it last collected. */
EAVES_API void eaves_resident_destroy(eaves_resident *resident);

/* Uploads the world's scene. It borrows the device and the world. */
EAVES_API eaves_status eaves_renderer_create(eaves_device *device, const eaves_world *world,
                                             const eaves_job_def *job, eaves_renderer **renderer,
                                             eaves_error *error);
EAVES_API void eaves_renderer_destroy(eaves_renderer *renderer);

/* Draws the world's committed state at its clock's time, and waits. rgba takes width * height * 4
 * bytes of sRGB, top row first. The picture depends on no earlier one. */
EAVES_API eaves_status eaves_renderer_draw(eaves_renderer *renderer, const eaves_view_def *view,
                                           const eaves_job_def *job, uint8_t *rgba,
                                           eaves_error *error);

typedef void eaves_pass_time_fn(void *user, const char *pass, double seconds);

/* Draws a frame, waiting after each pass, and reports each pass's time summed over the samples. */
EAVES_API eaves_status eaves_renderer_time_passes(eaves_renderer *renderer,
                                                  const eaves_view_def *view,
                                                  eaves_pass_time_fn *report, void *user,
                                                  eaves_error *error);

/* Sets the eye and target so that the view, at its size and angle, shows the scene's detail. */
EAVES_API eaves_status eaves_view_frame_world(eaves_view_def *view, const eaves_world *world,
                                              eaves_error *error);

/* From index 0, which is "final"; NULL past the last. */
EAVES_API const char *eaves_diagnostic_name(uint32_t index);

#endif
