/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The threads that --thread can choose from, with their costs. */
#ifndef FLAMEGRIND_REPORT_THREADS_H
#define FLAMEGRIND_REPORT_THREADS_H

#include "analyse/selection.h"

typedef struct {
    Id thread; /* the first with its number: --thread cannot tell processes apart */
    Cost cost;
} ThreadCost;

typedef ARRAY(ThreadCost) ThreadCosts;

/* The threads with a selected cost. */
ThreadCosts thread_costs(const Selection *selection);

#endif
