/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What calls and returns do to the program's stack. A call is known by its `entry_sp`: the stack
 * pointer that the callee's first instruction sees. Where the return address is kept, and whether
 * it is in memory at all, is the CPU's business. */
#ifndef FLAMEGRIND_CALLS_H
#define FLAMEGRIND_CALLS_H

#include "cpu/cpu.h"

/* The caller's stack pointer, before the call and after its return. */
static inline Address cpu_caller_sp(Address entry_sp) {
    return entry_sp + CPU_CALL_PUSHES;
}

static inline Address cpu_entry_sp(Address caller_sp) {
    return caller_sp - CPU_CALL_PUSHES;
}

/* Whether the stack pointer being `sp` shows that the call is over. */
static inline bool cpu_call_is_left(Address entry_sp, Address sp) {
    return entry_sp < sp;
}

/* Whether `sp` fits both the callee and, after the call, its caller. Where a call pushes nothing,
 * only the code that runs can tell them apart. */
static inline bool cpu_call_is_in_doubt(Address entry_sp, Address sp) {
    return !CPU_CALL_PUSHES && entry_sp == sp;
}

/* Whether a callee saves its return address in its own frame, below entry_sp, if at all. */
static inline bool cpu_callee_saves_return(void) {
    return !CPU_CALL_PUSHES;
}

typedef struct StackMemory {
    Address start;
    Cursor bytes; /* empty if they cannot be read */
} StackMemory;

/* The memory in which the calls from `inner_sp` out to `outer_sp` keep their return addresses. */
StackMemory cpu_peek_calls(Address inner_sp, Address outer_sp);
/* Whether that memory bears out one of those calls. */
bool cpu_shows_call(StackMemory memory, Address entry_sp, Address return_address);

/* Whether the program's memory bears out a call that an unwinder reports. */
bool cpu_call_is_credible(Address entry_sp, Address return_address);
/* Whether a signal handler that moved the stack pointer made it look as if the interrupted code had
 * called. */
bool cpu_handler_made_call(Address sp_before, Address sp, Address return_address);

#endif
