/* A thread that runs one task at a time for the window's own, which never waits for it. */
#ifndef VIEWER_WORKER_H
#define VIEWER_WORKER_H

#include <eaves/base.h>

#include <pthread.h>

/* It complains and returns false if it fails. */
typedef bool worker_task(void *data);

typedef enum worker_state { WORKER_IDLE, WORKER_BUSY, WORKER_DONE, WORKER_FAILED } worker_state;

typedef struct worker_progress {
    char stage[32];
    double fraction;
} worker_progress;

typedef struct worker {
    eaves_job_def job; /* For its tasks: it notes their progress, and stops them once cancelled. */
    bool has_task;     /* Whose result has not been taken. Only the window's thread reads this. */
    char complaint[1024]; /* After a failure. */

    void (*wake)(void);
    pthread_t thread;
    pthread_mutex_t lock; /* Of all that follows. */
    pthread_cond_t changed;
    worker_state state;
    worker_task *task;
    void *data;
    bool is_cancelled, is_leaving;
    worker_progress progress;
} worker;

/* It calls wake after each task. Complains and returns false if it cannot start. */
bool hire_worker(worker *hand, uint32_t thread_count, void (*wake)(void));
/* Cancels its task and waits. It may be one that was never hired, if that is all zero. */
void dismiss_worker(worker *hand);

void give_task(worker *hand, worker_task *task, void *data);
/* Whatever the task then complains of is not printed. */
void cancel_task(worker *hand);
/* Done and failed are each given once, and then it is idle. */
worker_state take_result(worker *hand);
worker_progress progress_of(worker *hand);

#endif
