/* Threads that encode and write while the next frame is drawn. */
#ifndef CLI_SHOOT_WRITERS_H
#define CLI_SHOOT_WRITERS_H

#include <eaves/base.h>

#include <pthread.h>

enum { MOST_WRITERS = 32 };

/* It frees its data, whether or not it fails. */
typedef eaves_status writing(void *data, eaves_error *error);

typedef struct writers {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t threads[MOST_WRITERS];
    uint32_t thread_count;
    writing *write;
    void *waiting; /* At most one waits, which bounds the memory. */
    bool is_closing;
    eaves_status status; /* Of the first failure. */
    eaves_error error;
} writers;

void open_writers(writers *pool, uint32_t thread_count, writing *write);
/* Waits for room. Returns false once any writing has failed. */
bool hand_to_writers(writers *pool, void *data);
/* Waits for all, and complains of the first failure. */
bool close_writers(writers *pool);

#endif
