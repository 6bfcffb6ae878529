/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Valgrind's threads: which of the tracker's each one is, from its creation to its end or a fork.
 */
#ifndef FLAMEGRIND_THREADS_H
#define FLAMEGRIND_THREADS_H

#include "core/valgrind.h"
#include "track/landing.h"
#include "track/locate.h"

/* What is kept for each of Valgrind's thread ids, which are reused. */
typedef struct Seat {
    Thread *thread;
    Int kernel_id;
    bool is_under_way;       /* so that counting, when it starts, must unwind */
    uint64_t blocked_since;  /* in ticks; 0 outside system calls */
    long sleeps;             /* how often the kernel had put it to sleep, */
    uint64_t sleeps_read_at; /* at this many ticks */
    Site *signal_site;       /* set from a signal's delivery until its handler is seen */
    Place interrupted;
} Seat;

extern Seat *seats;

void threads_start(void);
/* NULL if no thread has this id. */
Thread *thread_of(ThreadId tid);
bool thread_is_blocked(ThreadId tid);
/* Charges the system call that it is making. False if that is not being counted. */
bool thread_charge_syscall(ThreadId tid, EventId event, uint64_t amount);
/* Where the guest state says that it is. */
Place thread_place(ThreadId tid, Function *from, Approach approach);

/* Brings names and waiting times up to date. */
void threads_catch_up(void);

/* The microseconds for which this process's threads were ready to run but had no processor, as the
 * text of a note. NULL where the kernel does not say. It lasts until the next call. */
const char *threads_queued_time(void);

/* The callers of any thread, as host_unwind finds them. */
size_t thread_unwind(ThreadId tid, Address ip, const Caller **callers);

#endif
