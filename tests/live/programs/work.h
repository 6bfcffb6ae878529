// SPDX-License-Identifier: GPL-2.0-or-later
// What the sampled programs share.
#ifndef WORK_H
#define WORK_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>

#define SEPARATE __attribute__((noinline))

static _Thread_local volatile unsigned long sink;

SEPARATE static void spin(long rounds) {
    unsigned long value = sink;
    for (long i = 0; i < rounds; i++) value = (value ^ value >> 7) * 6364136223846793005UL + 1;
    sink = value;
}

static inline double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline double thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

// Whether this thread has used that much CPU time. Reading that clock invites the scheduler to
// preempt the thread just there, so the wall clock says when it is worth reading.
static inline bool has_used(double seconds) {
    static _Thread_local double used, read_at;
    double now = seconds_on(CLOCK_MONOTONIC);
    if (used + (now - read_at) < seconds) return false;
    used = thread_seconds();
    read_at = now;
    return used >= seconds;
}

// Lets the tests attach under Yama, and tells them that they can.
static inline void say_ready(void) {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
    puts("ready");
    fflush(stdout);
}

#endif
