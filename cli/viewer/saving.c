#include "saving.h"

#include "settings.h"

#include <internal/utilities.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* It creates the file, so that not even another viewer can take the name. */
static bool claim_name(const char *beside, const char *suffix, char path[PATH_MAX])
{
    const char *slash = beside ? strrchr(beside, '/') : NULL;
    for (unsigned number = 1;; number++) {
        snprintf(path, PATH_MAX, "%.*seaves-%03u.%s", slash ? (int)(slash + 1 - beside) : 0,
                 slash ? beside : "", number, suffix);
        const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0)
            return close(file) == 0;
        if (errno != EEXIST)
            return refuse("%s: cannot write it: %s", path, strerror(errno));
    }
}

static bool keep_if_written(const char *path, eaves_status status, const eaves_error *error)
{
    if (status != EAVES_OK)
        unlink(path);
    return succeeded(status, error);
}

bool save_screenshot(const eaves_image_def *image, const eaves_job_def *job, char path[PATH_MAX])
{
    eaves_error error;
    return claim_name(NULL, "png", path) &&
           keep_if_written(path, eaves_image_write_png(image, path, job, &error), &error);
}

static bool write_settings(json_t *settings, const char *path)
{
    eaves_error error;
    char *text = json_dumps(settings, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(settings);
    if (!text)
        return refuse("out of memory");
    const size_t length = strlen(text);
    text[length] = '\n';
    const eaves_status status = eaves_internal_write_whole_file(path, text, length + 1, &error);
    free(text);
    return succeeded(status, &error);
}

bool save_config(const order *shown, double hour, const eaves_job_def *job, char path[PATH_MAX])
{
    const stage *scene = shown->scene;
    const bool has_state = shown->saves & SAVES_STATE;
    char state_path[PATH_MAX];
    eaves_error error;
    if (has_state &&
        !(claim_name(scene->typed.config_path, "state", state_path) &&
          keep_if_written(state_path,
                          eaves_world_write_state(scene->state.world, state_path, job, &error),
                          &error)))
        return false;
    if (claim_name(scene->typed.config_path, "json", path)) {
        if (write_settings(settings_of(shown, hour, has_state ? file_name_in(state_path) : NULL),
                           path))
            return true;
        unlink(path);
    }
    if (has_state)
        unlink(state_path);
    return false;
}
