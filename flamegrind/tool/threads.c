/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/threads.h"

#include "base/text.h"
#include "cpu/cpu.h"
#include "tool/dump.h"
#include "tool/syscalls.h"
#include "track/locate.h"

Seat *seats;
static char inherited_name[THREAD_NAME_SIZE];
static uint64_t queued_by_finished; /* nanoseconds */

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

static Int read_task_file(Int kernel_id, const char *name, char *buffer, Int size) {
    char path[64];
    VG_(sprintf)(path, "/proc/self/task/%d/%s", kernel_id, name);
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0) return 0;
    Int length = VG_(read)(fd, buffer, size);
    VG_(close)(fd);
    return length;
}

/* False where the kernel keeps no count, and so says that the thread has never had a turn. */
static bool add_queued_time(Int kernel_id, uint64_t *nanoseconds) {
    char text[80] = "", *rest = text;
    read_task_file(kernel_id, "schedstat", text, sizeof text - 1);
    VG_(strtoull10)(rest, &rest);
    *nanoseconds += VG_(strtoull10)(rest, &rest);
    return VG_(strtoull10)(rest, &rest) > 0;
}

const char *threads_queued_time(void) {
    static char text[32];
    uint64_t nanoseconds = queued_by_finished;
    bool known = queued_by_finished;
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++)
        if (seats[tid].thread) known |= add_queued_time(seats[tid].kernel_id, &nanoseconds);
    VG_(sprintf)(text, "%llu", (ULong)nanoseconds / 1000);
    return known ? text : NULL;
}

static void read_name(Int kernel_id, char name[THREAD_NAME_SIZE]) {
    char found[THREAD_NAME_SIZE];
    Int length = read_task_file(kernel_id, "comm", found, sizeof found);
    if (length <= 0) return;
    found[length - 1] = '\0';
    VG_(strcpy)(name, text_equal(found, inherited_name) ? "" : found);
}

bool thread_charge_syscall(ThreadId tid, EventId event, uint64_t amount) {
    Thread *thread = seats[tid].thread;
    if (!thread || !thread->stack || thread->registers.context->is_muted) return false;
    Context *context = thread->registers.context;
    Address ip = VG_(get_IP)(tid) - CPU_SYSCALL_LENGTH;
    Site *site = site_at(context->function, (int64_t)(ip - function_start(context->function)));
    context_charge(thread->tree, context, site, event, amount);
    return true;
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
    add_queued_time(seat.kernel_id, &queued_by_finished);
    thread_finish(seat.thread);
}

static void in_forked_child(ThreadId tid) {
    for (ThreadId other = 1; other < VG_N_THREADS; other++)
        if (other != tid) seats[other] = (Seat){0};
    seats[tid].kernel_id = VG_(gettid)();
    seats[tid].blocked_since = seats[tid].sleeps_read_at = queued_by_finished = 0;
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
