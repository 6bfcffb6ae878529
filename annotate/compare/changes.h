/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Costs before and after. What one side lacks costs 0 there. Free results with array_free(). */
#ifndef FLAMEGRIND_COMPARE_CHANGES_H
#define FLAMEGRIND_COMPARE_CHANGES_H

#include "compare/comparison.h"

typedef struct {
    Id match;
    Cost self[SIDES], inclusive[SIDES];
    uint64_t calls[SIDES];
} FunctionChange;

typedef ARRAY(FunctionChange) FunctionChanges;

/* Every matched function with a cost, changed or not, by falling size of the change in self cost.
 */
FunctionChanges function_changes(const Comparison *comparison);

typedef struct {
    Line place[SIDES]; /* the file is NONE where that side has no such line */
    Id match;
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

/* `file:line` on that side. The caller frees it. */
char *line_change_place(const Comparison *comparison, const LineChange *line);

/* Its text on one side, without the indentation; empty where that is unknown. */
const char *line_change_text(const Comparison *comparison, const LineChange *line, Side side);

/* Its text before, if it was edited; else NULL. */
const char *line_change_was(const Comparison *comparison, const LineChange *line);

/* A file's lines, or NULL unless they are known to be those that were compiled. */
const Strings *text_as_built(const Report *report, Id file);

typedef struct {
    Id match, parent; /* both NONE for the root */
    uint32_t depth;
    Cost self[SIDES], inclusive[SIDES];
    Cost weight;  /* in an inverted tree, the sum over its stacks */
    bool inlined; /* on each side that has it */
} NodeChange;

/* Node 0 is the root, and parents come before their children. */
typedef ARRAY(NodeChange) TreeChanges;

/* Both call trees merged, whole. */
TreeChanges tree_changes(const Comparison *comparison);

/* The same with TreeShape.fold_libraries. */
TreeChanges folded_tree_changes(const Comparison *comparison);

/* How much a stack matters, given the top-down node at which it ends. */
typedef Cost StackWeight(const NodeChange *end);

/* Innermost frames at the top, their callers below, without the nodes that weigh less than `least`.
 * Of the others it keeps the `most` heaviest. */
TreeChanges inverted_changes(const Comparison *comparison, const TreeChanges *top_down,
                             StackWeight *weigh, Cost least, size_t most);

/* With this weight, no node that changed by `least` is left out. */
Cost self_change(const NodeChange *end);

typedef struct {
    Cost least;     /* leave out nodes that changed by less */
    size_t most;    /* take the greatest changes until there are this many nodes */
    bool libraries; /* keep the insides of library calls that are wholly new or gone */
} TreeLimits;

/* The nodes that changed, and their ancestors. They are in depth-first order, the greatest change
 * first among siblings. `left_out` counts those that only `most` excluded. */
TreeChanges changed_subtree(const Comparison *comparison, const TreeChanges *tree,
                            TreeLimits limits, size_t *left_out);

#endif
