/* The weather in a host's own frame. */
#include "support/host.h"
#include "support/pictures.h"

enum { PIXEL_COUNT = PICTURE_WIDTH * PICTURE_HEIGHT };

typedef struct guest {
    stage set;
    eaves_instance_id floor;
    eaves_device *host;
    studio room;
    host_image color, depth;
    host_buffer results;
    eaves_view_def view;
    eaves_host_def images;
} guest;

/* A floor whose west half lies a step up, under a roof, in a wind of 1 m/s toward +X. */
static guest arrive(void)
{
    guest made = {.set = begin_stage()};
    put_sheet(&made.set, "concrete", v3(-4, 0.05f, 4), v3(4, 0, 0), v3(0, 0, -8));
    put_sheet(&made.set, "concrete", v3(0, 0, 4), v3(4, 0, 0), v3(0, 0, -8));
    made.floor = made.set.build.last_object;
    put_box(&made.set, "concrete", v3(-6, 0.6f, -6), v3(0.2f, 0.7f, 6));
    make_world(&made.set, 0.2f, NULL);
    eaves_weather_def rain = calm_rain(20);
    rain.wind_m_s = 1;
    rain.wind_from_rad = 0.75f * TURN_RAD;
    stand_in(&made.set, &rain, 600, NULL);

    ASSERT_OK(eaves_device_create(NULL, &made.host, &last_error));
    const eaves_device *host = made.host;
    ASSERT_OK(
        eaves_device_borrow(host->physical, host->handle, NULL, &made.room.device, &last_error));
    ASSERT_OK(
        eaves_device_lend_queue(made.room.device, host->queue_family, host->queue, &last_error));
    ASSERT_OK(eaves_renderer_create(made.room.device, made.set.world, NULL, &made.room.renderer,
                                    &last_error));
    begin_frame(host);
    made.color =
        make_host_image(host, PICTURE_WIDTH, PICTURE_HEIGHT, VK_FORMAT_R16G16B16A16_SFLOAT);
    made.depth = make_host_image(host, PICTURE_WIDTH, PICTURE_HEIGHT, VK_FORMAT_D32_SFLOAT);
    run_frame(host);
    made.results = make_host_buffer(host, PIXEL_COUNT * sizeof(uint16_t[4]));
    made.view = view_from(v3(3, 3, 6), v3(3, 3, 0));
    made.view.particle_count = 50000;
    made.images = eaves_host_def_default();
    made.images.color = made.color.view;
    made.images.depth = made.depth.view;
    ASSERT_OK(
        eaves_renderer_prepare(made.room.renderer, &made.view, &made.images, NULL, &last_error));
    return made;
}

static void leave(guest *own)
{
    close_studio(&own->room);
    free_host_image(own->host, own->color);
    free_host_image(own->host, own->depth);
    free_host_buffer(own->host, own->results);
    eaves_device_destroy(own->host);
    end_stage(&own->set);
}

/* Ends the frame. */
static void read_back(const guest *own, host_image image)
{
    const eaves_device *host = own->host;
    const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {PICTURE_WIDTH, PICTURE_HEIGHT, 1}};
    vkCmdCopyImageToBuffer(host->commands, image.handle, VK_IMAGE_LAYOUT_GENERAL,
                           own->results.handle, 1, &whole);
    record_full_barrier(host);
    run_frame(host);
}

