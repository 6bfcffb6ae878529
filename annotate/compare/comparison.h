/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Two profiles side by side, and which files and functions of one are those of the other. */
#ifndef FLAMEGRIND_COMPARE_COMPARISON_H
#define FLAMEGRIND_COMPARE_COMPARISON_H

#include "report/report.h"

typedef enum { BEFORE, AFTER, SIDES } Side;

/* A function that is in either profile or both. */
typedef struct {
    Id function[SIDES]; /* NONE where that profile lacks it */
} FunctionMatch;

typedef struct {
    const Report *side[SIDES]; /* same options, output, event and filters */
    Cost total[SIDES];         /* selected */
    Id *file_after;            /* for each file before, or NONE */
    ARRAY(FunctionMatch) matches;
    Id *match_of[SIDES]; /* for each function */
} Comparison;

/* Both reports must outlive the comparison. */
Comparison comparison_new(const Report *before, const Report *after);
void comparison_free(Comparison *comparison);

/* The side from which to name a match: after, unless it is gone. */
static inline Side match_side(const Comparison *comparison, Id match) {
    return comparison->matches.at[match].function[AFTER] == NONE ? BEFORE : AFTER;
}

const char *match_short_name(const Comparison *comparison, Id match);

/* " (new)", " (gone)" or "", to follow the name in a row with these costs. */
const char *match_presence(const Comparison *comparison, Id match, const Cost inclusive[SIDES]);

/* Names the base: "Before is old.out, a run of ./old". The caller frees it. */
char *base_sentence(const Comparison *comparison);

/* The size of a change, whatever its sign. */
static inline Cost change_size(const Cost cost[SIDES]) {
    return cost[AFTER] > cost[BEFORE] ? cost[AFTER] - cost[BEFORE] : cost[BEFORE] - cost[AFTER];
}

/* For sorting: the greater change first, then the greater cost. */
static inline int change_order(const Cost a[SIDES], const Cost b[SIDES]) {
    Cost size_a = change_size(a), size_b = change_size(b);
    return size_a != size_b ? ORDER(size_b, size_a) : ORDER(b[AFTER], a[AFTER]);
}

#endif
