/* Screenshots and configs. Each takes the first free name like eaves-001.png, and leaves that in
 * `path`; or it complains and returns false. */
#ifndef VIEWER_SAVING_H
#define VIEWER_SAVING_H

#include "painter.h"

bool save_screenshot(const eaves_image_def *image, const eaves_job_def *job, char path[PATH_MAX]);

/* Beside the config that the scene came with, if any, since that may name files beside it. */
bool save_config(const order *shown, double hour, const eaves_job_def *job, char path[PATH_MAX]);

#endif
