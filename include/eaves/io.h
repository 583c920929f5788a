/* libeaves-io: scenes from files, and weathered scenes and pictures to files.
 * Outputs are written under another name and renamed, so a failure leaves an earlier file whole. */
#ifndef EAVES_IO_H
#define EAVES_IO_H

#include <eaves/world.h>

/* Reads .gltf, .glb, .obj, .fbx, .ply or .stl. What it had to skip is in the scene's warnings. */
EAVES_API eaves_status eaves_scene_load(const char *path, const eaves_job_def *job,
                                        eaves_scene **scene, eaves_error *error);

typedef struct eaves_bake_def {
    uint32_t struct_size;
    uint32_t texture_size; /* 64 to 16384 texels a side. Default 2048. */
} eaves_bake_def;
EAVES_DECLARE_DEF(eaves_bake_def)

/* Writes the scene as binary glTF, with its age and wetness in its textures. def may be NULL. */
EAVES_API eaves_status eaves_world_bake(const eaves_world *world, const eaves_bake_def *def,
                                        const char *path, const eaves_job_def *job,
                                        eaves_error *error);

/* Writes 8-bit RGB, dropping the image's alpha. */
EAVES_API eaves_status eaves_image_write_png(const eaves_image_def *image, const char *path,
                                             const eaves_job_def *job, eaves_error *error);

/* Fails as a write to path would, so that a long run can fail before it starts. */
EAVES_API eaves_status eaves_check_writable(const char *path, eaves_error *error);

#endif
