/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that counts: blocks, edges, repeats, the clock and the time slice. */
#ifndef FLAMEGRIND_COUNT_H
#define FLAMEGRIND_COUNT_H

#include "native/emitter.h"

/* The slot of the context in CONTEXT. A slot in a leaf is reached through `through`, which ends as
 * 0 if the leaf is not made yet. */
Operand reach_slot(Emitter *it, uint32_t slot, Register through);

/* These change `through`, and may claim the flags. */
void count_slot(Emitter *it, uint32_t slot, Register through);
/* Once for each fragment. If the block may close a loop, it also uses up the time slice, and
 * leaves by `slice_exit` at its end. That is a new EXIT_SLICE unless the caller has set it. */
void count_block(Emitter *it, Register through);

bool block_needs_count(const Emitter *it);

/* After a rep instruction. */
void count_repeats(Emitter *it);

/* The block that counts the further turns of the rep instruction that ends `block`. */
Block *repeat_block_of(Function *function, const Block *block);

#endif
