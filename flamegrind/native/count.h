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
/* Once for each fragment. If the block closes a loop, it also uses up the time slice. */
void count_block(Emitter *it, Register through);

bool block_needs_count(const Emitter *it);

/* After a rep instruction. */
void count_repeats(Emitter *it);

/* Leaves by `exit` if the time slice is over. The flags must be claimed. */
void use_up_slice(Emitter *it, const Exit *exit);

/* The block that counts the further turns of the rep instruction that ends `block`. */
Block *repeat_block_of(Function *function, const Block *block);

#endif
