/* The one parallel loop. Blocks have a fixed size, so that sums kept by block and added in order
 * cannot depend on the number of threads. */
#ifndef EA_BASE_PARALLEL_H
#define EA_BASE_PARALLEL_H

#include "base/job.h"

typedef struct ea_range {
    uint32_t begin, end;
    uint32_t block;
    uint32_t worker; /* Below the job's thread count; no two at once have the same. */
} ea_range;

typedef void ea_range_fn(void *data, ea_range range);

enum { EA_CELL_BLOCK = 2048 };

static inline size_t ea_block_count(size_t count, uint32_t block_size)
{
    return (count + block_size - 1) / block_size;
}

/* With a stage it reports progress, and returns false if cancelled. Without, it always finishes. */
bool ea_parallel_for(ea_job *job, const char *stage, size_t count, uint32_t block_size,
                     ea_range_fn *work, void *data);

#endif
