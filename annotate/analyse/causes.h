/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Why a line or a function takes the cycles that it does. */
#ifndef FLAMEGRIND_ANALYSE_CAUSES_H
#define FLAMEGRIND_ANALYSE_CAUSES_H

#include "analyse/breakdown.h"

typedef struct Causes Causes;

/* NULL unless the profile has estimated cycles. */
Causes *causes_new(const Profile *profile, const Filters *filters, Breakdown by);
void causes_free(Causes *causes);

/* For a line or a function: "71% waiting for memory; mispredicted 1 branch in 2, for 20%", the
 * greatest first. NULL where the cycles go to plain instructions. The caller frees it. */
char *causes_in_words(const Causes *causes, Id id);

#endif
