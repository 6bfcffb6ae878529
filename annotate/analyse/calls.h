/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The call graph between shown functions, inlined ones included. */
#ifndef FLAMEGRIND_ANALYSE_CALLS_H
#define FLAMEGRIND_ANALYSE_CALLS_H

#include "analyse/selection.h"

typedef struct {
    Id caller, callee;
    Id line;   /* with by_call_site, the caller's line */
    Cost cost; /* of the stacks that hold this call, each counted once */
    uint64_t calls;
    bool inlined;   /* everywhere */
    bool recursive; /* somewhere it closes a folded recursion */
} CallEdge;

typedef ARRAY(CallEdge) CallEdges;

/* By falling cost. A call that closes a folded recursion has its count, and may have no cost. */
CallEdges call_edges(const Selection *selection, bool by_call_site);

#endif
