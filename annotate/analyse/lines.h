/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cost of each source line. */
#ifndef FLAMEGRIND_ANALYSE_LINES_H
#define FLAMEGRIND_ANALYSE_LINES_H

#include "analyse/selection.h"

typedef struct {
    Id line;
    Id function; /* the one that spends most there */
    Cost own;    /* 0 unless it is your code */
    Cost self, inclusive;
    uint64_t executions; /* see analyse/executions.h; 0 where unknown */
} LineCost;

typedef struct {
    ARRAY(LineCost) rows; /* every line with a cost, by falling own cost, then self cost */
    Cost runtime;         /* start-up and runtime: the total less all own costs */
} LineCosts;

typedef enum {
    LINES_OWN_ONLY,    /* quick: no self or inclusive costs, no executions */
    LINES_WHOLE,       /* one row per line */
    LINES_BY_FUNCTION, /* one row per line and function */
} LineDetail;

/* Free `rows` with array_free(). */
LineCosts line_costs(const Selection *selection, LineDetail detail);

#endif
