/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loops, found in the control flow that was executed. Sampled and foreign profiles have none. */
#ifndef FLAMEGRIND_ANALYSE_LOOPS_H
#define FLAMEGRIND_ANALYSE_LOOPS_H

#include "analyse/selection.h"

typedef struct {
    Id parent; /* the row of the enclosing loop in the same machine function, or NONE */
    uint32_t depth;
    Id function;           /* the innermost one, inlined or not, that holds the whole loop */
    uint32_t inline_depth; /* of that function's frame */
    Id line;               /* its first line in that function */
    uint32_t last_line;    /* a number in the same file */
    Id own_line;           /* the innermost line of your code that holds it, or NONE */
    uint64_t address;      /* of its head, in the ELF file */
    uint64_t entries, iterations;
    Cost self;      /* in the loop's own instructions, nested loops included */
    Cost inclusive; /* with all that it calls */
} Loop;

typedef ARRAY(Loop) Loops;

/* Each loop is followed by those nested in it; siblings are by falling inclusive cost. Machine
 * functions that cost less than `least` are not searched. */
Loops find_loops(const Selection *selection, Cost least);

/* The costliest few, of your code where it has any. Their `parent` fields mean nothing. */
Loops hottest_loops(const Selection *selection, Cost least, size_t most);

#endif
