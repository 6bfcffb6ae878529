/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/threads.h"

#include "base/text.h"
#include "tool/dump.h"
#include "tool/syscalls.h"
#include "track/locate.h"

Seat *seats;
static char inherited_name[THREAD_NAME_SIZE];

Thread *thread_of(ThreadId tid) {
    return tid < VG_N_THREADS ? seats[tid].thread : NULL;
}

bool thread_is_blocked(ThreadId tid) {
    return seats[tid].blocked_since != 0;
}

Place thread_place(ThreadId tid, Function *from, Approach approach) {
    Address ip = VG_(get_IP)(tid);
    Function *function = function_at(ip, from, approach);
    return (Place){function, ip, VG_(get_SP)(tid), ip == function_start(function)};
}

static void read_name(Int kernel_id, char name[THREAD_NAME_SIZE]) {
    char path[64], found[THREAD_NAME_SIZE];
    VG_(sprintf)(path, "/proc/self/task/%d/comm", kernel_id);
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0) return;
    Int length = VG_(read)(fd, found, sizeof found);
    VG_(close)(fd);
    if (length <= 0) return;
    found[length - 1] = '\0';
    VG_(strcpy)(name, text_equal(found, inherited_name) ? "" : found);
}

void threads_catch_up(void) {
    uint64_t now = host_ticks();
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        Seat *seat = &seats[tid];
        if (!seat->thread) continue;
        read_name(seat->kernel_id, seat->thread->name);
        syscall_catch_up(tid, now);
    }
}

static void thread_created(ThreadId creator, ThreadId tid) {
    seats[tid] = (Seat){.thread = thread_new(seats[creator].thread)};
}

static void thread_begins(ThreadId tid) {
    seats[tid].kernel_id = VG_(gettid)();
}

static void thread_ends(ThreadId tid) {
    Seat seat = seats[tid];
    seats[tid] = (Seat){0};
    if (!seat.thread) return;
    read_name(seat.kernel_id, seat.thread->name);
    thread_finish(seat.thread);
}

static void in_forked_child(ThreadId tid) {
    for (ThreadId other = 1; other < VG_N_THREADS; other++)
        if (other != tid) seats[other] = (Seat){0};
    seats[tid].kernel_id = VG_(gettid)();
    seats[tid].blocked_since = 0;
    thread_become_only(seats[tid].thread);
    dump_restart_in_child();
}

void threads_start(void) {
    seats = host_allocate(VG_N_THREADS * sizeof *seats);
    read_name(VG_(gettid)(), inherited_name);
    VG_(track_pre_thread_ll_create)(thread_created);
    VG_(track_pre_thread_first_insn)(thread_begins);
    VG_(track_pre_thread_ll_exit)(thread_ends);
    VG_(atfork)(NULL, NULL, in_forked_child);
}
