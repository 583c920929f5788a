/* Buffers and images, and getting data into them. Images stay in the general layout. */
#ifndef EA_GPU_RESOURCES_H
#define EA_GPU_RESOURCES_H

#include "gpu/owner.h"

typedef struct ea_buffer {
    VkBuffer handle;
    VkDeviceSize bytes;
    void *mapped; /* NULL unless the host can reach it. */
} ea_buffer;

typedef struct ea_image_shape {
    VkFormat format;
    VkImageUsageFlags usage;
    uint32_t width, height, layers, levels;
} ea_image_shape;

typedef struct ea_gpu_image {
    VkImage handle;
    VkImageView view; /* Of all of it; an array if it has several layers. */
    ea_image_shape shape;
} ea_gpu_image;

/* For shaders. `what` names it if it is too large for the device. */
ea_buffer ea_device_buffer(ea_job *job, ea_owner *owner, const char *what, size_t bytes);
/* For copies to and from the device. */
ea_buffer ea_host_buffer(ea_job *job, ea_owner *owner, size_t bytes);

ea_gpu_image ea_create_image(ea_job *job, ea_owner *owner, ea_image_shape shape);
VkImageView ea_layer_view(ea_job *job, ea_owner *owner, const ea_gpu_image *image, uint32_t layer);

/* Records the move of a new image into the general layout. */
void ea_initialise_image(VkCommandBuffer commands, const ea_gpu_image *image);

/* Each waits until the data has arrived. fill writes all of the buffer's bytes. */
typedef void ea_fill_fn(const void *source, void *bytes);
bool ea_upload(ea_job *job, const ea_owner *owner, const ea_buffer *buffer, ea_fill_fn *fill,
               const void *source);
ea_buffer ea_upload_array(ea_job *job, ea_owner *owner, const char *what, const void *items,
                          size_t bytes);
/* With mipmaps. */
ea_gpu_image ea_upload_texture(ea_job *job, ea_owner *owner, const uint8_t *rgba, uint32_t width,
                               uint32_t height, bool is_srgb);

#endif
