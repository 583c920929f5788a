#include "samples.h"

#include <string.h>

static eaves_status add_still_courtyard(eaves_scene *scene, eaves_instance_id *vehicle,
                                        eaves_error *error)
{
    *vehicle = (eaves_instance_id){0};
    return add_courtyard(scene, error);
}

static const sample samples[] = {
    {.name = "courtyard",
     .add_to = add_still_courtyard,
     .eye_m = {-3.9, 1.45, 6.2},
     .target_m = {1.3, 1.95, -3}},
    {.name = "street",
     .add_to = add_street,
     .eye_m = {0.2, 1.25, 9},
     .target_m = {-0.6, 2.1, -8},
     .drive_s = 3,
     .velocity_m_s = {0, 0, 10},
     .drains_m = street_drains_m,
     .drain_count = STREET_DRAINS},
    {.name = "valley",
     .make_land = make_valley,
     .furnish = furnish_valley,
     .eye_m = {2045, 128, 1478},
     .target_m = {1500, 135, 1640}},
};

const sample *find_sample(const char *name)
{
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        if (strcmp(samples[i].name, name) == 0)
            return &samples[i];
    return NULL;
}
