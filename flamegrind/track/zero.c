/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Forgetting a tree's costs so far. */
#include "track/budget.h"
#include "track/counters.h"
#include "track/edge.h"
#include "track/mishaps.h"
#include "track/scope.h"

static void zero_counters(Context *context) {
    static UsedSlots used;
    counters_list(context, &used);
    for (size_t i = 0; i < used.count; i++)
        if (context->function->slots.items[used.items[i].slot].kind != SLOT_LINK)
            *used.items[i].word = 0;
    mishaps_zero(context);
}

static void zero_members(Tree *tree, MemberKind kind, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        if (kind == MEMBER_CONTEXT) {
            counters_fetch_ahead(tree, i);
            zero_counters(tree->contexts.items[i]);
        } else if (kind == MEMBER_EDGE) {
            tree->edges.items[i]->count = 0;
        } else {
            tree->charges.items[i]->amount = 0;
        }
    }
}

static void zero_scope(Tree *tree, const Scope *scope) {
    for (MemberKind kind = 0; kind < MEMBER_KINDS; kind++)
        for (const Members *members = scope->members[kind]; members; members = members->earlier)
            zero_members(tree, kind, members->start, members->end);
}

void tree_zero(Tree *tree) {
    /* A graft adds costs anywhere, and past the budget a thread's context does not show its scope.
     */
    bool visits_all = tree->has_grafted_costs || context_budget_was_reached;
    if (visits_all) {
        zero_members(tree, MEMBER_CONTEXT, 0, tree->contexts.count);
        zero_members(tree, MEMBER_EDGE, 0, tree->edges.count);
        zero_members(tree, MEMBER_CHARGE, 0, tree->charges.count);
    }
    /* A new stack starts outside all regions. */
    scope_touch(tree, tree->outside);
    for (; tree->touched; tree->touched = tree->touched->next_touched) {
        if (!visits_all) zero_scope(tree, tree->touched);
        tree->touched->is_touched = false;
    }
    scope_touch(tree, tree->running);
    tree->has_grafted_costs = false;
}
