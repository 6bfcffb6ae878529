// SPDX-License-Identifier: GPL-2.0-or-later
// From a snapshot to a stack, with libdw's unwinder.
#ifndef SAMPLE_UNWIND_H
#define SAMPLE_UNWIND_H

#include "sample/snapshot.h"
#include "sample/space.h"

typedef struct {
    Position position; // within the instruction that is running, or that made the call
    uint64_t address;  // the same, in the process
    bool exact;        // it is at that instruction, not after a call
    bool handler;      // a signal entered it
} Activation;

typedef struct {
    ARRAY(Activation) frames; // innermost first; there may be none
    bool whole;               // the last is the thread's first frame
    bool strayed;             // it led outside all known code, so the space may be out of date
} Backtrace;

// One for each process.
typedef struct Unwinder Unwinder;

Unwinder *unwinder_new(Space *space);
void unwinder_free(Unwinder *unwinder);

// The result lasts until the next call. The snapshot needs only the stack pointer and the program
// counter: a frame pointer that is missing is looked for on the stack.
const Backtrace *unwind(Unwinder *unwinder, const Snapshot *snapshot);

#endif
