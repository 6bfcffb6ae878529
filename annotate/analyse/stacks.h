/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Single stacks with their inlined frames, for exports and timelines. */
#ifndef FLAMEGRIND_ANALYSE_STACKS_H
#define FLAMEGRIND_ANALYSE_STACKS_H

#include "analyse/selection.h"

/* Replaces `frames` with the shown frames of a stack, root first. Each caller is at the line of its
 * call. `leaf` is the innermost frame within the stack's own code, or NONE to end with that code's
 * function at no line. Where every frame is hidden, the result is the thread's root alone. */
void stack_frames(const Selection *selection, Id stack, Id leaf, Ids *frames);

typedef void CostVisitor(void *data, Id stack, Id leaf, Cost cost);

/* Visits each stack and innermost frame that has a selected cost, once, in stack order. The costs
 * sum to the selected total. */
void each_cost(const Selection *selection, CostVisitor *visit, void *data);

#endif
