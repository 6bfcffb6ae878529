/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the own cost of a line goes: which library functions spend it, and through which calls.
 *
 * Each function that the line calls or inlines is judged alone. If one leaf spends most of its
 * cost, the leaves are named: "memcmp, via slice::contains". A leaf is the entry into the last
 * library, or the last call where it is all one binary. If not, the call is named whole:
 * "Regex::new", or "Regex::new, via Iterator::collect" where the standard library only passes it
 * on. */
#ifndef FLAMEGRIND_ANALYSE_DESTINATIONS_H
#define FLAMEGRIND_ANALYSE_DESTINATIONS_H

#include "analyse/selection.h"

typedef struct {
    Id line;
    Id function;
    Id via; /* what the line itself calls or inlines, for most of this cost */
    Cost cost;
    Id leaf; /* in a call that is named whole, the leaf that spends most; else NONE */
    Cost leaf_cost;
} Destination;

typedef ARRAY(Destination) Destinations;

/* By falling cost, for the given lines. What a line runs itself is not listed. */
Destinations find_destinations(const Selection *selection, const Ids *lines);

#endif
