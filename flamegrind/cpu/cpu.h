/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the profiler knows about machine code. Each CPU has a folder that implements the headers of
 * this one. A function that takes `code` gets the bytes from an instruction on, and reads only what
 * is there. */
#ifndef FLAMEGRIND_CPU_H
#define FLAMEGRIND_CPU_H

#include "base/cursor.h"

/* CPU_NAME             Valgrind's name for it, which profiles record
 * CPU_CALL_PUSHES      the bytes by which a call lowers the stack pointer and a return raises it;
 *                      0 where the return address goes to a register
 * CPU_CALLS_AT_ONE_SP  how many calls that have not returned can share a stack pointer
 * CPU_SYSCALL_LENGTH   the bytes of the instruction that makes a system call
 * CPU_LONGEST_PATTERN  the most bytes that a function here looks at
 * CPU_HAS_NATIVE_ENGINE */
#if defined(__x86_64__)
#include "cpu/amd64/traits.h"
#elif defined(__aarch64__)
#include "cpu/arm64/traits.h"
#endif

/* Of the entry that starts `at` bytes into the section. */
uint32_t cpu_plt_entry_size(Cursor section, uint64_t at);
bool cpu_is_plt_header(Cursor code);

/* Whether these bytes, if they are an instruction, call a fixed address. */
bool cpu_looks_like_call(Cursor code, uint64_t address, uint64_t *target);
/* A plain jump that VEX reports as a call. */
bool cpu_is_false_call(Cursor code);

/* Whether it sets the stack pointer from something other than itself or the frame pointer. */
bool cpu_loads_stack_pointer(Cursor code);
/* A string instruction that repeats. */
bool cpu_repeats(Cursor code);
/* Whether such an instruction copies or fills, which a processor does many turns at a time. */
bool cpu_moves_in_bulk(Cursor code);

/* A retpoline calls a label that replaces or drops the return address, then returns. */
typedef enum Retpoline { RETPOLINE_NONE, RETPOLINE_JUMP, RETPOLINE_RETURN } Retpoline;
Retpoline cpu_retpoline_label(Cursor code);
/* Whether a function only passes control on: a retpoline, or a linker's veneer. */
bool cpu_is_thunk(Cursor code);

typedef enum SymbolRole {
    SYMBOL_PLAIN,
    SYMBOL_MAPPING, /* says that code or data begins, and names nothing */
    SYMBOL_STUB,    /* the linker or the compiler made it, and its cost is its caller's */
} SymbolRole;
SymbolRole cpu_symbol_role(const char *name);

/* A clock that ticks about once a nanosecond, or a few times. */
uint64_t cpu_ticks(void);

#endif
