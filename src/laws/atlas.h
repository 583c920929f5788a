/* The simulation atlas's layout, and the arithmetic that takes a point to its texels.
 *
 * A chart is a patch of triangles projected on a plane and cut into tiles. Each face of each tile
 * has its own resolution, which is how density varies. A tile's texels hold cell indices, and
 * have a gutter of one texel all round so that a blend never leaves the tile. */
#ifndef EA_LAWS_ATLAS_H
#define EA_LAWS_ATLAS_H

#include "laws/prelude.h"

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
