/* The host's locale may write numbers another way. Between these calls, this thread's does not. */
#ifndef EA_IO_PLAIN_NUMBERS_H
#define EA_IO_PLAIN_NUMBERS_H

#include "base/job.h"

#include <locale.h>

/* Gives the locale to go back to, or NULL on failure. */
static inline locale_t ea_begin_plain_numbers(ea_job *job)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        ea_record_failure(job, EAVES_ERROR_MEMORY, "out of memory");
    return plain ? uselocale(plain) : NULL;
}

static inline void ea_end_plain_numbers(locale_t hosts)
{
    if (hosts)
        freelocale(uselocale(hosts));
}

#endif
