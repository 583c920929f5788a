/* The paving that --ground puts under a model. */
#include "palette.h"
#include "samples.h"
#include "shapes.h"

#include <string.h>

/* Round anything larger, a park to scale would have trees like hills. */
static const float LARGEST_IN_A_PARK_M = 40;

eaves_status add_ground(eaves_scene *scene, const double *eye_m, paved_yard *yard,
                        eaves_error *error)
{
    eaves_scene_info info = eaves_scene_info_default();
    builder build = begin_building(scene, error);
    build.status = eaves_scene_get_info(scene, &info, error);
    const double *low = info.bounds_min_m;
    const double *high = info.bounds_max_m;
    const float size_m = (float)fmax(high[0] - low[0], fmax(high[1] - low[1], high[2] - low[2]));
    const float half_m = 1.5f * size_m;
    /* A hair lower, so that it does not fight with a floor of the model's own. */
    const double middle_m[3] = {(low[0] + high[0]) / 2, low[1] - 2e-5 * size_m,
                                (low[2] + high[2]) / 2};
    memcpy(build.offset_m, middle_m, sizeof middle_m);

    /* Stones of true size would be a blur under a toy, and a haze under a tower. */
    const float scale = fminf(size_m / 1.2f, fmaxf(size_m / 15, 1));
    use_material(&build, add_patterned_material(&build, "paving", "stone", &setts_pattern, scale));
    add_sheet(&build, v3(-half_m, 0, half_m), v3(2 * half_m, 0, 0), v3(0, 0, -2 * half_m));
    end_object(&build, "ground");
    build.role = EAVES_ROLE_SCENERY;
    yard->has_park &= size_m <= LARGEST_IN_A_PARK_M;
    yard->scale = scale;
    yard->half_m = yard->has_park ? fmaxf(2 * half_m, 20 * scale) : 60 * half_m;
    if (yard->has_park && eye_m)
        yard->half_m =
            fmaxf(yard->half_m, (float)hypot(eye_m[0] - middle_m[0], eye_m[2] - middle_m[2]));
    memcpy(yard->middle_m, middle_m, sizeof middle_m);
    add_surround(&build, v3(-half_m, 0, -half_m), v3(half_m, 0, half_m), yard->half_m);
    end_object(&build, "far ground");
    return end_building(&build);
}
