/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells track/heap.h about an allocator's calls. A trip to C for each would cost more than the
 * allocator does, so generated code only appends to the heap's log. */
#ifndef FLAMEGRIND_PROBE_H
#define FLAMEGRIND_PROBE_H

#include "native/emitter.h"

/* At the first instruction of the plan's allocator. */
void put_entry_probe(Emitter *it);

/* For a return whose address is not the frame's. SCRATCH is the frame, the stack pointer holds the
 * address, and the flags are aside. If the frame differs only by FRAME_ALLOCATES, this logs the
 * return and falls through, as if it had matched. */
void put_return_probe(Code *code, const uint8_t *otherwise);

#endif
