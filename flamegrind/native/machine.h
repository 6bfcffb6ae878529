/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The processor's state as generated code sees it, and the gates between that code and C.
 *
 * In generated code every register is the program's own, except two: CONTEXT holds the running
 * context, and SCRATCH is ours to use. The program's values for those two live in `machine`. In C,
 * the others are in the thread's guest state, where the core's unwinder finds them. */
#ifndef FLAMEGRIND_MACHINE_H
#define FLAMEGRIND_MACHINE_H

#include "cpu/guest.h"
#include "native/cache.h"
#include "track/thread.h"

#define SCRATCH R10
#define CONTEXT R11

typedef struct Machine {
    Registers registers;  /* `context` is valid only in C */
    int64_t slice;        /* backward and computed transfers left before other threads get a turn */
    uint64_t borrowed[2]; /* the program's SCRATCH and CONTEXT */

    /* Where generated code keeps things for a few instructions. */
    uint64_t rax, rcx, spare;
    Context *parked_context;
    Address sp_before;
    uint64_t repeats_before;

    /* Across a gate. */
    uint64_t scratch, flags;
    const uint8_t *resume;
    Near exit;
    Guest *guest;
    Address host_ip, host_sp, host_frame;

    uint8_t known_components[256]; /* for xsave: the bits of each index that VEX admits to */
} Machine;

extern Machine machine;

/* What generated code has put aside at some point, and so what a gate must bring back. */
typedef enum Aside {
    ASIDE_NOTHING,
    ASIDE_FLAGS,         /* the flags are in ax, and rax is in machine.rax */
    ASIDE_FLAGS_AND_RCX, /* and rcx is in machine.rcx */
} Aside;

/* Generated code stores machine.exit, and jumps to one of these. */
extern const uint8_t *machine_gates[ASIDE_FLAGS_AND_RCX + 1];

extern const uint8_t *machine_way_in;

/* NULL if this processor will do, else what it lacks. */
const char *machine_lacks(void);
void machine_make_gates(void);

/* Between these two the machine holds a thread's state, and parts of its guest state are stale. */
void machine_take(Guest *guest);
void machine_give_back(void);

/* Runs generated code until it leaves by a gate. It is entered and left by jumps: a call or a
 * return here would put the processor's prediction of the program's returns out of step. */
static inline __attribute__((always_inline)) void machine_run(const uint8_t *code) {
    machine.resume = code;
    __asm__ volatile("movq $1f, %0; jmp *%1; 1:"
                     : "=m"(machine.host_ip)
                     : "m"(machine_way_in)
                     : "rax", "rcx", "rdx", "rbx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12",
                       "r13", "r14", "r15", "memory", "cc");
}

static inline ULong *machine_register(Register which) {
    return &machine.guest->guest_RAX + which;
}

static inline uint64_t *machine_borrowed(Register which) {
    return &machine.borrowed[which - SCRATCH];
}

void put_flags_aside(Code *code);
/* Undoes `aside`. The flags come back only if `with_flags`. */
void put_back(Code *code, Aside aside, bool with_flags);

#endif
