/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One figure for every line or function, to set beside the rows of another event's table. */
#ifndef FLAMEGRIND_ANALYSE_BREAKDOWN_H
#define FLAMEGRIND_ANALYSE_BREAKDOWN_H

#include "analyse/selection.h"

typedef enum { OWN_BY_LINE, SELF_BY_LINE, SELF_BY_FUNCTION } Breakdown;

/* Indexed by line or by function. The caller frees it. */
Cost *break_down(const Selection *selection, Breakdown by);

/* The same for the part of the cost that is in these of the selection's blocks. */
Cost *break_down_blocks(const Selection *selection, const bool *kept, Breakdown by);

/* A selection of another event under the same filters; or NULL, with the error. */
const Selection *selection_of_event(const Profile *profile, Filters filters, const char *event,
                                    Error *error);

#endif
