/* The carved ground: a function of place, which a terrain's mesh samples. */
#ifndef EA_LAND_BEDS_H
#define EA_LAND_BEDS_H

#include "land/courses.h"
#include "land/terrain.h"

/* A straight piece of a river's line, or of a shore, which has its lake on the right. */
typedef struct ea_stretch {
    ea_vec3 ends[2];
    float half_widths_m[2], depths_m[2];
    float edge_m;  /* The length that the mesh's edges need here. */
    float range_m; /* How far from the water it changes the ground. */
    uint32_t lake; /* Or EA_NONE. */
} ea_stretch;

typedef struct ea_lake_bed {
    float level_m;
    float dug_m; /* 0 if the ground already has its hollow. */
} ea_lake_bed;

/* Stretches are listed in each square of a grid that their range touches. */
typedef struct ea_beds {
    ea_heap heap;
    EA_LIST(ea_stretch) stretches;
    ea_lake_bed *lakes;
    float square_m;
    uint32_t columns, rows;
    uint32_t *first_listed, *listed;
    uint32_t *square_lakes; /* One more than the lake over each square's middle, or 0. */
} ea_beds;

/* The even grid that a terrain's mesh starts from. */
typedef struct ea_lattice {
    uint32_t columns, rows; /* Of cells. */
    double cell_x_m, cell_z_m;
} ea_lattice;

ea_lattice ea_lattice_for(const eaves_terrain_def *grid, bool is_carved);
/* Of the terrain's grid, or of its mesh if that is coarser. */
float ea_coarsest_cell_m(const eaves_terrain_def *grid);

static inline float ea_least_stream_m(const eaves_terrain_def *grid)
{
    return ea_coarsest_cell_m(grid) / 50;
}

/* Within this of a lake's outline, the ground has risen out of the water. */
#define EA_SHORE_MARGIN_CELLS 0.7f

static inline float ea_shore_margin_m(const eaves_terrain_def *grid)
{
    return EA_SHORE_MARGIN_CELLS * ea_coarsest_cell_m(grid);
}

typedef struct ea_spot {
    float height_m, above_water_m;
} ea_spot;

ea_spot ea_carved_at(const eaves_terrain *terrain, double column, double row);

static inline ea_spot ea_carved_under(const eaves_terrain *terrain, double x_m, double z_m)
{
    return ea_carved_at(terrain, x_m / terrain->grid.cell_x_m, z_m / terrain->grid.cell_z_m);
}

/* The shortest edge that any water within radius_m asks for; FLT_MAX if none does. */
float ea_edge_wanted_m(const ea_beds *beds, ea_vec3 point, float radius_m);
/* Where an edge crosses the line of a stream too narrow for the mesh, from 0 to 1; or else NAN. */
float ea_stream_crossing(const ea_beds *beds, ea_vec3 from, ea_vec3 to, float *half_width_m);

static inline uint32_t ea_square_along(float position_m, const ea_beds *beds, uint32_t count)
{
    return (uint32_t)ea_clamp(position_m / beds->square_m, 0, (float)count - 1);
}

static inline uint32_t ea_square_at(const ea_beds *beds, ea_vec3 point)
{
    return ea_square_along(point.z, beds, beds->rows) * beds->columns +
           ea_square_along(point.x, beds, beds->columns);
}

#endif
