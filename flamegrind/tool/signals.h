/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows signal handlers, and corrects the count of a block that a fault cut short. */
#ifndef FLAMEGRIND_SIGNALS_H
#define FLAMEGRIND_SIGNALS_H

void signals_start(void);

#endif
