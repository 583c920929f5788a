#include "interrupt.h"

#include <dirent.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const struct timespec GRACE = {.tv_nsec = 500000000};

static sigset_t watched;
static atomic_int received;

/* A draft is held open until it is renamed, so the open files name them all. */
static void remove_drafts(void)
{
    char mark[48];
    snprintf(mark, sizeof mark, "/.eaves-%ld-", (long)getpid());
    DIR *files = opendir("/proc/self/fd");
    for (const struct dirent *entry; files && (entry = readdir(files));) {
        char target[PATH_MAX] = "";
        if (readlinkat(dirfd(files), entry->d_name, target, sizeof target - 1) > 0 &&
            strrchr(target, '/') && strncmp(strrchr(target, '/'), mark, strlen(mark)) == 0)
            unlink(target);
    }
    if (files)
        closedir(files);
}

void end_if_interrupted(void)
{
    if (!received)
        return;
    remove_drafts();
    signal(received, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
    raise(received);
}

static void *watch(void *unused)
{
    int number;
    if (sigwait(&watched, &number) == 0) {
        received = number;
        nanosleep(&GRACE, NULL);
        end_if_interrupted();
    }
    return unused;
}

void watch_for_interrupts(void)
{
    pthread_t watcher;
    sigemptyset(&watched);
    sigaddset(&watched, SIGINT);
    sigaddset(&watched, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &watched, NULL);
    if (pthread_create(&watcher, NULL, watch, NULL) == 0)
        pthread_detach(watcher);
    else
        pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
}

bool is_interrupted(void)
{
    return received != 0;
}
