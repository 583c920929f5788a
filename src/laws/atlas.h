/* The simulation atlas's layout, and the arithmetic that takes a point to its texels.
 *
 * A chart is a patch of triangles projected on a plane and cut into tiles. Each face of each tile
 * has its own resolution, which is how density varies. A tile's texels hold cell indices, and
 * have a gutter of one texel all round so that a blend never leaves the tile. */
#ifndef EA_LAWS_ATLAS_H
#define EA_LAWS_ATLAS_H

#include "laws/noise.h"

/* In a triangle's chart word: the chart's face 0 is this triangle's back. */
#define EA_CHART_FLIPPED 0x80000000u

EA_STRUCT(ea_chart)
{
    ea_vec3 u_axis; /* From the mesh's own space to tiles, so state sticks to a moving object. */
    float u_offset;
    ea_vec3 v_axis;
    float v_offset;
    uint32_t tiles_u, tiles_v;
    uint32_t first_tile; /* Row by row, two faces each. */
};

EA_STRUCT(ea_tile)
{
    uint32_t first_texel;
    uint32_t width, height; /* Without the gutter; 0 where the face has no cells. */
};

EA_STRUCT(ea_tile_point)
{
    uint32_t tile;
    float u, v; /* 0 to 1 within the tile. */
};

/* The first of four texels, the others being +1, +stride and +stride + 1. */
EA_STRUCT(ea_texel_quad)
{
    uint32_t first, stride;
    float share_u, share_v;
};

EA_LAW ea_tile_point ea_chart_point(ea_chart chart, float u, float v, uint32_t face)
{
    float column = ea_floor(ea_clamp(u, 0.0f, EA_FLOAT(chart.tiles_u - 1u)));
    float row = ea_floor(ea_clamp(v, 0.0f, EA_FLOAT(chart.tiles_v - 1u)));
    ea_tile_point point;
    point.tile = chart.first_tile + 2u * (EA_UINT(row) * chart.tiles_u + EA_UINT(column)) + face;
    point.u = ea_saturate(u - column);
    point.v = ea_saturate(v - row);
    return point;
}

EA_LAW ea_tile_point ea_chart_locate(ea_chart chart, ea_vec3 mesh_point, uint32_t face)
{
    return ea_chart_point(chart, ea_dot(chart.u_axis, mesh_point) + chart.u_offset,
                          ea_dot(chart.v_axis, mesh_point) + chart.v_offset, face);
}

#define EA_MOST_STRAYED_UPNESS 0.9f

/* For slopes in pictures, in which a run down one column of cells would be a ruled line. It strays
 * by under half a texel, so that its own cell is still in the blend, and not at all on the tile's
 * border. */
EA_LAW ea_tile_point ea_strayed(ea_tile tile, ea_tile_point point)
{
    float width = ea_max(EA_FLOAT(tile.width), 1.0f);
    float height = ea_max(EA_FLOAT(tile.height), 1.0f);
    float x = 0.27f * point.u * width + EA_FLOAT(point.tile & 255u);
    float y = 0.27f * point.v * height;
    float most = 0.49f * ea_saturate(ea_min((0.5f - fabsf(point.u - 0.5f)) * width,
                                            (0.5f - fabsf(point.v - 0.5f)) * height));
    float across = 1.9f * ea_flat_noise(x, y);
    float down = 1.9f * ea_flat_noise(y + 0.5f, x + 0.5f);
    point.u += most * across / (width * sqrtf(0.6f + across * across));
    point.v += most * down / (height * sqrtf(0.6f + down * down));
    return point;
}

EA_LAW ea_texel_quad ea_tile_quad(ea_tile tile, ea_tile_point point)
{
    float x = point.u * EA_FLOAT(tile.width) + 0.5f;
    float y = point.v * EA_FLOAT(tile.height) + 0.5f;
    ea_texel_quad quad;
    quad.stride = tile.width + 2u;
    quad.first = tile.first_texel + EA_UINT(y) * quad.stride + EA_UINT(x);
    quad.share_u = x - ea_floor(x);
    quad.share_v = y - ea_floor(y);
    return quad;
}

EA_LAW uint32_t ea_quad_texel(ea_texel_quad quad, uint32_t corner)
{
    return quad.first + (corner & 1u) + (corner >> 1) * quad.stride;
}

/* Never quite 0, so that a blend survives the loss of its other corners. */
EA_LAW float ea_quad_weight(ea_texel_quad quad, uint32_t corner)
{
    return ((corner & 1u) != 0u ? quad.share_u : 1.0f - quad.share_u) *
               ((corner & 2u) != 0u ? quad.share_v : 1.0f - quad.share_v) +
           1e-6f;
}

#endif
