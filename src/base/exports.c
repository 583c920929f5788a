/* The public functions of <eaves/base.h>. The rest of this room is linked into all three
 * libraries; this file only into libeaves. */
#include "base/def.h"
#include "base/names.h"

#include <internal/utilities.h>

#include <omp.h>

EA_DEFINE_DEF(eaves_job_def, .thread_count = (uint32_t)omp_get_num_procs())

const char *eaves_version(void)
{
    return EAVES_VERSION_TEXT;
}

const char *eaves_internal_nearer_name(const char *typed, const char *first, const char *second)
{
    return typed && second ? ea_nearer_name(typed, first, second) : first;
}
