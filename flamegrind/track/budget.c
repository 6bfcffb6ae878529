/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/budget.h"

size_t context_budget = (size_t)1 << 30, context_memory;
bool context_budget_was_reached;

static bool is_below(size_t limit) {
    context_budget_was_reached |= context_memory >= limit;
    return context_memory < limit;
}

bool budget_allows_contexts(void) {
    return is_below(context_budget / 4 * 3);
}

bool budget_allows_counters(void) {
    return is_below(context_budget);
}
