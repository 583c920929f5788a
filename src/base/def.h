/* Copies structs that start with struct_size across the API, whichever side is older. */
#ifndef EA_BASE_DEF_H
#define EA_BASE_DEF_H

#include "base/job.h"

void ea_init_def(void *def, size_t size, const void *defaults, size_t defaults_size);
bool ea_read_def(ea_job *job, const char *type, void *ours, size_t our_size, const void *theirs);
bool ea_write_def(ea_job *job, const char *type, const void *ours, size_t our_size, void *theirs);

/* Defines NAME_init from designated initialisers. */
#define EA_DEFINE_DEF(name, ...)                                                                   \
    void name##_init(struct name *def, size_t size)                                                \
    {                                                                                              \
        const struct name defaults = {__VA_ARGS__};                                                \
        ea_init_def(def, size, &defaults, sizeof defaults);                                        \
    }

/* Fills *ours with the defaults, which cover what an older caller lacks, and then with *theirs. */
#define EA_READ_DEF(job, name, ours, theirs)                                                       \
    (name##_init(ours, sizeof(name)), ea_read_def(job, #name, ours, sizeof(name), theirs))

/* Writes as much of *ours as the caller has room for. */
#define EA_WRITE_DEF(job, name, ours, theirs) ea_write_def(job, #name, ours, sizeof(name), theirs)

#endif
