/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/threads.h"

#include "base/text.h"
#include "image/cpu.h"
#include "image/object.h"
#include "tool/dump.h"
#include "tool/faults.h"
#include "track/timeline.h"

/* What is kept for each of Valgrind's thread ids, which are reused. */
typedef struct Seat {
    Thread *thread;
    Int kernel_id;
    bool is_under_way;      /* so that counting, when it starts, must unwind */
    uint64_t blocked_since; /* in ticks; 0 outside system calls */
    Site *signal_site;      /* set from a signal's delivery until its handler is seen */
    Place interrupted;
} Seat;

bool is_counting;
Thread *running_thread;

static Seat *seats;
static ThreadId running_id;
static bool is_in_generated_code;
static char inherited_name[THREAD_NAME_SIZE];
static LIST(Address) to_retranslate;

Thread *thread_of(ThreadId tid) {
    return tid < VG_N_THREADS ? seats[tid].thread : NULL;
}

bool thread_is_blocked(ThreadId tid) {
    return seats[tid].blocked_since != 0;
}

static Place place_of(ThreadId tid, Function *from, Approach approach) {
    Address ip = VG_(get_IP)(tid);
    Function *function = function_at(ip, from, approach);
    return (Place){function, ip, VG_(get_SP)(tid), ip == function_start(function)};
}

void thread_synchronize(ThreadId tid) {
    Seat *seat = &seats[tid];
    Thread *thread = running_thread = seat->thread;
    running_id = tid;
    if (!thread->stack) {
        shadow_start(thread, place_of(tid, NULL, APPROACH_FALL), seat->is_under_way);
    } else if (seat->signal_site) {
        Site *site = seat->signal_site;
        seat->signal_site = NULL;
        shadow_signal(thread, site, seat->interrupted, place_of(tid, NULL, APPROACH_CALL));
    } else {
        Function *function = thread->registers.context->function;
        Place at = place_of(tid, function, APPROACH_FALL);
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

/* Returns whether the thread was in generated code, which it is not any more. */
static bool take_back_registers(ThreadId tid) {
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

/* The core makes up a fault, as for a misaligned SSE operand, after leaving the block half-way. */
void __real_vgPlain_synth_fault(ThreadId tid);
void __wrap_vgPlain_synth_fault(ThreadId tid);
void __wrap_vgPlain_synth_fault(ThreadId tid) {
    if (is_counting && seats[tid].thread->stack) fault_uncount(seats[tid].thread, VG_(get_IP)(tid));
    __real_vgPlain_synth_fault(tid);
}

static void before_signal(ThreadId tid, Int signal, Bool on_own_stack) {
    (void)signal, (void)on_own_stack;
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
    shadow_signal_return(seats[tid].thread, place_of(tid, NULL, APPROACH_JUMP));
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

static void count_wait(ThreadId tid, uint64_t until) {
    Thread *thread = seats[tid].thread;
    uint64_t since = seats[tid].blocked_since;
    if (!since || until <= since || !thread->stack || thread->registers.context->is_muted) return;
    Context *context = thread->registers.context;
    Address ip = VG_(get_IP)(tid) - CPU_SYSCALL_LENGTH;
    Site *site = site_at(context->function, (int64_t)(ip - function_start(context->function)));
    context_add_wait(thread->tree, context, site, until - since);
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

void threads_catch_up(void) {
    uint64_t now = host_ticks();
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        Seat *seat = &seats[tid];
        if (!seat->thread) continue;
        read_name(seat->kernel_id, seat->thread->name);
        count_wait(tid, now);
        if (seat->blocked_since) seat->blocked_since = now;
    }
}

static void before_exec(const char *program, const HChar **arguments) {
    /* A search along PATH tries many that are not there. */
    if (!program || (program[0] == '/' && sr_isError(VG_(stat)(program, &(struct vg_stat){0}))))
        return;
    if (!host_peek((Address)arguments, 2 * sizeof *arguments)) arguments = NULL;
    dump_before_exec(program, VG_(should_we_trace_this_child)(program, arguments));
}

static void before_syscall(ThreadId tid, UInt number, UWord *arguments, UInt count) {
    (void)count;
    if (number == __NR_execve || number == __NR_execveat) {
        const UWord *from_path = number == __NR_execve ? arguments : arguments + 1;
        before_exec(program_text(from_path[0]), (const HChar **)from_path[1]);
    }
    seats[tid].blocked_since = host_ticks();
}

static void after_syscall(ThreadId tid, UInt number, UWord *arguments, UInt count, SysRes result) {
    (void)number, (void)arguments, (void)count, (void)result;
    seats[tid].blocked_since = 0;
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

static void retranslate_everything(void) {
    VG_(discard_translations)(VKI_PAGE_SIZE, ~(ULong)0 - VKI_PAGE_SIZE, "flamegrind");
}

void threads_set_counting(bool on) {
    if (on == is_counting) return;
    threads_catch_up();
    is_counting = on;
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

void threads_start_clock(void) {
    if (!clock_is_running) retranslate_everything();
    clock_is_running = true;
}

void threads_set_timeline(bool on) {
    if (on != timeline.is_on) retranslate_everything();
    clock_is_running = on || all_regions.count;
    timeline_turn(on);
}

size_t host_unwind(Place at, const Caller **callers) {
    return thread_unwind(running_id, at.ip, callers);
}

void threads_start(void) {
    seats = host_allocate(VG_N_THREADS * sizeof *seats);
    read_name(VG_(gettid)(), inherited_name);
    VG_(track_pre_thread_ll_create)(thread_created);
    VG_(track_pre_thread_first_insn)(thread_begins);
    VG_(track_pre_thread_ll_exit)(thread_ends);
    VG_(track_start_client_code)(enter_generated_code);
    VG_(track_stop_client_code)(leave_generated_code);
    VG_(track_pre_deliver_signal)(before_signal);
    VG_(track_post_deliver_signal)(after_signal);
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
    VG_(atfork)(NULL, NULL, in_forked_child);
}
