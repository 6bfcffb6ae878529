/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the block at an address: its instructions, and the facts that a plan needs. A block ends
 * after a transfer or a system call, and before another function or an instruction that is VEX's to
 * run. */
#ifndef FLAMEGRIND_DRAFT_H
#define FLAMEGRIND_DRAFT_H

#include "cpu/amd64/decode.h"
#include "engine/plan.h"

typedef struct Draft {
    Run run; /* with no instructions if the first is for VEX */
    Instruction instructions[LONGEST_BLOCK];
    unsigned body;      /* how many come before the one that ends the block, if one does */
    bool makes_request; /* the closing INSTRUCTION_SYSCALL is really a client request */
    bool may_change;    /* without the core's knowledge, so its fragment must check */
    Address stable_start, stable_end; /* the code around it that cannot */
} Draft;

/* The most instructions in a block, at most LONGEST_BLOCK. */
extern unsigned draft_limit;

/* The decoder leaves these three to VEX. They are copied all the same, with more care. */
enum { OPCODE_PAUSE = 0x90, OPCODE_PUSHF = 0x9c, OPCODE_POPF = 0x9d };
/* Set once popf has met the trap or alignment flag, which only VEX may hold. */
extern bool vex_keeps_flags;

void draft_read(Draft *draft, Address address);

static inline const uint8_t *draft_bytes(const Draft *draft, unsigned index) {
    return (const uint8_t *)draft->run.steps[index].address;
}

/* NULL if the block was cut short. */
static inline const Instruction *draft_closing(const Draft *draft) {
    return draft->body < draft->run.count ? &draft->instructions[draft->body] : NULL;
}

static inline bool draft_starts_with_popf(const Draft *draft) {
    return !draft->instructions->map && draft->instructions->opcode == OPCODE_POPF;
}

#endif
