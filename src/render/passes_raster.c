/* The passes that rasterise. They write only depth and ids. */
#include "base/hash.h"
#include "render/frame.h"

static bool may_be_in(const ea_projection *view, ea_box box)
{
    uint32_t beyond_all = ~0u;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const ea_vec3 offset = ea_sub(ea_box_corner(box, corner), view->origin);
        const float x = ea_dot(view->x, offset);
        const float y = ea_dot(view->y, offset);
        const float w = ea_dot(view->w, offset) + view->w_offset;
        beyond_all &=
            (uint32_t)((x > w) | (x < -w) << 1 | (y > w) << 2 | (y < -w) << 3 | (w < 0) << 4);
    }
    return beyond_all == 0;
}

static void use_pipeline(const ea_frame *frame, VkPipeline pipeline, uint32_t view, uint32_t kind)
{
    vkCmdBindPipeline(frame->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    ea_bind_set(frame, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, frame->renderer->frame_set);
    vkCmdPushConstants(frame->commands, frame->renderer->programs.layout, VK_SHADER_STAGE_ALL, 0,
                       sizeof(ea_gpu_pass), &(ea_gpu_pass){view, kind});
}

/* As in the simulation, the rain stops at holes too, and passes through scenery. */
static bool is_drawn_as(const ea_draw *draw, uint32_t view, uint32_t kind)
{
    return view == EA_SHELTER_VIEW ? kind == EA_DRAWS_SOLIDS && draw->kind != EA_DRAWS_FILMS &&
                                         !draw->is_scenery && draw->body == 0
                                   : draw->kind == kind;
}

static void draw_all(ea_frame *frame, VkPipeline pipeline, uint32_t view, uint32_t kind)
{
    const eaves_renderer *renderer = frame->renderer;
    use_pipeline(frame, pipeline, view, kind);
    for (uint32_t index = 0; index < renderer->bodies.draws.count; index++) {
        const ea_draw *draw = &renderer->bodies.draws.at[index];
        if (!is_drawn_as(draw, view, kind) ||
            !may_be_in(&frame->constants.views[view], draw->bounds) ||
            (frame->constants.is_mirror &&
             draw->bounds.max.y <
                 frame->constants.plane_m + 0.2f * frame->constants.plane_tolerance_m))
            continue;
        if (kind == EA_DRAWS_HOLES)
            ea_bind_set(frame, VK_PIPELINE_BIND_POINT_GRAPHICS, 1,
                        renderer->texture_sets.descriptors[draw->texture_set]);
        vkCmdDraw(frame->commands, 3 * draw->triangle_count, 1, 3 * draw->first_triangle, index);
        frame->command_count++;
    }
}

static void draw_world(ea_frame *frame, uint32_t view, const VkPipeline pipelines[2])
{
    if (frame->has_caps && view != EA_SHELTER_VIEW) {
        use_pipeline(frame, pipelines[0], view, EA_DRAWS_CAPS);
        vkCmdDraw(frame->commands, 3 * frame->renderer->bodies.cap_triangle_count, 1, 0, 0);
    }
    draw_all(frame, pipelines[0], view, EA_DRAWS_SOLIDS);
    draw_all(frame, pipelines[1], view, EA_DRAWS_HOLES);
    vkCmdEndRendering(frame->commands);
}

/* The shelter's map has only what is fixed, so it holds until its view changes. */
void ea_record_depth_maps(ea_frame *frame)
{
    eaves_renderer *renderer = frame->renderer;
    for (uint32_t view = 0; view <= EA_SHELTER_VIEW; view++) {
        const uint64_t key = ea_hash_bytes(0, &frame->constants.views[view], sizeof(ea_projection));
        if (frame->constants.views[view].texel_m == 0 ||
            (view == EA_SHELTER_VIEW && key == renderer->shelter_key))
            continue;
        ea_begin_raster(frame->commands, NULL, renderer->depth_map_layers[view],
                        (VkExtent2D){EA_DEPTH_MAP_SIDE, EA_DEPTH_MAP_SIDE}, false);
        draw_world(frame, view, renderer->programs.depth_only);
        renderer->shelter_key = view == EA_SHELTER_VIEW ? key : renderer->shelter_key;
    }
    ea_barrier(frame->commands);
}

void ea_record_visibility(ea_frame *frame)
{
    const ea_targets *targets = &frame->renderer->targets;
    ea_begin_raster(frame->commands, targets->visibility.view, targets->depth.view,
                    (VkExtent2D){frame->constants.width, frame->constants.height}, false);
    draw_world(frame, EA_CAMERA_VIEW, frame->renderer->programs.visibility);
    ea_barrier(frame->commands);
}

void ea_record_film_coverage(ea_frame *frame)
{
    const ea_targets *targets = &frame->renderer->targets;
    ea_begin_raster(frame->commands, targets->films.view, targets->depth.view, targets->size, true);
    draw_all(frame, frame->renderer->programs.films, EA_CAMERA_VIEW, EA_DRAWS_FILMS);
    vkCmdEndRendering(frame->commands);
    ea_barrier(frame->commands);
}
