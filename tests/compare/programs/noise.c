/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Instructions that say little of time: repeats of `rep`, and waiting by spinning. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char buffer[1 << 20];
static volatile long sink;
static volatile int ready;

static void fill(size_t size) {
    char *at = buffer;
    __asm__ volatile("rep stosb" : "+D"(at), "+c"(size) : "a"(0) : "memory"); /* repeats */
}

static void work(long rounds) {
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(rounds)); /* works */
}

__attribute__((noinline)) static void relax(void) {
    __builtin_ia32_pause();
}

static void *wake(void *unused) {
    usleep(50000);
    ready = 1;
    return unused;
}

static void poll_flag(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, wake, NULL);
    while (!ready) continue; /* polls */
    pthread_join(thread, NULL);
}

static void walk_list(long rounds) {
    enum { LENGTH = 1000 };
    static void *volatile links[LENGTH];
    for (int i = 0; i + 1 < LENGTH; i++) links[i] = (void *)&links[i + 1];
    for (long i = 0; i < rounds / LENGTH; i++)
        for (void *volatile *at = links; at;) at = *at;
}

int main(int count, char **words) {
    for (int i = 1; i + 1 < count; i += 2) {
        long number = strtol(words[i + 1], NULL, 10);
        if (strcmp(words[i], "fill") == 0) fill((size_t)number);
        if (strcmp(words[i], "work") == 0) work(number);
        if (strcmp(words[i], "poll") == 0) poll_flag();
        if (strcmp(words[i], "walk") == 0) walk_list(number);
        if (strcmp(words[i], "pause") == 0)
            for (sink = 0; sink < number; sink++) relax(); /* pauses */
        if (strcmp(words[i], "yield") == 0)
            for (sink = 0; sink < number; sink++) sched_yield(); /* yields */
    }
    return 0;
}
