/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How often lines ran. A copy of a line, inlined or instantiated, ran as often as its most executed
 * instruction. A loop inside a function that the line inlines counts once for each entry, and a
 * closure on the line that runs it does not count. */
#ifndef FLAMEGRIND_ANALYSE_EXECUTIONS_H
#define FLAMEGRIND_ANALYSE_EXECUTIONS_H

#include "analyse/selection.h"

/* Per frame, to be freed. */
uint64_t *frame_executions(const Selection *selection);

#endif
