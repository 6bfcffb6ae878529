/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that follows calls, jumps and returns, as a plan says: the common case inline, and an
 * EXIT_TRANSFER for the rest. The program's instruction has done its work by then, and a computed
 * target is in SCRATCH. Nothing of the tracker's changes before the last way to the exit. */
#ifndef FLAMEGRIND_TRANSFER_H
#define FLAMEGRIND_TRANSFER_H

#include "native/emitter.h"

/* Counts the block if that is still to do, and goes to the transfer's target. For a return, the
 * address must still be on the stack. */
void put_way(Emitter *it, const Way *way);

/* Ends the block with a system call or a client request. */
void put_call_of_core(Emitter *it);

/* For a plan that `loads_sp`: at the block's start, and before its closing instruction. */
void note_sp(Emitter *it);
void check_loaded_sp(Emitter *it);

#endif
