/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the own cost of a line goes: which library functions spend it, and through which calls. */
#ifndef FLAMEGRIND_ANALYSE_DESTINATIONS_H
#define FLAMEGRIND_ANALYSE_DESTINATIONS_H

#include "analyse/selection.h"

typedef struct {
    Id line;
    Id function; /* the entry into the last library, or the last call where it is all one binary */
    Id via;      /* what the line itself calls or inlines, for most of this cost */
    Cost cost;
} Destination;

typedef ARRAY(Destination) Destinations;

/* By falling cost, for the given lines. What a line runs itself is not listed. */
Destinations find_destinations(const Selection *selection, const Ids *lines);

#endif
