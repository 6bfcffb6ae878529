/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/system_time.h"

#include "base/text.h"
#include "core/clock.h"
#include "tool/threads.h"

typedef struct Readings {
    uint64_t wall, cpu;
} Readings;

static Readings *began; /* by thread */
static uint64_t nanoseconds_per_unit;

static uint64_t in_unit(uint64_t nanoseconds) {
    return nanoseconds / nanoseconds_per_unit;
}

bool system_time_choose(const char *unit) {
    static const struct {
        const char *word, *unit;
        uint64_t nanoseconds;
    } choices[] = {{"no", "", 0},
                   {"yes", "ms", 1000000},
                   {"msec", "ms", 1000000},
                   {"usec", "us", 1000},
                   {"nsec", "ns", 1}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (!text_equal(unit, choices[i].word)) continue;
        nanoseconds_per_unit = choices[i].nanoseconds;
        events[EVENT_SYSTEM_CALLS].is_recorded = nanoseconds_per_unit != 0;
        events[EVENT_SYSTEM_TIME].is_recorded = nanoseconds_per_unit != 0;
        events[EVENT_SYSTEM_CPU_TIME].is_recorded = nanoseconds_per_unit == 1;
        events[EVENT_SYSTEM_TIME].unit = events[EVENT_SYSTEM_CPU_TIME].unit = choices[i].unit;
        events[EVENT_SYSTEM_TIME].convert = in_unit;
        return true;
    }
    return false;
}

static Readings read_clocks(void) {
    bool wants_cpu = events[EVENT_SYSTEM_CPU_TIME].is_recorded;
    return (Readings){wall_nanoseconds(), wants_cpu ? thread_cpu_nanoseconds() : 0};
}

void system_time_begin(ThreadId tid) {
    if (!nanoseconds_per_unit) return;
    if (!began) began = host_allocate(VG_N_THREADS * sizeof *began);
    began[tid] = read_clocks();
}

void system_time_end(ThreadId tid) {
    if (!began) return;
    Readings now = read_clocks(), then = began[tid];
    thread_charge_syscall(tid, EVENT_SYSTEM_CALLS, 1);
    thread_charge_syscall(tid, EVENT_SYSTEM_TIME, now.wall - then.wall);
    /* A forked child's clock starts again. */
    if (now.cpu > then.cpu) thread_charge_syscall(tid, EVENT_SYSTEM_CPU_TIME, now.cpu - then.cpu);
}
