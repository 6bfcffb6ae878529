/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stacks for a file that has only a call graph.
 *
 * A function's costs and calls are shared among its stacks in proportion to what each caller spent
 * in it. Self costs and call counts stay exact. A call that closes a cycle is folded. */
#ifndef FLAMEGRIND_READ_ESTIMATE_H
#define FLAMEGRIND_READ_ESTIMATE_H

#include "read/events.h"

typedef struct {
    Id code, block;
} GraphCost;

typedef struct {
    Id caller, callee, site;
    uint64_t calls;
} GraphCall;

typedef ARRAY(Cost) Amounts;

/* Costs and calls each have one amount per event, in rows. Code is numbered as in the profile. */
typedef struct {
    PartEvents events;
    size_t guide; /* the event whose proportions are followed */
    ARRAY(GraphCost) costs;
    ARRAY(GraphCall) calls;
    Amounts cost_amounts, call_amounts;
} StatedGraph;

/* Adds stacks and tallies below `root`. The cursor is for errors. */
void estimate_stacks(Profile *profile, const StatedGraph *graph, Id root, Cursor *cursor);

#endif
