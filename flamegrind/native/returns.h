/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls and returns that the processor predicts. It pairs each `ret` with the latest `call`, so
 * generated code uses both. They run with the stack pointer in the shadow frame, where `call`
 * writes the frame's `resume` and `ret` reads it. The program's stack never sees an address of
 * ours. */
#ifndef FLAMEGRIND_RETURNS_H
#define FLAMEGRIND_RETURNS_H

#include "native/assemble.h"

enum { CALL_ENTRY_SIZE = 4 };

void returns_start(void);

/* The code that frames would resume at is gone. */
void returns_forget(void);

/* With the new top frame in `frame`. Returns the call, to be aimed at a call entry. The code after
 * it runs when the frame returns, with its caller's context and in a state of ASIDE_FLAGS. */
uint8_t *put_call_from_frame(Code *code, Register frame);
/* What such a call must run first. */
void put_call_entry(Code *code, Register frame);

/* Does all of a return whose address is known to be readable, with nothing put aside. */
void put_return_through_frame(Code *code);

#endif
