/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every view must say about its figures, as sentences: that they are sampled and from how
 * many samples, what the samples missed, that stacks are estimated, what share of stacks was
 * shortened, and what share of the run the filters kept. */
#ifndef FLAMEGRIND_ANALYSE_CAVEATS_H
#define FLAMEGRIND_ANALYSE_CAVEATS_H

#include "analyse/selection.h"

Sentences find_caveats(const Selection *selection);

/* How many samples the selected event has. */
uint64_t selected_samples(const Selection *selection);

/* The CPU time that the kernel measured and no sample saw. It is in no line. */
Cost selected_unseen(const Selection *selection);

#endif
