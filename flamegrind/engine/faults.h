/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A block is counted when it starts, so one that stops half-way must be corrected. */
#ifndef FLAMEGRIND_FAULTS_H
#define FLAMEGRIND_FAULTS_H

#include "track/thread.h"

/* What generated code leaves where the instruction pointer is not enough. */
typedef struct FaultMarks {
    Block *block;      /* running, and cut short or ending in a client request */
    Address division;  /* under way; the instruction pointer is stale there */
    uint64_t quotient; /* storing it pins the division between the marks */
} FaultMarks;

extern FaultMarks fault_marks;

static inline void faults_forget_marks(void) {
    fault_marks = (FaultMarks){0};
}

/* Takes back the count of the faulting instruction and those after it. Returns its address. */
Address fault_uncount(Thread *thread, Address ip);

/* Adds to, or takes from, the count of a block of the running function. */
void block_recount(Thread *thread, const Block *block, int64_t change);

#endif
