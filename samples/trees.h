/* Kinds of tree, each as meshes from fine to coarse. They are a metre tall, to be scaled. */
#ifndef SAMPLES_TREES_H
#define SAMPLES_TREES_H

#include "builder.h"

/* Where each picture lies in the one texture that all living trees share. */
typedef struct cutout {
    float left, top, width, height;
} cutout;

static const cutout BOUGH_CUTOUT = {0, 0, 0.5f, 0.5f}, SPRAY_CUTOUT = {0.5f, 0, 0.5f, 0.5f};
static const cutout SPRUCE_CUTOUT = {0, 0.5f, 0.375f, 0.5f},
                    BEECH_CUTOUT = {0.5f, 0.5f, 0.5f, 0.5f};
static const cutout BARK_CUTOUT = {0.39f, 0.52f, 0.09f, 0.46f};

eaves_material_id add_foliage_material(builder *build);

/* Each gives the finest mesh, and uses the builder's material. */
eaves_mesh_id add_spruce(builder *build, int seed);
eaves_mesh_id add_beech(builder *build, int seed);
eaves_mesh_id add_snag(builder *build, int seed);
/* A patch of tussocks, 7 m across. */
eaves_mesh_id add_sedge(builder *build, int seed);

#endif
