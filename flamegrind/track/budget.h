/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The memory that all context trees share. */
#ifndef FLAMEGRIND_BUDGET_H
#define FLAMEGRIND_BUDGET_H

#include "base/host.h"

extern size_t context_budget, context_memory;
extern bool context_budget_was_reached;

/* New contexts stop first, so that the existing ones have room left for counters and edges. */
bool budget_allows_contexts(void);
bool budget_allows_counters(void);

/* Lowers the budget if the process's own limits would be reached first. Call it as memory grows. */
void budget_fit_to_limits(void);

/* Supplied by the host: how much more memory the process may map, or SIZE_MAX. */
size_t host_memory_left(void);

#endif
