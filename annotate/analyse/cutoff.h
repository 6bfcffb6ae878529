/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Picks the largest of many items in one pass over them, in their own order. */
#ifndef FLAMEGRIND_ANALYSE_CUTOFF_H
#define FLAMEGRIND_ANALYSE_CUTOFF_H

#include "util/memory.h"

typedef struct {
    uint64_t size; /* no dropped item is larger */
    size_t ties;   /* how many more items of just that size are kept */
} Cutoff;

/* Keeps `limit` of the `count` items, whose sizes lie `stride` bytes apart from `first`. */
Cutoff cutoff_new(const uint64_t *first, size_t stride, size_t count, size_t limit);

#define array_cutoff(array, field, limit)                                                          \
    cutoff_new((array)->count ? &(array)->at->field : NULL, sizeof *(array)->at, (array)->count,   \
               limit)

/* Ask once for each item. Of equal items the first are kept, so a tree in depth-first order whose
 * children are no larger than their parents stays a tree. */
bool cutoff_keeps(Cutoff *cutoff, uint64_t size);

#endif
