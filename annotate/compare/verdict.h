/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a comparison amounts to: whether --fail-above's limit was passed, and what to beware of. */
#ifndef FLAMEGRIND_COMPARE_VERDICT_H
#define FLAMEGRIND_COMPARE_VERDICT_H

#include "compare/comparison.h"

/* False without --fail-above. */
bool limit_passed(const Comparison *comparison);

/* The gate's sentence, naming what grew if it failed. The caller frees it. */
char *gate_sentence(const Comparison *comparison);

/* Both profiles' caveats, and reasons why they may not be alike. Every view of a comparison
 * gives them. Free them with sentences_free(). */
Sentences comparison_warnings(const Comparison *comparison);

/* +1,234 or -12.3 ms, in the selected event's unit. */
Numeral signed_cost(const Comparison *comparison, const Cost cost[SIDES]);

/* The change as a share of the total before: +12.3%, or +0.004%. */
Numeral signed_share(const Comparison *comparison, const Cost cost[SIDES]);

#endif
