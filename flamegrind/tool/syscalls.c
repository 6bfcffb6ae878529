/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/syscalls.h"

#include "tool/children.h"
#include "tool/ending.h"
#include "tool/exec.h"
#include "tool/kernel.h"
#include "tool/log.h"
#include "tool/scribe.h"
#include "tool/stops.h"
#include "tool/system_time.h"
#include "tool/threads.h"
#include "track/timeline.h"

/* In ticks: a few microseconds, which no trip through the scheduler can beat. */
enum { SHORTEST_SLEEP = 10000 };
/* For so long, a thread's count of sleeps is taken to be current. Reading it is a system call. */
enum { SLEEPS_STAY_FRESH = 10 * SHORTEST_SLEEP };

void (*syscall_observer)(UInt number, const UWord *arguments);

static void count_wait(ThreadId tid, uint64_t until) {
    uint64_t since = seats[tid].blocked_since;
    if (since && until > since && thread_charge_syscall(tid, EVENT_WAIT, until - since))
        timeline_add_blocked(seats[tid].thread, since, until);
}

/* Only a system call that may block gives up the core's lock. Its waiting ends when it asks for the
 * lock again, however long another thread then keeps it. */
void __real_vgPlain_acquire_BigLock(ThreadId tid, const HChar *who);
void __wrap_vgPlain_acquire_BigLock(ThreadId tid, const HChar *who);
void __wrap_vgPlain_acquire_BigLock(ThreadId tid, const HChar *who) {
    uint64_t woke = host_ticks();
    __real_vgPlain_acquire_BigLock(tid, who);
    count_wait(tid, woke);
    if (host_ticks() > seats[tid].blocked_since + SHORTEST_SLEEP) seats[tid].sleeps_read_at = 0;
    seats[tid].blocked_since = 0;
}

void syscall_catch_up(ThreadId tid, uint64_t now) {
    count_wait(tid, now);
    if (seats[tid].blocked_since) seats[tid].blocked_since = now;
}

/* The core keeps its lock through many calls that can take long: `stat` on a network or Windows
 * drive, a file lock, io_uring. So any call may wait, but for those in which the core does work of
 * its own, such as reading debug information. */
static bool is_work_of_core(UInt number, const UWord *arguments) {
    enum { MAP_READS_NOW = 0x2000 | 0x8000 };
    static const UShort numbers[] = {__NR_brk,    __NR_clone,       SYSCALL_FORK, SYSCALL_VFORK,
                                     __NR_execve, __NR_execveat,    __NR_mremap,  __NR_mprotect,
                                     __NR_munmap, __NR_rt_sigreturn};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (number == numbers[i]) return true;
    return number == __NR_mmap && !(arguments[3] & MAP_READS_NOW);
}

/* Being preempted does not count here, so a fast call on a busy machine is no wait. */
static long times_slept(void) {
    return kernel_usage(USAGE_OF_THREAD).ru_nvcsw;
}

static void before_syscall(ThreadId tid, UInt number, UWord *arguments, UInt count) {
    (void)count;
    if (syscall_observer) syscall_observer(number, arguments);
    stops_notice_syscall(number, arguments);
    scribe_notice_syscall(number, arguments);
    ending_notice_syscall(number, arguments);
    exec_notice_syscall(number, arguments);
    system_time_begin(tid);
    Seat *seat = &seats[tid];
    seat->blocked_since = host_ticks();
    if (seat->blocked_since - seat->sleeps_read_at <= SLEEPS_STAY_FRESH) return;
    seat->sleeps = times_slept();
    seat->blocked_since = seat->sleeps_read_at = host_ticks();
}

static void after_syscall(ThreadId tid, UInt number, UWord *arguments, UInt count, SysRes result) {
    (void)count;
    Seat *seat = &seats[tid];
    uint64_t now = seat->blocked_since ? host_ticks() : 0;
    if (now > seat->blocked_since + SHORTEST_SLEEP) {
        if (!is_work_of_core(number, arguments) && times_slept() > seat->sleeps)
            count_wait(tid, now);
        seat->sleeps_read_at = 0;
    }
    seat->blocked_since = 0;
    system_time_end(tid);
    if (sr_isError(result)) return;
    children_notice_result(number, arguments, sr_Res(result));
    log_notice_result(number, arguments);
}

void syscalls_start(void) {
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
}
