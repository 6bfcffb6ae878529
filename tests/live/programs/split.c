// SPDX-License-Identifier: GPL-2.0-or-later
// Spends a quarter of SECONDS of CPU time below `light`, and the rest below `heavy`.
// Usage: split one|threads|crowd|bursts SECONDS
#define _GNU_SOURCE
#include "work.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 300000, CROWD = 8 };

SEPARATE static void light(void) {
    spin(ROUNDS);
    sink++;
}

SEPARATE static void heavy(void) {
    spin(3L * ROUNDS);
    sink += 2;
}

typedef struct {
    const char *name;
    void (*work)(void);
    double seconds;
} Job;

static void *worker(void *data) {
    const Job *job = data;
    pthread_setname_np(pthread_self(), job->name);
    while (!has_used(job->seconds)) job->work();
    return NULL;
}

static void in_threads(int count, double seconds) {
    Job jobs[] = {{"lighter", light, seconds / 2 / count},
                  {"heavier", heavy, seconds * 1.5 / count}};
    pthread_t threads[CROWD];
    usleep(100000); // so that they start after the sampler has
    for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, worker, &jobs[i % 2]);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    double seconds = strtod(argv[2], NULL);
    say_ready();
    if (strcmp(argv[1], "threads") == 0 || strcmp(argv[1], "crowd") == 0) {
        in_threads(argv[1][0] == 't' ? 2 : CROWD, seconds);
        return 0;
    }
    while (!has_used(seconds)) {
        light();
        heavy();
        if (argv[1][0] == 'b') usleep(1500);
    }
    return 0;
}
