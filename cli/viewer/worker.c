#include "worker.h"

#include "outcome.h"

#include <stdio.h>
#include <string.h>

static bool note_progress(void *user, const char *stage, double fraction)
{
    worker *hand = user;
    pthread_mutex_lock(&hand->lock);
    snprintf(hand->progress.stage, sizeof hand->progress.stage, "%s", stage ? stage : "");
    hand->progress.fraction = fraction;
    const bool goes_on = !hand->is_cancelled;
    pthread_mutex_unlock(&hand->lock);
    return goes_on;
}

static bool note_complaint(void *user, const char *line)
{
    worker *hand = user;
    pthread_mutex_lock(&hand->lock);
    snprintf(hand->complaint, sizeof hand->complaint, "%s", line);
    const bool matters = !hand->is_cancelled;
    pthread_mutex_unlock(&hand->lock);
    return matters;
}

static void *work(void *data)
{
    worker *hand = data;
    listen_to_complaints(note_complaint, hand);
    pthread_mutex_lock(&hand->lock);
    while (!hand->is_leaving) {
        if (hand->state != WORKER_BUSY) {
            pthread_cond_wait(&hand->changed, &hand->lock);
            continue;
        }
        pthread_mutex_unlock(&hand->lock);
        const bool is_done = hand->task(hand->data);
        pthread_mutex_lock(&hand->lock);
        hand->state = is_done ? WORKER_DONE : WORKER_FAILED;
        hand->wake();
    }
    pthread_mutex_unlock(&hand->lock);
    return NULL;
}

bool hire_worker(worker *hand, uint32_t thread_count, void (*wake)(void))
{
    *hand = (worker){.job = eaves_job_def_default(),
                     .wake = wake,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    hand->job.thread_count = thread_count;
    hand->job.user = hand;
    hand->job.progress = note_progress;
    const int failure = pthread_create(&hand->thread, NULL, work, hand);
    if (failure)
        hand->wake = NULL;
    return !failure || refuse("cannot start a thread: %s", strerror(failure));
}

void dismiss_worker(worker *hand)
{
    if (!hand->wake)
        return;
    pthread_mutex_lock(&hand->lock);
    hand->is_cancelled = hand->is_leaving = true;
    pthread_cond_signal(&hand->changed);
    pthread_mutex_unlock(&hand->lock);
    pthread_join(hand->thread, NULL);
}

void give_task(worker *hand, worker_task *task, void *data)
{
    pthread_mutex_lock(&hand->lock);
    hand->task = task;
    hand->data = data;
    hand->has_task = true;
    hand->is_cancelled = false;
    hand->progress = (worker_progress){0};
    hand->state = WORKER_BUSY;
    pthread_cond_signal(&hand->changed);
    pthread_mutex_unlock(&hand->lock);
}

void cancel_task(worker *hand)
{
    pthread_mutex_lock(&hand->lock);
    hand->is_cancelled = true;
    pthread_mutex_unlock(&hand->lock);
}

worker_state take_result(worker *hand)
{
    pthread_mutex_lock(&hand->lock);
    const worker_state state = hand->state;
    hand->has_task = state == WORKER_BUSY;
    hand->state = hand->has_task ? WORKER_BUSY : WORKER_IDLE;
    pthread_mutex_unlock(&hand->lock);
    return state;
}

worker_progress progress_of(worker *hand)
{
    pthread_mutex_lock(&hand->lock);
    const worker_progress progress = hand->progress;
    pthread_mutex_unlock(&hand->lock);
    return progress;
}
