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
     .target_m = {1.3, 1.95, -3},
     .flights = {{"sundial",
                  3,
                  {{-3.9, 1.45, 6.2, 1.3, 1.95, -3},
                   {-1, 1.35, 4.8, 1.4, 1.5, -0.5},
                   {2.2, 1.5, 4.4, -1, 1.6, -1.5}}}}},
    {.name = "street",
     .add_to = add_street,
     .eye_m = {0.2, 1.25, 9},
     .target_m = {-0.6, 2.1, -8},
     .drive_s = 3,
     .velocity_m_s = {0, 0, 10},
     .drains_m = street_drains_m,
     .drain_count = STREET_DRAINS,
     .flights = {{"walk",
                  3,
                  {{0.9, 1.3, 9, -0.6, 2.1, -8},
                   {0.8, 0.9, 2, -1.8, 1.8, -13},
                   {0.6, 1.6, -6, -1, 2.8, -28}}}}},
    {.name = "valley",
     .make_land = make_valley,
     .furnish = furnish_valley,
     .eye_m = {2045, 128, 1478},
     .target_m = {1500, 135, 1640},
     .flights = {{"lake",
                  3,
                  {{1690, 104, 1580, 900, 130, 1830},
                   {1610, 102, 1595, 850, 135, 1850},
                   {1530, 103, 1610, 800, 150, 1890}}},
                 {"river",
                  5,
                  {{2095, 64.5, 1517, 1950, 68, 1505},
                   {2055, 65, 1507, 1920, 69, 1520},
                   {2010, 66, 1496, 1880, 72, 1545},
                   {1968, 67.5, 1518, 1840, 77, 1570},
                   {1930, 70, 1544, 1800, 86, 1582}}}}},
};

const sample *find_sample(const char *name)
{
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        if (strcmp(samples[i].name, name) == 0)
            return &samples[i];
    return NULL;
}
