/* The images and buffers that a frame is drawn through, and their bindings. */
#include "render/renderer.h"

enum { MOST_TILE_LIST_BYTES = 16 << 20 };
enum { SKY_WIDTH = 512, BLURRED_SKY_WIDTH = 64, UNBOUND = EA_BINDING_COUNT };

typedef struct target {
    VkFormat format;
    VkExtent2D size;
    uint32_t layers;
    uint32_t storage_binding, sampled_binding; /* With no storage binding, it is rasterised to. */
    VkSampler sampler;
} target;

/* Records into the device's commands, which must have begun. */
static ea_gpu_image create_target(ea_job *job, const eaves_renderer *renderer, ea_owner *owner,
                                  target wanted)
{
    const VkImageUsageFlags as_attachment = wanted.format == VK_FORMAT_D32_SFLOAT
                                                ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkImageUsageFlags usage =
        (wanted.storage_binding == UNBOUND
             ? as_attachment
             : VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT) |
        (wanted.sampler ? VK_IMAGE_USAGE_SAMPLED_BIT : 0);
    const ea_gpu_image image =
        ea_create_image(job, owner,
                        (ea_image_shape){wanted.format, usage, wanted.size.width,
                                         wanted.size.height, wanted.layers, 1});
    if (!ea_ok(job))
        return image;
    ea_initialise_image(renderer->device->commands, &image);
    if (wanted.storage_binding != UNBOUND) {
        /* A filter reads texels that it gives no weight, and a stray NaN there would spread. */
        const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, wanted.layers};
        vkCmdClearColorImage(renderer->device->commands, image.handle, VK_IMAGE_LAYOUT_GENERAL,
                             &(VkClearColorValue){{0}}, 1, &whole);
        ea_bind_image(renderer->device, renderer->frame_set, wanted.storage_binding, image.view,
                      NULL);
    }
    if (wanted.sampler)
        ea_bind_image(renderer->device, renderer->frame_set, wanted.sampled_binding, image.view,
                      wanted.sampler);
    return image;
}

static VkSampler create_sampler(ea_job *job, ea_owner *owner, VkFilter filter, bool wraps_across,
                                bool compares)
{
    const VkSamplerAddressMode clamps = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = filter,
                                      .minFilter = filter,
                                      .addressModeU =
                                          wraps_across ? VK_SAMPLER_ADDRESS_MODE_REPEAT : clamps,
                                      .addressModeV = clamps,
                                      .compareEnable = compares,
                                      .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    VkSampler sampler = VK_NULL_HANDLE;
    (void)EA_CREATE(job, owner, SAMPLER, vkCreateSampler, &info, &sampler);
    return sampler;
}

