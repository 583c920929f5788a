/* The weathered look of one texel. */
#ifndef EA_BAKE_SHADE_H
#define EA_BAKE_SHADE_H

#include "bake/bake.h"

/* What all the texels of one triangle share. */
typedef struct ea_canvas {
    const ea_bake *bake;
    uint32_t patch, triangle;
    const ea_island *island;
    const ea_mesh *mesh;
    const ea_material *material;
    const ea_placed_instance *placed;
    ea_triangle local, in_atlas;
    ea_vec3 normals[3];
    float side;                      /* -1 where the texture shows the triangle's back. */
    ea_vec3 source_right, source_up; /* The source normal map's frame, from its UVs. */
    ea_barycentric per_x, per_y;     /* For a step of one texel. */
    uint32_t samples_a_side;         /* More than 1 where the source has finer texels. */
} ea_canvas;

ea_canvas ea_canvas_for(const ea_bake *bake, uint32_t patch, uint32_t triangle);
void ea_shade_texel(const ea_canvas *canvas, uint32_t x, uint32_t y);

#endif
