#include "base/parallel.h"

#include <stdatomic.h>

typedef struct loop {
    ea_job *job;
    const char *stage;
    size_t count, block_count;
    uint32_t block_size;
    ea_range_fn *work;
    void *data;
    atomic_size_t next_block;
    atomic_bool is_cancelled;
} loop;

static void run_worker(void *data, uint32_t worker)
{
    loop *shared = data;
    const bool reports = worker == 0 && shared->stage;
    while (!atomic_load(&shared->is_cancelled)) {
        const size_t block = atomic_fetch_add(&shared->next_block, 1);
        if (block >= shared->block_count)
            return;
        const size_t begin = block * shared->block_size;
        const size_t end = begin + shared->block_size;
        shared->work(shared->data, (ea_range){(uint32_t)begin,
                                              (uint32_t)(end < shared->count ? end : shared->count),
                                              (uint32_t)block, worker});
        const double fraction = (double)(block + 1) / (double)shared->block_count;
        if (reports && !ea_report(shared->job, shared->stage, fraction))
            atomic_store(&shared->is_cancelled, true);
    }
}

bool ea_parallel_for(ea_job *job, const char *stage, size_t count, uint32_t block_size,
                     ea_range_fn *work, void *data)
{
    if (stage && !ea_report(job, stage, 0))
        return false;
    loop shared = {job,  stage, count, ea_block_count(count, block_size), block_size, work,
                   data, 0,     false};
    /* A quick pass over few cells costs less than waking a thread, above all on a busy machine. */
    const size_t shares = shared.block_count / (!stage && block_size == EA_CELL_BLOCK ? 16 : 1);
    const uint32_t worker_count =
        shares < job->def.thread_count ? (uint32_t)shares : job->def.thread_count;
    if (worker_count <= 1) {
        run_worker(&shared, 0);
    } else if (job->def.run_tasks) {
        job->def.run_tasks(job->def.user, worker_count, run_worker, &shared);
    } else {
#pragma omp parallel for num_threads(worker_count) schedule(static, 1)
        for (uint32_t worker = 0; worker < worker_count; worker++)
            run_worker(&shared, worker);
    }
    return !atomic_load(&shared.is_cancelled);
}
