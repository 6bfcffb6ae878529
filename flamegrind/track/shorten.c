/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/shorten.h"

#include "track/budget.h"
#include "track/group.h"

enum {
    /* Up to this size, a group past its cap still records which functions were on the stack. */
    LARGEST_GROUP_WITH_SETS = 8,
};

bool group_keeps_sets(Function *member) {
    return group_leader(member)->group_size <= LARGEST_GROUP_WITH_SETS;
}

Context *gap_under(Tree *tree, Context *parent, bool muted) {
    uint64_t state = muted ? STATE_MUTED_GAP : STATE_GAP;
    Context *gap = tree_state(tree, parent, state);
    if (gap) return gap;
    gap = context_new(tree, parent, NULL, NULL, HOW_GAP);
    gap->is_muted = muted;
    return tree_keep_state(tree, parent, state, gap);
}

static Context *add_stand_in(Tree *tree, Context *gap, uint64_t state, Context *parent,
                             Function *function) {
    Context *context = context_new(tree, parent, function, NULL, HOW_UNKNOWN);
    context->is_shortened = true;
    return tree_keep_state(tree, gap, state, context);
}

static uint64_t stand_in_state(uint64_t others, const Function *function) {
    return hash_mix(others, function_hash(function));
}

Context *context_find_past_budget(Tree *tree, const Function *function, bool muted) {
    Context *gap = tree_state(tree, tree_root(tree), muted ? STATE_MUTED_GAP : STATE_GAP);
    return gap ? tree_state(tree, gap, stand_in_state(0, function)) : NULL;
}

Context *context_past_budget(Tree *tree, Function *function, bool muted) {
    Context *known = context_find_past_budget(tree, function, muted);
    if (known) return known;
    Context *gap = gap_under(tree, tree_root(tree), muted);
    return add_stand_in(tree, gap, stand_in_state(0, function), gap, function);
}

static bool stands_in_for(const Context *context, const Function *function) {
    for (; context->is_shortened; context = context->parent)
        if (context->function == function) return true;
    return false;
}

Context *enter_shortened(Tree *tree, Context *from, Function *callee) {
    bool keeps_sets = group_keeps_sets(callee);
    uint64_t others = 0;
    Context *gap = from;
    for (; gap->is_shortened; gap = gap->parent)
        if (keeps_sets && gap->function != callee && !stands_in_for(gap->parent, gap->function))
            others += function_hash(gap->function);

    uint64_t state = stand_in_state(others, callee);
    Context *known = tree_state(tree, gap, state);
    if (known) return known;
    if (!budget_allows_contexts()) return context_past_budget(tree, callee, from->is_muted);
    return add_stand_in(tree, gap, state, keeps_sets ? from : gap, callee);
}

Context *shorten(Tree *tree, Context *entry, Context *context) {
    static LIST(Function *) inside;
    for (; context != entry; context = context->parent) *LIST_ADD(inside) = context->function;
    Context *stand_in = entry->is_shortened ? entry : gap_under(tree, entry, entry->is_muted);
    while (inside.count) stand_in = enter_shortened(tree, stand_in, inside.items[--inside.count]);
    return stand_in;
}
