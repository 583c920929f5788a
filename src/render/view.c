/* A view's defaults and limits. */
#include "base/def.h"
#include "render/frame.h"

EA_DEFINE_DEF(eaves_view_def, .width = 1280, .height = 720, .eye_m = {0, 2, 10},
              .vertical_fov_rad = EA_PI / 4, .particle_count = 150000, .shows_weather = 1,
              .up = {0, 1, 0}, .shutter_s = 1 / 40.0f, .exposure_ev = 15, .bloom = NAN,
              .plane_y_m = NAN, .sway_reach_m = 400)

bool ea_read_view(ea_job *job, const eaves_view_def *theirs, eaves_view_def *view)
{
    if (!EA_READ_DEF(job, eaves_view_def, view, theirs))
        return false;
    ea_check_range(job, "width", view->width, 1, 8192);
    ea_check_range(job, "height", view->height, 1, 8192);
    ea_check_range(job, "sample_count", view->sample_count, 0, 256);
    ea_check_range(job, "vertical_fov_rad", view->vertical_fov_rad, 1e-3, 3.1);
    ea_check_range(job, "shutter_s", view->shutter_s, 1e-5, 0.25);
    ea_check_range(job, "visibility_m", view->visibility_m, 0, 1e9);
    ea_check_range(job, "exposure", view->exposure, 0, EAVES_EXPOSURE_OFF);
    ea_check_range(job, "exposure_ev", view->exposure_ev, -10, 30);
    ea_check_range(job, "bloom", isnan(view->bloom) ? 0 : view->bloom, 0, 1);
    ea_check_range(job, "plane_y_m", isnan(view->plane_y_m) ? 0 : view->plane_y_m, -1e12, 1e12);
    ea_check_range(job, "planar", view->planar, 0, EAVES_PLANAR_NEVER);
    ea_check_range(job, "particle_count", view->particle_count, 0, 16e6);
    ea_check_range(job, "sway_reach_m", view->sway_reach_m, 0, 1e9);
    ea_check_range(job, "shift_px", view->shift_px[0], -8192, 8192);
    ea_check_range(job, "shift_px", view->shift_px[1], -8192, 8192);
    ea_check_range(job, "lens_drops", view->lens_drops, 0, 1);
    double gap_m = 0;
    for (int axis = 0; axis < 3; axis++) {
        ea_check_range(job, "a coordinate of eye_m", view->eye_m[axis], -1e12, 1e12);
        ea_check_range(job, "a coordinate of target_m", view->target_m[axis], -1e12, 1e12);
        ea_check_range(job, "a coordinate of up", view->up[axis], -1e12, 1e12);
        gap_m = hypot(gap_m, view->target_m[axis] - view->eye_m[axis]);
    }
    if (ea_ok(job) && gap_m < 1e-9)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "the eye and the target are the same point");
    return ea_ok(job);
}
