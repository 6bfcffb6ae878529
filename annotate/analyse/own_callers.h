/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nearest lines of your code from which a function is reached, however many frames lie between.
 */
#ifndef FLAMEGRIND_ANALYSE_OWN_CALLERS_H
#define FLAMEGRIND_ANALYSE_OWN_CALLERS_H

#include "analyse/calls.h"

typedef struct {
    Id callee;
    Id line, function; /* both NONE where no frame of yours is on the stack */
    Cost cost;         /* the callee's inclusive cost from there */
    uint64_t calls;    /* of the callee, not of what the line itself calls */
} OwnCaller;

typedef ARRAY(OwnCaller) OwnCallers;

/* By falling cost. They are of `function`, or with NONE of every function. One has none where
 * `edges` say it all, as your code makes each call itself, or where your code never leads to it. */
OwnCallers own_callers(const Selection *selection, const CallEdges *edges, Id function);

#endif
