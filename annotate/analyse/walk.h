/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Inclusive costs. This is the one place where something that is on a stack several times is
 * counted once. The things, called keys, may be functions, lines, calls or loops. */
#ifndef FLAMEGRIND_ANALYSE_WALK_H
#define FLAMEGRIND_ANALYSE_WALK_H

#include "analyse/selection.h"

typedef struct Walk Walk;

/* Says which keys a stack adds to those of its parent, with the functions below. */
typedef void WalkStep(Walk *walk, void *data, Id stack);

/* The key is on the stack for all of this stack's inclusive cost. */
void walk_hold(Walk *walk, Id key);

/* Starts a part of this stack's self cost. Holds must come first. */
void walk_next_part(Walk *walk);

/* The key is on the stack for `cost` of the part. Repeats within one part are ignored. */
void walk_touch(Walk *walk, Id key, Cost cost);

typedef ARRAY(Cost) Costs;

/* Steps through each stack that has a cost, parents first. Gives the cost per key, with at least
 * `key_count` entries. */
Costs walk_inclusive(const Selection *selection, size_t key_count, WalkStep *step, void *data);

/* Per key, where each frame has one key or NONE. */
Costs inclusive_by_frame(const Selection *selection, const Id *key_of_frame, size_t key_count);

#endif
