/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which marks the timeline keeps. Those of one name are a series, of which every Nth is kept. To
 * make room, N doubles in the longest series, so a rare mark outlasts any number of common ones.
 * Past about a thousand names, several share a series. */
#ifndef FLAMEGRIND_MARK_SERIES_H
#define FLAMEGRIND_MARK_SERIES_H

#include "base/host.h"

/* A mark's series and its place there. */
typedef uint64_t MarkTicket;

MarkTicket mark_series_next(const char *name);
bool mark_series_keeps(MarkTicket ticket);

/* Gives up half of each of the longest series. */
void mark_series_thin(void);
void mark_series_forget(void);

#endif
