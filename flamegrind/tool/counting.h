/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns counting, the clock and the timeline on and off in mid-run. Each change discards all
 * generated code, which is safe only in a client request. */
#ifndef FLAMEGRIND_COUNTING_H
#define FLAMEGRIND_COUNTING_H

#include "base/host.h"

/* While this is off, code is translated as it is, and threads have no shadow stacks. */
extern bool is_counting;

void counting_turn(bool on);
void counting_start_clock(void);
void counting_turn_timeline(bool on);

#endif
