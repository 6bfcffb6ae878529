/* SPDX-License-Identifier: GPL-2.0-or-later */
/* With idle workers beside it: `busy` never sleeps, `nap` sleeps, and `lock` waits for a file lock
 * in a call that Valgrind takes never to block. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static volatile long sink;

static void *idle(void *unused) {
    pthread_mutex_lock(&mutex);
    while (sink >= 0) pthread_cond_wait(&never, &mutex);
    return unused;
}

static void *work(void *unused) {
    while (clock() < CLOCKS_PER_SEC / 5)
        for (int i = 0; i < 10000; i++) sink = sink / 3 + i;
    return unused;
}

int main(int count, char **words) {
    pthread_t thread;
    if (count < 2) return 2;
    for (int i = 0; i < 3; i++) pthread_create(&thread, NULL, idle, NULL);
    if (strcmp(words[1], "busy") == 0) {
        pthread_create(&thread, NULL, work, NULL);
        pthread_join(thread, NULL);
    } else if (strcmp(words[1], "nap") == 0) {
        /* With no sample of CPU time, the report would be of waiting anyway. */
        while (clock() < CLOCKS_PER_SEC / 25) continue;
        usleep(700000); // NAP
    } else {
        struct flock lock = {.l_type = F_WRLCK};
        int file = open("lock", O_RDWR);
        close(creat("waiting", 0600));
        fcntl(file, F_OFD_SETLKW, &lock); // LOCK
    }
    return 0;
}
