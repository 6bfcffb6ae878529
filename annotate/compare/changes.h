/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Costs before and after. What one side lacks costs 0 there. Free results with array_free(). */
#ifndef FLAMEGRIND_COMPARE_CHANGES_H
#define FLAMEGRIND_COMPARE_CHANGES_H

#include "compare/comparison.h"

typedef struct {
    Id routine;
    Cost self[SIDES], inclusive[SIDES];
    uint64_t calls[SIDES];
} FunctionChange;

typedef ARRAY(FunctionChange) FunctionChanges;

/* Every routine with a cost, changed or not, by falling size of the change in self cost. */
FunctionChanges function_changes(const Comparison *comparison);

typedef struct {
    Line place[SIDES]; /* the file is NONE where that side has no such line */
    Id routine;
    Cost own[SIDES], inclusive[SIDES];
} LineChange;

typedef struct {
    ARRAY(LineChange) rows; /* every line with an own cost, by falling size of the change */
    Cost runtime[SIDES];    /* start-up and runtime */
} LineChanges;

LineChanges line_changes(const Comparison *comparison);

/* The side on which to show a line: after, unless it is gone. */
static inline Side line_side(const LineChange *line) {
    return line->place[AFTER].file == NONE ? BEFORE : AFTER;
}

typedef struct {
    Id routine, parent; /* both NONE for the root */
    uint32_t depth;
    Cost self[SIDES], inclusive[SIDES];
    bool inlined; /* on each side that has it */
} NodeChange;

/* Node 0 is the root, and parents come before their children. */
typedef ARRAY(NodeChange) TreeChanges;

/* Both call trees merged, whole. */
TreeChanges tree_changes(const Comparison *comparison, bool inverted);

/* The nodes that changed by `least` or more, and their ancestors. They are in depth-first order,
 * the greatest change first among siblings. */
TreeChanges changed_subtree(const TreeChanges *tree, Cost least);

#endif
