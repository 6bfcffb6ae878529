/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Leads from a faulting instruction in the cache back to the program's. A piece is a stretch of
 * generated code that matches the program's byte for byte in length, all in one state. */
#ifndef FLAMEGRIND_PIECE_H
#define FLAMEGRIND_PIECE_H

#include "native/cache.h"
#include "track/code.h"

/* How the machine differs from the program's state, and how far the counting has come. */
enum {
    HOLDS_SCRATCH = 1,  /* the register has the program's value, which may be newer than memory */
    HOLDS_CONTEXT = 2,  /* the same */
    CONTEXT_PARKED = 4, /* the context is in machine.parked_context */
    RAX_IS_ASIDE = 8,   /* in machine.rax */
    FLAGS_ARE_IN_AX = 16,
    IS_COUNTED = 32,
    IS_REPEATING = 64, /* rcx began as machine.repeats_before */
};

typedef struct Piece {
    Address address;
    Block *block; /* NULL while not counting */
    Near code;
    uint8_t state;
    uint8_t spare; /* the register whose value is in machine.spare, or NO_REGISTER */
} Piece;

/* The piece starts at the end of the hot code. Nothing is added if the last one reaches there. */
void piece_add(Address address, Block *block, unsigned state, Register spare);
/* The same piece, but starting at this instruction. */
Piece piece_at(const uint8_t *code);

#endif
