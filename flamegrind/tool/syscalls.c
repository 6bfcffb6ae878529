/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/syscalls.h"

#include "cpu/cpu.h"
#include "tool/exec.h"
#include "tool/threads.h"
#include "track/timeline.h"

void (*syscall_observer)(UInt number, const UWord *arguments);

static void count_wait(ThreadId tid, uint64_t until) {
    Thread *thread = seats[tid].thread;
    uint64_t since = seats[tid].blocked_since;
    if (!since || until <= since || !thread->stack || thread->registers.context->is_muted) return;
    Context *context = thread->registers.context;
    Address ip = VG_(get_IP)(tid) - CPU_SYSCALL_LENGTH;
    Site *site = site_at(context->function, (int64_t)(ip - function_start(context->function)));
    context_charge(thread->tree, context, site, EVENT_WAIT, until - since);
    timeline_add_blocked(thread, since, until);
}

/* Only a system call that may block gives up the core's lock. Its waiting ends when it asks for the
 * lock again, however long another thread then keeps it. */
void __real_vgPlain_acquire_BigLock(ThreadId tid, const HChar *who);
void __wrap_vgPlain_acquire_BigLock(ThreadId tid, const HChar *who);
void __wrap_vgPlain_acquire_BigLock(ThreadId tid, const HChar *who) {
    uint64_t woke = host_ticks();
    __real_vgPlain_acquire_BigLock(tid, who);
    count_wait(tid, woke);
    seats[tid].blocked_since = 0;
}

void syscall_catch_up(ThreadId tid, uint64_t now) {
    count_wait(tid, now);
    if (seats[tid].blocked_since) seats[tid].blocked_since = now;
}

static void before_syscall(ThreadId tid, UInt number, UWord *arguments, UInt count) {
    (void)count;
    if (syscall_observer) syscall_observer(number, arguments);
    exec_notice_syscall(number, arguments);
    seats[tid].blocked_since = host_ticks();
}

static void after_syscall(ThreadId tid, UInt number, UWord *arguments, UInt count, SysRes result) {
    (void)number, (void)arguments, (void)count, (void)result;
    seats[tid].blocked_since = 0;
}

void syscalls_start(void) {
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
}
