/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recursion and chains of tail calls fold onto existing contexts, so that their number does not
 * follow the length of the run.
 *
 * A recursion begins at its entry: the outermost of an unbroken row of frames of one group. Below
 * it, a stack is known by its call sites in the order of their latest use. A call that makes a
 * stack with a known order goes to that order's context, wherever it hangs. Let a call b at site 1,
 * b call a at site 2, and a call itself at site 3:
 *
 *     stack             sites    context
 *     a 1 b             1        new
 *     a 1 b 2 a         1 2      new
 *     a 1 b 2 a 1 b     2 1      new
 *     a 1 b 2 a 1 b 2 a 1 2      the second again, so this cycle makes no more
 *     a 1 b 2 a 3 a     1 2 3    new
 *
 * Stacks that share a context hold the same lines and functions and end alike, so every self, own
 * and inclusive cost stays exact. But n sites have more than n! orders. So a new order needs room
 * in its group's allowance (allowance.h), and without that the call goes to a stand-in (shorten.h).
 */
#ifndef FLAMEGRIND_FOLD_H
#define FLAMEGRIND_FOLD_H

#include "track/context.h"

typedef struct Call {
    Context *from;
    Site *site; /* may be NULL */
    Function *callee;
    How how;
    uint32_t heat; /* how often it has been made, this time included */
} Call;

typedef struct Outcome {
    Context *to;
    uint32_t review_at; /* the heat at which it may get a better context; 0 if this one is final */
} Outcome;

/* For a call that group_find_recursion has found to recur. */
Outcome enter_recursion(Tree *tree, Call call);

#endif
