/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of the code being written for one fragment: which registers hold what at its end. */
#ifndef FLAMEGRIND_EMITTER_H
#define FLAMEGRIND_EMITTER_H

#include "engine/layout.h"
#include "native/draft.h"
#include "native/exit.h"
#include "native/fragment.h"

typedef struct Emitter {
    Code *code;
    const Draft *draft;
    const Plan *plan;
    Fragment *fragment;
    Function *function; /* NULL while not counting, like the block */
    Block *block;

    unsigned state;      /* as in a Piece */
    unsigned changed;    /* HOLDS_ bits of the registers that are newer than memory */
    Aside aside;         /* beyond that */
    bool flags_are_dead; /* so that they need not be put aside */
    SlotAddress leaf;    /* with hops: SCRATCH is at the leaf that they lead to */
    Exit *slice_exit;    /* waits for the link that closes the loop */
    Exit *last_link;
} Emitter;

/* From here generated code may change the flags, and with the second also rcx. */
static inline void claim_flags(Emitter *it) {
    if (it->flags_are_dead || it->aside != ASIDE_NOTHING) return;
    put_flags_aside(it->code);
    it->aside = ASIDE_FLAGS;
}

static inline void claim_flags_and_rcx(Emitter *it) {
    if (it->aside == ASIDE_NOTHING) put_flags_aside(it->code);
    if (it->aside != ASIDE_FLAGS_AND_RCX) put_store(it->code, word(&machine.rcx), RCX);
    it->aside = ASIDE_FLAGS_AND_RCX;
}

/* Ends both claims. */
static inline void end_claims(Emitter *it) {
    put_back(it->code, it->aside, !it->flags_are_dead);
    it->aside = ASIDE_NOTHING;
    it->flags_are_dead = false;
}

/* Says that SCRATCH or the context is about to change. */
static inline void forget_leaf(Emitter *it) {
    it->leaf.hop_count = 0;
}

static inline void branch_to_exit(Emitter *it, Condition condition, const Exit *exit) {
    put_branch(it->code, condition, exit_stub(exit));
}

#endif
