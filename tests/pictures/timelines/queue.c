// SPDX-License-Identifier: GPL-2.0-or-later
// A thread makes a quick write and then waits for a mutex, which main holds for 300 ms more.
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { ROUNDS = 2000000, HELD_US = 300000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile long sink;
static atomic_bool has_arrived;

__attribute__((noinline)) static void work(void) {
    for (int i = 0; i < ROUNDS; i++) sink += i;
}

__attribute__((noinline)) static void save(void) {
    sink += write(STDERR_FILENO, "", 0);
    has_arrived = 1;
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    sink++;
}

static void *run(void *unused) {
    work();
    save();
    work();
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_mutex_lock(&mutex);
    pthread_create(&thread, NULL, run, NULL);
    while (!has_arrived) usleep(1000);
    usleep(HELD_US);
    pthread_mutex_unlock(&mutex);
    return pthread_join(thread, NULL);
}
