/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/clock.h"

#include "core/valgrind.h"
#include "cpu/cpu.h"

static uint64_t read_clock(vki_clockid_t clock) {
    struct vki_timespec now;
    VG_(clock_gettime)(&now, clock);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t wall_nanoseconds(void) {
    return read_clock(VKI_CLOCK_MONOTONIC);
}

uint64_t thread_cpu_nanoseconds(void) {
    return read_clock(VKI_CLOCK_THREAD_CPUTIME_ID);
}

uint64_t wall_microseconds(void) {
    return wall_nanoseconds() / 1000;
}

uint64_t cpu_microseconds(void) {
    return read_clock(VKI_CLOCK_PROCESS_CPUTIME_ID) / 1000;
}

static uint64_t first_ticks, first_microseconds;

void clock_start(void) {
    first_microseconds = wall_microseconds();
    first_ticks = cpu_ticks();
}

uint64_t host_ticks(void) {
    return cpu_ticks();
}

/* The rate is fixed when first needed, so that a profile's figures agree with each other. */
uint64_t host_microseconds(uint64_t ticks) {
    typedef unsigned __int128 Wide;
    static uint64_t rate; /* with 32 bits of fraction */
    if (!rate) {
        Wide microseconds = wall_microseconds() - first_microseconds;
        rate = (uint64_t)((microseconds << 32) / (cpu_ticks() - first_ticks + 1));
    }
    return (int64_t)ticks > 0 ? (uint64_t)((Wide)ticks * rate >> 32) : 0;
}