bool ea_create_lighting_targets(ea_job *job, eaves_renderer *renderer)
{
    ea_owner *owner = &renderer->owner;
    const VkFormat hdr = VK_FORMAT_R16G16B16A16_SFLOAT;
    renderer->nearest = create_sampler(job, owner, VK_FILTER_NEAREST, false, false);
    renderer->linear = create_sampler(job, owner, VK_FILTER_LINEAR, false, false);
    VkSampler round_horizon = create_sampler(job, owner, VK_FILTER_LINEAR, true, false);
    VkSampler shadow_test = create_sampler(job, owner, VK_FILTER_LINEAR, false, true);
    renderer->frame = ea_device_buffer(job, owner, "frame's constants", sizeof(ea_gpu_frame));
    renderer->weather = ea_device_buffer(job, owner, "weather's constants", sizeof(ea_gpu_weather));
    renderer->tally = ea_device_buffer(job, owner, "frame's tally", sizeof(ea_tally));
    renderer->tally_copy = ea_host_buffer(job, owner, sizeof(ea_tally));
    /* A shader needs something at each binding that it names, even in code that does not run. */
    renderer->nothing = ea_upload_array(job, owner, "empty buffer", (uint8_t[256]){0}, 256);
    for (uint32_t binding = EA_BIND_CHART_WORDS; binding < EA_BIND_COLOR; binding++)
        if (binding != EA_BIND_FRAME)
            ea_bind_storage(job, renderer, binding, renderer->nothing);
    /* Shaders declare it written, so it may not be the buffer that they declare read. */
    renderer->no_labels = ea_device_buffer(job, owner, "empty labels", sizeof(ea_label));
    ea_bind_storage(job, renderer, EA_BIND_LABELS, renderer->no_labels);
    ea_bind_storage(job, renderer, EA_BIND_TALLY, renderer->tally);
    ea_bind_storage(job, renderer, EA_BIND_DAYLIGHT,
                    ea_device_buffer(job, owner, "daylight's constants", sizeof(ea_gpu_daylight)));
    if (!ea_begin_commands(job, renderer->device))
        return false;

    renderer->sky = create_target(
        job, renderer, owner,
        (target){hdr, {SKY_WIDTH, SKY_WIDTH / 2}, 1, EA_BIND_SKY_OUT, EA_BIND_SKY, round_horizon});
    renderer->blurred_sky = create_target(job, renderer, owner,
                                          (target){hdr,
                                                   {BLURRED_SKY_WIDTH, BLURRED_SKY_WIDTH / 2},
                                                   EA_SKY_BLUR_LEVELS + 1,
                                                   EA_BIND_BLURRED_SKY_OUT,
                                                   EA_BIND_BLURRED_SKY,
                                                   round_horizon});
    const ea_gpu_image depth_maps = create_target(job, renderer, owner,
                                                  (target){VK_FORMAT_D32_SFLOAT,
                                                           {EA_DEPTH_MAP_SIDE, EA_DEPTH_MAP_SIDE},
                                                           EA_SHELTER_VIEW + 1,
                                                           UNBOUND,
                                                           EA_BIND_DEPTH_MAPS,
                                                           renderer->nearest});
    for (uint32_t layer = 0; layer <= EA_SHELTER_VIEW; layer++)
        renderer->depth_map_layers[layer] = ea_layer_view(job, owner, &depth_maps, layer);
    if (!ea_ok(job))
        return false;
    ea_bind_image(renderer->device, renderer->frame_set, EA_BIND_SHADOW_TEST, depth_maps.view,
                  shadow_test);
    ea_bind_buffer(renderer->device, renderer->frame_set, EA_BIND_FRAME,
                   VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, &renderer->frame);
    ea_bind_buffer(renderer->device, renderer->frame_set, EA_BIND_WEATHER,
                   VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, &renderer->weather);
    ea_bind_buffer(renderer->device, renderer->surface_set, EA_BIND_WEATHER,
                   VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, &renderer->weather);
    return ea_submit_and_wait(job, renderer->device);
}

static bool has_rivers(const eaves_renderer *renderer)
{
    const eaves_scene *scene = renderer->world->placement.scene;
    bool has_any = false;
    for (size_t mesh = 0; mesh < scene->meshes.count; mesh++)
        has_any |= scene->meshes.at[mesh].flows != NULL;
    return has_any;
}

static void create_images(ea_job *job, eaves_renderer *renderer, VkExtent2D size)
{
    ea_targets *targets = &renderer->targets;
    ea_owner *owner = &targets->owner;
    const VkFormat hdr = VK_FORMAT_R16G16B16A16_SFLOAT;
    const VkExtent2D half = {(size.width + 1) / 2, (size.height + 1) / 2};
    targets->visibility = create_target(
        job, renderer, owner,
        (target){VK_FORMAT_R32G32_UINT, size, 1, UNBOUND, EA_BIND_VISIBILITY, renderer->nearest});
    targets->depth = create_target(
        job, renderer, owner,
        (target){VK_FORMAT_D32_SFLOAT, size, 1, UNBOUND, EA_BIND_DEPTH, renderer->nearest});
    targets->films = create_target(
        job, renderer, owner,
        (target){VK_FORMAT_R32_SFLOAT,
                 renderer->world->placement.scene->films.count ? size : (VkExtent2D){1, 1}, 1,
                 UNBOUND, EA_BIND_FILMS, renderer->nearest});
    create_target(job, renderer, owner,
                  (target){hdr, size, 1, EA_BIND_MIRROR_OUT, EA_BIND_MIRROR, renderer->linear});
    create_target(job, renderer, owner,
                  (target){VK_FORMAT_R32G32B32A32_SFLOAT,
                           has_rivers(renderer) ? size : (VkExtent2D){1, 1}, 1, EA_BIND_UNDER,
                           UNBOUND, NULL});
    targets->glow = create_target(job, renderer, owner,
                                  (target){hdr,
                                           {(size.width + EA_GLOW_SIDE_PX - 1) / EA_GLOW_SIDE_PX,
                                            (size.height + EA_GLOW_SIDE_PX - 1) / EA_GLOW_SIDE_PX},
                                           EA_GLOW_SLABS,
                                           EA_BIND_GLOW_OUT,
                                           EA_BIND_GLOW,
                                           renderer->linear});
    targets->backdrop =
        create_target(job, renderer, owner,
                      (target){hdr, ea_has_farmland(renderer->world) ? size : half, 1,
                               EA_BIND_BACKDROP_OUT, EA_BIND_BACKDROP, renderer->linear});
    create_target(job, renderer, owner,
                  (target){hdr,
                           {size.width + 2 * EA_BLOOM_LEVELS, half.height},
                           1,
                           EA_BIND_BLOOM_OUT,
                           EA_BIND_BLOOM,
                           renderer->linear});
    for (uint32_t binding = EA_BIND_COLOR; binding <= EA_BIND_GLOSS_SUM; binding++) {
        const VkFormat format = binding < EA_BIND_LIT_SUM ? hdr : VK_FORMAT_R32G32B32A32_SFLOAT;
        create_target(job, renderer, owner, (target){format, size, 1, binding, UNBOUND, NULL});
    }
}

