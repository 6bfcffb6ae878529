/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether two profiles hold the whole of two runs that ended alike. Only what both record is held
 * against them: a profile that does not say how its processes ended is taken as it is. */
#ifndef FLAMEGRIND_COMPARE_COMPARABLE_H
#define FLAMEGRIND_COMPARE_COMPARABLE_H

#include "compare/comparison.h"

/* NULL if they do. Otherwise the cause and the cure, to follow a colon; the caller frees it. */
char *why_incomparable(const Comparison *comparison);

#endif
