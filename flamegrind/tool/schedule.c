/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/schedule.h"

#include "core/internals.h"
#include "engine/faults.h"
#include "tool/counting.h"

Thread *running_thread;
ThreadId running_id;

static bool is_in_generated_code;
static LIST(Address) to_retranslate;

void thread_synchronize(ThreadId tid) {
    Seat *seat = &seats[tid];
    Thread *thread = running_thread = seat->thread;
    running_id = tid;
    if (!thread->stack) {
        shadow_start(thread, thread_place(tid, NULL, APPROACH_FALL), seat->is_under_way);
    } else if (seat->signal_site) {
        Site *site = seat->signal_site;
        seat->signal_site = NULL;
        shadow_signal(thread, site, seat->interrupted, thread_place(tid, NULL, APPROACH_CALL));
    } else {
        Function *function = thread->registers.context->function;
        Place at = thread_place(tid, function, APPROACH_FALL);
        if (at.function != function) shadow_moved(thread, at);
    }
}

static void enter_generated_code(ThreadId tid, ULong blocks_run) {
    (void)blocks_run;
    seats[tid].blocked_since = 0;
    if (is_counting) {
        thread_synchronize(tid);
        faults_forget_marks();
        const Registers *registers = &running_thread->registers;
        VG_(set_shadow_regs_area)(tid, 1, 0, sizeof *registers, (const UChar *)registers);
        is_in_generated_code = true;
    }
    seats[tid].is_under_way = true;
}

bool take_back_registers(ThreadId tid) {
    if (!is_in_generated_code) return false;
    is_in_generated_code = false;
    Registers *registers = &running_thread->registers;
    VG_(get_shadow_regs_area)(tid, (UChar *)registers, 1, 0, sizeof *registers);
    return true;
}

static void leave_generated_code(ThreadId tid, ULong blocks_run) {
    (void)blocks_run;
    /* Only a fatal fault ends a thread from within. */
    if (take_back_registers(tid) && VG_(is_exiting)(tid))
        fault_uncount(running_thread, VG_(get_IP)(tid));
    for (; to_retranslate.count; to_retranslate.count--)
        VG_(discard_translations)(to_retranslate.items[to_retranslate.count - 1], 1, "flamegrind");
}

void retranslate_soon(Address address) {
    *LIST_ADD(to_retranslate) = address;
}

size_t host_unwind(Place at, const Caller **callers) {
    return thread_unwind(running_id, at.ip, callers);
}

void schedule_start(void) {
    VG_(track_start_client_code)(enter_generated_code);
    VG_(track_stop_client_code)(leave_generated_code);
}
