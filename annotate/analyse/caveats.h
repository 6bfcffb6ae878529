/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every view must say about its figures, as sentences: that they are sampled and from how
 * many samples, that stacks are estimated, what share of stacks was shortened, and what share of
 * the run the filters kept. */
#ifndef FLAMEGRIND_ANALYSE_CAVEATS_H
#define FLAMEGRIND_ANALYSE_CAVEATS_H

#include "analyse/selection.h"

Sentences find_caveats(const Selection *selection);

/* How many samples the selected event has. */
uint64_t selected_samples(const Selection *selection);

#endif
