/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Costs summed by process, binary, crate or source file. */
#ifndef FLAMEGRIND_ANALYSE_TOTALS_H
#define FLAMEGRIND_ANALYSE_TOTALS_H

#include "analyse/names.h"

typedef enum { BY_PROCESS, BY_BINARY, BY_CRATE, BY_SOURCE_FILE } Grouping;

typedef struct {
    const char *name; /* a command, a path, or a crate's name; see totals_by() */
    uint64_t pid;     /* of a process, where it is known; else 0 */
    Cost self;        /* these sum to the selected total */
    Cost inclusive, own;
} Total;

typedef struct {
    ARRAY(Total) rows; /* by falling self cost */
    StringTable text;
} Totals;

/* A process that ran several programs in turn has a row for each. Go's packages count as crates.
 * Code with no crate or no file goes by its binary's name, in brackets. */
Totals totals_by(const Selection *selection, Names *names, Grouping grouping);

/* In a run of several programs that has code of yours, the others, by their names alone. Their
 * cost is part of start-up and runtime. */
Totals other_programs(const Selection *selection);

void totals_free(Totals *totals);

#endif
