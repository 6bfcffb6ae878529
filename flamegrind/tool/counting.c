/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/counting.h"

#include "core/internals.h"
#include "sim/machine.h"
#include "tool/schedule.h"
#include "track/timeline.h"

bool is_counting;

static void retranslate_everything(void) {
    VG_(discard_translations)(VKI_PAGE_SIZE, ~(ULong)0 - VKI_PAGE_SIZE, "flamegrind");
}

void counting_turn(bool on) {
    if (on == is_counting) return;
    threads_catch_up();
    is_counting = on;
    simulation_empty_caches();
    heap_forget();
    retranslate_everything();
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        seats[tid].signal_site = NULL;
        if (seats[tid].thread) thread_drop_stacks(seats[tid].thread);
    }
    while (stacks_latest()) stack_discard(stacks_latest());
    /* A blocked thread will not run for a while, but its waiting counts from now. */
    for (ThreadId tid = 1; on && tid < VG_N_THREADS; tid++)
        if (thread_is_blocked(tid)) thread_synchronize(tid);
}

void counting_start_clock(void) {
    if (!clock_is_running) retranslate_everything();
    clock_is_running = true;
}

void counting_turn_timeline(bool on) {
    if (on != timeline.is_on) retranslate_everything();
    clock_is_running = on || all_regions.count;
    timeline_turn(on);
}
