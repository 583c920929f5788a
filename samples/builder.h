/* Gathers polygons into named objects of a scene. After a failure it does nothing, so a scene can
 * be written straight through and checked once. */
#ifndef SAMPLES_BUILDER_H
#define SAMPLES_BUILDER_H

#include "vector.h"

#include <eaves/scene.h>

typedef struct vertex {
    vec position;
    vec normal; /* Zero shades flat. */
    float u, v; /* Used only while has_own_uvs is set. */
} vertex;

typedef struct builder {
    eaves_scene *scene;
    eaves_error *error;
    eaves_status status;

    /* These apply to the polygons that follow. */
    eaves_material_id material;
    vec tint;
    vec origin;
    float yaw_rad;    /* A quarter turn makes +Z face east. */
    bool has_own_uvs; /* Otherwise they are metres along the nearest axes. */

    /* These apply to the next object that ends. */
    eaves_role role;
    double offset_m[3];

    eaves_instance_id last_object;

    uint32_t vertex_count, triangle_count, capacity;
    vec *positions, *normals;
    float *uvs, *colors;
    uint32_t *indices;
    eaves_material_id *materials;
} builder;

builder begin_building(eaves_scene *scene, eaves_error *error);
eaves_status end_building(builder *build);

/* Convex, and counter-clockwise from its front. */
void add_polygon(builder *build, const vertex *corners, uint32_t count);
eaves_mesh_id end_mesh(builder *build, const char *name);
void end_object(builder *build, const char *name);

/* An instance of scenery. It is sheared to lie on ground that faces along `up`. */
void stand_on(builder *build, eaves_mesh_id mesh, vec foot, vec up, float height_m, float girth,
              float turn);
void stand(builder *build, eaves_mesh_id mesh, vec foot, float height_m, float girth, float turn);

typedef struct lamp {
    vec position, direction, color;
    float intensity_cd;
    float cone_rad; /* From its axis. 0 shines every way. */
    eaves_instance_id rides_on;
} lamp;

void add_light(builder *build, const lamp *source);

/* Where the builder's present place and turn put a point. */
vec placed(const builder *build, vec point);

eaves_material_id add_plain_material(builder *build, const char *name, const char *kind, vec color);

eaves_status report_no_memory(eaves_error *error);
void run_out_of_memory(builder *build);

static inline void move_to(builder *build, vec origin, float yaw_turns)
{
    build->origin = origin;
    build->yaw_rad = yaw_turns * TURN_RAD;
}

static inline void use_material(builder *build, eaves_material_id material)
{
    build->material = material;
    build->tint = v3(1, 1, 1);
}

#endif
