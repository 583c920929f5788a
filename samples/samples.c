#include "samples.h"

#include <string.h>

static const sample samples[] = {
    {"courtyard", add_courtyard, {-3.9, 1.45, 6.2}, {1.3, 1.95, -3}},
};

const sample *find_sample(const char *name)
{
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        if (strcmp(samples[i].name, name) == 0)
            return &samples[i];
    return NULL;
}
