/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nodes that a growing tree may open next. A tree that always opens the costliest can stop at
 * any size, and then holds its costliest nodes. Of equal ones the lowest id comes first, so such a
 * tree fills its upper rows before it grows deep. */
#ifndef FLAMEGRIND_ANALYSE_FRONTIER_H
#define FLAMEGRIND_ANALYSE_FRONTIER_H

#include "model/event.h"

typedef struct {
    Cost cost;
    Id id;
} Candidate;

/* A binary heap. Zeroed, it is empty. */
typedef ARRAY(Candidate) Frontier;

void frontier_add(Frontier *frontier, Cost cost, Id id);

/* Removes the costliest, of which there must be one. */
Id frontier_take(Frontier *frontier);

#endif
