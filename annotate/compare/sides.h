/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes a comparison from two profiles: merges their clones, and selects the same of each. */
#ifndef FLAMEGRIND_COMPARE_SIDES_H
#define FLAMEGRIND_COMPARE_SIDES_H

#include "compare/comparison.h"

typedef struct {
    Comparison comparison;
    Profile merged[SIDES];
    Report *reports[SIDES];
} Sides;

/* Compares the report's profile with `base`, which must both outlive the result. NULL, with the
 * report's error set, where they cannot be compared as its options ask. */
Sides *sides_new(const Profile *base, const Report *report);
void sides_free(Sides *sides);

#endif
