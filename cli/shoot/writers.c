#include "writers.h"

#include "outcome.h"

/* With the lock held. */
static void write_one(writers *pool, void *data)
{
    eaves_error error;
    pthread_mutex_unlock(&pool->lock);
    const eaves_status status = pool->write(data, &error);
    pthread_mutex_lock(&pool->lock);
    if (status && !pool->status) {
        pool->status = status;
        pool->error = error;
    }
}

static void *work(void *user)
{
    writers *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (pool->waiting || !pool->is_closing) {
        void *data = pool->waiting;
        pool->waiting = NULL;
        if (data) {
            pthread_cond_broadcast(&pool->changed);
            write_one(pool, data);
        } else {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void open_writers(writers *pool, uint32_t thread_count, writing *write)
{
    *pool = (writers){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .write = write};
    while (pool->thread_count < thread_count && pool->thread_count < MOST_WRITERS &&
           pthread_create(&pool->threads[pool->thread_count], NULL, work, pool) == 0)
        pool->thread_count++;
}

bool hand_to_writers(writers *pool, void *data)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->waiting)
        pthread_cond_wait(&pool->changed, &pool->lock);
    if (pool->thread_count > 0)
        pool->waiting = data;
    else
        write_one(pool, data);
    pthread_cond_broadcast(&pool->changed);
    const bool is_well = pool->status == EAVES_OK;
    pthread_mutex_unlock(&pool->lock);
    return is_well;
}

bool close_writers(writers *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    return succeeded(pool->status, &pool->error);
}
