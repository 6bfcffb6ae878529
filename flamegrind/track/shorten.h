/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shortened stacks. A gap stands for frames that are not recorded, and a stand-in below it counts
 * for every activation of one function there. */
#ifndef FLAMEGRIND_SHORTEN_H
#define FLAMEGRIND_SHORTEN_H

#include "track/context.h"

Context *gap_under(Tree *tree, Context *parent, bool muted);

/* A small group has a stand-in for each set of functions on the stack; a large one has only one for
 * each function. */
bool group_keeps_sets(Function *member);

/* Enters `callee` from a gap or from one of its stand-ins. */
Context *enter_shortened(Tree *tree, Context *from, Function *callee);
/* The stand-in for `context`, which lies within the recursion that began at `entry`. */
Context *shorten(Tree *tree, Context *entry, Context *context);

/* The context that stands in for all that the budget has no room for. */
Context *context_past_budget(Tree *tree, Function *function, bool muted);
/* The same if it exists already, else NULL. */
Context *context_find_past_budget(Tree *tree, const Function *function, bool muted);

#endif
