/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows signal handlers, and corrects the count of a block that a fault cut short. */
#ifndef FLAMEGRIND_SIGNALS_H
#define FLAMEGRIND_SIGNALS_H

#include "core/valgrind.h"

void signals_start(void);

/* Told before the core saves a thread's state and starts a handler. */
extern void (*signal_observer)(ThreadId tid);

#endif
