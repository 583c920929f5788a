/* The meshes of rivers and lakes, as they are built. */
#ifndef EA_LAND_WATER_MESH_H
#define EA_LAND_WATER_MESH_H

#include "land/beds.h"

typedef struct ea_water_builder {
    eaves_water_mesh mesh; /* First, so that its owner can be found from it. */
    ea_heap heap;
    ea_job *job;
    const eaves_terrain *terrain; /* NULL unless it is carved. */
    EA_LIST(eaves_water_vertex) vertices;
    EA_LIST(uint32_t) indices;
    EA_LIST(uint32_t) first_triangles;
} ea_water_builder;

bool ea_add_ribbon(ea_water_builder *build, const ea_station *stations, uint32_t count);
bool ea_add_lake_sheet(ea_water_builder *build, const eaves_lake *lake);

static inline bool ea_begin_piece(ea_water_builder *build)
{
    return EA_PUSH(build->job, &build->heap, build->first_triangles,
                   (uint32_t)(build->indices.count / 3));
}

static inline bool ea_add_water_triangle(ea_water_builder *build, uint32_t a, uint32_t b,
                                         uint32_t c)
{
    return EA_PUSH(build->job, &build->heap, build->indices, a) &&
           EA_PUSH(build->job, &build->heap, build->indices, b) &&
           EA_PUSH(build->job, &build->heap, build->indices, c);
}

#endif