/* The share of a black wall, at this distance, that rain is drawn over. */
static double streaked_share(guest *own, float wall_m, bool is_reversed, float far_m)
{
    const eaves_device *host = own->host;
    const float near_m = own->images.near_m;
    const float depth = (1 - near_m / wall_m) / (1 - near_m / far_m);
    own->images.is_reversed = is_reversed;
    own->images.far_m = far_m;
    begin_frame(host);
    record_full_barrier(host);
    vkCmdClearColorImage(host->commands, own->color.handle, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){0}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    vkCmdClearDepthStencilImage(host->commands, own->depth.handle, VK_IMAGE_LAYOUT_GENERAL,
                                &(VkClearDepthStencilValue){is_reversed ? 1 - depth : depth, 0}, 1,
                                &(VkImageSubresourceRange){VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1});
    ASSERT_OK(eaves_renderer_record_state(own->room.renderer, host->commands, &own->view,
                                          &own->images, &last_error));
    ASSERT_OK(eaves_renderer_record_precipitation(own->room.renderer, host->commands, &own->view,
                                                  &own->images, &last_error));
    read_back(own, own->color);
    const uint16_t *halves = own->results.mapped;
    double count = 0;
    for (size_t pixel = 0; pixel < PIXEL_COUNT; pixel++)
        count += halves[4 * pixel + 1] != 0;
    return count / PIXEL_COUNT;
}

TEST(rain_is_drawn_in_front_of_the_hosts_depth_whichever_way_it_runs)
{
    guest own = arrive();
    const double near = streaked_share(&own, 2, false, 100);
    const double far = streaked_share(&own, 50, false, 100);
    ASSERT_BETWEEN(near, 0.001, 0.8 * far);
    ASSERT_NEAR(streaked_share(&own, 2, true, 100), near, 0.01);
    ASSERT_NEAR(streaked_share(&own, 2, true, INFINITY), near, 0.01);
    ASSERT_NEAR(streaked_share(&own, 50, true, INFINITY), far, 0.01);
    ASSERT_BETWEEN(streaked_share(&own, 0.12f, true, INFINITY), 0, 0);
    leave(&own);
}

typedef struct shaded_point {
    vec point_m;
    uint32_t key, triangle, slot;
} shaded_point;

typedef struct material {
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet sets[2];
    VkPipelineLayout layout;
    VkPipeline pipeline;
} material;

static void bind_results(const guest *own, material *made)
{
    VkDevice device = own->host->handle;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings =
            &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    assert_int_equal(vkCreateDescriptorSetLayout(device, &layout, NULL, &made->set_layout),
                     VK_SUCCESS);
    assert_int_equal(vkCreateDescriptorPool(device, &pool, NULL, &made->pool), VK_SUCCESS);
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = made->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &made->set_layout};
    assert_int_equal(vkAllocateDescriptorSets(device, &set, made->sets), VK_SUCCESS);
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = made->sets[0],
        .descriptorCount = 1,
        .descriptorType = type,
        .pBufferInfo = &(VkDescriptorBufferInfo){own->results.handle, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static material make_material(const guest *own)
{
    static const uint32_t code[] = {
#include "host_material.inc"
    };
    VkDevice device = own->host->handle;
    material made = {.sets[1] = eaves_renderer_surface_set(own->room.renderer)};
    bind_results(own, &made);
    const VkDescriptorSetLayout set_layouts[] = {made.set_layout,
                                                 eaves_renderer_surface_layout(own->room.renderer)};
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 2,
        .pSetLayouts = set_layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(shaded_point)}};
    assert_int_equal(vkCreatePipelineLayout(device, &layout, NULL, &made.layout), VK_SUCCESS);
    const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = sizeof code,
                                             .pCode = code};
    VkComputePipelineCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = made.layout};
    assert_int_equal(vkCreateShaderModule(device, &module, NULL, &pipeline.stage.module),
                     VK_SUCCESS);
    assert_int_equal(
        vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline, NULL, &made.pipeline),
        VK_SUCCESS);
    vkDestroyShaderModule(device, pipeline.stage.module, NULL);
    return made;
}

static void free_material(const guest *own, const material *made)
{
    vkDestroyPipeline(own->host->handle, made->pipeline, NULL);
    vkDestroyPipelineLayout(own->host->handle, made->layout, NULL);
    vkDestroyDescriptorPool(own->host->handle, made->pool, NULL);
    vkDestroyDescriptorSetLayout(own->host->handle, made->set_layout, NULL);
}

