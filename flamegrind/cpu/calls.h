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

/* Whether a later call shows that an earlier one will never return. */
static inline bool cpu_call_is_replaced(Address entry_sp, Address later_entry_sp) {
    return CPU_CALL_PUSHES && entry_sp == later_entry_sp;
}

typedef struct StackMemory {
    Address start;
    Cursor bytes; /* empty if they cannot be read */
} StackMemory;

/* The memory in which the calls from `inner_sp` out to `outer_sp` keep their return addresses. */
StackMemory cpu_peek_calls(Address inner_sp, Address outer_sp);
/* Whether that memory bears out one of those calls. */
bool cpu_shows_call(StackMemory memory, Address entry_sp, Address return_address);

static inline bool cpu_stack_shows_call(Address entry_sp, Address return_address) {
    return cpu_shows_call(cpu_peek_calls(entry_sp, entry_sp), entry_sp, return_address);
}

#endif
