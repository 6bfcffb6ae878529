/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The IR that feeds the simulation. What an instruction always does costs no code at all: it is in
 * its block's prices. Each access and branch tests inline for the common case, which changes
 * nothing (see sim/cache.h and sim/predictor.h), and calls a helper for the others. */
#ifndef FLAMEGRIND_SIMULATE_H
#define FLAMEGRIND_SIMULATE_H

#include "vex/efforts.h"

/* One superblock, as it is copied. */
typedef struct Feed {
    const IRSB *in;
    IRSB *out;
    const Survey *survey;
    Deeds deeds;
    size_t next_deed;
    Address instruction;
    uint64_t fetched_line; /* the latest, or 0 */
} Feed;

/* Before the run is planned, as it gives the steps their prices. */
void feed_begin(Feed *feed, const IRSB *in, IRSB *out, Survey *survey);
/* Once the instruction's block is begun. */
void feed_instruction(Feed *feed, Address address, unsigned length);
/* Before each of its other statements is copied. */
void feed_statement(Feed *feed, Int statement);
/* After all but a closing branch is copied, and before control is followed. */
void feed_end(Feed *feed);

#endif