static void create_buffers(ea_job *job, eaves_renderer *renderer, VkExtent2D size)
{
    ea_targets *targets = &renderer->targets;
    ea_owner *owner = &targets->owner;
    const size_t pixel_bytes = (size_t)size.width * size.height * sizeof(uint64_t);
    const size_t set_count = renderer->texture_sets.count;
    const size_t list_bytes = targets->tile_count * sizeof(uint32_t);
    const size_t range = renderer->device->properties.limits.maxStorageBufferRange;
    const size_t room = (range < MOST_TILE_LIST_BYTES ? range : MOST_TILE_LIST_BYTES) / list_bytes;
    targets->sets_a_batch = (uint32_t)(set_count < room ? set_count : room);
    targets->set_dispatches =
        ea_device_buffer(job, owner, "texture sets", set_count * sizeof(VkDispatchIndirectCommand));

    targets->picture = ea_device_buffer(job, owner, "picture's pixels", pixel_bytes);
    targets->readback = ea_host_buffer(job, owner, pixel_bytes);
    ea_bind_storage(
        job, renderer, EA_BIND_SET_TILES,
        ea_device_buffer(job, owner, "texture sets' tiles", targets->sets_a_batch * list_bytes));
    ea_bind_storage(job, renderer, EA_BIND_SET_DISPATCHES, targets->set_dispatches);

    ea_bind_storage(job, renderer, EA_BIND_PICTURE, targets->picture);
}

static void bind_host_images(const eaves_renderer *renderer, const eaves_host_def *host)
{
    ea_bind_image(renderer->device, renderer->frame_set, EA_BIND_LIT, host->color, NULL);
    ea_bind_image_in(renderer->device, renderer->frame_set, EA_BIND_DEPTH,
                     (VkDescriptorImageInfo){renderer->nearest, host->depth, host->depth_layout});
}

bool ea_size_targets(ea_job *job, eaves_renderer *renderer, VkExtent2D size,
                     const eaves_host_def *host)
{
    ea_targets *targets = &renderer->targets;
    const uint32_t tile_count = (size.width + EA_SCREEN_TILE_SIDE - 1) / EA_SCREEN_TILE_SIDE *
                                ((size.height + EA_SCREEN_TILE_SIDE - 1) / EA_SCREEN_TILE_SIDE);
    const VkPhysicalDeviceProperties *properties = &renderer->device->properties;
    const uint32_t most_tiles = properties->limits.maxComputeWorkGroupCount[0];
    if (tile_count > most_tiles)
        return ea_fail(job, EAVES_ERROR_LIMIT,
                       "the picture is %u by %u, and %s allows about %.0f million pixels",
                       size.width, size.height, properties->deviceName,
                       floor(1e-6 * most_tiles * EA_SCREEN_TILE_SIDE * EA_SCREEN_TILE_SIDE));
    ea_owner_clear(&targets->owner);
    targets->size = size;
    targets->tile_count = tile_count;
    const size_t queue_bytes =
        (1 + EA_MOST_LONG_STREAKS + EA_MOST_SPLASHES) * sizeof(uint32_t[EA_WORDS_A_STROKE]);
    targets->streaks =
        ea_device_buffer(job, &targets->owner, "picture's pixels",
                         (size_t)size.width * size.height * sizeof(uint64_t) + queue_bytes);
    if (!ea_bind_storage(job, renderer, EA_BIND_STREAKS, targets->streaks))
        return false;
    /* A host needs none of these, but lavapipe crashes on a set with a descriptor never written. */
    const VkExtent2D own_size = host ? (VkExtent2D){64, 64} : size;
    create_buffers(job, renderer, own_size);
    if (ea_begin_commands(job, renderer->device))
        create_images(job, renderer, own_size);
    if (!ea_ok(job) || !ea_submit_and_wait(job, renderer->device))
        return false;
    if (host)
        bind_host_images(renderer, host);
    return true;
}
