/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The selected stacks merged into one tree of shown frames, inlined ones included: what flame
 * graphs and call trees draw. Work and memory follow the size of the result, so set `least` or
 * `most`. An inverted tree has a node for each frame of each stack, which only `most` bounds. */
#ifndef FLAMEGRIND_ANALYSE_TREE_H
#define FLAMEGRIND_ANALYSE_TREE_H

#include "analyse/selection.h"

/* What one node spends at one line of its function. */
typedef struct {
    Id line;
    Cost self, inclusive;
} TreeLine;

typedef ARRAY(TreeLine) TreeLines;

typedef struct {
    bool inverted;     /* innermost frames at the top, their callers below */
    bool by_call_site; /* keep calls from different lines apart */
    bool brief;   /* skip unbranched library frames: inlined ones, and those before your code */
    bool by_name; /* order siblings by name, not costliest first */
    bool merge_namesakes; /* treat functions with the same name as one */
    bool fold_libraries; /* of library frames in a row, keep the first; it takes their self costs */
    Cost least;          /* leave out nodes that cost less */
    size_t most;         /* unless 0, keep this many nodes, the costliest; not with by_name */
    TreeLines *lines;    /* if not NULL, receives each node's lines, costliest first */
} TreeShape;

typedef struct {
    Id function; /* NONE for the root */
    Id parent, first_child, next_sibling;
    Id call_line; /* with by_call_site, the line of the call between it and its parent */
    uint32_t depth;
    Cost inclusive; /* self + omitted + the children's inclusive */
    Cost self;      /* of the stacks that end here */
    Cost omitted;   /* of the children that were left out */
    uint32_t omitted_count;
    uint32_t skipped; /* frames between it and its parent; their own costs count as omitted */
    Id first_line, line_count; /* in TreeShape.lines */
    bool inlined;              /* in every stack merged here */
    bool folded;               /* it stands for further library frames too */
    uint64_t calls;            /* 0 where inlined or unknown, and in an inverted tree */
} TreeNode;

/* Node 0 is the root and holds the total. Nodes are in depth-first order, siblings in order. */
typedef ARRAY(TreeNode) Tree;

/* Free the result with array_free(), like that of every analysis that returns an array. */
Tree tree_build(const Selection *selection, TreeShape shape);

#endif
