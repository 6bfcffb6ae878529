/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What stands in for the native engine on a CPU that has none. */
#include "core/scheduler.h"
#include "cpu/cpu.h"
#include "native/native.h"

/* Under the core's default lock, a thread that spins can keep the others out for seconds. */
void native_register(void) {
    VG_(clo_fair_sched) = FAIR_SCHEDULER_IF_POSSIBLE;
}

void native_start(bool is_wanted, size_t cache_size) {
    (void)cache_size;
    if (is_wanted)
        VG_(umsg)("There is no native engine for " CPU_NAME ", so VEX runs the program.\n");
}

void native_notice_translation(void) {}
