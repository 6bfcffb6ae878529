/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/signals.h"

#include "engine/faults.h"
#include "tool/counting.h"
#include "tool/schedule.h"

void (*signal_observer)(ThreadId tid);

/* The core makes up a fault, as for a misaligned SSE operand, after leaving the block half-way. */
void __real_vgPlain_synth_fault(ThreadId tid);
void __wrap_vgPlain_synth_fault(ThreadId tid);
void __wrap_vgPlain_synth_fault(ThreadId tid) {
    if (is_counting && seats[tid].thread->stack) fault_uncount(seats[tid].thread, VG_(get_IP)(tid));
    __real_vgPlain_synth_fault(tid);
}

static void before_signal(ThreadId tid, Int signal, Bool on_own_stack) {
    (void)signal, (void)on_own_stack;
    if (signal_observer) signal_observer(tid);
    if (!is_counting) return;
    Seat *seat = &seats[tid];
    Address ip = VG_(get_IP)(tid), stopped_at = ip;
    if (take_back_registers(tid))
        stopped_at = fault_uncount(seat->thread, ip);
    else
        thread_synchronize(tid);
    Function *function = seat->thread->registers.context->function;
    seat->interrupted = (Place){function, ip, VG_(get_SP)(tid), false};
    seat->signal_site = site_at(function, (int64_t)(stopped_at - function_start(function)));
    /* The thread may go on from here, which need not be the start of a block. */
    function_at(ip, function, APPROACH_FALL);
}

static void after_signal(ThreadId tid, Int signal) {
    (void)signal;
    if (!is_counting || !seats[tid].thread->stack) return;
    running_id = tid;
    shadow_signal_return(seats[tid].thread, thread_place(tid, NULL, APPROACH_JUMP));
}

void signals_start(void) {
    VG_(track_pre_deliver_signal)(before_signal);
    VG_(track_post_deliver_signal)(after_signal);
}
