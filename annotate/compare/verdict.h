/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a comparison amounts to: the verdict of --fail-above, and what to beware of. */
#ifndef FLAMEGRIND_COMPARE_VERDICT_H
#define FLAMEGRIND_COMPARE_VERDICT_H

#include "compare/comparison.h"

/* A verdict is also the exit status. */
typedef enum {
    VERDICT_PASSED, /* or there is no --fail-above */
    VERDICT_FAILED = EXIT_LIMIT_PASSED,
    VERDICT_REFUSED = EXIT_BAD_INPUT, /* see compare/comparable.h */
} Verdict;

Verdict gate_verdict(const Comparison *comparison);

/* Whether a cost grew by more than `limit` percent. False for a negative limit. */
bool grew_above(const Cost cost[SIDES], double limit);

/* The gate's sentence, naming what grew if it failed. The caller frees it. */
char *gate_sentence(const Comparison *comparison);

/* The lines, or else the functions, that grew most, with their growth. The caller frees it. */
char *what_grew(const Comparison *comparison);

/* Both profiles' caveats and advice, and reasons why they may not be alike. Every view of a
 * comparison gives them. Free them with sentences_free(). */
Sentences comparison_warnings(const Comparison *comparison);

/* +1,234 or -12.3 ms, in the selected event's unit. */
Numeral signed_cost(const Comparison *comparison, const Cost cost[SIDES]);

/* The change as a share of the total before: +12.3%, or +0.004%. */
Numeral signed_share(const Comparison *comparison, const Cost cost[SIDES]);

/* The same two, in any unit and of any whole. */
Numeral signed_amount(Numeral (*print)(Cost), const Cost cost[SIDES]);
Numeral signed_percentage(const Cost cost[SIDES], Cost whole);

#endif
