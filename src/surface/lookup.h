/* From a point of a triangle to its cells, in constant time. */
#ifndef EA_SURFACE_LOOKUP_H
#define EA_SURFACE_LOOKUP_H

#include "surface/surface.h"

#include <eaves/world.h>

/* Buried cells are left out. */
static inline eaves_cell_blend ea_tile_blend(const ea_surface *surface, ea_tile_point point)
{
    eaves_cell_blend blend = {0};
    const ea_tile tile = surface->tiles[point.tile];
    if (tile.width == 0)
        return blend;
    const ea_texel_quad quad = ea_tile_quad(tile, point);
    float total = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const uint32_t cell = surface->texels[ea_quad_texel(quad, corner)];
        if (cell == EA_NONE || surface->is_buried[cell])
            continue;
        blend.cells[blend.count] = cell;
        blend.weights[blend.count] = ea_quad_weight(quad, corner);
        total += blend.weights[blend.count++];
    }
    for (uint32_t i = 0; i < blend.count; i++)
        blend.weights[i] /= total;
    return blend;
}

/* Face 0 or 1 of a chart, at a point in its mesh's own space. */
static inline eaves_cell_blend ea_chart_blend(const ea_surface *surface, uint32_t chart,
                                              ea_vec3 mesh_point, uint32_t face)
{
    return ea_tile_blend(surface, ea_chart_locate(surface->charts[chart], mesh_point, face));
}

static inline uint32_t ea_face_of(uint32_t chart_word, bool is_back)
{
    return is_back != ((chart_word & EA_CHART_FLIPPED) != 0);
}

static inline eaves_cell_blend ea_blend_at(const ea_surface *surface, const ea_surface_point *point)
{
    const uint32_t word = ea_chart_word(surface, point->instance, point->triangle);
    if (word == EA_NONE)
        return (eaves_cell_blend){0};
    const ea_triangle triangle = ea_mesh_triangle(
        ea_instance_mesh(surface->placement->scene, point->instance), point->triangle);
    return ea_chart_blend(surface, word & ~EA_CHART_FLIPPED,
                          ea_triangle_point(&triangle, point->at.u, point->at.v),
                          ea_face_of(word, point->is_back));
}

/* The heaviest cell of the blend, or EA_NONE. */
static inline uint32_t ea_cell_at(const ea_surface *surface, const ea_surface_point *point)
{
    const eaves_cell_blend blend = ea_blend_at(surface, point);
    uint32_t heaviest = 0;
    for (uint32_t i = 1; i < blend.count; i++)
        if (blend.weights[i] > blend.weights[heaviest])
            heaviest = i;
    return blend.count ? blend.cells[heaviest] : EA_NONE;
}

/* Whether anything crosses a segment but the bumps of the chart that it runs along. */
static inline bool ea_is_walled_off(const ea_surface *surface, uint32_t chart_word, ea_vec3 from,
                                    ea_vec3 to)
{
    enum { MOST_BUMPS = 6 };
    ea_hit hit;
    for (int bump = 0;
         bump < MOST_BUMPS && ea_ray_hit(surface->rays, from, ea_sub(to, from), 1, &hit); bump++) {
        if ((ea_chart_word(surface, hit.point.instance, hit.point.triangle) ^ chart_word) &
            ~EA_CHART_FLIPPED)
            return true;
        const float past =
            hit.distance +
            surface->placement->instances[hit.point.instance].precision_m / ea_distance(from, to) +
            0.01f;
        if (past >= 1)
            break;
        from = ea_mix3(from, to, past);
    }
    return false;
}

/* ea_cell_at for where a ray landed, but never a cell whose middle lies beyond a wall that stands
 * on it. `before` is a point of the ray a little short of the hit. */
static inline uint32_t ea_cell_reached(const ea_surface *surface, const ea_surface_point *point,
                                       ea_vec3 before)
{
    const eaves_cell_blend blend = ea_blend_at(surface, point);
    const uint32_t word = ea_chart_word(surface, point->instance, point->triangle);
    uint32_t reached = EA_NONE;
    float heaviest = 0;
    for (uint32_t i = 0; i < blend.count; i++) {
        if (blend.weights[i] <= heaviest ||
            ea_is_walled_off(surface, word, before, ea_lifted(surface, blend.cells[i])))
            continue;
        reached = blend.cells[i];
        heaviest = blend.weights[i];
    }
    return reached;
}

/* The cell that a flight along `step` lands on. It pays for more rays only where a leak would show.
 */
static inline uint32_t ea_cell_struck(const ea_surface *surface, ea_vec3 origin, ea_vec3 step,
                                      const ea_hit *hit)
{
    const uint32_t cell = ea_cell_at(surface, &hit->point);
    if (cell == EA_NONE || !ea_may_be_indoors(surface, cell))
        return cell;
    const float back = ea_min(hit->distance, ea_cell_size_m(surface, cell) / ea_length(step)) / 2;
    return ea_cell_reached(surface, &hit->point, ea_madd(origin, step, hit->distance - back));
}

#endif
