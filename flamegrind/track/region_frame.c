/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/region_frame.h"

#include "track/budget.h"
#include "track/shorten.h"

Context *context_in_region(Tree *tree, Context *from, struct Region *region, bool flips) {
    Context *inside = tree_state(tree, from, (uintptr_t)region);
    if (inside) return inside;
    if (!flips && !budget_allows_contexts())
        return context_past_budget(tree, from->function, from->is_muted);
    Context *node = context_new_region(tree, from, region);
    node->is_muted ^= flips;
    inside = context_new(tree, node, from->function, NULL, HOW_GOING_ON);
    return tree_keep_state(tree, from, (uintptr_t)region, inside);
}
