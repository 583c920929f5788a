/* Copies structs that start with struct_size across the API, whichever side is older. */
#ifndef EA_BASE_DEF_H
#define EA_BASE_DEF_H

#include "base/first_fields.h"
#include "base/job.h"

typedef struct ea_def_shape {
    const char *type;
    size_t size, first_size; /* Now, and in the first release that had it. */
    size_t reserved_offset;  /* Or 0. */
} ea_def_shape;

#define EA_SHAPE_FROM(name, last, reserved)                                                        \
    ((ea_def_shape){#name, sizeof(name),                                                           \
                    offsetof(name, last) + sizeof(__typeof__(((name *)0)->last)),                  \
                    offsetof(name, reserved)})
#define EA_SHAPE_EXPANDED(name, fields) EA_SHAPE_FROM(name, fields)
#define EA_SHAPE_OF(name) EA_SHAPE_EXPANDED(name, EA_FIRST_##name)

void ea_init_def(void *def, size_t size, const void *defaults, size_t defaults_size);
bool ea_read_def(ea_job *job, ea_def_shape shape, void *ours, const void *theirs);
bool ea_write_def(ea_job *job, ea_def_shape shape, const void *ours, void *theirs);

/* Defines NAME_init from designated initialisers. */
#define EA_DEFINE_DEF(name, ...)                                                                   \
    void name##_init(struct name *def, size_t size)                                                \
    {                                                                                              \
        const struct name defaults = {__VA_ARGS__};                                                \
        ea_init_def(def, size, &defaults, sizeof defaults);                                        \
    }

/* Fills *ours with the defaults, which cover what an older caller lacks, and then with *theirs. */
#define EA_READ_DEF(job, name, ours, theirs)                                                       \
    (name##_init(ours, sizeof(name)), ea_read_def(job, EA_SHAPE_OF(name), ours, theirs))

/* Writes as much of *ours as the caller has room for. */
#define EA_WRITE_DEF(job, name, ours, theirs) ea_write_def(job, EA_SHAPE_OF(name), ours, theirs)

#endif
