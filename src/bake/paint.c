/* Finds the triangle behind each texel of the atlas, and shades it. */
#include "bake/shade.h"
#include "base/parallel.h"

/* Texels this near a triangle take its colour, so that filtering never reads a stranger's. */
static const float REACH_TEXELS = 1.6f;

typedef struct claim {
    uint32_t patch1; /* 0 while no triangle has claimed the texel. */
    uint32_t triangle;
    float distance;
} claim;

typedef struct painter {
    ea_bake *bake;
    claim *claims;
} painter;

/* Each is (a, b, c) of the distance outside an edge, a x + b y + c. */
static void outward_lines(const ea_triangle *flat, ea_vec3 lines[3])
{
    const float winding = ea_triangle_area_vector(flat).z < 0 ? -1.0f : 1.0f;
    for (int edge = 0; edge < 3; edge++) {
        const ea_vec3 along =
            ea_normalize(ea_sub(flat->corners[(edge + 1) % 3], flat->corners[edge]));
        lines[edge] = ea_v3(along.y * winding, -along.x * winding, 0);
        lines[edge].z = -ea_dot(lines[edge], flat->corners[edge]);
    }
}

static void claim_triangle(const painter *paint, uint32_t patch, uint32_t triangle,
                           const ea_triangle *flat)
{
    const ea_island *island = &paint->bake->islands[patch];
    ea_box bounds = ea_empty_box();
    for (int corner = 0; corner < 3; corner++)
        ea_box_include(&bounds, flat->corners[corner]);
    ea_vec3 lines[3];
    outward_lines(flat, lines);
    const float top = ea_max(ea_floor(bounds.min.y - REACH_TEXELS), (float)island->y);
    const float bottom = ea_min(bounds.max.y + REACH_TEXELS, (float)(island->y + island->height));
    for (uint32_t y = (uint32_t)top; (float)y < bottom; y++) {
        ea_vec3 centre = ea_v3(0, (float)y + 0.5f, 1);
        float left = ea_max(bounds.min.x - REACH_TEXELS, (float)island->x);
        float right = ea_min(bounds.max.x + REACH_TEXELS, (float)(island->x + island->width));
        for (const ea_vec3 *line = lines; line < lines + 3; line++) {
            if (line->x > 1e-6f)
                right = ea_min(right, (REACH_TEXELS - ea_dot(*line, centre)) / line->x);
            else if (line->x < -1e-6f)
                left = ea_max(left, (REACH_TEXELS - ea_dot(*line, centre)) / line->x);
        }
        for (uint32_t x = (uint32_t)ea_min(left, 1e6f); (float)x < right; x++) {
            centre.x = (float)x + 0.5f;
            const float distance =
                ea_max(ea_dot(lines[0], centre),
                       ea_max(ea_dot(lines[1], centre), ea_dot(lines[2], centre)));
            claim *texel = &paint->claims[(size_t)y * paint->bake->size + x];
            if (!texel->patch1 || distance < texel->distance)
                *texel = (claim){patch + 1, triangle, distance};
        }
    }
}

static void claim_patches(void *data, ea_range range)
{
    const painter *paint = data;
    const ea_surface *surface = &paint->bake->world->surface;
    for (uint32_t index = range.begin; index < range.end; index++) {
        const ea_patch *patch = &surface->patches.at[index];
        const ea_mesh *mesh = ea_instance_mesh(surface->placement->scene, patch->instance);
        for (uint32_t i = 0; i < patch->member_count; i++) {
            const uint32_t triangle = surface->members[patch->first_member + i];
            ea_triangle flat = ea_mesh_triangle(mesh, triangle);
            for (int corner = 0; corner < 3; corner++)
                flat.corners[corner] =
                    ea_island_point(&paint->bake->islands[index], flat.corners[corner]);
            claim_triangle(paint, index, triangle, &flat);
        }
    }
}

static void shade_rows(void *data, ea_range range)
{
    const painter *paint = data;
    const ea_bake *bake = paint->bake;
    ea_canvas canvas = {.patch = EA_NONE};
    for (uint32_t y = range.begin; y < range.end; y++) {
        for (uint32_t x = 0; x < bake->size; x++) {
            const claim *texel = &paint->claims[(size_t)y * bake->size + x];
            if (!texel->patch1)
                continue;
            if (canvas.patch != texel->patch1 - 1 || canvas.triangle != texel->triangle)
                canvas = ea_canvas_for(bake, texel->patch1 - 1, texel->triangle);
            ea_shade_texel(&canvas, x, y);
            bake->is_painted[(size_t)y * bake->size + x] = true;
        }
    }
}

bool ea_paint(ea_bake *bake)
{
    ea_job *job = bake->job;
    const size_t texel_count = (size_t)bake->size * bake->size;
    painter paint = {bake, EA_NEW(job, &bake->heap, claim, texel_count)};
    bake->is_painted = EA_NEW(job, &bake->heap, bool, texel_count);
    for (int map = 0; map < EA_BAKED_MAPS; map++)
        bake->maps[map] =
            (ea_image){bake->size, bake->size, ea_allocate(job, &bake->heap, texel_count, 4)};
    if (ea_ok(job) &&
        ea_parallel_for(job, "atlas", bake->world->surface.patches.count, 4, claim_patches, &paint))
        ea_parallel_for(job, "painting", bake->size, 8, shade_rows, &paint);
    ea_release(&bake->heap, paint.claims);
    return ea_ok(job);
}
