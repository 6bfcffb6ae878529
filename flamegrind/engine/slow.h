/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an engine calls where generated code cannot do a plan's step inline. The thread's registers
 * must be as they were before that step, and afterwards generated code must take them from there
 * again. `sp` is the stack pointer that the instruction at the target will see. */
#ifndef FLAMEGRIND_SLOW_H
#define FLAMEGRIND_SLOW_H

#include "engine/plan.h"
#include "track/shadow.h"

/* Counts one for a slot whose leaf is not made yet. */
void slow_count(Thread *thread, uint32_t slot);

void slow_linked_call(Thread *thread, Site *site, Address sp, Address return_address);
void slow_local_call(Thread *thread, Site *site, Address sp, Address return_address);
void slow_cached_call(Thread *thread, Site *site, Address target, Address sp,
                      Address return_address);

void slow_linked_jump(Thread *thread, Site *site);
void slow_jump(Thread *thread, Site *site, Address target, Address sp);
/* The same for a switch. Returns true, once, when its code is worth planning again. */
bool slow_switch(Thread *thread, Site *site, Address target, Address sp);

/* `result` is the register in which functions return a pointer. */
void slow_return(Thread *thread, Address target, Address sp, uint64_t result);

/* At an allocator's first instruction. The call's context is filled in here. */
void slow_allocator(Thread *thread, HeapCall call);

/* The core runs the function at `target` in place of the one that was just entered. */
void slow_redirection(Thread *thread, Address target, Address sp);

#endif