TEST(a_hosts_material_is_wet_in_the_open_and_dry_under_a_roof_and_feels_the_wind)
{
    guest own = arrive();
    const material shader = make_material(&own);
    const eaves_instance_id covered = {own.floor.index1 - 1, own.floor.generation};
    const shaded_point points[] = {
        {{3, 0, 2}, eaves_renderer_instance_key(own.room.renderer, own.floor), 0, 0},
        {{-1.5f, 0.05f, 2}, eaves_renderer_instance_key(own.room.renderer, covered), 0, 1}};
    VkCommandBuffer commands = own.host->commands;
    begin_frame(own.host);
    ASSERT_OK(eaves_renderer_record_state(own.room.renderer, commands, &own.view, &own.images,
                                          &last_error));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader.pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader.layout, 0, 2,
                            shader.sets, 0, NULL);
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        vkCmdPushConstants(commands, shader.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof *points,
                           &points[i]);
        vkCmdDispatch(commands, 1, 1, 1);
        record_full_barrier(own.host);
    }
    run_frame(own.host);
    const struct {
        float dampness, green, roughness, wind_x_m_s;
    } *shaded = own.results.mapped;
    ASSERT_BETWEEN(shaded[0].dampness, 0.9, 1);
    ASSERT_BETWEEN(shaded[0].green, 0.1, 0.45);
    ASSERT_BETWEEN(shaded[0].roughness, 0, 0.4);
    ASSERT_BETWEEN(shaded[1].dampness, 0, 0);
    ASSERT_NEAR(shaded[1].green, 0.5, 1e-6);
    ASSERT_NEAR(shaded[1].roughness, 0.8, 1e-6);
    ASSERT_NEAR(shaded[0].wind_x_m_s, 1, 1e-3);
    const struct {
        float foot_m, top_m, slack_slope, current_slope;
    } *stirred = (const void *)(shaded + 2);
    ASSERT_BETWEEN(stirred->foot_m, 0, 0);
    ASSERT_BETWEEN(stirred->top_m, 1e-3, 0.2);
    ASSERT_BETWEEN(stirred->slack_slope, 0, 0);
    ASSERT_BETWEEN(stirred->current_slope, 1e-4, 0.5);
    free_material(&own, &shader);
    leave(&own);
}

TEST(a_recorded_picture_is_refused_until_it_is_prepared_and_then_equals_a_drawn_one)
{
    guest own = arrive();
    const eaves_device *host = own.host;
    eaves_renderer *renderer = own.room.renderer;
    begin_frame(host);
    const host_image bytes =
        make_host_image(host, PICTURE_WIDTH, PICTURE_HEIGHT, VK_FORMAT_R8G8B8A8_UNORM);
    own.view.sample_count = 2;
    ASSERT_REFUSED(eaves_renderer_record_picture(renderer, host->commands, &own.view, bytes.handle,
                                                 &last_error),
                   EAVES_ERROR_ARGUMENT, "eaves_renderer_prepare");
    ASSERT_OK(eaves_renderer_prepare(renderer, &own.view, NULL, NULL, &last_error));
    ASSERT_OK(eaves_renderer_record_picture(renderer, host->commands, &own.view, bytes.handle,
                                            &last_error));
    read_back(&own, bytes);
    const picture drawn = draw(&own.room, &own.view);
    assert_memory_equal(own.results.mapped, &drawn, sizeof drawn);
    free_host_image(host, bytes);
    leave(&own);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(
                  a_recorded_picture_is_refused_until_it_is_prepared_and_then_equals_a_drawn_one),
              cmocka_unit_test(rain_is_drawn_in_front_of_the_hosts_depth_whichever_way_it_runs),
              cmocka_unit_test(
                  a_hosts_material_is_wet_in_the_open_and_dry_under_a_roof_and_feels_the_wind));
}
