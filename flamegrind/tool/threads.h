/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows Valgrind's threads, signals and system calls, and hands each thread's registers to
 * generated code and back. */
#ifndef FLAMEGRIND_THREADS_H
#define FLAMEGRIND_THREADS_H

#include "tool/core.h"
#include "track/landing.h"

/* While this is off, code is translated as it is, and threads have no shadow stacks. */
extern bool is_counting;

/* The thread in generated code, or last in it. */
extern Thread *running_thread;

void threads_start(void);
/* NULL if no thread has this id. */
Thread *thread_of(ThreadId tid);
bool thread_is_blocked(ThreadId tid);

/* Takes account of whatever moved the thread while it was outside generated code. */
void thread_synchronize(ThreadId tid);
/* Brings names and waiting times up to date. */
void threads_catch_up(void);

void threads_set_counting(bool on);
void threads_start_clock(void);
void threads_set_timeline(bool on);
/* Asks for the code at an address to be translated again, as soon as that is safe. */
void retranslate_soon(Address address);

/* The callers of any thread, as host_unwind finds them. */
size_t thread_unwind(ThreadId tid, Address ip, const Caller **callers);

#endif
