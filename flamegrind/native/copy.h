/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies the program's instructions into a fragment. Most are copied as they are. One that names
 * SCRATCH or CONTEXT first gets the program's value in that register, and one that is relative to
 * the instruction pointer gets a new displacement, or a spare register if its operand is too far.
 */
#ifndef FLAMEGRIND_COPY_H
#define FLAMEGRIND_COPY_H

#include "native/emitter.h"

void copy_instruction(Emitter *it, unsigned index);
/* Makes SCRATCH and CONTEXT ours again. It leaves the flags alone. */
void take_back_registers_lent(Emitter *it);

/* These do a part of the closing instruction, which may fault like the whole. */
void copy_target_to_scratch(Emitter *it);
void copy_push_of_return_address(Emitter *it);
void copy_return_address_to_scratch(Emitter *it, bool pops);
void copy_repeat(Emitter *it);

/* For a block that starts with popf: leaves by EXIT_ODD_FLAGS where that would be unsafe. */
void check_popped_flags(Emitter *it);
/* Leaves by EXIT_STALE unless the block's bytes are what they were. It claims the flags. */
void check_for_changes(Emitter *it);

#endif
