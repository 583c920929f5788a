/* Materials, and which kind each is taken for. */
#ifndef EA_SCENE_MATERIALS_H
#define EA_SCENE_MATERIALS_H

#include "scene/scene.h"

/* The material of triangles that bring none. */
bool ea_placeholder_material(ea_job *job, eaves_scene *scene, uint32_t *index);

/* Fills a new instance's part_materials. */
bool ea_dress_instance(ea_job *job, eaves_scene *scene, ea_instance *instance);

/* One textured material often covers both metal and not, so the point's own look has a say. */
uint32_t ea_kind_at(const eaves_scene *scene, uint32_t instance, uint32_t triangle,
                    ea_barycentric at);

#endif
