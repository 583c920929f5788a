/* Saved states and surfaces, to and from files. */
#include "base/def.h"
#include "io/files.h"

#include <eaves/io.h>
#include <internal/utilities.h>

typedef eaves_status saver(const eaves_world *, void *, size_t, size_t *, eaves_error *);

static eaves_status write_saved(saver *save, const eaves_world *world, const char *path,
                                const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    size_t size;
    if (!ea_job_begin(&job, job_def, error) || !ea_adopt(&job, save(world, NULL, 0, &size, error)))
        return job.status;
    if (!path)
        return ea_refuse(&job, "need a path");
    ea_heap heap = ea_heap_for(&job);
    uint8_t *bytes = EA_NEW(&job, &heap, uint8_t, size);
    if (bytes && ea_adopt(&job, save(world, bytes, size, &size, error)) &&
        ea_report(&job, "writing", 0))
        ea_write_file(&job, path, &(ea_bytes){bytes, size}, 1);
    ea_heap_clear(&heap);
    return job.status;
}

eaves_status eaves_world_write_state(const eaves_world *world, const char *path,
                                     const eaves_job_def *job, eaves_error *error)
{
    return write_saved(eaves_world_save_state, world, path, job, error);
}

eaves_status eaves_world_write_surface(const eaves_world *world, const char *path,
                                       const eaves_job_def *job, eaves_error *error)
{
    return write_saved(eaves_world_save_surface, world, path, job, error);
}

eaves_status eaves_world_read_state(eaves_world *world, const char *path,
                                    const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!path)
        return ea_refuse(&job, "need a path");
    ea_heap heap = ea_heap_for(&job);
    ea_bytes bytes;
    if (!ea_read_file(&job, &heap, path, &bytes) ||
        !ea_adopt(&job, eaves_world_restore_state(world, bytes.at, bytes.count, job_def, error)))
        ea_name_failure(&job, path);
    ea_heap_clear(&heap);
    return job.status;
}

eaves_status eaves_world_read_surface(const eaves_scene *scene, const eaves_world_def *their_def,
                                      const char *path, const eaves_job_def *job_def,
                                      eaves_world **world, eaves_error *error)
{
    ea_job job;
    eaves_world_def def = eaves_world_def_default();
    if (!ea_job_begin(&job, job_def, error) ||
        (their_def && !EA_READ_DEF(&job, eaves_world_def, &def, their_def)))
        return job.status;
    if (!path)
        return ea_refuse(&job, "need a path");
    ea_heap heap = ea_heap_for(&job);
    ea_bytes bytes;
    if (ea_read_file(&job, &heap, path, &bytes)) {
        def.saved_surface = bytes.at;
        def.saved_surface_size = bytes.count;
        ea_adopt(&job, eaves_world_create(scene, &def, job_def, world, error));
    }
    if (!ea_ok(&job))
        ea_name_failure(&job, path);
    ea_heap_clear(&heap);
    return job.status;
}

eaves_status eaves_internal_write_whole_file(const char *path, const void *bytes, size_t size,
                                             eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!path || !bytes)
        return ea_refuse(&job, "need a path and bytes");
    ea_write_file(&job, path, &(ea_bytes){bytes, size}, 1);
    return job.status;
}
