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

void budget_fit_to_limits(void) {
    /* The rest is for the program, for translations, and for writing the profile. */
    enum { SHARE_OF_LIMIT = 4, FIRST_LOOK = 1 << 20 };
    static size_t next_look = FIRST_LOOK;
    if (context_memory < next_look) return;
    next_look = context_memory + context_memory / 8;
    size_t share = host_memory_left() / SHARE_OF_LIMIT + context_memory / SHARE_OF_LIMIT;
    if (share < context_budget) context_budget = share;
}
